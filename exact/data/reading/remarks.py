"""Lines among a table's rows that are not data: comments, footers and rules."""

import re
from collections import Counter

from exact.data.reading.table_body import Body
from exact.errors import quoted

TOTAL = re.compile(r"(grand )?(totals?|totale|sum|summe|gesamt|all)\s*:?", re.IGNORECASE)
_REMARK = re.compile(r"#.*|\(\d+ rows?( affected)?\)|\w[\w ]*: .+", re.DOTALL)
_RULE = re.compile(r"[-=_+:| ]{3,}")
_MOST_REMARKS = 20


def note_lone_remarks(body: Body) -> None:
    """In one column, a comment or a footer has the shape of a row. It stays, but not silently."""
    times = Counter(body.rows)
    for (cell, *_), line in zip(body.rows, body.lines, strict=True):
        is_footer = line == body.lines[-1] and (TOTAL.fullmatch(cell) or _REMARK.fullmatch(cell))
        if times[cell,] == 1 and (is_footer or cell.startswith("# ")):
            body.notes.append(f"Line {line}, {quoted(cell)}, was read as a row.")
            return


def drop_rules(body: Body) -> None:
    """The lines of dashes that Markdown and database clients draw around the rows."""
    rules = {
        row
        for row in set(body.rows)
        if _RULE.fullmatch(row[0] or max(row)) and all(map(_RULE.fullmatch, filter(None, row)))
    }
    ruled = [place for place, row in enumerate(body.rows) if row in rules] if rules else []
    if set(ruled) <= {0, len(body.rows) - 1}:  # Elsewhere, dashes are labels.
        body.leave_out(ruled, "a ruled line")


def drop_full_width_remarks(body: Body) -> None:
    """A remark's own commas can make it as wide as a row. It then shares no label with the rest."""
    firsts = Counter(row[0] for row in body.rows)
    rare = [place for place, row in enumerate(body.rows) if firsts[row[0]] == 1]
    last = len(body.rows) - 1
    if not rare or len(rare) > _MOST_REMARKS or last < 1:
        return
    seen = [Counter(column) for column in zip(*body.rows, strict=True)]
    strange = [
        p for p in rare if all(s[c] == 1 for s, c in zip(seen, body.rows[p], strict=True) if c)
    ]
    worded = [place for place, row in enumerate(body.rows) if _REMARK.fullmatch(row[0])]
    gaps = [p for p in range(1, last + 1) if body.lines[p] > body.lines[p - 1] + 1]
    footer = range(gaps[-1] if gaps else last + 1, last + 1)
    remarks = [p for p in worded if p in strange and (p in footer or body.rows[p][0][:2] == "# ")]
    if remarks != worded:  # Rows of data are worded like this too.
        remarks = []
    prose = [p for p in footer[: len(gaps) == 1] if " " in body.rows[p][0]]
    doubtful = {*worded, *prose} & set(strange) - set(remarks)
    if doubtful and len(worded) < len(body.rows):
        body.notes.append(
            f"Line {body.lines[min(doubtful)]} may be a remark, but was read as a row."
        )
    body.leave_out(remarks, "a remark")


def drop_remarks(body: Body) -> None:
    """Comment lines anywhere, and the lone cells that follow the last row."""
    width = len(body.columns)
    comments = [
        place
        for place, row in enumerate(body.rows)
        if row[0].startswith("#") and len(row) != width and (len(row) == 1 or row[0][1:2] in "# ")
    ]
    body.leave_out(comments, "a comment")
    end = len(body.rows)
    while end and not any(body.rows[end - 1][1:]):
        end -= 1
    labels = {row[0] for row in body.rows[:end]}
    for place in range(max(end, 1), len(body.rows)):
        set_apart = body.lines[place] > body.lines[place - 1] + 1
        texts = [row[0] for row in body.rows[place : place + 20]]
        is_prose = _REMARK.fullmatch(texts[0]) or (set_apart and " " in texts[0])
        if is_prose and labels.isdisjoint(texts) and place + len(texts) == len(body.rows):
            body.leave_out(range(place, len(body.rows)), "a footer")
            return
