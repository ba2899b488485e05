"""Makes a failing table smaller for as long as it keeps failing."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from exact.oracle.cases import Case


def shrink(case: Case, fails: Callable[[Case], bool], attempts: int) -> Case:
    """A case that still `fails`, and that no single step shrinks unless the attempts ran out."""
    while True:
        for candidate in _smaller(case):
            if attempts == 0:
                return case
            attempts -= 1
            if fails(candidate):
                case = candidate
                break
        else:
            return case


def _smaller(case: Case) -> Iterator[Case]:
    if case.child > 1:
        yield from (_without_column(case, column) for column in range(case.child))
    for column, states in enumerate(case.cardinalities):
        if states > 2:
            yield from (_without_state(case, column, state) for state in reversed(range(states)))
    rows, tried = tuple(sorted(case.rows)), set()
    length = len(rows) // 2
    while length:
        for start in range(0, len(rows), length):
            removed = rows[start : start + length]
            if removed not in tried:
                tried.add(removed)
                yield replace(case, rows=rows[:start] + rows[start + length :])
        length //= 2


def _without_column(case: Case, column: int) -> Case:
    return Case(
        case.cardinalities[:column] + case.cardinalities[column + 1 :],
        tuple(row[:column] + row[column + 1 :] for row in case.rows),
        tuple(parent - (parent > column) for parent in case.parents if parent != column),
    )


def _without_state(case: Case, column: int, state: int) -> Case:
    """`state` is merged into the one below it, or into the one above if it is the first."""

    def lowered(values: tuple[int, ...]) -> tuple[int, ...]:
        value = values[column] - (values[column] >= max(state, 1))
        return (*values[:column], value, *values[column + 1 :])

    return Case(lowered(case.cardinalities), tuple(map(lowered, case.rows)), case.parents)
