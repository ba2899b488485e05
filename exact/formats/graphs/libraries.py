"""The graphs of networkx, pgmpy, pyAgrum and causal-learn, none of which is imported."""

from dataclasses import replace
from typing import Any

import numpy as np

from exact.formats.families import NetworkDag
from exact.formats.graphs.matrices import graph_of_end_marks
from exact.formats.mixed import FORWARD, UNDIRECTED, GraphBuilder, MixedGraph


def library_graph(graph: Any) -> MixedGraph | None:
    """Another library's `graph`, with the states of a network, or None for any other object."""
    if hasattr(graph, "is_directed") and hasattr(graph, "nodes"):
        return _with_states(_of_networkx(graph), _pgmpy_states(graph))
    if all(hasattr(graph, method) for method in ("nodes", "arcs", "parents")):
        return _with_states(_of_pyagrum(graph), _pyagrum_states(graph))
    inner = getattr(graph, "G", graph)  # causal-learn's searches wrap their graph.
    if hasattr(inner, "get_node_names") and hasattr(inner, "graph"):
        names = list(map(str, inner.get_node_names()))
        return graph_of_end_marks(names, np.asarray(inner.graph, np.int8))
    return None


def _with_states(graph: MixedGraph, states: dict[str, tuple[str, ...]]) -> MixedGraph:
    return replace(graph, directed=NetworkDag(graph.directed, states)) if states else graph


def _of_networkx(graph: Any) -> MixedGraph:
    builder = GraphBuilder()
    builder.nodes(map(str, graph.nodes))
    ends, sources = (FORWARD, graph.pred) if graph.is_directed() else (UNDIRECTED, graph.adj)
    for node in graph.nodes:
        for other in sources[node]:
            builder.edge(str(other), str(node), ends)
    for first, second in getattr(graph, "undirected_edges", ()):  # A CPDAG of pgmpy has these.
        builder.edge(str(first), str(second), UNDIRECTED)
    return builder.graph()


def _pgmpy_states(graph: Any) -> dict[str, tuple[str, ...]]:
    tables = (table for table in getattr(graph, "cpds", ()) if hasattr(table, "state_names"))
    return {str(t.variable): tuple(map(str, t.state_names[t.variable])) for t in tables}


def _of_pyagrum(graph: Any) -> MixedGraph:
    builder = GraphBuilder()
    names = {node: str(_pyagrum_name(graph, node)) for node in sorted(graph.nodes())}
    builder.nodes(names.values())
    for parent, child in sorted(graph.arcs()):
        builder.edge(names[parent], names[child])
    for first, second in sorted(graph.edges()) if hasattr(graph, "edges") else ():
        builder.edge(names[first], names[second], UNDIRECTED)
    return builder.graph()


def _pyagrum_name(graph: Any, node: int) -> object:
    if hasattr(graph, "variable"):
        return graph.variable(node).name()
    if hasattr(graph, "nameFromId") and (not hasattr(graph, "hasName") or graph.hasName(node)):
        return graph.nameFromId(node)
    return node


def _pyagrum_states(graph: Any) -> dict[str, tuple[str, ...]]:
    variables = map(graph.variable, graph.nodes()) if hasattr(graph, "cpt") else ()
    return {each.name(): tuple(each.labels()) for each in variables}
