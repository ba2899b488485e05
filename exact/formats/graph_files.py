"""A graph from a file of any known format, or from any object that can stand for one."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import dropwhile
from typing import Any

import numpy as np

from exact.data.limits import require_at_most
from exact.data.reading.decoding import MOST_BYTES, Text, read_text
from exact.data.sources import label
from exact.errors import InputError, quoted
from exact.formats.families import EdgeList, GivenDag, NetworkDag, collected
from exact.formats.graphs import cells, edge_lists, matrices
from exact.formats.graphs.cells import Row
from exact.formats.graphs.dot import parse_dagitty, parse_dot
from exact.formats.graphs.exchange import parse_gml, parse_graphml
from exact.formats.graphs.libraries import library_graph
from exact.formats.graphs.model_strings import parse_model_string
from exact.formats.graphs.tetrad import parse_tetrad
from exact.formats.limits import MOST_GRAPH_LINES
from exact.formats.mixed import MixedGraph
from exact.formats.network_files import declarations_as, example_declarations, is_example
from exact.formats.recognition import GRAPH_FORMATS, Format, format_of
from exact.formats.scanner import naming
from exact.graphs import Cpdag, Dag

_ADVICE = f"a graph's file holds {GRAPH_FORMATS}"
_PARSERS: dict[Format, Callable[[Text], MixedGraph]] = {
    Format.DOT: lambda text: parse_dot(text.content),
    Format.DAGITTY: lambda text: parse_dagitty(text.content),
    Format.TETRAD: lambda text: parse_tetrad(text.content),
    Format.GML: parse_gml,
    Format.GRAPHML: parse_graphml,
}
# R prints a text after "[1]", and in quotation marks.
_MODEL_STRING = re.compile(r'\s*+(?:\[1\] (?="))?"?(\[[^"]*+)"?\s*+')


def read_graph(graph: Any) -> MixedGraph:
    """The directed, undirected and bidirected edges of `graph`, in any form that `as_dag` takes.

    >>> found = read_graph("pdag { A -> B -- C }")
    >>> found.directed, list(found.undirected)
    ({'A': (), 'B': ('A',), 'C': ()}, [('B', 'C')])
    """
    if isinstance(graph, Cpdag):
        nodes = sorted({name for pair in graph.skeleton for name in pair})
        directed = EdgeList(Dag.of_edges(nodes, graph.directed))
        return MixedGraph(directed, dict.fromkeys(sorted(graph.undirected), 0))
    if isinstance(graph, Mapping) and not isinstance(graph, Set):  # networkx's edges are both.
        return _from_mapping(graph)
    if is_example(graph):
        return MixedGraph(example_declarations().graph())
    if isinstance(graph, str) and (found := _from_string(graph)):
        return found
    if isinstance(graph, str | os.PathLike):
        return _from_file(read_text(graph, MOST_BYTES))
    if hasattr(graph, "columns") and hasattr(graph, "index"):
        return _from_frame(graph)
    structure = getattr(graph, "structure", graph)
    if isinstance(getattr(structure, "dag", None), Dag) and hasattr(structure, "variables"):
        states = {each.name: each.states for each in structure.variables}
        return MixedGraph(NetworkDag(structure.dag, states))
    return library_graph(graph) or _from_rows(_rows_of(graph))


def _from_mapping(graph: Mapping[object, Iterable[object]]) -> MixedGraph:
    if any(isinstance(parents, Mapping) for parents in graph.values()):
        raise InputError(
            "an adjacency view, such as networkx's G.adj, may list children or parents; "
            "give the graph itself"
        )
    if isinstance(graph, GivenDag):
        return MixedGraph(graph, notes=graph.notes)
    return MixedGraph(GivenDag(collected(graph.items())))


def _from_string(graph: str) -> MixedGraph | None:
    """The graph that is written out in `graph`, or None if that is a path."""
    if graph == "-" or os.path.isfile(graph):
        return None
    if graph.lstrip()[:1] in ("[", ""):
        return edge_lists.printed_pairs(graph) or _from_model_string(graph)
    if os.path.exists(graph):  # It may be a pipe.
        return None
    text = Text("the graph", graph)
    if (found := format_of(text, _ADVICE)) in _PARSERS:
        return _PARSERS[found](text)
    raise InputError(
        f"a DAG is written like [A][B][C|A:B], or is a file; there is no {quoted(graph, 200)}"
    )


def _from_model_string(text: str) -> MixedGraph:
    return MixedGraph(GivenDag(collected(parse_model_string(text))))


def _from_file(text: Text) -> MixedGraph:
    found = format_of(text, _ADVICE)
    if found is not None and found not in _PARSERS:
        declared = declarations_as(found, text)
        return MixedGraph(declared.graph(), notes=declared.notes, source=text.name)
    require_at_most(MOST_GRAPH_LINES, text.content.count("\n"), "lines", text.name)
    with naming(text.name):
        graph = _PARSERS[found](text) if found else graph_in_plain_text(text.content)
        if not graph.directed:
            raise InputError(f"the graph has no nodes; {_ADVICE}")
    encoding = () if found is Format.GRAPHML else text.notes
    return replace(graph, notes=(*encoding, *graph.notes), source=text.name)


def graph_in_plain_text(text: str) -> MixedGraph:
    """The graph in one of the forms that have no opening of their own."""
    lines = cells.lines_of(text)
    body = "\n".join(line for _, line in dropwhile(lambda line: line[1][:1] == "#", lines))
    if pairs := edge_lists.printed_pairs(body):
        return pairs
    if model := _MODEL_STRING.fullmatch(body):
        try:
            return _from_model_string(model[1])
        except InputError as error:
            raise InputError(f"{error}; {_ADVICE}") from None
    if edge_lists.has_arrows(lines):
        return edge_lists.arrow_edges(lines)
    rows = cells.split(lines)
    if matrix := _matrix_among(rows):
        return matrix
    rows = edge_lists.without_comments(rows)
    if edges := edge_lists.edges_under_header(_below_title(rows)):
        return edges
    matrices.refuse_damaged_matrix(_below_title(rows))
    return edge_lists.plain_edges(rows)


def _matrix_among(rows: Sequence[Row]) -> MixedGraph | None:
    """A line at the top that starts like #kids may be a matrix's header, or a comment."""
    kept = [row for row in rows if not re.match(r"#(?:\s|#|$)", row.bare)]
    for candidate in (kept, list(dropwhile(lambda row: row.may_be_comment, kept))):
        table = _below_title(candidate)
        if matrices.nameless_matrix(table) is not None:
            raise InputError("the matrix has no names; add a first line with the nodes' names")
        if matrix := matrices.named_matrix(table):
            return matrix
    return None


def _below_title(rows: Sequence[Row]) -> list[Row]:
    """Lone cells at the top are a title if a header follows, and otherwise nodes."""
    return list(dropwhile(lambda row: len(row.cells) == 1, rows))


def _from_frame(frame: Any) -> MixedGraph:
    header, rows = Row(0, list(map(str, frame.columns))), _rows_of(frame.to_numpy(object))
    index = list(map(str, frame.index))
    named = [Row(0, [name, *row.cells]) for name, row in zip(index, rows, strict=True)]
    is_named = index != list(map(str, range(len(index))))
    return (
        matrices.named_matrix([header, *(named if is_named else rows)])
        or edge_lists.edges_under_header([header, *rows])
        or edge_lists.plain_edges(rows)
    )


def _from_rows(rows: Sequence[Row]) -> MixedGraph:
    entries = matrices.nameless_matrix(rows)
    if entries is None:
        return edge_lists.plain_edges(rows)
    return matrices.graph_of_matrix(list(map(str, range(len(rows)))), entries)


def _rows_of(graph: object) -> list[Row]:
    is_scalar = getattr(graph, "ndim", None) == 0
    rows = list(graph) if isinstance(graph, Iterable) and not is_scalar else []
    if not rows or not all(isinstance(row, tuple | list | np.ndarray) for row in rows):
        raise InputError(
            "a DAG is a text such as [A][B][C|A:B], a mapping from each node to its parents, "
            "(parent, child) pairs, a file, a network or a graph"
        )
    return [Row(0, list(map(label, row))) for row in rows]
