"""Candidate structures: the true one, with blanket edges deleted or added one at a time."""

import math
import random
from collections.abc import Callable

from exact.formats.limits import MAX_TABLE_ENTRIES
from exact.networks.network import seeded
from exact.networks.structure import Edge, Structure
from exact.runtime.budget import checkpoint, job
from exact.values import Number, as_integer

DEFAULT_ADDITIONS = 3


@job()
def structure_sequence(
    structure: Structure,
    class_name: str,
    *,
    deletions: Number | None = None,
    additions: Number = DEFAULT_ADDITIONS,
    seed: Number = 0,
) -> tuple[Structure, ...]:
    """Nested structures from simple to complex, with `structure` among them.

    A blanket edge is one that ends in the class or in one of its children.

    Args:
        structure: the true graph.
        class_name: the variable to predict.
        deletions: how many random blanket edges to delete, one at a time. By default that goes on
            until the class stands alone.
        additions: how many to add, between members of the blanket while that is possible.
        seed: chooses the edges.

    Raises:
        InputError: for an unknown class, or a count that is no whole number.

    >>> from exact.classifiers import example_network
    >>> candidates = structure_sequence(example_network().structure, "blight", additions=0)
    >>> candidates[0].blanket("blight"), candidates[-1] == example_network().structure
    ((), True)
    """
    target = structure.index(class_name)
    fewer = math.inf if deletions is None else as_integer(deletions, "deletions")
    more = as_integer(additions, "additions")
    simpler = _walk(structure, target, blanket_edges, fewer, seeded(seed, "deletions"))
    richer = _walk(structure, target, _nearest_additions, more, seeded(seed, "additions"))
    return (*reversed(simpler), structure, *richer)


def blanket_edges(structure: Structure, target: int) -> list[Edge]:
    """The edges that end in the class or in one of its children."""
    touching = structure.tables_touching(target)
    return [(tail, head) for head in touching for tail in structure.parents[head]]


def possible_additions(structure: Structure, target: int) -> list[Edge]:
    """The absent edges that would be blanket edges, and would close no cycle."""
    everyone = range(len(structure.variables))
    touching = structure.tables_touching(target)
    edges = [(tail, head) for head in touching for tail in everyone]
    edges += [(target, head) for head in everyone if head not in touching]
    ancestry = [structure.ancestry([tail]) for tail in everyone]
    sizes = structure.sizes
    return [
        (tail, head)
        for tail, head in edges
        if tail not in structure.parents[head]
        and head not in ancestry[tail]
        and structure.row_count(head) * sizes[head] * sizes[tail] <= MAX_TABLE_ENTRIES
    ]


def _nearest_additions(structure: Structure, target: int) -> list[Edge]:
    """Each new blanket member multiplies the cost of an exact error, so they come last."""
    inside = {target, *structure.blanket_of(target)}
    edges = possible_additions(structure, target)
    return [edge for edge in edges if inside.issuperset(edge)] or edges


def _walk(
    structure: Structure,
    target: int,
    moves: Callable[[Structure, int], list[Edge]],
    steps: float,
    generator: random.Random,
) -> list[Structure]:
    visited: list[Structure] = []
    while len(visited) < steps and (edges := moves(structure, target)):
        checkpoint()
        structure = structure.toggled(generator.choice(edges))
        visited.append(structure)
    return visited
