"""Rows that may not be data, such as a second header, a row of units or a note on the source.

A row is a stranger if none of its labels occurs in another row. In a long table, that alone
makes the first or last row doubtful. In a short one it may be chance, so the wording must add
to it.
"""

import re
from collections.abc import Sequence

import numpy as np

from exact.data.doubts import DoubtError, doubt_on_line
from exact.data.gaps import gaps_among
from exact.data.labels import LONG_TABLE, as_number, is_word
from exact.data.reading.remarks import REMARK
from exact.data.reading.totals import TOTAL
from exact.data.table import Labels, Table
from exact.errors import quoted

_FEWEST_ROWS = 3
_MOST_STRANGERS = 20
_SUMMARY = re.compile(r"(Sub-?total|Mean|Average|Median|Source|Notes?|Total)\b.*|.*:", re.DOTALL)
_TYPE = re.compile(
    r"(?i)(open-ended )?response|string|text|factor|numeric|integer|categorical|nominal|discrete"
    r"|<(chr|fct|int|dbl|lgl|ord)>"
)


def check_strays(table: Table, trusts_first: bool) -> None:
    """Refuse a table with a row that may not be data. The user may vouch for the first."""
    if table.size < _FEWEST_ROWS:
        return
    last = table.size - 1
    if remarks := _worded_as_remarks(table.labels(0)):
        raise _doubt(table, remarks[0], "this looks like a remark")
    strangers = _strangers(table)
    if len(strangers) > _MOST_STRANGERS:
        strangers = [row for row in (0, last) if row in (strangers[0], strangers[-1])]
    for row in strangers:
        cells = [(labels, labels.at(row)) for labels in map(table.labels, range(len(table.names)))]
        filled = [(labels, text) for labels, text in cells if not gaps_among([text])]
        if not filled or (row == 0 and trusts_first):
            continue
        words = sum(_is_word_among_numbers(*cell) for cell in filled)
        is_doubtful = _is_summary(*filled[0]) or (words > 1 and table.size > _FEWEST_ROWS)
        if row in (0, last) and table.size > _FEWEST_ROWS:
            is_doubtful |= words > 0 or _stands_out(table, row, cells, filled)
        if is_doubtful:
            kind = "a second header" if row == 0 else "a remark or a total"
            raise _doubt(table, row, f"its labels occur in no other row, so it may be {kind}")


def _doubt(table: Table, row: int, cause: str) -> DoubtError:
    cells = [table.labels(column).at(row) for column in range(min(len(table.names), 4))]
    where = f"{table.where(row)} ({quoted(', '.join(cells))})"
    return doubt_on_line(where, cause, int(table.numbers[row]))


def _worded_as_remarks(firsts: Labels) -> list[int]:
    """The first or last row, if it alone starts as a remark does, whatever else it holds."""
    last = len(firsts.codes) - 1
    rows = [row for row in (0, last) if REMARK.fullmatch(firsts.at(row))]
    rows = [
        row for row in rows if " " in firsts.at(row) and firsts.counts()[firsts.codes[row]] == 1
    ]
    if rows and sum(1 for text in firsts.texts if REMARK.fullmatch(text)) == len(rows):
        return rows
    return []


def _strangers(table: Table) -> list[int]:
    rows = np.arange(table.size)
    for column in range(len(table.names)):
        labels = table.labels(column)
        is_rare = labels.counts() == 1
        if "" in labels.texts:
            is_rare[labels.texts.index("")] = True
        rows = rows[is_rare[labels.codes[rows]]]
        if not len(rows):
            break
    return list(map(int, rows))


def _is_summary(labels: Labels, text: str) -> bool:
    """Whether `text` is worded as a remark or a total, unlike the rest of its column."""

    def is_worded(label: str) -> bool:
        # In lower case these are ordinary labels, and ALL is a leukaemia.
        is_total = bool(TOTAL.fullmatch(label)) and not label.islower() and label.lower() != "all"
        return is_total or bool(_SUMMARY.fullmatch(label) or REMARK.fullmatch(label))

    if not is_worded(text):
        return False
    counts = zip(labels.texts, labels.counts().tolist(), strict=True)
    return 2 * sum(times for label, times in counts if is_worded(label)) < len(labels.codes)


def _is_word_among_numbers(labels: Labels, text: str) -> bool:
    if not is_word(text) or as_number(text) is not None:
        return False
    words = (other for other in labels.texts if other != text and as_number(other) is None)
    return len(labels.texts) > 1 and all(gaps_among([word]) for word in words)


def _stands_out(
    table: Table,
    row: int,
    cells: Sequence[tuple[Labels, str]],
    filled: Sequence[tuple[Labels, str]],
) -> bool:
    """Whether a first or last row that shares no label with the others is too unlike them."""
    repetitive = sum(4 * len(labels.texts) <= table.size for labels, _ in filled)
    if table.size >= LONG_TABLE and repetitive > 1:
        return True
    if row == 0 and all(_TYPE.fullmatch(text) for _, text in filled):
        return True
    has_lone_gap = any(not text and own.counts()[own.codes[row]] == 1 for own, text in cells)
    if has_lone_gap and len(filled) > 1 and len({text for _, text in filled}) < len(filled):
        return True
    is_set_apart = row > 0 and np.count_nonzero(np.diff(table.numbers) > 1) == 1
    is_set_apart = is_set_apart and table.numbers[row] > table.numbers[row - 1] + 1
    fewest_blanks = 1 if is_set_apart else 2
    return any(_is_prose(labels, text, fewest_blanks) for labels, text in filled)


def _is_prose(labels: Labels, text: str, fewest_blanks: int) -> bool:
    if text.count(" ") < fewest_blanks and not text.endswith("?"):
        return False
    if text.endswith("?"):
        return not any(other.endswith("?") for other in labels.texts if other != text)
    return not any(" " in other for other in labels.texts if other != text)
