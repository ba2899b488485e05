"""Which edges are asked about, and the two families that each sets against each other."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from exact.errors import InputError, argument, quoted
from exact.graphs.dag import Dag, Family
from exact.networks.truths import Truth


class Edge(NamedTuple):
    """An edge, `present` in the graph or not, and the `others` that the child has as parents."""

    parent: str
    child: str
    present: bool
    others: tuple[str, ...]

    @property
    def families(self) -> tuple[Family, Family]:
        """The child's family with the edge, and without."""
        return Family(self.child, (*self.others, self.parent)), Family(self.child, self.others)

    def __str__(self) -> str:
        return f"{self.parent} -> {self.child}"


def listed_edges(truth: Truth, parents: Dag, named: Iterable[object], absent: bool) -> list[Edge]:
    """The `named` edges; or those of the graph `parents`, and perhaps those that it lacks."""
    below = lru_cache(maxsize=1)(parents.descendants)

    def edge(parent: str, child: str) -> Edge:
        for name in parent, child:
            truth.variable(name)
            if name not in parents:
                raise InputError(f"{quoted(name)} is no node of the graph")
        if parent not in parents[child] and parent in below(child):
            raise InputError(f"an edge from {quoted(parent)} to {quoted(child)} closes a cycle")
        others = tuple(name for name in parents[child] if name != parent)
        return Edge(parent, child, parent in parents[child], others)

    pairs = [_pair(each) for each in named]
    if not pairs:
        pairs = list(parents.edges)
        if absent:
            pairs += [(name, c) for c in parents for name in parents if name not in below(c)]
    if not pairs:
        raise InputError(f"the graph has no edges; {argument('absent')} lists those it could gain")
    return [edge(*pair) for pair in dict.fromkeys(pairs)]


def _pair(edge: object) -> tuple[str, str]:
    if not isinstance(edge, tuple | list) or len(edge) != 2:
        raise InputError(f"an edge is a parent and a child, not {quoted(edge)}")
    return str(edge[0]), str(edge[1])
