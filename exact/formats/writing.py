"""Graphs written as DOT or as a list of edges."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from exact.errors import InputError, quoted
from exact.formats.graph_files import graph_in_plain_text
from exact.formats.graphs.dot import parse_dot
from exact.graphs import Cpdag, Dag
from exact.graphs.dag import Parents
from exact.runtime.atomic import STANDARD_OUTPUT, write_text

_FORMULA = re.compile(r"(?:^|[;\t\r\n])\s*[=+@-]")


def write_graph(
    graph: Parents | Cpdag, path: str | os.PathLike[str], nodes: Iterable[str] = ()
) -> None:
    """Write a DAG or a CPDAG to `path`: as DOT for .dot or .gv, or as a list of edges for .csv.

    A CPDAG knows only its edges, so `nodes` may name all its nodes. Raises InputError for another
    suffix, or if the file would not give back this very `graph`.

    >>> write_graph({"A": [], "B": ["A"]}, "-")  # doctest: +SKIP
    digraph {
      "A";
      "B";
      "A" -> "B";
    }
    """
    write_text(path, graph_text(graph, is_dot(path), nodes))


def is_dot(path: str | os.PathLike[str]) -> bool:
    """Whether a graph goes to `path` as DOT, and not as a list of edges."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".dot", ".gv", ".csv") and Path(path) != STANDARD_OUTPUT:
        raise InputError(f"a graph's file ends in .dot, .gv or .csv, unlike {quoted(path, 200)}")
    return suffix != ".csv"


def graph_text(graph: Parents | Cpdag, as_dot: bool, nodes: Iterable[str] = ()) -> str:
    """The text of the file. It is read back, since neither format can hold every name."""
    if not isinstance(graph, Cpdag):
        dag = Dag.of(graph)
        nodes, graph = [*nodes, *dag, *dag.names], Cpdag(frozenset(dag.edges), frozenset())
    names = list(dict.fromkeys([*nodes, *sorted(name for pair in graph.skeleton for name in pair)]))
    text = _dot(names, graph) if as_dot else _edge_list(names, graph)
    with suppress(InputError):
        read = parse_dot(text) if as_dot else graph_in_plain_text(text)
        edges = Cpdag(frozenset(read.directed.edges), frozenset(read.undirected))
        if edges == graph and set(read.directed) == set(names):
            return text
    advice = "rename the columns" if as_dot else "write DOT"
    raise InputError(f"the file would not give back the names of the graph's nodes; {advice}")


def _dot(names: Sequence[str], graph: Cpdag) -> str:
    word = {name: '"' + name.replace('"', '\\"') + '"' for name in names}
    lines = list(word.values())
    lines += [f"{word[parent]} -> {word[child]}" for parent, child in sorted(graph.directed)]
    lines += [f"{word[a]} -> {word[b]} [dir=none]" for a, b in sorted(graph.undirected)]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _edge_list(names: Sequence[str], graph: Cpdag) -> str:
    """As in bnlearn, an undirected edge is listed both ways. A lone node has an empty child."""
    for name in filter(_FORMULA.search, names):
        raise InputError(f"a spreadsheet would take {quoted(name)} for a formula; write DOT")
    joined = {name for pair in graph.skeleton for name in pair}
    rows = sorted([*graph.directed, *graph.undirected, *((b, a) for a, b in graph.undirected)])
    rows += [(name, "") for name in names if name not in joined]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows([("from", "to"), *rows])
    return text.getvalue()
