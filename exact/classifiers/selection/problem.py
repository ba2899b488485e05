"""The question that every selection answers: which of these structures predicts this class?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.sequences import structure_sequence
from exact.errors import InputError
from exact.networks.network import Network
from exact.networks.reading import read_network
from exact.networks.structure import Structure

Candidates: TypeAlias = Sequence[object] | None
"""Structures or other DAGs. None stands for those of `structure_sequence`."""


@dataclass(frozen=True)
class ClassifierProblem:
    """A true network, its class, the candidate structures and how they are scored."""

    network: Network
    class_name: str
    structures: tuple[Structure, ...]
    procedure: Procedure

    @staticmethod
    def of(
        source: object,
        class_name: str,
        structures: Candidates = None,
        procedure: Procedure | None = None,
    ) -> "ClassifierProblem":
        network = read_network(source)
        if structures is None:
            structures = structure_sequence(network.structure, class_name)
        listed = [structures] if isinstance(structures, str | Mapping | Structure) else structures
        candidates = tuple(as_candidate(network, each) for each in listed)
        if not candidates:
            raise InputError("there is no candidate structure")
        return ClassifierProblem(network, class_name, candidates, procedure or Procedure())

    def is_true(self, structure: Structure) -> bool:
        return list(map(set, structure.parents)) == list(map(set, self.network.structure.parents))


def as_candidate(network: Network, dag: object) -> Structure:
    """A graph over the network's variables. Those that a DAG leaves out stand alone."""
    if not isinstance(dag, Structure):
        return network.structure.with_parents(dag)
    if dag.variables != network.structure.variables:
        raise InputError("a candidate structure's variables are not those of the network")
    return dag
