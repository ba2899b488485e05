"""The counts file: a CSV table of how many datasets gave each pair of scores.

Version 1 has the columns truth, rival and count, and no marker, so that any program can write it.
A later version must add a column `format_version`, which plain CSV readers take in their stride.
"""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from exact.data.reading.tables import read_table
from exact.errors import InputError
from exact.values import TypedScore, Value, exact_text

FORMAT_VERSION = 1
_VERSION_COLUMN = "format_version"
_COLUMNS = ("truth", "rival", "count")


@dataclass(frozen=True)
class Entry:
    """A pair of scores as they were written, its count, and where it stood, for messages."""

    scores: tuple[TypedScore, TypedScore]
    count: int
    place: str = ""


def counts_text(counts: Mapping[tuple[Value, Value], int]) -> str:
    # Exact text holds no comma or quotation mark, so no cell needs quoting.
    rows = [(*map(exact_text, scores), str(count)) for scores, count in counts.items()]
    return "".join(",".join(row) + "\n" for row in [_COLUMNS, *rows])


def read_counts(path: str | os.PathLike[str]) -> tuple[list[Entry], tuple[str, ...]]:
    """An entry for each pair as it is written, and the reader's notes on what it left out."""
    table = read_table(path, _COLUMNS)
    # A file with a line for each run repeats few rows, and each is read once, at its first line.
    repeats = Counter(table.rows)
    first_lines = dict(zip(reversed(table.rows), reversed(table.lines), strict=True))
    table = replace(table, rows=tuple(repeats), lines=tuple(map(first_lines.__getitem__, repeats)))
    if table.has(_VERSION_COLUMN):
        for row, version in enumerate(table.whole_numbers(table.index(_VERSION_COLUMN))):
            if version != FORMAT_VERSION:
                raise table.fault(
                    row,
                    f"this is version {version} of the counts format, but this program reads "
                    f"version {FORMAT_VERSION}; upgrade exact-verifier",
                )
    if not table.rows:
        raise InputError(f"{table.name} has a header but no counts")
    truth, rival, count = map(table.index, _COLUMNS)
    totals, first_rows = Counter[tuple[str, str]](), dict[tuple[str, str], int]()
    for row, times in enumerate(table.whole_numbers(count)):
        cells = table.rows[row]
        totals[cells[truth], cells[rival]] += times * repeats[cells]
        first_rows.setdefault((cells[truth], cells[rival]), row)
    entries = [
        Entry(
            (table.numeral(row, truth), table.numeral(row, rival)),
            totals[scores],
            f"{table.name}, line {table.lines[row]}",
        )
        for scores, row in first_rows.items()
    ]
    return entries, table.notes
