"""The table in a file, a data frame, an array or a mapping."""

import os
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from exact.data.doubts import flag
from exact.data.limits import MOST_TABLE_BYTES
from exact.data.reading.binary_tables import FRAME_KINDS, read_frame
from exact.data.reading.decoding import WORKBOOK, File, Text, binary_kind, read_file
from exact.data.reading.tables import read_table
from exact.data.table import Integers, Labels, Table
from exact.errors import InputError, argument


class Entries(NamedTuple):
    """Columns of any objects, each turned into labels when it is asked for."""

    columns: Sequence[Collection[object]]

    def column(self, at: int, rows: Integers | None) -> Labels:
        entries: Any = self.columns[at]
        kind = getattr(entries, "dtype", None)
        if isinstance(kind, np.dtype) and kind.kind in "iu" and not np.ma.isMaskedArray(entries):
            numbers = np.asarray(entries)
            if numbers.ndim == 1:
                return Labels.of_numbers(numbers if rows is None else numbers[rows])
        if isinstance(entries, np.ndarray):
            entries = entries.tolist()
        if rows is not None:
            reached = list(islice(entries, int(rows.max(initial=-1)) + 1))
            entries = map(reached.__getitem__, rows.tolist())
        return Labels.of(map(label, entries))


def is_table(data: object) -> bool:
    """Whether `data` is of a kind that holds columns of labels."""
    if isinstance(data, File):
        return binary_kind(data) in (WORKBOOK, *FRAME_KINDS)
    return isinstance(data, Text | Mapping | np.ndarray) or hasattr(data, "columns")


def open_table(
    data: Any, required: Sequence[str], no_header: bool, skip: Sequence[int], literal: bool
) -> Table:
    """The labels in `data`. The rest is as in `read_table`, but outside text `skip` counts rows."""
    if isinstance(data, str | os.PathLike):
        data = read_file(data, MOST_TABLE_BYTES)
    name, is_array = "the data", isinstance(data, np.ndarray)
    if isinstance(data, File) and (kind := binary_kind(data)) in FRAME_KINDS:
        name, data = data.name, read_frame(data, kind)
    elif isinstance(data, File | Text):
        return read_table(data, required, no_header=no_header, skip=skip, literal=literal)
    if is_array:
        data = _array_columns(data, first=int(no_header))
    elif no_header:
        raise InputError(f"{argument('no_header')} applies to a file of text or an array")
    return without_rows(replace(_in_memory(data, name), is_literal=is_array), skip)


def table_of(name: str, names: Sequence[str], columns: Sequence[Collection[object]]) -> Table:
    """The table of some `columns` of equal length."""
    size = len(columns[0]) if columns else 0
    return Table(name, tuple(names), Entries(columns), np.arange(1, size + 1))


def without_rows(table: Table, skip: Sequence[int]) -> Table:
    """`table` without the rows in `skip`, which counts from 1."""
    if not skip:
        return table
    if max(skip) > table.size:
        raise InputError(f"{flag('skip', 'is past the end', max(skip))} of {table.name}")
    return table.keeping(np.flatnonzero(~np.isin(table.numbers, skip)))


def label(entry: object) -> str:
    """An entry of a data frame as text, which is empty for None, NaN and their like."""
    try:
        missing = entry is None or bool(entry != entry)
    except (TypeError, ValueError):  # pandas.NA has no truth value.
        missing = True
    if isinstance(entry, bytes):
        return entry.decode(errors="backslashreplace")
    return "" if missing else str(entry)


def _in_memory(data: Any, name: str) -> Table:
    keys = list(getattr(data, "columns", data)) if is_table(data) else []
    if not is_table(data) or not all(isinstance(key, Hashable) for key in keys):
        raise InputError(
            "the data must be a path, a sample, a data frame, an array or a mapping from column "
            f"names to labels, not a {type(data).__name__}"
        )
    # Where two columns of a data frame share a name, only `items` gives them one by one.
    has_items = hasattr(data, "items")
    columns = [column for _, column in data.items()] if has_items else [data[key] for key in keys]
    if not all(hasattr(column, "__len__") for column in columns):
        raise InputError("each column must be a list of labels")
    if len(set(map(len, columns))) > 1:
        raise InputError("the columns differ in length")
    table, declared = table_of(name, list(map(str, keys)), columns), {}
    for key, column in zip(table.names, columns, strict=True):
        if (states := getattr(getattr(column, "dtype", None), "categories", None)) is not None:
            declared[key] = states
    return replace(table, declared=declared)


def _array_columns(array: Any, first: int) -> dict[Any, Any]:
    """A record array's fields, or a matrix's columns, numbered from `first`."""
    if array.dtype.names and array.ndim == 1:
        return {name: array[name] for name in array.dtype.names}
    if array.ndim != 2:
        raise InputError(f"an array of data needs rows and columns, not {array.ndim} dimensions")
    columns = np.asarray(array).T if isinstance(array, np.matrix) else array.T
    return dict(enumerate(columns, first))
