"""Scores as another program wrote them, matched to exact levels."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from exact.errors import InputError, quoted
from exact.results import readable
from exact.values import LogSum, Number, Value, as_value, decimal_step, find_level, score_window

TypedScore: TypeAlias = Number | LogSum

_FLOAT_NOISE = Fraction(1, 10**11)
_STEPS_IN_THREE_DIGITS = 100
_NEAR = Fraction(1, 10**6)


def match_level(levels: Sequence[Value], typed: TypedScore) -> int | None:
    """The place in ascending `levels` of the one that `typed` stands for.

    None means that it is clearly none of them. Anything in between is an error that says why.

    >>> match_level([Fraction(3, 10), Fraction(1, 2)], 0.1 + 0.2)
    0
    """
    found = find_level(levels, typed)
    step = None if isinstance(typed, LogSum) else decimal_step(typed)
    if found is not None or step is None:
        return found
    value = as_value(typed)
    assert isinstance(value, Fraction)
    # A sum of floats is wrong in its last digits, and may leave 1e-16 where 0 belongs.
    noise = abs(value) * _FLOAT_NOISE
    noisy = _within(levels, value - noise, value + noise)
    if not noisy and abs(value) < _FLOAT_NOISE and _all_large(levels):
        noisy = _within(levels, Fraction(0), Fraction(0))
    if len(noisy) == 1:
        return noisy[0]
    if value.denominator == 1 and (value != 0 or isinstance(typed, float) or step >= 1):
        return None  # 3 and 3.0 mean three, but 0.000 may be a small number cut short.
    rounded = _within(levels, value - step / 2, value + step / 2)
    if len(rounded) == 1 and abs(value) >= _STEPS_IN_THREE_DIGITS * step:
        return rounded[0]
    if rounded := _within(levels, *score_window(typed)):
        raise InputError(
            f"the score {quoted(typed)} has too few digits to be sure that it is "
            f"{readable(levels[rounded[0]])}; write more significant digits, or the fraction"
        )
    if near := _within(levels, value - abs(value) * _NEAR, value + abs(value) * _NEAR):
        raise InputError(
            f"the score {quoted(typed)} is near the level {readable(levels[near[0]], 17)} but is "
            "not its rounding; if it was computed in single precision, write six digits only"
        )
    return None


def level_or_value(levels: Sequence[Value], typed: TypedScore) -> Value:
    """The level that `typed` stands for, or else `typed` as it is."""
    place = match_level(levels, typed)
    return as_value(typed) if place is None else levels[place]


def nearest_level(levels: Sequence[Value], typed: TypedScore) -> Value:
    value = as_value(typed)
    place = bisect_left(levels, value)
    return min(levels[max(place - 1, 0) : place + 1], key=lambda level: abs(level - value))


def _within(levels: Sequence[Value], low: Value, high: Value) -> range:
    return range(bisect_left(levels, low), bisect_right(levels, high))


def _all_large(levels: Sequence[Value]) -> bool:
    """Whether no level but 0 is tiny, as those of a product of probabilities are."""
    return all(levels[place] == 0 for place in _within(levels, -_NEAR, _NEAR))
