"""Rows that may not be data, such as a second header, a row of units or a note on the source.

A row is a stranger if two thirds or more of its labels occur in no other row. In a long table,
that alone makes the first or last row doubtful. In a short one it may be chance, so the wording
must add to it.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from exact.data.doubts import DoubtError, doubt_on_line
from exact.data.gaps import gaps_among
from exact.data.labels import LONG_TABLE, as_number, is_word
from exact.data.reading.remarks import REMARK
from exact.data.reading.totals import TOTAL
from exact.data.table import Labels, Table
from exact.errors import quoted

_FEWEST_ROWS = 3
_COLUMNS_EXAMINED = 30
_MOST_STRANGERS = 20
_BLANKS_IN_PROSE = 3
_HEADING = re.compile(r"Source|Notes?|.*:", re.DOTALL)
_SUM = re.compile(r"Sub-?total|Total \W*\d.*", re.DOTALL)
_STATISTIC = re.compile(r"(?i)mean|average|median")
_TYPE = re.compile(
    r"(?i)(open-ended )?response|string|text|factor|numeric|integer|categorical|nominal|discrete"
    r"|<(chr|fct|int|dbl|lgl|ord)>"
)


class _Cell(NamedTuple):
    """A `text` that stands once in a `column`."""

    column: Labels
    text: str

    @property
    def others(self) -> list[str]:
        return [label for label in self.column.texts if label != self.text]


def check_strays(table: Table, trusts_first: bool) -> None:
    """Refuse a table with a row that may not be data. The user may vouch for the first."""
    if table.size < _FEWEST_ROWS:
        return
    ends, first_column = (0, table.size - 1), table.labels(0)
    for row in ends:
        cell = _Cell(first_column, first_column.at(row))
        if " " in cell.text and _is_remark(cell) and _stands_once(first_column, row):
            raise _doubt(table, row, "this looks like a remark")
    width = min(len(table.names), _COLUMNS_EXAMINED)
    strangers = _strangers(table, width)
    if len(strangers) > _MOST_STRANGERS:  # The table names its rows, in several columns.
        strangers = [row for row in ends if row in (strangers[0], strangers[-1])]
    for row in strangers:
        columns = map(table.labels, range(width))
        lone = [_Cell(own, own.at(row)) for own in columns if _stands_once(own, row)]
        cells = [cell for cell in lone if not gaps_among([cell.text])]
        if not cells or (row == 0 and trusts_first):
            continue
        is_doubtful = _is_summary(cells)
        if table.size > _FEWEST_ROWS:
            words = sum(map(_is_word_among_numbers, cells))
            if row in ends:
                is_doubtful |= words > 0 or _stands_out(table, row, cells, len(cells) < len(lone))
            else:
                is_doubtful |= words > 1
        if is_doubtful:
            kind = "a second header" if row == 0 else "a remark or a total"
            raise _doubt(table, row, f"this is unlike the other rows, and may be {kind}")


def _doubt(table: Table, row: int, cause: str) -> DoubtError:
    texts = [table.labels(column).at(row) for column in range(min(len(table.names), 4))]
    where = f"{table.where(row)} ({quoted(', '.join(texts))})"
    return doubt_on_line(where, cause, int(table.numbers[row]))


def _stands_once(column: Labels, row: int) -> bool:
    return bool(np.count_nonzero(column.codes == column.codes[row]) == 1)


def _strangers(table: Table, width: int) -> list[int]:
    shared, most_shared = np.zeros(table.size, np.uint8), width // 3
    for labels in map(table.labels, range(width)):
        recurs = labels.counts() > 1
        if "" in labels.texts:
            recurs[labels.texts.index("")] = False
        shared += recurs[labels.codes]
        if shared.min() > most_shared:
            break
    return list(map(int, np.flatnonzero(shared <= most_shared)))


def _is_remark(cell: _Cell) -> bool:
    """Whether the cell is worded as a remark, unlike most of its column."""
    if not REMARK.fullmatch(cell.text):
        return False
    worded = set(filter(REMARK.fullmatch, cell.column.texts))
    return bool(2 * cell.column.rows_with(worded).sum() < len(cell.column.codes))


def _is_summary(cells: Sequence[_Cell]) -> bool:
    """Whether the row starts as a remark does, or is a word such as Total before some figures."""
    first, rest = cells[0].text, [cell.text for cell in cells[1:]]
    if _is_remark(cells[0]) or _SUM.fullmatch(first):
        return True
    if _HEADING.fullmatch(first):
        return not any(map(_HEADING.fullmatch, cells[0].others))
    if _STATISTIC.fullmatch(first):
        return any(number and number != int(number) for number in map(as_number, rest))
    # In lower case these are ordinary labels, and ALL is a leukaemia.
    if not TOTAL.fullmatch(first) or first.islower() or first.lower() == "all":
        return False
    return not rest or any(map(str.isdigit, "".join(rest)))


def _is_word_among_numbers(cell: _Cell) -> bool:
    if not is_word(cell.text):
        return False
    others = cell.others
    words = (other for other in others if as_number(other) is None)
    return all(gaps_among([word]) for word in words) and len(gaps_among(others)) < len(others)


def _stands_out(table: Table, row: int, cells: Sequence[_Cell], has_lone_gap: bool) -> bool:
    """Whether a first or last row with these lone `cells` is too unlike the others."""
    repetitive = sum(4 * len(cell.column.texts) <= table.size for cell in cells)
    if table.size >= LONG_TABLE and repetitive > 1:
        return True
    texts = [cell.text for cell in cells]
    if row == 0 and len(texts) > 1 and all(map(_TYPE.fullmatch, texts)):
        return True
    if has_lone_gap and len(set(texts)) < len(texts):
        return True
    breaks = np.flatnonzero(np.diff(table.numbers) > 1)
    is_set_apart = breaks.tolist() == [row - 1]
    blanks = sum(cell.text.count(" ") for cell in cells if _alone_has(" ", cell))
    is_question = any(cell.text.endswith("?") and _alone_has("?", cell) for cell in cells)
    return is_question or blanks >= (1 if is_set_apart else _BLANKS_IN_PROSE)


def _alone_has(mark: str, cell: _Cell) -> bool:
    return mark in cell.text and not any(mark in other for other in cell.others)
