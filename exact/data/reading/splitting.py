"""Splitting lines into cells, once the header and the separator are known.

The `csv` module parses a batch of lines at a time, and each batch becomes an array of numbers at
once, so a cell costs a byte or two however long its label is.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from exact.data.limits import MOST_CELLS, require_at_most
from exact.data.reading.headers import SEPARATORS, Header, is_comment
from exact.data.reading.lines import Lines
from exact.data.reading.table_body import Body, Vocabulary, left_out
from exact.data.table import Integers
from exact.runtime.budget import checkpoint

Records = list[list[str]]

# More misfits than a footer and its rules can explain, so the table will be refused.
_MOST_MISFITS = 50
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+")


def split_rows(lines: Lines, header: Header, name: str, literal: bool) -> Body:
    """The records under `header`, but for blank ones and comments.

    With `literal`, a comment is a row too, and a short row is filled with empty cells.
    """
    columns = list(header.names)
    while not columns[-1]:
        columns.pop()
    width, nothing = len(columns), np.zeros(0, np.uint8)
    require_at_most(MOST_CELLS, (len(lines) - header.last_line) * width, "cells", name)
    body = Body(name, header, tuple(columns), Vocabulary(), nothing.reshape(0, width), nothing)
    matrices, numbers = [body.matrix], [body.lines]
    comments = first_comment = 0
    for records, starts in _batches(body, lines):
        if width == 1:
            records = _joined_decimals(records, starts, lines)
        elif literal:
            records = [record + [""] * (width - len(record)) for record in records]
        matrix, fits, misfits = _fitted(records, body.vocabulary, width)
        is_row = np.asarray(matrix.any(axis=1))
        if width == 1:  # There, "" is how a missing value is told from a blank line.
            is_row[~is_row] = ['"' in lines.line(line) for line in starts[fits][~is_row].tolist()]
        matrices.append(matrix[is_row])
        numbers.append(starts[fits][is_row])
        for place in misfits.tolist():
            if not literal and _is_narrow_or_wide_comment(records[place]):
                first_comment = first_comment or int(starts[place])
                comments += 1
            else:
                body.misfits[int(starts[place])] = tuple(map(str.strip, records[place]))
        if len(body.misfits) > _MOST_MISFITS:
            break
    if comments:
        body.notes.append(left_out("a comment", first_comment, comments))
    body.matrix, body.lines = np.concatenate(matrices), np.concatenate(numbers)
    if width == 1 and not literal:
        _check_single_column(body, lines)
    return body


def _batches(body: Body, lines: Lines) -> Iterator[tuple[Records, Integers]]:
    """The records below the header, with the line on which each starts."""
    separator, skipped = body.header.separator, max(body.header.line - 1, 0)
    # Blanks between a closing quote and the separator are padding, which `csv` would refuse.
    mark = re.escape(separator)
    padding = re.compile(rf'(?<=[^"\s{mark}]") +(?={mark}|$)', re.MULTILINE)
    blocks = (padding.sub("", block) if '" ' in block else block for block in lines.blocks())
    trimmed = islice(chain.from_iterable(map(io.StringIO, blocks)), skipped, None)
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    has_long_cell = False
    for size in lines.block_heights():
        checkpoint()
        first = skipped + reader.line_num + 1
        records: Records = []
        try:
            records.extend(islice(reader, size))
        except csv.Error as error:
            cause = "a quotation mark is not closed, or text follows the closing one"
            if "limit" in str(error):
                cause = "a cell is too long; is a quotation mark not closed?"
            raise body.fault(first + sum(map(_height, records)), cause) from None
        starts = np.arange(first, first + len(records), dtype=np.int32)
        if skipped + reader.line_num >= first + len(records):
            heights = np.fromiter(map(_height, records), np.int32)
            starts = first + np.cumsum(heights, dtype=np.int32) - heights
            for place in np.flatnonzero((heights > 1) & (starts > body.header.last_line)).tolist():
                _check_long_cell(body, lines, int(starts[place]), int(heights[place]))
                if not has_long_cell:
                    note = f"A quoted cell runs over several lines, from line {starts[place]}."
                    body.notes.append(note)
                has_long_cell = True
        below = int(np.searchsorted(starts, body.header.last_line, "right"))
        if any(records):
            yield records[below:], starts[below:]


def _height(record: list[str]) -> int:
    return 1 + "".join(record).count("\n")


def _check_long_cell(body: Body, lines: Lines, start: int, height: int) -> None:
    separators = len(body.header.names) - 1
    spanned = map(lines.line, range(start, start + height))
    if separators and all(text.count(body.header.separator) == separators for text in spanned):
        raise body.fault(start, "a quotation mark joins lines that each look like a row")


def _fitted(
    records: Records, vocabulary: Vocabulary, width: int
) -> tuple[Integers, Integers, Integers]:
    """The records that are `width` wide as a matrix, their places, and those of the misfits.

    Empty cells past the last column do not count, and a blank record is no misfit.
    """
    sizes = np.fromiter(map(len, records), np.int64, len(records))
    cells = vocabulary.numbers(chain.from_iterable(records), int(sizes.sum()))
    if (sizes == width).all():
        return cells.reshape(-1, width), np.arange(len(records)), np.arange(0)
    ends = np.cumsum(sizes)
    starts = ends - sizes
    filled = np.concatenate([[0], np.cumsum(cells > 0)])
    fits = (sizes >= width) & (filled[ends] == filled[np.minimum(starts + width, ends)])
    matrix = cells[starts[fits, None] + np.arange(width)]
    return matrix, np.flatnonzero(fits), np.flatnonzero(~fits & (filled[ends] > filled[starts]))


def _is_narrow_or_wide_comment(record: list[str]) -> bool:
    """A label may start with # too, so a record of several cells needs a blank after it."""
    first = record[0].strip()
    return is_comment(first) and (len(record) == 1 or first.lstrip("#/")[:1] in ("", " "))


def _joined_decimals(records: Records, starts: Integers, lines: Lines) -> Records:
    """Under one heading, 0,5 is one number."""
    if max(map(len, records), default=0) < 2:
        return records
    texts = (lines.line(line).strip() for line in starts.tolist())
    return [
        [text] if _DECIMAL_COMMA.fullmatch(text) else record
        for record, text in zip(records, texts, strict=True)
    ]


def _check_single_column(body: Body, lines: Lines) -> None:
    """With no separator in the header, one in the rows may be text or a missing column."""
    numbers = np.union1d(body.lines, list(body.misfits)).astype(int)
    if lines.line(1).lower().lstrip('"').startswith("sep=") or not len(numbers):
        return
    for mark in SEPARATORS:
        texts = (lines.line(line) for line in map(int, numbers))
        if all('"' not in text and mark in text.strip(f"{mark} ") for text in texts):
            raise body.fault(
                numbers[0],
                f"every row holds {mark!r} but the header names one column; "
                "name the other columns, or put each value in quotes",
            )
