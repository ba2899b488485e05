"""Exact merits, and the one exact comparison of their sums."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from exact.errors import InputError
from exact.measures import HIGHER, Measure
from exact.measures.definition import multiplied_out
from exact.measures.families import family_score
from exact.scoring.quotients import Quotient, sign_of_sum
from exact.values import Factored, Value, ball, exact_sum

# A float is infinite: it is the logarithm of a factor of 0, with the sign of the direction.
Merit: TypeAlias = Value | Quotient | float


def direction(measure: Measure) -> int:
    """1 if a higher score is better, and −1 if a lower one is."""
    return 1 if measure.better is HIGHER else -1


def summand(part: Value | Factored) -> Value | None:
    """What a part adds to a score, or to a product's logarithm. None stands for a factor of 0."""
    if isinstance(part, Factored):
        return None if part.is_zero else part.log()
    return part


def merit_of(measure: Measure, part: Value | Factored) -> Value | float:
    """The merit of a score, or of a part of one.

    >>> from exact.measures import ER, K2
    >>> merit_of(ER, Fraction(3)), merit_of(K2, Factored.of(Fraction(1, 4)))
    (Fraction(-3, 1), -2*ln(2))
    """
    value = summand(part)
    if value is None:
        return -math.inf * direction(measure)
    return value if measure.better is HIGHER else -value


def family_merit(measure: Measure, cells: Sequence[Sequence[int]], k: int, q: int) -> Merit:
    """The merit of a child with `k` parents and `q` cells, whose class counts are `cells`."""
    if not measure.divisor:
        return merit_of(measure, family_score(measure, cells, k, q))
    above = replace(measure, divisor=None)
    below = replace(above, cell_score=measure.divisor, model_term=None)
    top, bottom = (multiplied_out(family_score(part, cells, k, q)) for part in (above, below))
    return Quotient(top * direction(measure), bottom) if top and bottom else Fraction(0)


def merit_ball(merit: Merit) -> arb:
    """A ball around a merit, at the working precision."""
    if isinstance(merit, float):
        return arb(merit)
    return merit.ball() if isinstance(merit, Quotient) else ball(merit)


def compare(first: Sequence[Merit], second: Sequence[Merit]) -> int:
    """1 if the merits in `first` together beat those in `second`, −1 if they lose, and else 0.

    >>> compare([Fraction(1), Fraction(2)], [Fraction(4)]), compare([-math.inf, 1], [-math.inf])
    (-1, 0)
    """
    ours, theirs = (sum(m for m in side if isinstance(m, float)) for side in (first, second))
    if ours or theirs:
        return (ours > theirs) - (ours < theirs)
    return sign([*((merit, 1) for merit in first), *((merit, -1) for merit in second)])


def sign(terms: Iterable[tuple[Merit, int]]) -> int:
    """The sign of Σ times·merit over (merit, times) pairs. No merit may be infinite."""
    values: list[Value] = []
    quotients: list[Quotient] = []
    for merit, times in terms:
        assert not isinstance(merit, float)
        if isinstance(merit, Quotient):
            quotients.append(Quotient(merit.above * times, merit.below))
        else:
            values.append(merit * times)
    try:
        total = exact_sum(values)
    except TypeError:
        raise InputError("a measure may use ln or log2, but not both") from None
    if quotients:
        return sign_of_sum([*quotients, Quotient(total, Fraction(1))])
    return 0 if total == 0 else -1 if total < 0 else 1
