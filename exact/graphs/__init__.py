"""Directed acyclic graphs and their Markov equivalence classes.

A function that takes a DAG takes a `Dag`, or any mapping from each node to its parents.
"""

from exact.graphs.classes import class_size, dags_of, extension
from exact.graphs.dag import Dag
from exact.graphs.enumeration import all_dags
from exact.graphs.equivalence import Cpdag, cpdag, equivalent, shd
from exact.graphs.separation import d_separated

__all__ = [
    "Cpdag",
    "Dag",
    "all_dags",
    "class_size",
    "cpdag",
    "d_separated",
    "dags_of",
    "equivalent",
    "extension",
    "shd",
]
