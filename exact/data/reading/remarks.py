"""Lines among a table's rows that are certainly not data: comments, footers and rules."""

import re

import numpy as np

from exact.data.reading.table_body import Body, Row

REMARK = re.compile(r"#.*|\(\d+ rows?( affected)?\)|\w[\w ]*: .+", re.DOTALL)
_RULE = re.compile(r"[-=_+:| ]{3,}")
_MOST_REMARKS = 20


def drop_rules(body: Body) -> None:
    """The lines of dashes that Markdown and database clients draw around the rows."""
    records = body.ends(1)
    rules = {line: row for line, row in records[:1] + records[-1:] if _is_rule(row)}
    inner = body.matrix[~np.isin(body.lines, list(rules))] if rules else body.matrix
    for row in rules.values():
        # Where they recur among the rows, dashes are labels.
        if any((inner == body.vocabulary[cell]).any() for cell in set(row) if cell):
            return
    body.leave_out(list(rules), "a ruled line")


def drop_footer(body: Body) -> None:
    """The lone cells of prose that follow the last row."""
    records = body.ends(_MOST_REMARKS + 1)
    first = len(records)
    while first > max(1, len(records) - _MOST_REMARKS) and not any(records[first - 1][1][1:]):
        first -= 1
    for place in range(first, len(records)):
        line, (text, *_) = records[place]
        set_apart = line > records[place - 1][0] + 1
        if REMARK.fullmatch(text) or (set_apart and " " in text):
            numbers = [body.vocabulary[row[0]] for _, row in records[place:]]
            if not np.isin(body.matrix[body.lines < records[first][0], 0], numbers).any():
                body.leave_out([line for line, _ in records[place:]], "a footer")
                return


def drop_full_width_remarks(body: Body) -> None:
    """A remark's own commas can make it as wide as a row. It then shares no label with the rest.

    It goes if it starts as a comment, or stands below the last blank line.
    """
    firsts = body.labels(0)
    worded = list(filter(REMARK.fullmatch, firsts.texts))
    if not 0 < len(worded) <= _MOST_REMARKS:
        return
    places = np.flatnonzero(firsts.rows_with(worded)).tolist()
    if len(places) > len(worded) or len(places) == len(body):
        return
    breaks = np.flatnonzero(np.diff(body.lines) > 1)
    footer = breaks[-1] + 1 if len(breaks) else len(body)
    for place in places:
        cells = body.matrix[place]
        recurs = (body.matrix == cells).sum(axis=0)[cells > 0] > 1
        if recurs.any() or (place < footer and not firsts.at(place).startswith("# ")):
            return  # Rows of data may be worded like this too.
    body.leave_out(body.lines[places].tolist(), "a remark")


def _is_rule(row: Row) -> bool:
    cells = list(filter(None, row))
    is_drawn = any(mark in cell for cell in cells for mark in "-=_")
    return is_drawn and all(map(_RULE.fullmatch, cells))
