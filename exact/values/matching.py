"""Finding the score level that a person means by a typed number."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction

from exact.errors import InputError
from exact.values.logsum import LogSum, Value
from exact.values.rational import Number, decimal_step
from exact.values.text import approximate_text, as_value

# A shorter decimal such as 0.2 is more likely meant as 1/5 than as a rounding of 1/6.
_LEAST_ROUNDED_RATIONAL = 10**5


def score_window(typed: Number | LogSum) -> tuple[Value, Value]:
    """The least and greatest scores that `typed` could stand for."""
    value = as_value(typed)
    step = None if isinstance(typed, LogSum) else decimal_step(typed)
    return (value - step / 2, value + step / 2) if step else (value, value)


def find_level(levels: Sequence[Value], typed: Number | LogSum) -> int | None:
    """The index in ascending `levels` of the one that `typed` equals, or else rounds to.

    Any decimal may stand for an irrational level; a rational one needs six significant digits.

    >>> find_level([Fraction(1, 6), Fraction(1, 4)], "0.166667")
    0
    """
    value, (low, high) = as_value(typed), score_window(typed)
    try:
        nearby = range(bisect_left(levels, low), bisect_right(levels, high))
    except TypeError as error:
        raise InputError(str(error)) from None
    for index in nearby:
        if levels[index] == value:
            return index
    long_enough = abs(value) >= (high - low) * _LEAST_ROUNDED_RATIONAL
    matches = [i for i in nearby if long_enough or not isinstance(levels[i], Fraction)]
    if len(matches) > 1:
        first, second = (approximate_text(levels[index], 20) for index in matches[:2])
        raise InputError(
            f"the score {approximate_text(value)} is ambiguous: {len(matches)} levels round to it, "
            f"such as {first} and {second}; give more digits"
        )
    return matches[0] if matches else None
