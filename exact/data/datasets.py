"""Complete rows over discrete variables, and the opening of a table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Unpack

import numpy as np

from exact.data.columns import Columns, Reading
from exact.data.counts import Counts, Row, Tally
from exact.data.limits import MOST_LINES
from exact.data.sources import label, open_table, table_of, without_rows
from exact.data.states import declared_states
from exact.data.variables import Variable, position
from exact.errors import InputError, argument, quoted
from exact.results import Result
from exact.runtime.budget import require
from exact.runtime.caching import cached_property
from exact.runtime.rates import work
from exact.values.axes import whole_values


class HasVariables(Protocol):
    """A structure, a network or a sample."""

    @property
    def variables(self) -> tuple[Variable, ...]: ...


@dataclass(frozen=True, repr=False)
class Sample(Result):
    """Complete rows. Each of `rows` holds the position of the state of each of the `variables`.

    `notes` say how the rows were read. `read_sample` and `Network.sample` make one.

    >>> from exact.classifiers import example_network
    >>> sample = example_network().sample(3)
    >>> len(sample), len(sample.rows[0]) == len(sample.variables)
    (3, True)
    """

    variables: tuple[Variable, ...]
    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()

    @staticmethod
    def of(structure: HasVariables, rows: Iterable[Sequence[str]]) -> "Sample":
        """A sample from `rows` of state names, in the order of the variables of `structure`.

        A row of another length, or an unknown state, is an InputError.
        """
        variables, given = structure.variables, list(rows)
        for row in given:
            if len(row) != len(variables):
                raise InputError(f"a row needs {len(variables)} states, not {len(row)}")
        if not given:
            return Sample(variables, ())
        columns = {v.name: [label(row[at]) for row in given] for at, v in enumerate(variables)}
        return read_sample(columns, structure)

    def __len__(self) -> int:
        return self.size

    @property
    def size(self) -> int:
        """N, the number of rows."""
        return len(self.rows)

    @cached_property
    def tally(self) -> Tally:
        """How often each distinct row occurs."""
        return Tally(self.rows)

    def index(self, name: str) -> int:
        """The position of the variable called `name`."""
        return position(name, [variable.name for variable in self.variables], "the sample")

    def counts(self, child: str, parents: Sequence[str]) -> Counts:
        """The counts of `child` in each occupied cell of its `parents`."""
        sizes = [len(variable.states) for variable in self.variables]
        return self.tally.family(sizes, self.index(child), list(map(self.index, parents)))


def read_sample(path: object, structure: HasVariables, **reading: Unpack[Reading]) -> Sample:
    """The rows of a table, over the variables and states of a structure or a network.

    `path` is a file, or any other data that `score` takes. It needs a column for each variable of
    `structure`, and other columns are ignored. `reading` is as in `score`; a row with a weight
    is repeated that often. A missing or unknown label is an InputError.

    >>> coin = Sample((Variable("A", ("x", "y")),), ())
    >>> read_sample({"A": ["y", "x"], "n": [2, 1]}, coin, weights="n").rows
    ((1,), (1,), (0,))
    """
    if not hasattr(structure, "variables"):
        raise InputError(f"the structure must be a network's, not a {type(structure).__name__}")
    variables = structure.variables
    if isinstance(path, Sample) and path.variables == variables and path.rows and not reading:
        return path
    columns = columns_of(path, variables, **reading)
    codes = [column.codes for column in columns.read(each.name for each in variables)]
    if columns.times is not None:
        size = int(columns.times.sum())
        cost = work(size * (64 + 16 * len(codes)), python_draw=size)
        require(cost, f"a sample of {size:,} rows")
        codes = [np.repeat(column, columns.times) for column in codes]
    rows = zip(*(column.tolist() for column in codes), strict=True)
    return Sample(variables, tuple(rows), columns.notes)


def columns_of(data: object, variables: Sequence[Variable], **reading: Unpack[Reading]) -> Columns:
    """The columns of `data`, which must have one for each of `variables`, with its states."""
    states = {variable.name: variable.states for variable in variables}
    for name, given in (reading.get("states") or {}).items():
        if set(declared_states(str(name), given)) != set(states.get(str(name), ())):
            raise InputError(f"{argument('states')} disagrees with the network on {quoted(name)}")
    reading["states"] = states
    return open_columns(data, list(states), **reading)


def open_columns(
    data: object,
    used: Sequence[str],
    *,
    suggested: Mapping[str, Sequence[str]] | None = None,
    is_law: bool = False,
    **reading: Unpack[Reading],
) -> Columns:
    """The columns of `data`, of which `used` will be read.

    `suggested` and `is_law` are as in `Columns`, and the rest is as in `score`.
    """
    for name in reading.keys() - Reading.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    skip = _line_numbers(reading.get("skip"))
    if isinstance(data, Sample):
        declared = {variable.name: variable.states for variable in data.variables}
        labels = [[own[row[at]] for row in data.rows] for at, own in enumerate(declared.values())]
        table = without_rows(table_of("the sample", list(declared), labels), skip)
        table = replace(table, declared=declared, notes=data.notes, is_literal=True)
    else:
        weights = reading.get("weights")
        required = [*used, str(weights)] if used and weights is not None else used
        no_header, literal = reading.get("no_header", False), reading.get("literal", False)
        table = open_table(data, required, no_header, skip, literal)
    return Columns(table, used, reading, suggested=suggested, is_law=is_law)


def _line_numbers(skip: Any) -> list[int]:
    if skip is None or (isinstance(skip, list | tuple | range) and not skip):
        return []
    return whole_values(skip, argument("skip"), 1, MOST_LINES)
