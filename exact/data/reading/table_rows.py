"""A table's rows, told apart from what people leave around them: footers, totals, headers."""

import csv
import re
from collections.abc import Sequence

from exact.data.reading.headers import SEPARATORS, Header, folded
from exact.data.reading.numerals import Notation
from exact.data.reading.remarks import (
    TOTAL,
    drop_full_width_remarks,
    drop_remarks,
    drop_rules,
    note_lone_remarks,
)
from exact.data.reading.table_body import Body, Row
from exact.errors import InputError, quoted
from exact.values import as_fraction

_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+")
_MOST_SHARED_ROWS = 20_000


def read_body(lines: Sequence[str], header: Header, name: str) -> Body:
    """The rows under `header`, each as wide as the named columns."""
    names = list(header.names)
    while not names[-1]:
        names.pop()
    body = Body(name, header, tuple(names))
    _split(body, lines)
    drop_rules(body)
    if len(names) == 1:
        _check_single_column(body, lines)
        note_lone_remarks(body)
    else:
        drop_remarks(body)
    _square(body)
    if len(names) > 1:
        drop_full_width_remarks(body)
    _check_altered_headers(body)
    _drop_repeated_headers(body)
    _drop_total(body)
    _drop_unnamed_columns(body)
    return body


def _split(body: Body, lines: Sequence[str]) -> None:
    separator, start = body.header.separator, max(body.header.line, 1)
    # Blanks between a closing quote and the separator are padding, which `csv` would refuse.
    padding = re.compile(rf'(?<=[^"\s{re.escape(separator)}]") +(?={re.escape(separator)}|$)')
    trimmed = (padding.sub("", text) if '" ' in text else text for text in lines[start - 1 :])
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    line, single, spanning = start, len(body.columns) == 1, []
    known: dict[Row, Row] = {}  # A long table mostly repeats its rows, which can share memory.
    try:
        for fields in reader:
            if (row := known.get(raw := tuple(fields))) is None:
                row = tuple(map(str.strip, fields))
                if len(known) < _MOST_SHARED_ROWS:
                    known[raw] = row
            # In one column, "" is how a missing value is told from a blank line.
            if line > body.header.line and (any(row) or (single and '"' in lines[line - 1])):
                body.rows.append(row)
                body.lines.append(line)
            line, previous = start + reader.line_num, line
            if line > previous + 1:
                spanning.append(range(previous, line))
    except csv.Error as error:
        cause = "a quotation mark is not closed, or text follows the closing one"
        too_long = "a cell is too long; is a quotation mark not closed?"
        raise body.fault(line, too_long if "limit" in str(error) else cause) from None
    for span in spanning:
        if all(lines[line - 1].count(separator) == len(body.header.names) - 1 > 0 for line in span):
            raise body.fault(span[0], "a quotation mark joins lines that each look like a row")
    if spanning:
        body.notes.append(f"A quoted cell runs over several lines, from line {spanning[0][0]}.")


def _check_single_column(body: Body, lines: Sequence[str]) -> None:
    """With no separator in the header, one in the rows may be text or a missing column."""
    if lines[0].lower().lstrip('"').startswith("sep=") or not body.rows:
        return
    bare = [lines[line - 1] for line in body.lines if '"' not in lines[line - 1]]
    for mark in SEPARATORS:
        if len(bare) == len(body.rows) and all(mark in text.strip(f"{mark} \n") for text in bare):
            raise body.fault(
                body.lines[0],
                f"every row holds {mark!r} but the header names one column; "
                "name the other columns, or put each value in quotes",
            )
    for place, row in enumerate(body.rows):
        if len(row) == 2 and _DECIMAL_COMMA.fullmatch(text := lines[body.lines[place] - 1].strip()):
            body.rows[place] = (text,)


def _square(body: Body) -> None:
    width = len(body.columns)
    for place, row in enumerate(body.rows):
        if len(row) == width:
            continue
        if len(row) < width or any(row[width:]):
            advice = "; quote a value that holds the separator" if len(row) > width else ""
            if len(body.rows) > 1 and all(len(other) == width + 1 for other in body.rows):
                advice += ", or name the column of row names"
            other = (
                f"the header on line {body.header.line} has" if body.header.line else "most have"
            )
            raise body.fault(
                body.lines[place],
                f"the row has {len(row)} cell{'s' * (len(row) > 1)}, but {other} {width}{advice}",
            )
        body.rows[place] = row[:width]


def _check_altered_headers(body: Body) -> None:
    """The header of a second table may name the same columns in another order or letter case."""
    names, distinct = sorted(map(folded, body.columns)), set(body.rows) - {body.columns}
    openers = {cell for cell in {row[0] for row in distinct} if folded(cell) in names}
    alike = {row for row in distinct if row[0] in openers and sorted(map(folded, row)) == names}
    if len(names) == 1 or not alike or any(map(str.isdigit, names)):
        return
    labels = {cell for row in distinct - alike for cell in row}
    for row, line in zip(body.rows, body.lines, strict=True):
        if row in alike and labels.isdisjoint(row):
            if sorted(row) == sorted(body.columns):
                raise body.fault(line, "this looks like a second header, in another order")
            body.notes.append(f"Line {line} resembles the header, but was read as a row.")
            return


def _drop_repeated_headers(body: Body) -> None:
    repeats = [place for place, row in enumerate(body.rows) if row == body.columns]
    if not repeats or all(name.isdigit() for name in body.columns if name):
        return  # Columns called 0 and 1 are bound to meet a row of 0 and 1.
    others = [row for row in set(body.rows) if row != body.columns]
    recurs = [
        any(row[place] == name for row in others) for place, name in enumerate(body.columns) if name
    ]
    if len(recurs) > 1 and all(recurs):
        return
    if len(recurs) == 1 or any(recurs):
        raise body.fault(
            body.lines[repeats[0]],
            "this could be a row or the header again; delete it, or rename a column",
        )
    body.leave_out(repeats, "a repeated header")


def _drop_total(body: Body) -> None:
    """A last row called Total goes if its sums are right, and stays if it reads as data."""
    if len(body.rows) < 2 or len(body.columns) < 2:
        return
    *rows, last = body.rows
    place, label = next((place, cell) for place, cell in enumerate(last) if cell)
    if not TOTAL.fullmatch(label) or any(row[place] == label for row in rows):
        return
    others = [
        (cell, [row[column] for row in rows])
        for column, cell in enumerate(last)
        if column != place and (cell or body.columns[column])
    ]
    sums = [_is_sum(cell, column, body.header.separator) for cell, column in others if cell]
    familiar = all(cell in column for cell, column in others)
    if None in sums or (familiar and not any(sums)):
        return
    if familiar or (sums and not any(sums)):
        doubt = "could be a row or a total" if familiar else "is not the sum of the rows above"
        raise body.fault(
            body.lines[-1], f"{quoted(label)} {doubt}; delete the line, or move it up if it is data"
        )
    body.leave_out([len(rows)], "a total")


def _is_sum(cell: str, column: Sequence[str], separator: str) -> bool | None:
    """Whether `cell` is the column's sum; None if it is no number."""
    notation = Notation.of(separator, ()).for_whole_numbers([cell, *column])
    total = None
    try:
        total = as_fraction(notation.plain(cell))
        values = {text: as_fraction(notation.plain(text)) for text in set(column)}
    except InputError:
        return None if total is None else False
    return total == sum(values[text] for text in column)


def _drop_unnamed_columns(body: Body) -> None:
    """Margins, and the row names that pandas and R write under an empty heading."""
    named = [place for place, name in enumerate(body.columns) if name]
    if len(named) == len(body.columns):
        return
    for place, name in enumerate(body.columns):
        if not name and any(row[place] for row in body.rows):
            body.notes.append(f"Left out column {place + 1}, which has no name.")
    body.columns = tuple(body.columns[place] for place in named)
    body.rows = [tuple([row[place] for place in named]) for row in body.rows]
