"""Markov equivalence: two DAGs that state the same independences have the same CPDAG."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from exact.graphs.dag import Dag

Pair: TypeAlias = tuple[str, str]


class Cpdag(NamedTuple):
    """An equivalence class: the `directed` edges that all its DAGs share, and the `undirected`.

    A directed edge is (parent, child). An undirected one has its names in alphabetical order.
    """

    directed: frozenset[Pair]
    undirected: frozenset[Pair]

    @property
    def links(self) -> Mapping[Pair, str]:
        """Each adjacent pair, in alphabetical order, with its edge written out."""
        directed = {_ordered(edge): "→".join(edge) for edge in self.directed}
        return directed | {pair: "–".join(pair) for pair in self.undirected}


def cpdag(dag: Dag) -> Cpdag:
    """The equivalence class of `dag`, by the labelling of Chickering (1995).

    >>> cpdag(Dag({"A": (), "B": ("A",)})).links
    {('A', 'B'): 'A–B'}
    >>> sorted(cpdag(Dag({"A": (), "B": (), "C": ("A", "B")})).directed)
    [('A', 'C'), ('B', 'C')]
    """
    rank = {name: at for at, name in enumerate(dag.order)}
    compelled: dict[str, set[str]] = {}
    for child in dag.order:
        parents = set(dag.get(child, ()))
        compelled[child] = set()
        if parents:
            last = max(parents, key=rank.__getitem__)
            is_collider = not parents <= {last, *dag.get(last, ())}
            continues_chain = not compelled[last] <= parents
            compelled[child] = parents if is_collider or continues_chain else compelled[last]
    directed = frozenset(edge for edge in dag.edges if edge[0] in compelled[edge[1]])
    return Cpdag(directed, frozenset(map(_ordered, set(dag.edges) - directed)))


def differences(found: Cpdag, true: Cpdag) -> list[str]:
    """A phrase for each pair of variables on which `found` differs from `true`.

    >>> differences(cpdag(Dag({"A": (), "B": ()})), cpdag(Dag({"A": (), "B": ("A",)})))
    ['lacks A–B']
    """
    ours, theirs = found.links, true.links
    phrases = []
    for pair in sorted({*ours, *theirs}):
        if pair not in ours:
            phrases.append(f"lacks {theirs[pair]}")
        elif pair not in theirs:
            phrases.append(f"adds {ours[pair]}")
        elif ours[pair] != theirs[pair]:
            phrases.append(f"has {ours[pair]}")
    return phrases


def _ordered(pair: Pair) -> Pair:
    return min(pair), max(pair)
