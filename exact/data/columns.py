"""A table's columns as variables with numbered states. Only those asked for are checked."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from exact.data.doubts import doubt, flag
from exact.data.gaps import Marks, gaps_among
from exact.data.identifiers import identifiers
from exact.data.labels import canonical
from exact.data.shapes import check_graph, check_header
from exact.data.state_counts import has_state_counts, take_state_counts
from exact.data.states import check_labels, declared_states, filled_up, positions_among
from exact.data.strays import check_strays
from exact.data.table import Integers, Table
from exact.data.variables import Variable, listed
from exact.data.weights import NETICA_WEIGHTS, check_margins, check_unweighted, read_weights
from exact.errors import InputError, argument, quoted
from exact.runtime.budget import checkpoint
from exact.runtime.caching import cached_property

States: TypeAlias = Mapping[Any, Iterable[object]]


class Reading(TypedDict, total=False):
    """How to read a table. `score` explains each option."""

    states: States | None
    weights: object
    missing: object
    drop_incomplete: bool
    skip: object
    no_header: bool
    state_counts: bool | None
    literal: bool


class Column(NamedTuple):
    """`codes[i]` is the position of row i's label among the variable's states."""

    variable: Variable
    codes: Integers


class Columns:
    """The columns of `table`, as `reading` asks. A table that can be read in two ways is refused.

    A row is incomplete if it has a gap in one of the `used` columns, or in any if none is named.
    A network may have `suggested` states, which a column takes if its labels are among them.

    `times` says how often each row was seen, or is None if each was seen once. For a table that
    `is_law`, the weights may be any numbers, and row i then has the weight `times[i] * unit`.
    """

    def __init__(
        self,
        table: Table,
        used: Sequence[str],
        reading: Reading,
        *,
        suggested: Mapping[str, Sequence[str]] | None = None,
        is_law: bool = False,
    ) -> None:
        states = reading.get("states") or {}
        if not isinstance(states, Mapping):
            raise InputError("states must map column names to lists of labels")
        self.table = table
        self.times: NDArray[Any] | None = None
        self.unit = Fraction(1)
        self._literal = table.is_literal or bool(reading.get("literal"))
        self._marks = Marks(reading.get("missing"))
        self._read: dict[str, Column] = {}
        self._notes: list[str] = []
        self._weights = self._weights_column(reading.get("weights"), used)
        self._states: dict[int, tuple[str, ...]] = {}
        found = self._find(map(str, states))
        for (column, name), given in zip(found.items(), states.values(), strict=True):
            self._states[column] = declared_states(name, given)
        self._used = list(self._find(used))
        if not self._literal:
            check_graph(table, used)
            check_header(table, used)
        self._sizes = self._take_state_counts(reading.get("state_counts"))
        if self._weights is None and not self._literal:
            self._notes += check_unweighted(self.table, {*self._used, *self._states})
        if not self._sizes:
            self._take_suggestions(suggested or {})
        if reading.get("drop_incomplete"):
            self._drop_incomplete()
        # A label that was declared is no stranger, and one that was not is refused anyway.
        is_declared = self._used and all(map(self._known_states, self._used))
        if not self._literal and not is_declared:
            check_strays(self.table, trusts_first=reading.get("state_counts") is False)
        if self._weights is not None:
            self._check_complete(table.names[self._weights], self._weights)
            self.times, self.unit = read_weights(self.table, self._weights, is_law)
            if not self._literal and table.weights is None:
                check_margins(self.table, self._weights, self.times)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The variables: all columns but the weights, and identifiers that nobody asked for."""
        return tuple(self.table.names[column] for column in self._variables)

    @property
    def notes(self) -> tuple[str, ...]:
        """What was done to read the table, and the columns asked for so far."""
        return (*self.table.notes, *self._notes)

    @cached_property
    def set_aside(self) -> tuple[str, ...]:
        """The columns that name each row, or that the file says to ignore, unless asked for."""
        if self._literal:
            return ()
        table, asked = self.table, {*self._used, *self._states, self._weights}
        found = set(identifiers(table, self._weights is not None))
        found.update(at for at, name in enumerate(table.names) if name in table.ignored)
        return tuple(table.names[column] for column in sorted(found - asked))

    def note_set_aside(self) -> None:
        """Add a note on `set_aside`, for a result that depends on which columns are variables."""
        marked = [name for name in self.set_aside if name in self.table.ignored]
        others = [name for name in self.set_aside if name not in self.table.ignored]
        for names, reason in ((others, "identifiers"), (marked, "the file says")):
            if names:
                self._notes.append(f"Left out of the variables, as {reason}: {listed(names)}.")

    def read(self, names: Iterable[str]) -> list[Column]:
        """The named columns. A missing, undeclared or doubtful label is an InputError."""
        found = self._find(names)
        for column, name in found.items():
            if name not in self._read:
                checkpoint()
                self._read[name] = self._numbered(name, column)
        return [self._read[name] for name in found.values()]

    def has_gap(self, name: str) -> bool:
        """Whether `read` would refuse this column for a missing value."""
        column = self.table.find(name)
        gaps = self._gaps(column)
        return bool(gaps - {""} if self._is_empty_a_state(column, gaps) else gaps)

    @cached_property
    def _variables(self) -> list[int]:
        aside, names = set(self.set_aside), self.table.names
        return [at for at, name in enumerate(names) if at != self._weights and name not in aside]

    def _weights_column(self, given: object, used: Sequence[str]) -> int | None:
        table, own = self.table, self.table.weights
        is_netica = NETICA_WEIGHTS in table.names and NETICA_WEIGHTS not in used
        if own is None and given is None and is_netica and not self._literal:
            own = NETICA_WEIGHTS
            self._notes.append(f"As in Netica, each row counts as often as {quoted(own)} says.")
        if given is None and own is not None:
            return table.find(own)
        column = None if given is None else table.find(str(given))
        if own is not None and column != table.find(own):
            raise InputError(f"{table.name} has weights of its own; omit {argument('weights')}")
        return column

    def _take_state_counts(self, asked: bool | None) -> list[int]:
        """Take the first row off if it holds numbers of states, and return those."""
        if asked is None and not self._literal:
            asked = has_state_counts(self.table, self._states, self._marks)
        if not asked:
            return []
        self.table, sizes = take_state_counts(self.table)
        return sizes

    def _take_suggestions(self, suggested: Mapping[str, Sequence[str]]) -> None:
        unfit = []
        for column, name in self._find(suggested).items():
            if self._known_states(column):
                continue
            texts = self.table.labels(column).texts
            gaps = self._gaps(column)
            if -1 in positions_among([t for t in texts if t not in gaps], suggested[name]):
                unfit.append(name)
            else:
                self._states[column] = declared_states(name, suggested[name])
        if unfit:
            self._notes.append(
                f"The labels of {listed(unfit)} are not the network's states, "
                "so the labels seen are the states."
            )

    def _gaps(self, column: int) -> set[str]:
        texts = self.table.labels(column).texts
        usual = {text for text in texts if not text.strip()} if self._literal else gaps_among(texts)
        if usual and (states := self._known_states(column)):
            usual = {text for text in usual if positions_among([text], states) == [-1]}
        return usual | self._marks.among(texts)

    def _drop_incomplete(self) -> None:
        table = self.table
        columns = self._used or self._variables
        is_incomplete = np.zeros(table.size, bool)
        for column in columns if self._weights is None else [*columns, self._weights]:
            checkpoint()
            if gaps := self._gaps(column):
                is_incomplete |= table.labels(column).rows_with(gaps)
        rows = np.flatnonzero(is_incomplete)
        if not len(rows):
            return
        if len(rows) == table.size:
            raise InputError(f"every row of {table.name} is incomplete")
        first = f"{'the first is ' if len(rows) > 1 else ''}{table.place(rows[0])}"
        note = f"Dropped {len(rows):,} of {table.size:,} rows as incomplete: {first}."
        self.table = table.keeping(np.flatnonzero(~is_incomplete), note)

    def _known_states(self, column: int) -> tuple[str, ...] | None:
        name = self.table.names[column]
        if column not in self._states and name in self.table.declared:
            return declared_states(name, self.table.declared[name])
        return self._states.get(column)

    def _find(self, names: Iterable[str]) -> dict[int, str]:
        found: dict[int, str] = {}
        for name in names:
            if (column := self.table.find(name)) in found:
                raise InputError(f"{quoted(found[column])} and {quoted(name)} are the same column")
            if column == self._weights:
                raise InputError(f"{quoted(name)} holds the weights, so it cannot be a variable")
            found[column] = name
        return found

    def _numbered(self, name: str, column: int) -> Column:
        table = self.table
        if not table.size:
            raise InputError(f"{table.name} has no rows")
        labels, states = table.labels(column), self._known_states(column)
        self._check_complete(name, column)
        if states is None:
            if not self._literal:
                check_labels(table, column)
            states = tuple(dict.fromkeys(map(canonical, labels.texts)))
            if self._sizes:
                states = filled_up(name, states, self._sizes[column])
        positions = positions_among(labels.texts, states)
        if -1 in positions:
            text = labels.texts[positions.index(-1)]
            raise table.fault(
                labels.first_row(text),
                f"{quoted(text)} is not among the declared states of column {quoted(name)}, "
                f"which are {listed(states)}",
            )
        codes = np.array(positions, np.min_scalar_type(len(states)))[labels.codes]
        return Column(Variable(name, states), codes)

    def _is_empty_a_state(self, column: int, gaps: set[str]) -> bool:
        is_text = self.table.separator is not None and not self._known_states(column)
        return self._literal and is_text and "" in gaps - self._marks.among(gaps)

    def _check_complete(self, name: str, column: int) -> None:
        table, gaps = self.table, self._gaps(column)
        labels = table.labels(column)
        if self._is_empty_a_state(column, gaps):
            gaps.remove("")
            self._notes.append(f"An empty cell in column {quoted(name)} counts as a state.")
        for text in filter(gaps.__contains__, labels.texts):
            shown = f" ({quoted(text)})" if text.strip() else ""
            readings = [flag("drop_incomplete", "to leave out such rows")]
            if text.strip() and not self._marks.among([text]) and column != self._weights:
                readings.append(f"{argument('states')} or {flag('literal', 'if it is a state')}")
            raise doubt(
                f"{table.where(labels.first_row(text))}: column {quoted(name)} has a missing "
                f"value{shown}, and these scores need complete data",
                *readings,
            )
