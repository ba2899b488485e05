"""The counts file: a CSV table of how many datasets gave each pair of scores.

Version 1 has the columns truth, rival and count, and no marker, so that any program can write it.
A later version must add a column `format_version`, which plain CSV readers take in their stride.
"""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from exact.data.counts import combined
from exact.data.doubts import DoubtError
from exact.data.reading.numerals import Notation
from exact.data.reading.tables import read_table
from exact.data.table import Table
from exact.errors import InputError, quoted
from exact.values import TypedScore, Value, as_integer, exact_text

FORMAT_VERSION = 1
_VERSION_COLUMN = "format_version"
_COLUMNS = ("truth", "rival", "count")


@dataclass(frozen=True)
class Entry:
    """A pair of scores as they were written, its count, and where it stood, for messages."""

    scores: tuple[TypedScore, ...]
    count: int
    place: str = ""


def counts_text(counts: Mapping[tuple[Value, Value], int]) -> str:
    # Exact text holds no comma or quotation mark, so no cell needs quoting.
    rows = [(*map(exact_text, scores), str(count)) for scores, count in counts.items()]
    return "".join(",".join(row) + "\n" for row in [_COLUMNS, *rows])


def read_counts(
    path: str | os.PathLike[str], is_alone: bool = False
) -> tuple[list[Entry], tuple[str, ...]]:
    """An entry for each pair as it is written, and the reader's notes on what it left out.

    For the truth alone, the column of the rival is not needed, and is not read.
    """
    names = ("truth", "count") if is_alone else _COLUMNS
    try:
        table = read_table(path, names)
    except DoubtError as error:
        raise InputError(f"{error.cause}; mend or delete that line") from None
    texts = (text for column in range(len(table.names)) for text in table.labels(column).texts)
    notation = Notation.of(table.separator or ",", texts)
    if table.has(_VERSION_COLUMN):
        versions = table.labels(table.find(_VERSION_COLUMN))
        for text, version in _whole_numbers(table, _VERSION_COLUMN, notation).items():
            if version != FORMAT_VERSION:
                raise table.fault(
                    versions.first_row(text),
                    f"this is version {version} of the counts format, but this program reads "
                    f"version {FORMAT_VERSION}; upgrade exact-verifier",
                )
    if not table.size:
        raise InputError(f"{table.name} has a header but no counts")
    *models, count = columns = [table.labels(table.find(name)) for name in names]
    numbers = _whole_numbers(table, "count", notation)
    # A file with a line for each run repeats few rows, and each is read once, at its first line.
    keys, _ = combined(((each.codes, len(each.texts)) for each in columns), table.size)
    _, firsts, repeats = np.unique(keys, return_index=True, return_counts=True)
    totals, first_rows = Counter[tuple[str, ...]](), dict[tuple[str, ...], int]()
    for row, times in sorted(zip(firsts.tolist(), repeats.tolist(), strict=True)):
        scores = tuple(model.at(row) for model in models)
        totals[scores] += numbers[count.at(row)] * times
        first_rows.setdefault(scores, row)
    entries = []
    for scores, row in first_rows.items():
        try:
            typed = tuple(map(notation.plain, scores))
        except InputError as error:
            raise table.fault(row, error) from None
        entries.append(Entry(typed, totals[scores], table.where(row)))
    return entries, table.notes


def _whole_numbers(table: Table, name: str, notation: Notation) -> dict[str, int]:
    """The number in each text of a column. Knowing that they are whole settles what 1.234 means."""
    column = table.find(name)
    labels, numbers = table.labels(column), {}
    notation = notation.for_whole_numbers(labels.texts)
    for text in labels.texts:
        try:
            numbers[text] = as_integer(notation.plain(text), quoted(table.names[column]))
        except InputError as error:
            raise table.fault(labels.first_row(text), error) from None
    return numbers
