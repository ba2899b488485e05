"""The one dataset: complete rows over discrete variables."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Unpack

from exact.data.columns import Columns, Reading
from exact.data.counts import Counts, Row, Tally
from exact.data.limits import MOST_TABLE_BYTES
from exact.data.reading.decoding import Text, read_text
from exact.data.sources import Source, label, open_source
from exact.data.variables import Variable, position
from exact.errors import InputError, argument, caution
from exact.results import Result
from exact.runtime.budget import Cost, require
from exact.runtime.caching import cached_property
from exact.values.axes import whole_values


class HasVariables(Protocol):
    """A structure, a network or a sample."""

    @property
    def variables(self) -> tuple[Variable, ...]: ...


@dataclass(frozen=True, repr=False)
class Sample(Result):
    """Complete rows. Each of `rows` holds the position of the state of each of the `variables`.

    `notes` say how the rows were read. `read_sample` and `Network.sample` make one.
    `times` is None, except inside a score or a truth whose table had a column of weights.

    >>> from exact.classifiers import example_network
    >>> sample = example_network().sample(3)
    >>> len(sample), len(sample.rows[0]) == len(sample.variables)
    (3, True)
    """

    variables: tuple[Variable, ...]
    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()
    times: tuple[int, ...] | None = None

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

    @staticmethod
    def from_columns(columns: Columns, names: Sequence[str]) -> "Sample":
        """The sample that the columns called `names` hold."""
        variables, codes, _ = zip(*columns.read(names), strict=True)
        rows = tuple(zip(*codes, strict=True))
        return Sample(variables, rows, columns.cautions(names), columns.times)

    def __len__(self) -> int:
        return self.size

    @property
    def size(self) -> int:
        """N, the number of rows."""
        return len(self.rows) if self.times is None else sum(self.times)

    @cached_property
    def tally(self) -> Tally:
        """How often each distinct row occurs."""
        if self.times is None:
            return Tally(self.rows)
        repeats: Counter[Row] = Counter()
        for row, times in zip(self.rows, self.times, strict=True):
            repeats[row] += times
        return Tally(+repeats)  # A row of weight 0 occupies no cell.

    def index(self, name: str) -> int:
        """The position of the variable called `name`."""
        return position(name, [variable.name for variable in self.variables], "the sample")

    def counts(self, child: str, parents: Sequence[str]) -> Counts:
        """The counts of `child` in each occupied cell of its `parents`."""
        sizes = [len(variable.states) for variable in self.variables]
        return self.tally.family(sizes, self.index(child), list(map(self.index, parents)))

    def agrees_with(self, other: "Sample", names: Iterable[str]) -> bool:
        """Whether `other` has the same states and rows in the columns called `names`."""
        if self is other:
            return True
        return self.times == other.times and all(self._column(n) == other._column(n) for n in names)

    def _column(self, name: str) -> tuple[Variable, list[int]]:
        at = self.index(name)
        return self.variables[at], [row[at] for row in self.rows]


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
    if reading.get("states"):
        raise InputError(f"the network declares the states, so {argument('states')} does not apply")
    reading["states"] = {variable.name: variable.states for variable in variables}
    names = [variable.name for variable in variables]
    sample = Sample.from_columns(open_columns(path, names, **reading), names)
    caution(sample.notes)
    if sample.times is None:
        return Sample(variables, sample.rows, sample.notes)
    require(Cost(sample.size * 1e-6, sample.size * 24), f"a sample of {sample.size:,} rows")
    rows = (row for row, times in zip(sample.rows, sample.times, strict=True) for _ in range(times))
    return Sample(variables, tuple(rows), sample.notes)


def open_columns(data: object, used: Sequence[str], **reading: Unpack[Reading]) -> Columns:
    """The columns of `data`, of which `used` will be read. The rest is as in `score`."""
    for name in reading.keys() - Reading.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    if isinstance(data, Sample):
        declared = {variable.name: variable.states for variable in data.variables}
        labels = [[own[row[at]] for row in data.rows] for at, own in enumerate(declared.values())]
        source = Source("the sample", tuple(declared), labels, declared, data.notes)
    else:
        weights = reading.get("weights")
        required = [*used, str(weights)] if used and weights is not None else used
        if (skip := reading.get("skip")) is not None:
            data = _without_lines(data, skip)
        source = open_source(data, required, reading.get("no_header", False))
    return Columns(source, used, reading)


def _without_lines(data: object, skip: Any) -> Text:
    if not isinstance(data, str | os.PathLike | Text):
        raise InputError(f"{argument('skip')} applies to a file")
    text, skipped = (
        read_text(data, MOST_TABLE_BYTES),
        set(whole_values(skip, argument("skip"), 1, 10**9)),
    )
    lines = ("" if at in skipped else line for at, line in enumerate(text.content.split("\n"), 1))
    return text._replace(content="\n".join(lines))
