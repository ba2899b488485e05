"""The one reader of tables of text. It takes files as people save them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from exact.data.limits import MOST_CELLS, MOST_TABLE_BYTES, require_at_most
from exact.data.reading.arff import is_arff, read_arff
from exact.data.reading.binary_tables import workbook_text
from exact.data.reading.decoding import (
    WORKBOOK,
    File,
    Readable,
    Text,
    binary_kind,
    read_file,
    read_text,
)
from exact.data.reading.exports import find_export
from exact.data.reading.headers import find_header, numbered_header, opening_lines
from exact.data.reading.lines import Lines
from exact.data.reading.other_formats import refuse_other_formats
from exact.data.reading.table_rows import read_body
from exact.data.table import Grid, Table

_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)


def read_table(
    source: Readable,
    required: Sequence[str] = (),
    *,
    no_header: bool = False,
    skip: Sequence[int] = (),
    literal: bool = False,
) -> Table:
    """Read a CSV, ARFF or similar file, or a workbook. A header alone gives no rows.

    The header must hold the `required` columns, which also tells it from a title above it. With
    `no_header` the columns are called 1, 2, …. The ascending lines in `skip` count as blank. With
    `literal`, every other line under the header is a row. A malformed file is an InputError.
    """
    if not isinstance(source, File | Text):
        source = read_file(source, MOST_TABLE_BYTES)
    if isinstance(source, File) and binary_kind(source) == WORKBOOK:
        source = workbook_text(source, required)
    name, text, notes, _ = read_text(source)
    if not literal and not skip:
        refuse_other_formats(text, name)
    lines = Lines(_CODE_FENCE.sub("", text) if "```" in text else text, name, skip)
    if is_arff(text):
        require_at_most(MOST_CELLS, text.count(","), "cells", name)
        table = read_arff(lines, name)
    else:
        table = _delimited(lines, name, required, no_header, literal)
    for column in required:
        table.find(column)
    return replace(table, notes=(*notes, *table.notes))


def _delimited(
    lines: Lines, name: str, required: Sequence[str], no_header: bool, literal: bool
) -> Table:
    opening, notes = opening_lines(lines, name), []
    header = numbered_header(opening, name) if no_header else find_header(opening, required, name)
    if any(line.strip(',;|\t "') for line in opening[: max(header.line - 1, 0)]):
        notes.append(f"The header is on line {header.line}; what stands above it was left out.")
    export = None if no_header or literal else find_export(opening, header)
    if export:
        header = replace(header, last_line=export.last_line)
        notes.append(export.note)
    body = read_body(lines, header, name, bool(required), literal)
    table = Table(
        name,
        body.columns,
        Grid(body.vocabulary.words, body.matrix),
        body.lines,
        header.separator,
        (*notes, *body.notes),
        has_header=not no_header and not export,
    )
    if export:
        return replace(
            table, declared=export.declared, weights=export.weights, ignored=export.ignored
        )
    return table
