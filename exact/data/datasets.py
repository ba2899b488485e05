"""Complete rows over a network's variables."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from exact.data.reading.tables import read_table
from exact.errors import InputError
from exact.networks.factors import Array
from exact.networks.structure import Structure, Variable
from exact.networks.tables import Table, row_index
from exact.reports.table import Report, Reportable

Row: TypeAlias = tuple[int, ...]


@dataclass(frozen=True, repr=False)
class Sample(Reportable):
    """Each row holds the position of every variable's state."""

    variables: tuple[Variable, ...]
    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()

    @staticmethod
    def of(structure: Structure, rows: Iterable[Sequence[str]]) -> "Sample":
        """A sample from rows of state names, in the order of the structure's variables."""
        variables, found = structure.variables, []
        for row in rows:
            if len(row) != len(variables):
                raise InputError(f"a row needs {len(variables)} states, not {len(row)}")
            found.append(tuple(map(_position, variables, row)))
        return Sample(variables, tuple(found))

    def __len__(self) -> int:
        return len(self.rows)

    def require_variables(self, variables: Sequence[Variable]) -> None:
        if self.variables != variables:
            raise InputError("the sample and the structure have different variables or states")
        if not self.rows:
            raise InputError("the sample has no rows")

    def report(self) -> Report:
        names = [variable.name for variable in self.variables]
        states = [variable.states for variable in self.variables]
        rows = [[own[at] for own, at in zip(states, row, strict=True)] for row in self.rows]
        return Report(f"A sample of {len(self):,} rows", names, rows, self.notes)


def read_sample(path: str | os.PathLike[str], structure: Structure) -> Sample:
    """The rows of a table that has a column for each variable. Other columns are ignored."""
    variables = structure.variables
    table = read_table(path, [variable.name for variable in variables])
    columns = [table.index(variable.name) for variable in variables]
    if len(set(columns)) < len(columns):
        raise InputError(f"{table.name} has one column for two variables with similar names")
    rows = []
    for place, cells in enumerate(table.rows):
        try:
            rows.append(tuple(map(_position, variables, (cells[column] for column in columns))))
        except InputError as error:
            raise table.fault(place, error) from None
    if not rows:
        raise InputError(f"{table.name} has no rows")
    return Sample(variables, tuple(rows), table.notes)


def _position(variable: Variable, state: str) -> int:
    """Spreadsheets turn true into TRUE, so letter case counts only where it tells states apart."""
    if state not in variable.states:
        alike = [own for own in variable.states if own.lower() == str(state).lower()]
        state = alike[0] if len(alike) == 1 else state
    return variable.index(state)


class Tally:
    """The distinct rows of a sample: `columns[i]` is variable i's state in each of them."""

    def __init__(self, rows: Iterable[Row]) -> None:
        repeats = Counter(rows)
        self.columns: Array = np.array(list(repeats)).T
        self.times: Array = np.array(list(repeats.values()))
        self._counts: dict[tuple[int, tuple[int, ...]], Table] = {}

    def counts(self, structure: Structure, child: int) -> Table:
        """How many rows fall on each entry of the child's table."""
        family = child, structure.parents[child]
        if family not in self._counts:
            counts = np.zeros((structure.row_count(child), structure.sizes[child]), np.int64)
            entries = row_index(structure, child, self.columns), self.columns[child]
            np.add.at(counts, entries, self.times)
            self._counts[family] = tuple(map(tuple, counts.tolist()))
        return self._counts[family]

    def under_each_class(self, target: int, classes: int) -> Array:
        """States by variable, class and row, with each row's class replaced by each in turn."""
        states = self.columns[:, np.newaxis, :].repeat(classes, axis=1)
        states[target] = np.arange(classes)[:, np.newaxis]
        return states
