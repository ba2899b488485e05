"""Bayesian-network classifiers: true errors, and the criteria of Guo and Greiner (2005).

>>> network = example_network()
>>> true_error(network, "blight").blanket
('humid', 'watering', 'spots', 'wilting')
"""

from exact.classifiers.bif import example_network, parse_bif, read_bif
from exact.classifiers.criteria import CRITERIA
from exact.classifiers.curves import Curves, criteria_curves
from exact.classifiers.enumerated import exact_selection
from exact.classifiers.error import TrueError, true_error
from exact.classifiers.fitting import fit
from exact.classifiers.network import Network
from exact.classifiers.procedure import Procedure
from exact.classifiers.sampled import sampled_selection
from exact.classifiers.samples import Sample, read_sample
from exact.classifiers.selection import Selection
from exact.classifiers.sequences import structure_sequence
from exact.classifiers.structure import Structure
from exact.classifiers.synthetic import synthetic_network

__all__ = [
    "CRITERIA",
    "Curves",
    "Network",
    "Procedure",
    "Sample",
    "Selection",
    "Structure",
    "TrueError",
    "criteria_curves",
    "exact_selection",
    "example_network",
    "fit",
    "parse_bif",
    "read_bif",
    "read_sample",
    "sampled_selection",
    "structure_sequence",
    "synthetic_network",
    "true_error",
]
