"""Finding the score level that a person means by a typed number."""

import math
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from numbers import Rational, Real
from typing import TypeAlias

from exact.errors import InputError, quoted
from exact.values.logsum import LogSum, Value
from exact.values.rational import Number, decimal_step
from exact.values.text import approximate_text, as_value

TypedScore: TypeAlias = Number | LogSum

# Six significant digits. A shorter decimal such as 0.2 more likely means 1/5 than a rounded 1/6.
_STEPS_IN_A_LONG_DECIMAL = 10**5
_FLOAT_NOISE = Fraction(1, 10**11)
_STEPS_IN_THREE_DIGITS = 100
_NEAR = Fraction(1, 10**6)
# By their size in bytes, the floats narrower than Python's: the format, the bits after the first,
# and the exponent of the least positive one.
_NARROW_FLOATS = {2: ("<e", 10, -24), 4: ("<f", 23, -149)}


def score_window(typed: TypedScore, rational: bool = False) -> tuple[Value, Value]:
    """Bounds on the scores that `typed` could stand for, among any levels or `rational` ones."""
    value, step = as_value(typed), _step(typed)
    if rational and not _is_long(value, step):
        return value, value
    reach = max(step, _float_error(value, step))
    return value - reach, value + reach


def find_level(levels: Sequence[Value], typed: TypedScore) -> int | None:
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
        nearby = _within(levels, low, high)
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


def match_level(levels: Sequence[Value], typed: TypedScore) -> int | None:
    """The place in ascending `levels` of the one that `typed` stands for.

    None means that it is clearly none of them. Unlike `find_level`, this forgives the noise of
    floats and their rounding to single precision. Anything in between is an error that says why.

    >>> match_level([Fraction(3, 10), Fraction(1, 2)], 0.1 + 0.2)
    0
    """
    size = 4
    if isinstance(typed, Real) and not isinstance(
        typed, float | Rational
    ):  # One of NumPy's floats.
        size, typed = min(getattr(typed, "itemsize", size), size), str(typed)
    found, step, value = find_level(levels, typed), _step(typed), as_value(typed)
    if not step or (found is not None and levels[found] == value):
        return found
    assert isinstance(value, Fraction)
    candidates = set(_stored_as(levels, value, step, size))
    if found is not None:
        candidates.add(found)
    if len(candidates) > 1:
        first, second = (approximate_text(levels[place], 20) for place in sorted(candidates)[:2])
        raise InputError(
            f"the score {quoted(typed)} is ambiguous: as a float of {8 * size} bits it may be "
            f"{first} or {second}; keep the scores in double precision, with all their digits"
        )
    if candidates:
        return candidates.pop()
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
            f"{approximate_text(levels[rounded[0]], 11)}; "
            "write more significant digits, or the fraction"
        )
    if near := _within(levels, value - abs(value) * _NEAR, value + abs(value) * _NEAR):
        raise InputError(
            f"the score {quoted(typed)} is near the level {approximate_text(levels[near[0]])} "
            "but is not its rounding; if it was computed in single precision, write six digits only"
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


def _stored_as(levels: Sequence[Value], value: Fraction, step: Fraction, size: int) -> range:
    """The levels that a float of `size` bytes would hold as `value`, whose last digit is `step`."""
    form, bits, least = _NARROW_FLOATS[size]
    try:
        (stored,) = struct.unpack(form, struct.pack(form, float(value)))
    except OverflowError:
        return range(0)
    if abs(Fraction(stored) - value) > step / 2:
        return range(0)
    if stored == 0 and step != Fraction(1, 10):  # An underflow prints as 0.0, unlike a rounding.
        return range(0)
    gap = Fraction(2) ** (max(math.frexp(stored)[1] - 1 - bits, least) if stored else least)
    reach = gap / 2 + abs(value) * _FLOAT_NOISE
    return _within(levels, Fraction(stored) - reach, Fraction(stored) + reach)


def _within(levels: Sequence[Value], low: Value, high: Value) -> range:
    return range(bisect_left(levels, low), bisect_right(levels, high))


def _all_large(levels: Sequence[Value]) -> bool:
    """Whether no level but 0 is tiny, as those of a product of probabilities are."""
    return all(levels[place] == 0 for place in _within(levels, -_NEAR, _NEAR))


def _step(typed: TypedScore) -> Fraction:
    return (None if isinstance(typed, LogSum) else decimal_step(typed)) or Fraction(0)


def _is_long(value: Value, step: Fraction) -> bool:
    return abs(value) >= step * _STEPS_IN_A_LONG_DECIMAL


def _float_error(value: Value, step: Fraction) -> Fraction:
    """How far a level may be from `value`, if that has as many digits as a printed float."""
    if isinstance(value, Fraction) and 10**14 * step <= abs(value) < 10**17 * step:
        return abs(value) / 2**51
    return Fraction(0)
