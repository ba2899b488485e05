"""The one dataset: complete rows over discrete variables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from exact.data.columns import Columns, States
from exact.data.counts import Counts, Row, Tally
from exact.data.sources import Source, label, open_source
from exact.data.variables import Variable, position
from exact.errors import InputError
from exact.results import Result

__all__ = ["Row", "Sample", "Tally", "open_columns", "read_sample"]


class HasVariables(Protocol):
    """A structure, a network or a sample."""

    @property
    def variables(self) -> tuple[Variable, ...]: ...


@dataclass(frozen=True, repr=False)
class Sample(Result):
    """Complete rows. Each of `rows` holds the position of the state of each of the `variables`.

    `notes` say how the rows were read. `read_sample` and `Network.sample` make one.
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

    @staticmethod
    def from_columns(columns: Columns, names: Sequence[str]) -> "Sample":
        """The sample that the columns called `names` hold."""
        variables, codes, _ = zip(*columns.read(names), strict=True)
        return Sample(variables, tuple(zip(*codes, strict=True)), columns.cautions(names))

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

    def agrees_with(self, other: "Sample", names: Iterable[str]) -> bool:
        """Whether `other` has the same states and rows in the columns called `names`."""
        return self is other or all(self._column(name) == other._column(name) for name in names)

    def require_variables(self, variables: Sequence[Variable]) -> None:
        """Raise an InputError unless there are rows, over just these `variables`."""
        if self.variables != variables:
            raise InputError("the sample and the structure have different variables or states")
        if not self.rows:
            raise InputError("the sample has no rows")

    def _column(self, name: str) -> tuple[Variable, list[int]]:
        at = self.index(name)
        return self.variables[at], [row[at] for row in self.rows]


def read_sample(path: object, structure: HasVariables) -> Sample:
    """The rows of a table, over the variables and states of a structure or a network.

    `path` is a file, or any other data that `score` takes. It needs a column for each variable of
    `structure`, and other columns are ignored. A missing or unknown label is an InputError.
    """
    if not hasattr(structure, "variables"):
        raise InputError(f"the structure must be a network's, not a {type(structure).__name__}")
    variables = structure.variables
    if isinstance(path, Sample) and path.variables == variables and path.rows:
        return path
    states = {variable.name: variable.states for variable in variables}
    sample = Sample.from_columns(open_columns(path, list(states), states), list(states))
    return Sample(variables, sample.rows, sample.notes)


def open_columns(data: object, required: Sequence[str], states: States) -> Columns:
    """The columns of `data`, with `states` declared. A file's header holds the `required` ones."""
    if not isinstance(data, Sample):
        return Columns(open_source(data, required), states)
    declared = {variable.name: variable.states for variable in data.variables}
    labels = [[own[row[at]] for row in data.rows] for at, own in enumerate(declared.values())]
    return Columns(Source("the sample", tuple(declared), labels, declared, data.notes), states)
