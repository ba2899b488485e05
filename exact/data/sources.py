"""The labels in a file, a data frame or a mapping, before any column is checked."""

import os
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from exact.data.reading.headers import find_column
from exact.data.reading.tables import read_table
from exact.errors import InputError


@dataclass(frozen=True, eq=False)
class Source:
    """Named `columns`, of which some have `declared` states. A file also knows its `lines`."""

    name: str
    names: tuple[str, ...]
    columns: Sequence[Collection[object]] = field(repr=False)
    declared: Mapping[str, Iterable[object]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    lines: Sequence[int] | None = field(default=None, repr=False)

    def find(self, name: str) -> int:
        """The position of the column `name`, whose letter case and spaces may differ."""
        return find_column(name, self.names, self.name)

    def labels(self, column: int) -> Sequence[str]:
        """The entries of `column` as text. A missing one is empty."""
        entries: Any = self.columns[column]
        return list(map(label, entries)) if self.lines is None else entries

    def place(self, row: int) -> str:
        """Where the user finds `row`."""
        return f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"


def open_source(data: Any, required: Sequence[str]) -> Source:
    """The labels in `data`. The `required` columns tell a file's header from a title above it."""
    if isinstance(data, str | os.PathLike):
        table = read_table(data, required)
        columns = list(zip(*table.rows, strict=True)) or [()] * len(table.columns)
        return Source(table.name, table.columns, columns, {}, table.notes, table.lines)
    keys = list(data if isinstance(data, Mapping) else getattr(data, "columns", [[]]))
    if not all(isinstance(key, Hashable) for key in keys):
        raise InputError(
            "the data must be a path, a sample, a data frame or a mapping from column names to "
            f"labels, not a {type(data).__name__}"
        )
    names, columns = tuple(map(str, keys)), [data[key] for key in keys]
    if not all(hasattr(column, "__len__") for column in columns):
        raise InputError("each column must be a list of labels")
    if len(set(map(len, columns))) > 1:
        raise InputError("the columns differ in length")
    kinds = zip(names, (getattr(column, "dtype", None) for column in columns), strict=True)
    declared = {name: getattr(kind, "categories", None) for name, kind in kinds}
    return Source("the data", names, columns, {n: s for n, s in declared.items() if s is not None})


def label(entry: object) -> str:
    """An entry of a data frame as text, which is empty for None, NaN and their like."""
    try:
        missing = entry is None or bool(entry != entry)
    except (TypeError, ValueError):  # pandas.NA has no truth value.
        missing = True
    return "" if missing else str(entry)
