"""A first row that holds each column's number of states, as GOBNILP and benchpress write it."""

from collections.abc import Mapping, Sequence

import numpy as np

from exact.data.doubts import doubt, flag
from exact.data.gaps import Marks, gaps_among
from exact.data.labels import as_number
from exact.data.limits import MOST_DECLARED_STATES, require_at_most
from exact.data.table import Table
from exact.errors import InputError, argument

# Below this many rows, an ordinary first row may look like numbers of states by chance.
_ROWS_TO_TRUST_THE_SIGN = 30
_ROWS_TO_DOUBT = 4
_MOST_UNSEEN_STATES = 10


def has_state_counts(table: Table, states: Mapping[int, Sequence[str]], marks: Marks) -> bool:
    """Whether the first row holds numbers of states. Where it only may, that is a DoubtError.

    Each of its entries must be a whole number that is not among the labels below it or the
    column's declared `states`, and is at least the number of those labels.
    """
    if table.size <= _ROWS_TO_DOUBT or len(table.names) < 2 or table.declared:
        return False
    is_certain = table.size > _ROWS_TO_TRUST_THE_SIGN and table.separator is not None
    for column in range(len(table.names)):
        labels = table.labels(column)
        size = _size(labels.texts[0])
        if size is None or labels.counts()[0] > 1 or str(size) in states.get(column, ()):
            return False
        below = set(labels.texts[1:])
        below -= gaps_among(below) | marks.among(below)
        numbers = [number for number in map(as_number, below) if number is not None]
        if not 0 < len(below) <= size or any(n != int(n) or n >= size for n in numbers):
            return False
        is_certain &= size <= len(below) + _MOST_UNSEEN_STATES
    if not is_certain:
        raise doubt(
            f"{table.where(0)}: this may be a row, or each column's number of states",
            flag("state_counts", "if it holds those"),
            f"{_negated('state_counts')} or {flag('literal', 'if it is a row')}",
        )
    return True


def take_state_counts(table: Table) -> tuple[Table, list[int]]:
    """The rows below the first, and the numbers in that one."""
    first = table.keeping(np.arange(min(table.size, 1)))
    entries = (text for at in range(len(table.names)) for text in first.labels(at).texts)
    sizes = [size for size in map(_size, entries) if size]
    if len(sizes) < len(table.names):
        raise InputError(f"{argument('state_counts')} needs a first row of whole numbers above 0")
    require_at_most(MOST_DECLARED_STATES, sum(sizes), "states in its first row", table.name)
    note = f"The values on {table.place(0)} were read as each column's number of states."
    return table.keeping(np.arange(1, table.size), note), sizes


def _size(label: str) -> int | None:
    number = as_number(label)
    return int(number) if number is not None and number >= 1 and number == int(number) else None


def _negated(name: str) -> str:
    return f"{name}=False" if argument(name) == name else argument(f"no_{name}")
