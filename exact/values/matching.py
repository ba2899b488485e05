"""Finding the score level that a person means by a typed number."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction

from exact.errors import InputError
from exact.values.logsum import LogSum, Value
from exact.values.rational import Number, decimal_step
from exact.values.text import approximate_text, as_value

# Six significant digits. A shorter decimal such as 0.2 more likely means 1/5 than a rounded 1/6.
_STEPS_IN_A_LONG_DECIMAL = 10**5


def score_window(typed: Number | LogSum, rational: bool = False) -> tuple[Value, Value]:
    """Bounds on the scores that `typed` could stand for, among any levels or `rational` ones."""
    value, step = as_value(typed), _step(typed)
    if rational and not _is_long(value, step):
        return value, value
    reach = max(step, _float_error(value, step))
    return value - reach, value + reach


def find_level(levels: Sequence[Value], typed: Number | LogSum) -> int | None:
    """The index in ascending `levels` of the one that `typed` equals, or else rounds to.

    Any decimal may be a rounded irrational level. One of six or more significant digits may also
    be a rounded rational level or, failing that, a level with its later digits cut off. One of
    15 to 17 digits may be a level as a float prints it.

    >>> [find_level([Fraction(1, 6)], text) for text in ("0.166667", "0.166666", "0.17")]
    [0, 0, None]
    """
    value, step = as_value(typed), _step(typed)
    low, high = score_window(typed)
    try:
        nearby = range(bisect_left(levels, low), bisect_right(levels, high))
    except TypeError as error:
        raise InputError(str(error)) from None
    is_long = _is_long(value, step)
    eligible = [i for i in nearby if is_long or not isinstance(levels[i], Fraction)]
    matches = (
        [i for i in nearby if levels[i] == value]
        or [i for i in eligible if abs(levels[i] - value) <= step / 2]
        or [i for i in eligible if is_long and abs(value) < abs(levels[i]) < abs(value) + step]
        or [i for i in nearby if abs(levels[i] - value) <= _float_error(value, step)]
    )
    if len(matches) > 1:
        first, second = (approximate_text(levels[index], 20) for index in matches[:2])
        raise InputError(
            f"the score {approximate_text(value)} is ambiguous: {len(matches)} levels round to it, "
            f"such as {first} and {second}; give more digits"
        )
    return matches[0] if matches else None


def _step(typed: Number | LogSum) -> Fraction:
    return (None if isinstance(typed, LogSum) else decimal_step(typed)) or Fraction(0)


def _is_long(value: Value, step: Fraction) -> bool:
    return abs(value) >= step * _STEPS_IN_A_LONG_DECIMAL


def _float_error(value: Value, step: Fraction) -> Fraction:
    """How far a level may be from `value`, if that has as many digits as a printed float."""
    if isinstance(value, Fraction) and 10**14 * step <= abs(value) < 10**17 * step:
        return abs(value) / 2**51
    return Fraction(0)
