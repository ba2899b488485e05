"""Bayesian-network classifiers: true errors, and the criteria of Guo and Greiner (2005).

>>> network = example_network()
>>> true_error(network, "blight").blanket
('humid', 'watering', 'spots', 'wilting')
"""

from exact.classifiers.error import TrueError, true_error
from exact.classifiers.experiments.synthetic import synthetic_network
from exact.classifiers.learning.fitting import fit
from exact.classifiers.learning.procedure import CRITERIA, Procedure
from exact.classifiers.selection.curves import Curves, criteria_curves
from exact.classifiers.selection.enumerated import exact_selection
from exact.classifiers.selection.rates import Selection
from exact.classifiers.selection.sampled import sampled_selection
from exact.classifiers.selection.sequences import structure_sequence
from exact.data.datasets import Sample, read_sample
from exact.networks.network import Network
from exact.networks.reading import example_network, parse_bif, read_network
from exact.networks.structure import Structure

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
    "read_network",
    "read_sample",
    "sampled_selection",
    "structure_sequence",
    "synthetic_network",
    "true_error",
]
