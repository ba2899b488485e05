"""A graph as an edge list, an adjacency matrix, DOT, a network, or another library's object."""

import csv
import os
import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from typing import Any

import numpy as np

from exact.data.reading.decoding import MOST_BYTES, Text, read_text
from exact.data.sources import label
from exact.errors import InputError, quoted
from exact.formats.dot import is_dot, parse_dot
from exact.formats.families import EdgeList, NetworkDag, collected
from exact.formats.libraries import parents_in
from exact.formats.model_strings import parse_model_string
from exact.formats.network_files import declarations_in, example_declarations, is_example
from exact.formats.scanner import FormatError
from exact.graphs.dag import Dag

Rows = Sequence[tuple[int, list[str]]]
"""The cells of each row, after its line, which is 0 outside a file."""

_ENDS = (("from", "to"), ("parent", "child"), ("source", "target"), ("tail", "head"))
_ZERO = re.compile(r"-?0(?:\.0*)?(?:e[+-]?0+)?|false", re.IGNORECASE)
_ONE = re.compile(r"1(?:\.0*)?(?:e[+-]?0+)?|true", re.IGNORECASE)
_NO_ROW = re.compile(r'[,;\t" ]*|#.*|```\w*|"?sep=.{1,3}')
_ARROW = re.compile(r"-{1,3}>|→")


def read_graph(graph: Any) -> Dag:
    """The families in any `graph` but a model string or a mapping. `as_dag` lists the forms."""
    if is_example(graph):
        return example_declarations().graph()
    structure = getattr(graph, "structure", graph)
    if isinstance(getattr(structure, "dag", None), Dag) and hasattr(structure, "variables"):
        return NetworkDag(structure.dag, {each.name: each.states for each in structure.variables})
    if isinstance(graph, str) and graph != "-" and not os.path.exists(graph):
        if is_dot(graph):
            return collected(parse_dot(graph))
        raise InputError(
            f"a DAG is written like [A][B][C|A:B], or is a file; there is no {quoted(graph, 200)}"
        )
    if isinstance(graph, str | os.PathLike):
        return _from_file(read_text(graph, MOST_BYTES))
    if hasattr(graph, "columns") and hasattr(graph, "index"):
        return _from_frame(graph)
    if (parents := parents_in(graph)) is not None:
        return collected(parents)
    rows = _rows_of(graph)
    return _matrix(rows, first=0, has_header=False) or _edges(rows)


def _from_file(text: Text) -> Dag:
    if declared := declarations_in(text):
        return declared.graph()
    try:
        if is_dot(text.content):
            return collected(parse_dot(text.content))
        if text.content.lstrip().startswith("["):
            return collected(parse_model_string(text.content))
        rows = _split(text.content)
        # Lone cells at the top are a title if a header follows, and otherwise nodes.
        table = list(dropwhile(lambda row: len(row[1]) == 1, rows))
        if matrix := _matrix(table, first=1):
            return matrix
        below = _under_header(table)
        return _edges(rows if below is table else below)
    except InputError as error:
        raise InputError(f"{text.name}, {error}") from None


def _from_frame(frame: Any) -> Dag:
    header, rows = list(map(str, frame.columns)), _rows_of(frame.to_numpy(object))
    index = list(map(str, frame.index))
    named = [(0, [name, *cells]) for name, (_, cells) in zip(index, rows, strict=True)]
    is_named = index != list(map(str, range(len(index))))
    if matrix := _matrix([(0, header), *(named if is_named else rows)], first=0):
        return matrix
    with_header = [(0, header), *rows]
    below = _under_header(with_header)
    return _edges(rows if below is with_header else below)


def _rows_of(graph: object) -> Rows:
    is_scalar = getattr(graph, "ndim", None) == 0
    rows = list(graph) if isinstance(graph, Iterable) and not is_scalar else []
    if not rows or not all(isinstance(row, tuple | list | np.ndarray) for row in rows):
        raise InputError(
            "a DAG is a text such as [A][B][C|A:B], a mapping from each node to its parents, "
            "(parent, child) pairs, a file, a network or a graph"
        )
    return [(0, list(map(label, row))) for row in rows]


def _split(text: str) -> Rows:
    # networkx ends each edge with its attributes in braces.
    lines = [re.sub(r" \{.*\}$", "", line.strip(" ")) for line in text.split("\n")]
    kept = [(at, line) for at, line in enumerate(lines, 1) if not _NO_ROW.fullmatch(line)]
    bare = re.sub(r'"[^"\n]*"', "", "\n".join(line for _, line in kept))
    if _ARROW.search(bare):
        split = [(at, _ARROW.split(line.rstrip(";"))) for at, line in kept]
        chains = [(at, [cell.strip().strip('"') for cell in cells]) for at, cells in split]
        return [(at, c[i : i + 2]) for at, c in chains for i in range(max(len(c) - 1, 1))]
    if re.search(r"^\[\d+,\] ", bare, re.MULTILINE):  # As R prints a matrix.
        bare = " "
    separator = next((mark for mark in "\t;,|" if mark in bare), " ")
    rows = []
    for at, line in kept:
        try:
            cells = next(
                csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
            )
        except csv.Error:
            raise FormatError.at(at, "a quotation mark is out of place") from None
        while not cells[-1].strip() and len(cells) > 1:
            cells.pop()
        rows.append((at, [cell.strip() for cell in cells]))
    return rows


def _matrix(rows: Rows, first: int, has_header: bool = True) -> Dag | None:
    """The graph in a square of 0 and 1. Nodes without names are numbered from `first`."""
    if not rows:
        return None
    names, body = rows[0][1], [cells for _, cells in rows[1:]]
    if len(names) == len(rows) and all(map(_is_mark, names)):
        names, body = [str(first + at) for at in range(len(rows))], [names, *body]
    elif not has_header:
        return None
    size = len(body)
    if size < 2 or len(names) - size not in (0, 1):
        return None
    names, widths = names[-size:], set(map(len, body))
    is_square = widths == {size + 1} or (widths == {size} and len(rows[0][1]) == size)
    if not is_square or not all(_is_mark(cell) for row in body for cell in row[-size:]):
        return None
    tails = names if widths == {size} else [row[0] for row in body]
    if sorted(tails) != sorted(names):
        if tails not in ([str(start + at) for at in range(size)] for start in (0, 1)):
            raise FormatError.at(rows[0][0], "the matrix's rows and columns name different nodes")
        tails = names
    marks = zip(
        *([bool(_ONE.fullmatch(cell)) for cell in row[-size:]] for row in body), strict=True
    )
    parents = ([t for t, mark in zip(tails, column, strict=True) if mark] for column in marks)
    return collected(zip(names, parents, strict=True))


def _is_mark(cell: str) -> bool:
    return bool(_ZERO.fullmatch(cell) or _ONE.fullmatch(cell))


def _under_header(rows: Rows) -> Rows:
    """The two ends of each edge, if a header says which columns hold them; else all `rows`."""
    header = [name.lower() for name in rows[0][1]] if rows else []
    ends = next((pair for pair in _ENDS if set(pair) <= set(header)), None)
    if header == ["", "0", "1"]:  # As pandas saves pairs.
        ends = ("0", "1")
    if ends is None:
        return rows
    # R gives the column of row names no heading.
    shift = int(all(len(cells) == len(header) + 1 for _, cells in rows[1:]))
    found = []
    for line, cells in rows[1:]:
        if len(cells) > len(header) + shift:
            raise FormatError.at(line, "the row has more cells than the header")
        padded = cells[shift:] + [""] * len(header)
        found.append((line, [cell for end in ends if (cell := padded[header.index(end)])]))
    return found


def _edges(rows: Rows) -> Dag:
    parents: dict[str, dict[str, None]] = {}
    for line, cells in rows:
        if len(cells) not in (1, 2) or not all(cells):
            raise FormatError.at(
                line,
                "expected a parent and its child, or a square matrix of 0 and 1, "
                f"not {quoted(', '.join(cells))}",
            )
        for node in cells:
            parents.setdefault(node, {})
        if len(cells) == 2:
            parents[cells[1]][cells[0]] = None
    return EdgeList(collected(parents.items()))
