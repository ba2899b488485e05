"""The DAGs of an equivalence class: one of them, all of them, and how many there are.

A CPDAG's undirected edges fall into connected chordal parts. Each part is oriented on its own, in
any way that makes no cycle and no collider (Andersson, Madigan and Perlman 1997).
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import TypeAlias

from exact.errors import InputError
from exact.graphs.dag import Dag, reached
from exact.graphs.equivalence import Cpdag, Pair, cpdag
from exact.runtime import rates
from exact.runtime.budget import checkpoint, require

_Part: TypeAlias = frozenset[str]
_Neighbours: TypeAlias = Mapping[str, set[str]]


def dags_of(graph: Cpdag, nodes: Iterable[str] = ()) -> Iterator[Dag]:
    """Every DAG of the class `graph`, one at a time.

    The DAGs have the `nodes`, in that order, and then any others that an edge names.

    >>> from exact.graphs import cpdag
    >>> [str(dag) for dag in dags_of(cpdag({"A": [], "B": ["A"]}))]
    ['[A][B|A]', '[A|B][B]']
    """
    names = _names(graph, nodes)
    neighbours = _neighbours(graph.undirected)
    for edges in _orientations(neighbours, _connected(neighbours, neighbours)):
        yield Dag.of_edges(names, chain(graph.directed, edges))


def class_size(graph: Cpdag) -> int:
    """How many DAGs the class `graph` has, by the clique picking of Wienöbst and others (2021).

    >>> from exact.graphs import cpdag
    >>> class_size(cpdag({"A": [], "B": ["A"], "C": ["B"]}))
    3
    """
    neighbours = _neighbours(graph.undirected)

    @cache
    def count(part: _Part) -> int:
        total = 0
        for clique, prefixes in _cliques(neighbours, part):
            later = _later_parts(neighbours, part, clique)
            total += _orders(len(clique), prefixes) * math.prod(map(count, later))
        return total

    return math.prod(map(count, _connected(neighbours, neighbours)))


def extension(graph: Cpdag, nodes: Iterable[str] = ()) -> Dag:
    """A DAG that keeps the directed edges of `graph`, and directs the rest with no new collider.

    `graph` may be any partly directed graph, and `nodes` are as in `dags_of`. The method is that
    of Dor and Tarsi (1992). Raises InputError if there is no such DAG.

    >>> print(extension(Cpdag(frozenset({("B", "C")}), frozenset({("A", "C")}))))
    [A|C][B][C|B]
    """
    names = _names(graph, nodes)
    adjacent = _neighbours(chain(graph.directed, graph.undirected))
    undirected = _neighbours(graph.undirected)
    children: dict[str, set[str]] = defaultdict(set)
    for parent, child in graph.directed:
        children[parent].add(child)

    def can_be_last(node: str) -> bool:
        checkpoint()
        return not children[node] and all(
            adjacent[node] - {other} <= adjacent[other] for other in undirected[node]
        )

    edges = list(graph.directed)
    left, waiting = set(names), list(names)
    while waiting:
        last = waiting.pop()
        if last in left and can_be_last(last):
            left.remove(last)
            edges += [(other, last) for other in undirected[last]]
            for other in sorted(adjacent[last]):
                for links in (adjacent, undirected, children):
                    links[other].discard(last)
                waiting.append(other)
    if left:
        raise InputError("no DAG fits the graph: its edges force a cycle or a new collider")
    return Dag.of_edges(names, edges)


def extensions(graph: Cpdag, names: tuple[str, ...], what: str = "the graph") -> Iterator[Dag]:
    """The DAGs that direct the undirected edges with no new collider. A refusal says `what`."""
    first = extension(graph, names)
    if not graph.undirected:
        return iter([first])
    whole = cpdag(first)
    size = min(class_size(whole), 10**30)
    cost = rates.work(size * 200.0 * len(names), outcome=size * len(names) ** 2)
    require(cost, f"judging every DAG of the class of {what}", "give one of them")
    return (dag for dag in dags_of(whole, names) if graph.directed.issubset(dag.edges))


def _names(graph: Cpdag, nodes: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(chain(nodes, sorted(chain(*graph.directed, *graph.undirected)))))


def _neighbours(pairs: Iterable[Pair]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for first, second in pairs:
        found[first].add(second)
        found[second].add(first)
    return found


def _connected(neighbours: _Neighbours, nodes: Iterable[str]) -> list[_Part]:
    """The connected parts among `nodes` that have an edge."""
    left = set(nodes)
    inside = {node: neighbours[node] & left for node in left}
    parts = []
    for node in sorted(left):
        if node in left and inside[node]:
            parts.append(frozenset(reached([node], inside)))
            left -= parts[-1]
    return parts


def _layers(neighbours: _Neighbours, part: _Part, first: _Part) -> Iterator[set[str]]:
    """The rest of `part`, in layers. If the clique `first` leads, edges run from layer to layer.

    A layer's nodes have the most neighbours in earlier layers. An edge into one from a later node
    would make a collider with one of those.
    """
    earlier = dict.fromkeys(part - first, 0)
    layer = set(first)
    while earlier:
        checkpoint()
        for node in layer:
            for other in neighbours[node] & earlier.keys():
                earlier[other] += 1
        most = max(earlier.values())
        layer = {node for node, count in earlier.items() if count == most}
        for node in layer:
            del earlier[node]
        yield layer


def _later_parts(neighbours: _Neighbours, part: _Part, first: _Part) -> list[_Part]:
    """The parts that stay undirected once the clique `first` leads."""
    layers = _layers(neighbours, part, first)
    return [inner for layer in layers for inner in _connected(neighbours, layer)]


def _orientations(neighbours: _Neighbours, parts: Sequence[_Part]) -> Iterator[list[Pair]]:
    """Each way to direct the `parts`. A directed part has just one root, so each is tried."""
    stack: list[tuple[list[Pair], Sequence[_Part], str | None]] = [([], parts, None)]
    while stack:
        edges, left, root = stack.pop()
        if root is not None:
            part, *left = left
            placed, edges = {root}, list(edges)
            for layer in _layers(neighbours, part, frozenset(placed)):
                edges += [(parent, node) for node in layer for parent in neighbours[node] & placed]
                left += _connected(neighbours, layer)
                placed |= layer
        if left:
            stack += [(edges, left, node) for node in sorted(left[0], reverse=True)]
        else:
            yield edges


def _cliques(neighbours: _Neighbours, part: _Part) -> list[tuple[_Part, list[int]]]:
    """The maximal cliques of a clique tree, each with the sizes of its forbidden prefixes.

    Those are the separators on the path from the root that lie inside the clique. An order that
    starts with one is counted at an earlier clique.
    """
    cliques: list[tuple[_Part, list[_Part]]] = []
    earlier: dict[str, _Part] = dict.fromkeys(sorted(part), frozenset())
    while earlier:  # This is maximum cardinality search (Tarjan and Yannakakis 1984).
        checkpoint()
        node = max(earlier, key=lambda name: len(earlier[name]))
        below = earlier.pop(node)
        if not cliques:
            cliques.append((frozenset({node}), []))
        elif below == cliques[-1][0]:
            cliques[-1] = below | {node}, cliques[-1][1]
        else:
            above = next(separators for clique, separators in cliques if below <= clique)
            cliques.append((below | {node}, [*(each for each in above if each < below), below]))
        for other in neighbours[node] & earlier.keys():
            earlier[other] |= {node}
    return [(clique, [len(each) for each in separators]) for clique, separators in cliques]


def _orders(size: int, prefixes: Sequence[int]) -> int:
    """The orders of `size` nodes that start with none of some nested sets, of these sizes."""
    allowed: dict[int, int] = {}
    for length in (*prefixes, size):
        barred = sum(math.factorial(length - shorter) * ways for shorter, ways in allowed.items())
        allowed[length] = math.factorial(length) - barred
    return allowed[size]
