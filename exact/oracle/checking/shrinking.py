"""Makes a failing case smaller for as long as it keeps failing."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from exact.oracle.cases import Case

Item = TypeVar("Item")


def shrink(
    case: Item,
    smaller: Callable[[Item], Iterator[Item]],
    fails: Callable[[Item], bool],
    attempts: int,
) -> Item:
    """A case that still `fails`, and that no single step shrinks unless the attempts ran out."""
    while True:
        for candidate in smaller(case):
            if attempts == 0:
                return case
            attempts -= 1
            if fails(candidate):
                case = candidate
                break
        else:
            return case


def smaller_cases(case: Case) -> Iterator[Case]:
    if case.child > 1:
        yield from (_without_column(case, column) for column in range(case.child))
    for column in range(case.child + 1):
        yield from _with_fewer_states(case, column)
    rows, tried = tuple(sorted(case.rows)), set()
    for length in _halves(len(rows) // 2):
        for start in range(0, len(rows), length):
            removed = rows[start : start + length]
            if removed not in tried:
                tried.add(removed)
                yield replace(case, rows=rows[:start] + rows[start + length :])


def _without_column(case: Case, column: int) -> Case:
    return Case(
        case.cardinalities[:column] + case.cardinalities[column + 1 :],
        tuple(row[:column] + row[column + 1 :] for row in case.rows),
        tuple(parent - (parent > column) for parent in case.parents if parent != column),
    )


def _with_fewer_states(case: Case, column: int) -> Iterator[Case]:
    """The states in use are renumbered from 0, and those past the new end are merged."""
    used = sorted({row[column] for row in case.rows})
    states = case.cardinalities[column]
    for cut in _halves(states - 2):
        kept = states - cut
        new = {state: min(rank, kept - 1) for rank, state in enumerate(used)}
        rows = tuple(_put(row, column, new[row[column]]) for row in case.rows)
        yield Case(_put(case.cardinalities, column, kept), rows, case.parents)


def _put(values: tuple[int, ...], place: int, value: int) -> tuple[int, ...]:
    return (*values[:place], value, *values[place + 1 :])


def _halves(size: int) -> Iterator[int]:
    while size > 0:
        yield size
        size //= 2
