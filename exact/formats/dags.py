"""A DAG from any form in which a user may give one."""

import os
from collections.abc import Iterable, Mapping, Set

from exact.errors import InputError, argument, quoted
from exact.formats.families import EdgeList, collected, family
from exact.formats.graphs import read_graph
from exact.formats.model_strings import parse_model_string
from exact.graphs.dag import Dag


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
        return collected(parse_model_string(dag))
    return read_graph(dag)
