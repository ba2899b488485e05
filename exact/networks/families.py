"""A DAG from any form in which a user may give one."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set

from exact.errors import InputError, argument, quoted
from exact.graphs.dag import Dag

_NAME = r"\s*[^][|:\s][^][|:]*"
_FAMILY = re.compile(rf"\[({_NAME})(?:\|({_NAME}(?::{_NAME})*))?\]\s*")


class EdgeList(Dag):
    """A DAG that was given by its edges, so that any node without one may be missing from it."""


class NetworkDag(Dag):
    """The DAG of a network, with the `states` that the network declares for each node."""

    def __init__(self, dag: Dag, states: Mapping[str, tuple[str, ...]]) -> None:
        super().__init__(dag)
        self.states = states


def family(child: object, parents: Iterable[object]) -> Dag:
    """`child` with its `parents`, checked. A single parent may be given as its name."""
    if isinstance(parents, str) or not isinstance(parents, Iterable):
        parents = [parents]
    name, names = str(child), tuple(map(str, parents))
    if not all(map(str.strip, (name, *names))):
        raise InputError("a column's name is empty; is there a comma too many?")
    if name in names:
        raise InputError(f"{quoted(name)} cannot be its own parent: that is a cycle")
    if len(set(names)) < len(names):
        raise InputError(f"a parent of {quoted(name)} is listed twice")
    return Dag({name: names})


def family_or_dag(child: object, parents: Iterable[object], dag: object) -> Dag:
    """`child` with its `parents`, or the whole `dag`, whichever was given."""
    one, given, whole = map(argument, ("child", "parents", "dag"))
    if (child is None) == (dag is None):
        raise InputError(f"give either {one} (with any {given}) or {whole}")
    found = family(child, parents)
    if dag is None:
        return found
    if any(found.values()):
        raise InputError(f"{given} goes with {one}; a DAG names its own parents")
    return as_dag(dag)


def as_dag(dag: object) -> Dag:
    """Each node's parents, in the order given.

    `dag` is a model string; a mapping from each node to its parents; (parent, child) pairs; an
    adjacency matrix whose rows are the parents; a structure or a network; a graph of networkx,
    pgmpy or pyAgrum; or a file with a model string, an edge list, a matrix, DOT or a network.
    Anything else, a cycle, or a parent that is not itself a node, is an InputError.

    >>> as_dag([("A", "B")])
    {'A': (), 'B': ('A',)}
    >>> as_dag("[A][B][C|A:B]")
    {'A': (), 'B': (), 'C': ('A', 'B')}
    """
    found = families_of(dag)
    if not found:
        raise InputError("the DAG has no nodes; write it like [A][B][C|A:B]")
    for parents in found.values():
        for parent in parents:
            if parent not in found:
                raise InputError(
                    f"the parent {quoted(parent)} is no node of the DAG; "
                    "list every node, as in [A][B][C|A:B]"
                )
    found.require_acyclic()
    return found


def families_of(dag: object) -> Dag:
    """Like `as_dag`, but a parent need not be a node, and cycles are not looked for."""
    if isinstance(dag, Mapping) and not isinstance(dag, Set):  # The edges of networkx are both.
        if any(isinstance(parents, Mapping) for parents in dag.values()):
            raise InputError(
                "an adjacency view, such as networkx's G.adj, may list children or parents; "
                "give the graph itself"
            )
        return (EdgeList if isinstance(dag, EdgeList) else Dag)(collected(dag.items()))
    if isinstance(dag, str) and dag.lstrip()[:1] in ("[", "") and not os.path.isfile(dag):
        return collected(_parsed(dag))
    from exact.networks.formats.graphs import read_graph  # The formats build on this module.

    return read_graph(dag)


def collected(families: Iterable[tuple[object, Iterable[object]]]) -> Dag:
    """(child, parents) pairs as one mapping. A child that comes twice is an InputError."""
    found = Dag()
    for child, parents in families:
        if str(child) in found:
            raise InputError(f"the DAG lists the node {quoted(child)} twice")
        found.update(family(child, parents))
    return found


def padded(dags: Sequence[Dag]) -> list[Dag]:
    """`dags`, with each edge list given the nodes that only the others name."""
    nodes: dict[str, tuple[str, ...]] = {node: () for dag in dags for node in dag}
    return [EdgeList(nodes | dag) if isinstance(dag, EdgeList) else dag for dag in dags]


def _parsed(text: str) -> list[tuple[str, list[str]]]:
    families: list[tuple[str, list[str]]] = []
    text, position = text.strip(), 0
    while position < len(text) or not families:
        match = _FAMILY.match(text, position)
        if match is None:
            raise InputError(
                f"a DAG is written like [A][B][C|A:B]; cannot read {quoted(text[position:])}"
            )
        parents = match[2].split(":") if match[2] else []
        families.append((match[1].strip(), [parent.strip() for parent in parents]))
        position = match.end()
    return families
