"""Signs that a file is no table of observations under a header, though it splits like one."""

import graphlib
from collections.abc import Iterable, Sequence

from exact.data.doubts import doubt, flag
from exact.data.labels import as_number
from exact.data.table import Table

_ENDS_OF_AN_EDGE = ({"from", "to"}, {"parent", "child"}, {"source", "target"}, {"tail", "head"})
# A smaller square of 0 and 1 is too often an acyclic graph by chance.
_NODES_TO_DOUBT_A_MATRIX = 5


def check_header(table: Table, used: Sequence[str]) -> None:
    """Refuse a header that looks like a row, unless the user named columns that only it has."""
    numbers = [str(at) for at in range(len(table.names) + 1)]
    if not table.has_header or not table.size or not set(used) <= set(numbers[1:]):
        return
    # pandas numbers unnamed columns from 0, and other programs from 1.
    is_numbering = list(table.names) in (numbers[:-1], numbers[1:])
    misses = 0
    for column, name in enumerate(table.names):
        texts = table.labels(column).texts
        is_one_of_many = as_number(name) is not None and all(map(_is_number_or_gap, texts))
        misses += name not in texts and (is_numbering or not is_one_of_many)
        if misses and (is_numbering or 2 * misses >= len(table.names)):
            return
    raise doubt(
        f"{table.name}: the header looks like a row",
        flag("no_header", "if it is one"),
        flag("literal", "if it names the columns"),
    )


def check_graph(table: Table, used: Sequence[str]) -> None:
    """Refuse an adjacency matrix, or a list of edges of which the user named no column."""
    readings = [flag("literal", "if it is one after all")]
    if _is_adjacency_matrix(table):
        kind = "an adjacency matrix"
    elif not used and _is_edge_list(table):
        kind = "a list of edges"
        readings.append(flag("no_header", "if its first line is a row too"))
    else:
        return
    raise doubt(f"{table.name} is not a table of data: it looks like {kind}", *readings)


def _is_number_or_gap(text: str) -> bool:
    return text in ("", "?", "NA") or as_number(text) is not None


def _is_adjacency_matrix(table: Table) -> bool:
    size, skipped = table.size, len(table.names) - table.size
    if size < 3 or skipped not in (0, 1):
        return False
    has_row_names = skipped == 1 and table.labels(0).texts == table.names[1:]
    if skipped and not has_row_names:
        return False
    marks = {}
    for column in range(size):
        labels = table.labels(skipped + column)
        numbers = list(map(as_number, labels.texts))
        if not set(numbers) <= {-1, 0, 1} or numbers[labels.codes[column]]:
            return False
        for row, code in enumerate(labels.codes.tolist()):
            if numbers[code]:
                marks[row, column] = numbers[code]
    if has_row_names:
        return True
    if -1 in marks.values():  # causal-learn marks both ends of each edge.
        return len(marks) > 2 and all((column, row) in marks for row, column in marks)
    return size >= _NODES_TO_DOUBT_A_MATRIX and 2 * len(marks) > size and _is_acyclic(marks)


def _is_edge_list(table: Table) -> bool:
    names = [name.lower() for name in table.names]
    ends = next((pair for pair in _ENDS_OF_AN_EDGE if pair <= set(names)), None)
    if table.size and ends:
        one, other = (table.labels(names.index(end)) for end in sorted(ends))
        edges = []
    elif table.size > 1 and len(names) == 2 and table.has_header:
        # Without a header the first edge is taken for one, and its nodes recur below it.
        one, other = table.labels(0), table.labels(1)
        edges = [(table.names[0], table.names[1])]
        if table.names[0] not in one.texts and table.names[1] not in one.texts + other.texts:
            return False
    else:
        return False
    if len(one.texts) * len(other.texts) < table.size:
        return False
    edges += [(one.at(row), other.at(row)) for row in range(table.size)]
    return len(set(edges)) == len(edges) and _is_acyclic(edges)


def _is_acyclic(edges: Iterable[tuple[object, object]]) -> bool:
    sorter = graphlib.TopologicalSorter[object]()
    for one, other in edges:
        sorter.add(one, other)
    try:
        sorter.prepare()
    except graphlib.CycleError:
        return False
    return True
