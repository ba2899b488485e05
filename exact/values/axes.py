"""The values along one axis of a grid, as a user writes them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from exact.errors import InputError, quoted
from exact.values.rational import Number, as_fraction, as_integer

MOST_POINTS = 100_000

Axis: TypeAlias = Number | Iterable[Number]


def axis_values(axis: Axis, name: str) -> list[Fraction]:
    """The distinct values, ascending. Text lists numbers and ranges FIRST..LAST[:STEP].

    >>> [str(value) for value in axis_values("1..3,0.5..0.7:0.1", "x")]
    ['1/2', '3/5', '7/10', '1', '2', '3']
    """
    if isinstance(axis, str):
        axis = axis.split(",")
    values: set[Fraction] = set()
    for item in axis if isinstance(axis, Iterable) else [axis]:
        is_range = isinstance(item, str) and ".." in item
        values.update(_range(str(item), name) if is_range else [as_fraction(item, name)])
        require_few(len(values))
    if not values:
        raise InputError(f"give at least one value of {name}")
    return sorted(values)


def require_few(points: int) -> None:
    if points > MOST_POINTS:
        raise InputError(f"a sweep has at most {MOST_POINTS:,} points; split the grid")


def _range(text: str, name: str) -> list[Fraction]:
    ends, colon, stride = text.partition(":")
    low, _, high = ends.partition("..")
    if high.startswith("."):
        raise InputError(f"write a range as FIRST..LAST or FIRST..LAST:STEP, not {quoted(text)}")
    first, last = as_fraction(low, name), as_fraction(high, name)
    step = as_fraction(stride, "a range's step") if colon else Fraction(1)
    if step <= 0 or last < first:
        raise InputError(f"the range {quoted(text)} must ascend, by a step above 0")
    if not colon and (last - first).denominator != 1:
        raise InputError(f"the range {quoted(text)} needs a step, as in 0.6..0.9:0.1")
    count = (last - first) // step + 1
    require_few(count)
    return [first + index * step for index in range(count)]


def whole_values(axis: Axis, name: str, least: int, most: int) -> list[int]:
    """`axis_values`, each a whole number from `least` to `most`."""
    return [as_integer(value, name, least, most) for value in axis_values(axis, name)]
