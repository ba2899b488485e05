"""Grids of cases. A case gives a value to each of a check's parameters."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, TypeAlias

from proofs.checking.decisions import words

Case: TypeAlias = Mapping[str, Any]
# An axis is its values, or a function from earlier parameters, named as such, to its values.
Grid: TypeAlias = Mapping[str, Any]

_SHOWN_AS = {"n": "N", "k2": "k′", "y2": "y′", "w": "W", "theta": "θ", "features": "F"}
_MOST_LISTED = 8


@cache
def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    declared = inspect.signature(function).parameters.values()
    return tuple(each.name for each in declared if each.default is each.empty)


def applied(function: Callable[..., Any], case: Case) -> Any:
    """`function` of those parameters of the case that it names."""
    return function(**{name: case[name] for name in parameters(function)})


def cases_of(grid: Grid, fixed: Case | None = None) -> Iterator[Case]:
    """Every case, the first axis changing slowest: so the first to fail is the smallest.

    >>> [tuple(case.values()) for case in cases_of({"n": (1, 2), "y": lambda n: range(n)})]
    [(1, 0), (2, 0), (2, 1)]
    """
    fixed = fixed or {}
    if len(fixed) == len(grid):
        yield fixed
        return
    name = list(grid)[len(fixed)]
    axis = grid[name]
    for value in applied(axis, fixed) if callable(axis) else axis:
        yield from cases_of(grid, {**fixed, name: value})


def case_words(case: Case) -> str:
    return ", ".join(f"{_SHOWN_AS.get(name, name)} = {words(v)}" for name, v in case.items())


def range_words(cases: Sequence[Case]) -> str:
    """The values that each parameter took."""
    axes = {name: list(dict.fromkeys(c[name] for c in cases)) for name in next(iter(cases), {})}
    return "; ".join(f"{_SHOWN_AS.get(name, name)} {_axis_words(v)}" for name, v in axes.items())


def _axis_words(values: list[Any]) -> str:
    whole = all(isinstance(value, int) for value in values)
    if whole and len(values) > 2 and max(values) - min(values) + 1 == len(values):
        return f"from {min(values)} to {max(values)}"
    if len(values) > _MOST_LISTED:
        return f"at {len(values)} values"
    return f"= {', '.join(map(words, sorted(values) if whole else values))}"
