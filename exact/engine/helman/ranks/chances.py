"""S(W) as a fraction where that is short, and otherwise with every digit certified."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from exact.engine.helman.ranks.law import RankLaw
from exact.engine.helman.ranks.power_sums import PowerSum
from exact.values import (
    Enclosure,
    Tiny,
    ball,
    ball_ends,
    exact_text,
    precisions,
    quotient,
    rounded_text,
    working_precision,
)

ALWAYS_EXACT = 100  # Up to this W.
_TINY = Fraction(1, 10**1000)

# Equal ends are the value itself. Otherwise the value lies strictly between them.
Bounds: TypeAlias = tuple[Fraction, Fraction]


Chance: TypeAlias = Fraction | Enclosure | Tiny


def chance(ranks: RankLaw, w: int, digits: int, factor: Fraction = Fraction(1)) -> Chance:
    """factor·S(w). Where that is no fraction, mpmath computes it and Arb certifies it."""
    value = certified_chance(ranks, w, digits, factor)
    if not isinstance(value, Fraction):
        from exact.engine.helman.ranks.in_mpmath import confirm

        confirm(ranks, w, factor, value)
    return value


def certified_chance(ranks: RankLaw, w: int, digits: int, factor: Fraction) -> Chance:
    """factor·S(w) by Arb alone, which is quick enough for every point of a picture."""
    if w <= ALWAYS_EXACT:
        return factor * ranks.exact(w)
    if ranks.weights and not ranks.can_be_unbeatable:
        with working_precision(64):
            is_tiny = ranks.ball(w) < ball(_TINY)
        if is_tiny:
            return _tiny(ranks, w, digits, factor)
    narrowing = ((factor * low, factor * high) for low, high in bounds(ranks, w, 4 * digits))
    lower, upper = next(ends for ends in narrowing if _settled(*ends, digits))
    return lower if lower == upper else Enclosure(lower, upper, digits)


def order_of_magnitude(value: Chance | int) -> float:
    """log10 of a value far outside the range of floats, for drawing. NaN leaves a 0 undrawn."""
    if isinstance(value, Tiny):
        return max(value.exponent, -(10**300)) + order_of_magnitude(value.mantissa)
    point = value.midpoint if isinstance(value, Enclosure) else value
    return math.log10(point.numerator) - math.log10(point.denominator) if point else math.nan


def reaches(ranks: RankLaw, w: int, target: Fraction) -> bool:
    """Whether S(w) ≥ target."""
    if target == 1:  # No ball can show this, but one rival that may tie or win rules it out.
        return w == 1 or ranks.exact(2) == 1
    return next(low >= target for low, high in bounds(ranks, w) if not low < target < high)


def bounds(ranks: RankLaw, w: int, wanted_bits: int = 0) -> Iterator[Bounds]:
    """Ever tighter bounds on S(w)."""
    for bits in precisions(wanted_bits + 64):
        if w == 1 or bits > ranks.exact_bits(w):
            value = ranks.exact(w)
            yield value, value
            continue
        with working_precision(bits):
            floor = bits + ranks.exact_bits(2) + w.bit_length()
            lower, upper = _strict_ends(ranks.ball(w), floor)
        if lower > 0 and not lower <= Fraction(1, w) <= upper:
            if upper < 1:
                yield lower, upper
            elif any(worse < ranks.rival_denominator for _, worse in ranks.weights):
                yield lower, Fraction(1)
        yield _about_the_limit(ranks.powers, w, bits)


def _about_the_limit(powers: PowerSum, w: int, bits: int) -> Bounds:
    """powers(w)/w as an exact part and a fading one.

    The exact part may be a rounding boundary, which the value then misses by less than any ball
    could show. The sign of the fading part says on which side.
    """
    constant, slope = powers.lasting()
    lasting, fading = constant / w + slope, powers.fading()
    sign = fading.sign(w)
    if not sign:
        return lasting, lasting
    with working_precision(bits):
        floor = bits + (lasting or _TINY).denominator.bit_length()
        lower, upper = _strict_ends(sign * fading.ball(w) / w, floor)
    lower = max(lower, Fraction(0))
    return (lasting + lower, lasting + upper) if sign > 0 else (lasting - upper, lasting - lower)


def _strict_ends(value: arb, floor: int) -> Bounds:
    """Ends that the value cannot equal. The margin 2^−floor also keeps them short."""
    margin = Fraction(1, 2**floor)
    if abs(value) < ball(margin):
        return -margin, margin
    lower, upper = ball_ends(value + arb(0, ball(margin)))
    return lower - margin, upper + margin


def _settled(lower: Fraction, upper: Fraction, digits: int) -> bool:
    """No decimal one digit longer lies strictly between, so any shorter rounding is fixed too."""
    if lower == upper:
        return True
    middle = (lower + upper) / 2
    below, above = rounded_text(lower, digits + 1, "down"), rounded_text(upper, digits + 1, "up")
    around = rounded_text(middle, digits + 1, "down"), rounded_text(middle, digits + 1, "up")
    return around == (below, above)


def _tiny(ranks: RankLaw, w: int, digits: int, factor: Fraction) -> Chance:
    """The largest x^w as a mantissa and a power of ten, times the rest of the sum."""
    relative = ranks.powers.relative()
    x = quotient(relative.denominator, ranks.rival_denominator)
    for bits in precisions(4 * digits + 64 + w.bit_length()):
        if bits > ranks.exact_bits(w):
            break
        mantissa, exponent = _scientific_power(x, w, bits)
        rest = _about_the_limit(relative, w, bits)
        lower, upper = (factor * ours * theirs for ours, theirs in zip(mantissa, rest, strict=True))
        if rest[0] > 0 and _settled(lower, upper, digits):
            shift = _decimal_exponent((lower + upper) / 2)
            unit = Fraction(10) ** shift
            return Tiny(Enclosure(lower / unit, upper / unit, digits), exponent + shift)
    return factor * ranks.exact(w)


def _scientific_power(x: Fraction, w: int, bits: int) -> tuple[Bounds, int]:
    """Bounds on x^w/10^e, and e."""
    places = _decimal_exponent(x)
    if x == Fraction(10) ** places:
        return (Fraction(1), Fraction(1)), places * w
    with working_precision(bits):
        logarithm = w * ball(x).log() / arb.const_log10()
        exponent = math.floor(ball_ends(logarithm)[0])
        return _strict_ends(arb(10) ** (logarithm - exponent), bits), exponent


def _decimal_exponent(value: Fraction) -> int:
    """⌊log10 value⌋."""
    places = len(exact_text(value.numerator)) - len(exact_text(value.denominator))
    return places - (value < Fraction(10) ** places)
