"""The labels in a file, a data frame, an array or a mapping, before any column is checked."""

import os
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import itemgetter
from typing import Any

import numpy as np

from exact.data.reading.decoding import Text
from exact.data.reading.headers import find_column
from exact.data.reading.tables import read_table
from exact.errors import InputError, argument


@dataclass(frozen=True, eq=False)
class Source:
    """Named `columns`, of which some have `declared` states.

    `numbers` gives each row's line in a file, which also has a `separator`, or else its position.
    """

    name: str
    names: tuple[str, ...]
    columns: Sequence[Collection[object]] = field(repr=False)
    declared: Mapping[str, Iterable[object]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    numbers: Sequence[int] | None = field(default=None, repr=False)
    separator: str | None = None

    def find(self, name: str) -> int:
        """The position of the column `name`, whose letter case and spaces may differ."""
        return find_column(name, self.names, self.name)

    def labels(self, column: int) -> Sequence[str]:
        """The entries of `column` as text. A missing one is empty."""
        entries: Any = self.columns[column]
        return list(map(label, entries)) if self.separator is None else entries

    def place(self, row: int) -> str:
        """Where the user finds `row`."""
        number = row + 1 if self.numbers is None else self.numbers[row]
        return f"row {number}" if self.separator is None else f"line {number}"

    def keeping(self, kept: Sequence[bool], note: str) -> "Source":
        """This source with only the `kept` rows, and a `note` that says so."""
        return replace(
            self,
            columns=[list(compress(column, kept)) for column in self.columns],
            numbers=list(compress(self.numbers or range(1, len(kept) + 1), kept)),
            notes=(*self.notes, note),
        )


def is_table(data: object) -> bool:
    """Whether `data` is of a kind that holds columns of labels."""
    return isinstance(data, Text | Mapping | np.ndarray) or hasattr(data, "columns")


def open_source(data: Any, required: Sequence[str], no_header: bool = False) -> Source:
    """The labels in `data`. `required` and `no_header` are as in `read_table`."""
    if isinstance(data, str | os.PathLike | Text):
        table = read_table(data, required, no_header=no_header)
        cells = [list(map(itemgetter(at), table.rows)) for at in range(len(table.columns))]
        about = table.states, table.notes, table.lines, table.separator
        return Source(table.name, table.columns, cells, *about)
    if isinstance(data, np.ndarray):
        data = _array_columns(data, first=int(no_header))
    elif no_header:
        raise InputError(f"{argument('no_header')} applies to a file or an array")
    keys = list(getattr(data, "columns", data)) if is_table(data) else []
    if not is_table(data) or not all(isinstance(key, Hashable) for key in keys):
        raise InputError(
            "the data must be a path, a sample, a data frame, an array or a mapping from column "
            f"names to labels, not a {type(data).__name__}"
        )
    names, columns = tuple(map(str, keys)), [data[key] for key in keys]
    if not all(hasattr(column, "__len__") for column in columns):
        raise InputError("each column must be a list of labels")
    if len(set(map(len, columns))) > 1:
        raise InputError("the columns differ in length")
    kinds = zip(names, (getattr(column, "dtype", None) for column in columns), strict=True)
    declared = {name: getattr(kind, "categories", None) for name, kind in kinds}
    return Source("the data", names, columns, {n: s for n, s in declared.items() if s is not None})


def _array_columns(array: Any, first: int) -> dict[Any, list[object]]:
    """A record array's fields, or a matrix's columns, numbered from `first`."""
    if array.dtype.names and array.ndim == 1:
        return {name: array[name].tolist() for name in array.dtype.names}
    if array.ndim != 2:
        raise InputError(f"an array of data needs rows and columns, not {array.ndim} dimensions")
    return dict(enumerate(array.T.tolist(), first))


def label(entry: object) -> str:
    """An entry of a data frame as text, which is empty for None, NaN and their like."""
    try:
        missing = entry is None or bool(entry != entry)
    except (TypeError, ValueError):  # pandas.NA has no truth value.
        missing = True
    if isinstance(entry, bytes):
        return entry.decode(errors="backslashreplace")
    return "" if missing else str(entry)
