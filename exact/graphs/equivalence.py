"""Markov equivalence: two DAGs that state the same independences have the same CPDAG."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from exact.graphs.dag import Dag, Parents, picture

Pair: TypeAlias = tuple[str, str]


class Cpdag(NamedTuple):
    """An equivalence class: the `directed` edges that all its DAGs share, and the `undirected`.

    A directed edge is (parent, child). An undirected one has its names in alphabetical order.

    >>> cpdag({"A": [], "B": ["A"]}).undirected
    frozenset({('A', 'B')})
    """

    directed: frozenset[Pair]
    undirected: frozenset[Pair]

    def _repr_png_(self) -> bytes | None:
        return picture(self, len({name for pair in self.skeleton for name in pair}))

    @property
    def skeleton(self) -> frozenset[Pair]:
        """The adjacent pairs, each in alphabetical order."""
        return self.undirected.union(map(_ordered, self.directed))

    @property
    def links(self) -> Mapping[Pair, str]:
        """Each adjacent pair, in alphabetical order, with its edge written out."""
        directed = {_ordered(edge): "→".join(edge) for edge in self.directed}
        return directed | {pair: "–".join(pair) for pair in self.undirected}


def cpdag(dag: Parents) -> Cpdag:
    """The equivalence class of `dag`, by the labelling of Chickering (1995).

    >>> cpdag(Dag({"A": (), "B": ("A",)})).links
    {('A', 'B'): 'A–B'}
    >>> sorted(cpdag(Dag({"A": (), "B": (), "C": ("A", "B")})).directed)
    [('A', 'C'), ('B', 'C')]
    """
    dag = Dag.of(dag)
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


def equivalent(first: Parents | Cpdag, second: Parents | Cpdag) -> bool:
    """Whether the DAGs or CPDAGs `first` and `second` state the same independences.

    >>> equivalent({"A": [], "B": ["A"]}, {"A": ["B"], "B": []})
    True
    """
    return _class_of(first) == _class_of(second)


def shd(first: Parents | Cpdag, second: Parents | Cpdag) -> int:
    """The structural Hamming distance: on how many pairs of nodes two CPDAGs differ.

    `first` and `second` are CPDAGs, or DAGs that stand for theirs (Tsamardinos and others 2006).

    >>> shd({"A": [], "B": ["A"], "C": ["B"]}, {"A": [], "B": ["A", "C"], "C": []})
    2
    """
    return len(differing_pairs(_class_of(first), _class_of(second)))


def differing_pairs(first: Cpdag, second: Cpdag) -> set[Pair]:
    """The pairs, each in alphabetical order, that the two graphs do not join in the same way."""
    directed = map(_ordered, first.directed ^ second.directed)
    return {*directed, *(first.undirected ^ second.undirected)}


def _class_of(graph: Parents | Cpdag) -> Cpdag:
    return graph if isinstance(graph, Cpdag) else cpdag(graph)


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
            phrases.append(f"has {ours[pair]} in place of {theirs[pair]}")
    return phrases


def _ordered(pair: Pair) -> Pair:
    return min(pair), max(pair)
