"""A column's states: those that were declared, or else its labels, if none is doubtful."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count, islice

from exact.data.doubts import doubt, flag
from exact.data.gaps import doubtful_gap
from exact.data.labels import canonical, equal_numbers, lone_word, lookalikes, looks_continuous
from exact.data.table import Table
from exact.errors import InputError, argument, quoted


def declared_states(name: str, declared: Iterable[object]) -> tuple[str, ...]:
    """The states that were `declared` for the column `name`, checked."""
    if isinstance(declared, str) or not isinstance(declared, Iterable):
        raise InputError(f"the states of column {quoted(name)} must be a list of labels")
    states = tuple(map(canonical, declared))
    if not states or not all(state.strip() for state in states):
        raise InputError(f"a declared state of column {quoted(name)} is empty")
    if len(set(states)) < len(states):
        raise InputError(f"a state of column {quoted(name)} is declared twice")
    return states


def check_labels(table: Table, column: int) -> None:
    """Refuse a column whose labels may not each be meant as a state."""
    labels, name = table.labels(column), quoted(table.names[column])
    spelled = {canonical(text): text for text in labels.texts}
    keep = f"{argument('states')} or {argument('literal')}"

    def shown(label: str) -> str:
        return f"{quoted(label)} ({table.place(labels.first_row(spelled[label]))})"

    if mark := doubtful_gap(spelled, table.size):
        raise doubt(
            f"{table.name}: {shown(mark)} in column {name} may be a code for a missing value",
            flag("missing", "if it is", mark),
            f"{keep} if it is a state",
        )
    if looks_continuous(spelled, table.size):
        raise doubt(
            f"{table.name}: column {name} looks continuous, with {len(spelled):,} different "
            "numbers; cut it into a few ranges first",
            f"{keep} if each is a state",
        )
    for find, likeness in (
        (lookalikes, "differ only in case, spacing, encoding or a final stop"),
        (equal_numbers, "are the same number"),
    ):
        if pair := find(spelled):
            raise doubt(
                f"{table.name}: column {name} has {shown(pair[0])} and {shown(pair[1])}, "
                f"which {likeness}; spell them alike",
                f"{keep} if they are two states",
            )
    if word := lone_word(labels.texts, labels.counts().tolist()):
        raise doubt(
            f"{table.name}: {shown(canonical(word))} stands once among the numbers of {name}",
            flag("missing", "if it is a gap", canonical(word)),
            f"{keep} if it is a state",
        )


def filled_up(name: str, seen: tuple[str, ...], size: int) -> tuple[str, ...]:
    """`size` states, of which those that were never seen get a name."""
    if len(seen) > size:
        raise InputError(f"column {quoted(name)} declares {size} states but has {len(seen)} labels")
    numbered, known = tuple(map(str, range(size))), set(seen)
    if known.issubset(numbered):
        return numbered
    unseen = (state for at in count(1) if (state := f"unseen {at}") not in known)
    return (*seen, *islice(unseen, size - len(seen)))


def positions_among(labels: Sequence[str], states: Sequence[str]) -> list[int]:
    """Each label's position among `states`, or -1.

    Spreadsheets turn true into TRUE, so letter case counts only where it tells states apart. An
    apostrophe that keeps a state from being taken for a formula, as in `'+`, is no part of it.
    """
    exact = {state: at for at, state in enumerate(states)}
    spelled = list(map(canonical, labels))
    if all(label in exact for label in spelled):
        return [exact[label] for label in spelled]
    exact = {f"'{state}": at for state, at in exact.items() if state[:1] in "=+@-"} | exact
    alike = Counter(map(str.lower, exact))
    loose = {state.lower(): at for state, at in exact.items() if alike[state.lower()] == 1}
    return [exact.get(label, loose.get(label.lower(), -1)) for label in spelled]
