"""A source's columns as variables with numbered states. Only those asked for are checked."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from exact.data.labels import canonical, cautions, lookalikes
from exact.data.sources import Source
from exact.data.variables import Variable, listed
from exact.errors import InputError, argument, quoted

States: TypeAlias = Mapping[Any, Iterable[object]]


class Column(NamedTuple):
    """`codes[i]` is the position of row i's label among the variable's states."""

    variable: Variable
    codes: tuple[int, ...]
    cautions: tuple[str, ...]


class Columns:
    """The columns of `source`. `states` declares the states of some of them, by name."""

    def __init__(self, source: Source, states: States) -> None:
        if not isinstance(states, Mapping):
            raise InputError("states must map column names to lists of labels")
        self.source = source
        self._declared = dict(zip(self._find(map(str, states)), states.values(), strict=True))
        self._read: dict[str, Column] = {}

    def read(self, names: Iterable[str]) -> list[Column]:
        """The named columns. A missing, undeclared or doubtfully spelled label is an InputError."""
        found = self._find(names)
        for column, name in found.items():
            if name not in self._read:
                self._read[name] = self._numbered(name, column)
        return [self._read[name] for name in found.values()]

    def cautions(self, names: Iterable[str] | None = None) -> tuple[str, ...]:
        """How the source was read, and doubts on the columns `names`, or on all read so far."""
        columns = self.read(list(self._read) if names is None else names)
        return (*self.source.notes, *(note for column in columns for note in column.cautions))

    def _find(self, names: Iterable[str]) -> dict[int, str]:
        found: dict[int, str] = {}
        for name in names:
            if (column := self.source.find(name)) in found:
                raise InputError(f"{quoted(found[column])} and {quoted(name)} are the same column")
            found[column] = name
        return found

    def _numbered(self, name: str, column: int) -> Column:
        source = self.source
        labels = source.labels(column)
        if not labels:
            raise InputError(f"{source.name} has no rows")
        seen = Counter(labels)
        for label in seen:
            if not label.strip():
                raise InputError(
                    f"{source.place(labels.index(label))}: column {quoted(name)} has a missing "
                    "value; these scores need complete data, so drop such rows or give the gaps "
                    "a label"
                )
        declared = self._declared.get(column, source.declared.get(source.names[column]))
        states = self._seen(name, labels) if declared is None else _declared(name, declared)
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
        if pair := lookalikes(spelled):
            one, other = (
                f"{quoted(s)} ({self.source.place(labels.index(spelled[s]))})" for s in pair
            )
            raise InputError(
                f"column {quoted(name)} has {one} and {other}, which differ only in case, spacing "
                f"or a final stop; spell them alike, or declare both with {argument('states')}"
            )
        return tuple(spelled)


def _declared(name: str, declared: Iterable[object]) -> tuple[str, ...]:
    if isinstance(declared, str) or not isinstance(declared, Iterable):
        raise InputError(f"the states of column {quoted(name)} must be a list of labels")
    states = tuple(map(canonical, declared))
    if not states or not all(state.strip() for state in states):
        raise InputError(f"a declared state of column {quoted(name)} is empty")
    if len(set(states)) < len(states):
        raise InputError(f"a state of column {quoted(name)} is declared twice")
    return states


def _codes(labels: Iterable[str], states: Sequence[str]) -> dict[str, int]:
    """Spreadsheets turn true into TRUE, so letter case counts only where it tells states apart."""
    exact = {state: at for at, state in enumerate(states)}
    alike = Counter(map(str.lower, states))
    loose = {state.lower(): at for state, at in exact.items() if alike[state.lower()] == 1}
    spelled = {label: canonical(label) for label in labels}
    return {label: exact.get(s, loose.get(s.lower(), -1)) for label, s in spelled.items()}
