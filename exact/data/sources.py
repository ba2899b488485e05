"""The columns of a file or a data frame, as variables with numbered states."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from exact.data.labels import canonical, cautions, lookalikes
from exact.data.reading.headers import listing
from exact.data.reading.tables import read_table
from exact.errors import InputError, quoted

# A path, a data frame, or a mapping from column names to lists of labels.
Data: TypeAlias = Any
States: TypeAlias = Mapping[Any, Iterable[object]]


@dataclass(frozen=True)
class Variable:
    """One column. `codes[i]` is the place in `states` of row i's label."""

    states: tuple[str, ...]
    codes: tuple[int, ...]
    cautions: tuple[str, ...]


@dataclass(frozen=True)
class Source:
    """Where labels come from. A missing label is None."""

    names: Sequence[str]
    labels: Callable[[int], Sequence[str | None]]
    place: Callable[[int], str]
    find: Callable[[str], int]
    notes: tuple[str, ...] = ()
    categories: Callable[[int], Iterable[object] | None] = lambda column: None

    def variables(self, names: Iterable[str], states: States) -> dict[str, Variable]:
        """The named columns. Only they are checked for missing and doubtful labels."""
        if not isinstance(states, Mapping):
            raise InputError("states must map column names to lists of labels")
        declared = dict(zip(self._columns(map(str, states)), states.values(), strict=True))
        return {
            name: self._variable(name, column, declared.get(column))
            for column, name in self._columns(names).items()
        }

    def _columns(self, names: Iterable[str]) -> dict[int, str]:
        found: dict[int, str] = {}
        for name in names:
            if (column := self.find(name)) in found:
                raise InputError(f"{quoted(found[column])} and {quoted(name)} are the same column")
            found[column] = name
        return found

    def _variable(self, name: str, column: int, declared: Iterable[object] | None) -> Variable:
        labels = self._complete(name, self.labels(column))
        if declared is None:
            declared = self.categories(column)
        if declared is None:
            states = tuple(dict.fromkeys(labels))
            self._refuse_lookalikes(name, states, labels)
        else:
            states = _declared_states(name, declared)
        code = {state: index for index, state in enumerate(states)}
        for row, label in enumerate(labels):
            if label not in code:
                raise InputError(
                    f"{self.place(row)}: {quoted(label)} is not among the declared states "
                    f"of column {quoted(name)}"
                )
        notes = cautions(name, Counter(labels)) if declared is None else []
        return Variable(states, tuple(map(code.__getitem__, labels)), tuple(notes))

    def _complete(self, name: str, labels: Sequence[str | None]) -> list[str]:
        present = [canonical(label) for label in labels if label and not label.isspace()]
        if len(present) < len(labels):
            row = next(row for row, label in enumerate(labels) if not (label or "").strip())
            raise InputError(
                f"{self.place(row)}: column {quoted(name)} has a missing value; these scores "
                "need complete data, so drop such rows or give the gaps a label"
            )
        if not present:
            raise InputError("the data has no rows")
        return present

    def _refuse_lookalikes(self, name: str, states: Sequence[str], labels: list[str]) -> None:
        if pair := lookalikes(states):
            first, second = (f"{quoted(s)} ({self.place(labels.index(s))})" for s in pair)
            raise InputError(
                f"column {quoted(name)} has {first} and {second}, which differ only in case, "
                "spacing or a final stop; spell them alike, or declare both with --states"
            )


def open_data(data: Data, required: Sequence[str]) -> Source:
    """The `required` columns tell a file's header from any title above it."""
    if isinstance(data, str | os.PathLike):
        table = read_table(data, required)
        return Source(
            list(table.columns),
            lambda column: [row[column] for row in table.rows],
            lambda row: f"line {table.lines[row]}",
            table.index,
            table.notes,
        )
    if not isinstance(data, Mapping) and not hasattr(data, "columns"):
        raise InputError(
            "the data must be a path, a data frame or a mapping from column names to labels, "
            f"not a {type(data).__name__}"
        )
    keys = list(data if isinstance(data, Mapping) else data.columns)
    if isinstance(data, Mapping):
        _require_equal_lengths(data)
    names = [str(key) for key in keys]
    return Source(
        names,
        lambda column: [_label(entry) for entry in data[keys[column]]],
        lambda row: f"row {row + 1}",
        partial(_find, names),
        categories=lambda column: getattr(
            getattr(data[keys[column]], "dtype", None), "categories", None
        ),
    )


def _find(names: list[str], name: str) -> int:
    if names.count(name) > 1:
        raise InputError(f"the data has more than one column called {quoted(name)}")
    if name not in names:
        raise InputError(f"the data has no column {quoted(name)}; its columns are {listing(names)}")
    return names.index(name)


def _require_equal_lengths(columns: Mapping[Any, Any]) -> None:
    if not all(hasattr(labels, "__len__") for labels in columns.values()):
        raise InputError("each column must be a list of labels")
    if len(set(map(len, columns.values()))) > 1:
        raise InputError("the columns differ in length")


def _label(entry: object) -> str | None:
    try:
        missing = entry is None or bool(entry != entry)
    except TypeError:  # pandas.NA has no truth value.
        missing = True
    return None if missing else str(entry)


def _declared_states(name: str, declared: Iterable[object]) -> tuple[str, ...]:
    if isinstance(declared, str) or not isinstance(declared, Iterable):
        raise InputError(f"the states of column {quoted(name)} must be a list of labels")
    states = tuple(map(canonical, declared))
    if not states or not all(state.strip() for state in states):
        raise InputError(f"a declared state of column {quoted(name)} is empty")
    if len(set(states)) < len(states):
        raise InputError(f"a state of column {quoted(name)} is declared twice")
    return states
