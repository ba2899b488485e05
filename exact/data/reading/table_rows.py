"""A table's rows, told apart from what people leave around them: footers, totals, headers."""

import numpy as np

from exact.data.doubts import doubt, flag
from exact.data.labels import as_number
from exact.data.reading.headers import Header
from exact.data.reading.lines import Lines
from exact.data.reading.remarks import drop_footer, drop_full_width_remarks, drop_rules
from exact.data.reading.splitting import split_rows
from exact.data.reading.table_body import Body
from exact.data.reading.totals import drop_total
from exact.data.table import folded

# In fewer rows, labels a and b under the columns A and B may meet by chance.
_ROWS_TO_DOUBT_LETTERS = 5


def read_body(lines: Lines, header: Header, name: str, is_confirmed: bool, literal: bool) -> Body:
    """The rows under `header`, which `is_confirmed` if the user named some of its columns."""
    body = split_rows(lines, header, name, literal)
    if not literal:
        drop_rules(body)
        if len(body.columns) > 1:
            drop_footer(body)
    _refuse_misfits(body)
    if not literal and len(body):
        if len(body.columns) > 1:
            drop_full_width_remarks(body)
        # Columns called 0 and 1 are bound to meet a row of 0 and 1.
        if any(name and as_number(name) is None for name in body.columns):
            _drop_repeated_headers(body, is_confirmed)
            _check_altered_headers(body)
        drop_total(body)
    _drop_unnamed_columns(body)
    return body


def _refuse_misfits(body: Body) -> None:
    if not body.misfits:
        return
    line, row = min(body.misfits.items())
    width, advice = len(body.columns), ""
    if len(row) > width:
        advice = "; quote a value that holds the separator"
    sizes = list(map(len, body.misfits.values()))
    if not len(body) and len(sizes) > 1 and set(sizes) == {width + 1}:
        advice += ", or name the column of row names"
    other = f"the header on line {body.header.line} has" if body.header.line else "most have"
    raise doubt(
        f"{body.name}, line {line}: the row has {len(row)} cell{'s' * (len(row) > 1)}, "
        f"but {other} {width}{advice}",
        flag("skip", "to leave it out", line),
    )


def _drop_repeated_headers(body: Body, is_confirmed: bool) -> None:
    numbers = [body.vocabulary.get(name, -1) for name in body.columns]
    if -1 in numbers:
        return
    matches = body.matrix == np.array(numbers, np.uint32)
    is_repeat = matches.all(axis=1)
    repeats = np.flatnonzero(is_repeat)
    if not len(repeats):
        return
    recurs = matches[~is_repeat].any(axis=0)[np.array(numbers) > 0]
    if len(recurs) > 1 and recurs.all():
        return
    if len(recurs) == 1 or recurs.any():
        if _has_letters_for_names(body):
            return
        raise body.doubt(repeats[0], "this could be a row or the header again")
    if not is_confirmed and (repeats[0] == 0 or 4 * len(repeats) > len(body)):
        raise doubt(
            f"{body.name}, line {body.lines[repeats[0]]}: this repeats the header, "
            "which may itself be a row",
            flag("no_header", "if it is one"),
            flag("skip", "to leave the repeat out", int(body.lines[repeats[0]])),
        )
    body.leave_out(body.lines[repeats].tolist(), "a repeated header")


def _check_altered_headers(body: Body) -> None:
    """The header of a second table may name the same columns in another order or letter case."""
    if len(body.columns) == 1:
        return
    if _has_letters_for_names(body) and len(body) < _ROWS_TO_DOUBT_LETTERS:
        return
    names = sorted(map(folded, body.columns))
    known, lasts = set(names), body.labels(-1)
    openers = {text for text in lasts.texts if text and folded(text) in known}
    places = np.flatnonzero(lasts.rows_with(openers))
    if not len(places) or 2 * len(places) > len(body):
        return
    row = body.row(places[0])
    if row == body.columns or sorted(map(folded, row)) != names:
        return
    cells = body.matrix[places[0]]
    others = body.matrix[(body.matrix != cells).any(axis=1)]
    is_rare = not _has_letters_for_names(body) or 4 * (len(body) - len(others)) < len(body)
    if is_rare and not np.isin(others, cells[cells > 0]).any():
        raise body.doubt(places[0], "this looks like a second header")


def _has_letters_for_names(body: Body) -> bool:
    return max(map(len, body.columns)) == 1


def _drop_unnamed_columns(body: Body) -> None:
    """Margins, and the row names that pandas and R write under an empty heading."""
    is_named = np.array(list(map(bool, body.columns)))
    if is_named.all():
        return
    filled = np.flatnonzero(~is_named & body.matrix.any(axis=0))
    if len(filled):
        more = f", and {len(filled) - 1:,} more like it" if len(filled) > 1 else ""
        body.notes.append(f"Left out column {filled[0] + 1}, which has no name{more}.")
    body.columns = tuple(filter(None, body.columns))
    body.matrix = body.matrix[:, is_named]
