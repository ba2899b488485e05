"""Adjacency matrices: of 0 and 1 with the parent in the row, or of causal-learn's end marks."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from exact.errors import InputError, quoted
from exact.formats.graphs.cells import Row
from exact.formats.limits import MOST_EDGES, require_within
from exact.formats.mixed import End, GraphBuilder, MixedGraph
from exact.formats.scanner import FormatError

_DECIMALS = r"(?:[.,]0*)?(?:e[+-]?0+)?"
_ENTRIES = {
    0: re.compile(rf"[-−]?0{_DECIMALS}|false", re.IGNORECASE),
    1: re.compile(rf"\+?1{_DECIMALS}|true", re.IGNORECASE),
    -1: re.compile(rf"[-−]1{_DECIMALS}", re.IGNORECASE),
}
_ENDS = {-1: End.TAIL, 1: End.ARROW, 2: End.CIRCLE}
_BY_ROWS = (
    "The matrix was read with the parents in its rows: a 1 in row A and column B is A → B. "
    "pcalg's matrices run the other way, and must be transposed."
)
_BY_END_MARKS = (
    "The matrix was read as causal-learn's: −1 in row A and column B, "
    "with 1 in row B and column A, is A → B."
)


def entry(cell: str) -> int | None:
    """The 0, 1 or −1 that `cell` spells, or None."""
    return next((value for value, form in _ENTRIES.items() if form.fullmatch(cell)), None)


def nameless_matrix(rows: Sequence[Row]) -> NDArray[np.int8] | None:
    """The entries of `rows`, if they are a square of entries alone."""
    if len(rows) < 2 or any(len(row.cells) != len(rows) for row in rows):
        return None
    return _entries([row.cells for row in rows])


def named_matrix(rows: Sequence[Row]) -> MixedGraph | None:
    """The graph in a square under a row of names, perhaps with names on its left, or None."""
    size = len(rows) - 1
    if size < 2 or len(rows[0].cells) - size not in (0, 1):
        return None
    names, body = rows[0].cells[-size:], [row.cells for row in rows[1:]]
    widths = set(map(len, body))
    is_square = widths == {size + 1} or (widths == {size} and len(rows[0].cells) == size)
    entries = _entries([cells[-size:] for cells in body]) if is_square else None
    if entries is None:
        return None
    tails = names if widths == {size} else [cells[0] for cells in body]
    if sorted(tails) == sorted(names):
        row_of = {name: at for at, name in enumerate(tails)}
        entries = entries[[row_of[name] for name in names]]
    elif not _is_numbering(rows[0].cells[:-size], tails):
        raise FormatError.at(rows[0].line, "the matrix's rows and columns name different nodes")
    return graph_of_matrix(names, entries)


def refuse_damaged_matrix(rows: Sequence[Row]) -> None:
    """Raise an InputError that says what keeps `rows` from being a matrix, if they nearly are."""
    sample = [cell for row in rows[1:10] for cell in row.cells[:10]]
    zeros = sum(entry(cell) == 0 for cell in sample)
    if len(rows) < 3 or len(rows[1].cells) < 3 or zeros * 3 < len(sample):
        return
    width = len(rows[1].cells)
    has_names = all(entry(row.cells[0]) is None for row in rows[-2:])
    for row in rows[1:]:
        for cell in dict.fromkeys(row.cells[has_names:]):
            if entry(cell) is None:
                raise FormatError.at(row.line, f"a matrix of 0 and 1 cannot hold {quoted(cell)}")
        if len(row.cells) != width:
            raise FormatError.at(row.line, f"the row has {len(row.cells)} cells, and not {width}")
    raise InputError("a matrix has a line of names, and then a row and a column for each name")


def graph_of_matrix(names: Sequence[str], entries: NDArray[np.int8]) -> MixedGraph:
    """The graph in `entries`, with a note on which way they were read. A −1 shows end marks."""
    if (entries < 0).any():
        return graph_of_end_marks(names, entries, _BY_END_MARKS)
    require_within(MOST_EDGES, int(np.count_nonzero(entries)), "edges")
    builder = GraphBuilder()
    builder.nodes(names)
    for parent, child in np.argwhere(entries).tolist():
        builder.edge(names[parent], names[child])
    return builder.graph(_BY_ROWS)


def graph_of_end_marks(names: Sequence[str], marks: NDArray[np.int8], *notes: str) -> MixedGraph:
    """The graph in which `marks[i, j]` is the mark at i of the edge between i and j."""
    require_within(MOST_EDGES, int(np.count_nonzero(marks)) // 2, "edges")
    builder = GraphBuilder()
    builder.nodes(names)
    for i, j in np.argwhere(np.triu((marks != 0) | (marks.T != 0))).tolist():
        if marks[i, j] not in _ENDS or marks[j, i] not in _ENDS:
            raise InputError(
                f"the entries for {quoted(names[i])} and {quoted(names[j])} are {marks[i, j]} and "
                f"{marks[j, i]}, which is no edge in a matrix of 0 and 1, or in causal-learn's"
            )
        builder.edge(names[i], names[j], (_ENDS[marks[i, j]], _ENDS[marks[j, i]]))
    return builder.graph(*notes)


def _is_numbering(corner: Sequence[str], tails: list[str]) -> bool:
    """Whether `tails` number the rows. Under a name, they may be a column of a matrix cut short."""
    numberings = ([str(start + at) for at in range(len(tails))] for start in (0, 1))
    return "".join(corner).lower() in ("", "id", "index", "unnamed: 0") and tails in numberings


def _entries(square: Sequence[Sequence[str]]) -> NDArray[np.int8] | None:
    values = {}
    for cell in set(chain.from_iterable(square)):
        if (value := entry(cell)) is None:
            return None
        values[cell] = value
    flat = np.fromiter(map(values.__getitem__, chain.from_iterable(square)), np.int8)
    return flat.reshape(len(square), len(square))
