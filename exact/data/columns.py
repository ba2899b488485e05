"""A source's columns as variables with numbered states. Only those asked for are checked."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, islice
from typing import Any, NamedTuple, TypeAlias, TypedDict

from exact.data import signs
from exact.data.labels import canonical, cautions, lookalikes
from exact.data.reading.numerals import Notation
from exact.data.sources import Source
from exact.data.variables import Variable, listed
from exact.errors import InputError, argument, quoted
from exact.runtime.caching import cached_property
from exact.values import as_integer

States: TypeAlias = Mapping[Any, Iterable[object]]


MOST_ROWS = 10**18
_MISSING = frozenset({"", "NA", "?"})
# Below this many rows, an ordinary first row may look like numbers of states by chance.
_ROWS_TO_TRUST_THE_SIGN = 30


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
    codes: tuple[int, ...]
    cautions: tuple[str, ...]


class Columns:
    """The columns of `source`, as `reading` asks.

    A row is incomplete if it has a gap in one of the `used` columns, or in any if none is named.
    `times` says how often each row was seen, or is None if each was seen once.
    """

    def __init__(self, source: Source, used: Sequence[str], reading: Reading) -> None:
        states = reading.get("states") or {}
        if not isinstance(states, Mapping):
            raise InputError("states must map column names to lists of labels")
        self.source = source
        self._read: dict[str, Column] = {}
        self._doubts: list[str] = []
        self._literal = reading.get("literal", False)
        self._marks = _marks(reading.get("missing"))
        weights = reading.get("weights")
        self._weights = None if weights is None else source.find(str(weights))
        self._states: dict[int, tuple[str, ...]] = {
            column: _declared(name, given)
            for (column, name), given in zip(
                self._find(map(str, states)).items(), states.values(), strict=True
            )
        }
        dropping = reading.get("drop_incomplete", False)
        self._sizes = self._take_state_counts(reading.get("state_counts"), dropping)
        if dropping:
            self._drop_incomplete(self._find(used) or range(len(source.names)))
        self.times = None if self._weights is None else self._whole_numbers(self._weights)
        is_file = source.separator is not None and not source.declared
        if is_file and not reading.get("no_header") and signs.header_is_a_row(source):
            self._doubts.append(
                f"The header looks like a row; if it is one, give {argument('no_header')}."
            )

    @property
    def names(self) -> tuple[str, ...]:
        """The variables: every column but the weights."""
        return tuple(name for at, name in enumerate(self.source.names) if at != self._weights)

    def read(self, names: Iterable[str]) -> list[Column]:
        """The named columns. A missing, undeclared or doubtfully spelled label is an InputError."""
        found = self._find(names)
        for column, name in found.items():
            if name not in self._read:
                self._read[name] = self._numbered(name, column)
        return [self._read[name] for name in found.values()]

    def cautions(self, names: Iterable[str] | None = None) -> tuple[str, ...]:
        """How the source was read, and doubts on the columns `names`, or on all read so far."""
        on_labels = self.read(list(self._read) if names is None else names)
        used = set(map(self.source.find, self._read))
        on_counts = [
            f"Column {quoted(self.source.names[column])} looks like counts, but each row was "
            f"taken once; if it counts the rows, name it with {argument('weights')}."
            for column in self._count_columns
            if column not in used
        ]
        labels = (note for column in on_labels for note in column.cautions)
        return (*self.source.notes, *self._doubts, *on_counts, *labels)

    @cached_property
    def _count_columns(self) -> list[int]:
        return signs.count_columns(self.source) if self._weights is None else []

    def _take_state_counts(self, asked: bool | None, dropping: bool) -> list[int] | None:
        """Take the first row off if it holds numbers of states, and return those."""
        source = self.source
        if asked:
            sizes = signs.first_row_numbers(source)
            if sizes is None:
                raise InputError(
                    f"{argument('state_counts')} needs a first row of whole numbers from 1 to "
                    f"{signs.MOST_STATES:,}"
                )
        else:
            if asked is False or source.declared or self._literal:
                return None
            sizes = signs.state_counts_in(source, _MISSING if dropping else [""])
            if sizes is None or any(str(sizes[at]) in own for at, own in self._states.items()):
                return None
        rows, place = len(source.columns[0]) - 1, source.place(0)
        if not asked and (rows < _ROWS_TO_TRUST_THE_SIGN or source.separator is None):
            self._doubts.append(
                f"The values on {place} were read as a row, but may be each column's number of "
                f"states; if so, give {argument('state_counts')}."
            )
            return None
        note = f"The values on {place} were read as each column's number of states, not as a row."
        self.source = source.keeping([False] + [True] * rows, note)
        return sizes

    def _drop_incomplete(self, columns: Iterable[int]) -> None:
        source = self.source
        gaps: set[int] = set()
        for column in {*columns} if self._weights is None else {*columns, self._weights}:
            missing = self._marks | _MISSING.difference(self._known_states(column) or ())
            labels = enumerate(source.labels(column))
            gaps.update(row for row, label in labels if label.strip() in missing)
        if not gaps:
            return
        rows = len(source.columns[0])
        if len(gaps) == rows:
            raise InputError(f"every row of {source.name} is incomplete")
        first = f"{'the first is ' if len(gaps) > 1 else ''}{source.place(min(gaps))}"
        note = f"Dropped {len(gaps):,} of {rows:,} rows as incomplete: {first}."
        self.source = source.keeping([row not in gaps for row in range(rows)], note)

    def _whole_numbers(self, column: int) -> tuple[int, ...]:
        source = self.source
        labels, numbers = source.labels(column), {}
        what = f"the weight in column {quoted(source.names[column])}"
        notation = Notation.of(source.separator or ",", ()).for_whole_numbers(labels)
        for text in dict.fromkeys(labels):
            try:
                plain = text if source.separator is None else notation.plain(text)
                numbers[text] = as_integer(plain, what, 0, MOST_ROWS)
            except InputError as error:
                raise InputError(f"{source.place(labels.index(text))}: {error}") from None
        times = tuple(map(numbers.__getitem__, labels))
        if labels and not 0 < sum(times) <= MOST_ROWS:
            raise InputError("the weights must add up to at least 1 and at most 1e18")
        return times

    def _known_states(self, column: int) -> tuple[str, ...] | None:
        name = self.source.names[column]
        if column not in self._states and name in self.source.declared:
            return _declared(name, self.source.declared[name])
        return self._states.get(column)

    def _find(self, names: Iterable[str]) -> dict[int, str]:
        found: dict[int, str] = {}
        for name in names:
            if (column := self.source.find(name)) in found:
                raise InputError(f"{quoted(found[column])} and {quoted(name)} are the same column")
            if column == self._weights:
                raise InputError(f"{quoted(name)} holds the weights, so it cannot be a variable")
            found[column] = name
        return found

    def _numbered(self, name: str, column: int) -> Column:
        source = self.source
        labels = source.labels(column)
        if not labels:
            raise InputError(f"{source.name} has no rows")
        seen = Counter(labels)
        for label in seen:
            if not label.strip() or label in self._marks:
                raise InputError(
                    f"{source.place(labels.index(label))}: column {quoted(name)} has a missing "
                    f"value; these scores need complete data, so give the gaps a label, or drop "
                    f"such rows with {argument('drop_incomplete')}"
                )
        declared = self._known_states(column)
        states = declared or self._seen(name, labels)
        if self._sizes and not declared:
            states = _filled_up(name, states, self._sizes[column])
        code = _codes(seen, states)
        for label in seen:
            if code[label] < 0:
                raise InputError(
                    f"{source.place(labels.index(label))}: {quoted(label)} is not among the "
                    f"declared states of column {quoted(name)}, which are {listed(states)}"
                )
        notes = cautions(name, seen) if declared is None else []
        return Column(Variable(name, states), tuple(map(code.__getitem__, labels)), tuple(notes))

    def _seen(self, name: str, labels: Sequence[str]) -> tuple[str, ...]:
        spelled = {canonical(label): label for label in dict.fromkeys(labels)}
        if not self._literal and (pair := lookalikes(spelled)):
            one, other = (
                f"{quoted(s)} ({self.source.place(labels.index(spelled[s]))})" for s in pair
            )
            raise InputError(
                f"column {quoted(name)} has {one} and {other}, which differ only in case, spacing "
                f"or a final stop; spell them alike, or declare both with {argument('states')}"
            )
        return tuple(spelled)


def _marks(given: object) -> frozenset[str]:
    if given is None:
        return frozenset()
    many = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return frozenset(map(canonical, many))


def _declared(name: str, declared: Iterable[object]) -> tuple[str, ...]:
    if isinstance(declared, str) or not isinstance(declared, Iterable):
        raise InputError(f"the states of column {quoted(name)} must be a list of labels")
    states = tuple(map(canonical, declared))
    if not states or not all(state.strip() for state in states):
        raise InputError(f"a declared state of column {quoted(name)} is empty")
    if len(set(states)) < len(states):
        raise InputError(f"a state of column {quoted(name)} is declared twice")
    return states


def _filled_up(name: str, seen: tuple[str, ...], size: int) -> tuple[str, ...]:
    """`size` states, of which those that were never seen get a name."""
    if len(seen) > size:
        raise InputError(f"column {quoted(name)} declares {size} states but has {len(seen)} labels")
    numbered = tuple(map(str, range(size)))
    if set(seen) <= set(numbered):
        return numbered
    unseen = (state for at in count(1) if (state := f"unseen {at}") not in seen)
    return (*seen, *islice(unseen, size - len(seen)))


def _codes(labels: Iterable[str], states: Sequence[str]) -> dict[str, int]:
    """Spreadsheets turn true into TRUE, so letter case counts only where it tells states apart."""
    exact = {state: at for at, state in enumerate(states)}
    alike = Counter(map(str.lower, states))
    loose = {state.lower(): at for state, at in exact.items() if alike[state.lower()] == 1}
    spelled = {label: canonical(label) for label in labels}
    return {label: exact.get(s, loose.get(s.lower(), -1)) for label, s in spelled.items()}
