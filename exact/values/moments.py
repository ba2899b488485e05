"""The mean and the variance of exact values with exact probabilities."""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from exact.runtime.budget import checkpoint
from exact.values.enclosure import Enclosure, certify
from exact.values.logsum import LogSum, Value, ball, log_sum
from exact.values.rational import quotient
from exact.values.symbolic import Probability, numeric


def mean_of(chances: Mapping[Value, Probability]) -> Value | Probability:
    if not _is_numeric(chances):
        mean: Probability = _symbolic_moment(chances, 1)
        return mean
    # Whole weights over one denominator spare a gcd for every term of every score.
    whole = math.lcm(*{numeric(chance).denominator for chance in chances.values()})
    rationals, logs, logarithm = [], defaultdict[int, Fraction | int](int), None
    for score, chance in chances.items():
        checkpoint()
        weight = numeric(chance).numerator * (whole // numeric(chance).denominator)
        rationals.append(_rational(score.rational if isinstance(score, LogSum) else score) * weight)
        if isinstance(score, LogSum):
            logarithm = score.logarithm
            for integer, coefficient in score.terms:
                logs[integer] += coefficient * weight
    terms = [(integer, Fraction(total, whole)) for integer, total in logs.items()]
    return log_sum(_total(rationals) / whole, terms, logarithm or "ln")


def variance_of(chances: Mapping[Value, Probability]) -> Probability | Enclosure:
    if not _is_numeric(chances):
        variance: Probability = (
            _symbolic_moment(chances, 2) - _symbolic_moment(chances, 1) ** 2
        ).expand()
        return variance
    mean = mean_of(chances)
    if len(chances) == 1:
        return Fraction(0)
    if isinstance(mean, Fraction) and not any(isinstance(score, LogSum) for score in chances):
        squares = [_rational(v) ** 2 * _rational(p) for v, p in chances.items()]
        return _total(squares) - mean**2
    assert isinstance(mean, Fraction | LogSum)

    def spread() -> arb:
        centre = ball(mean)
        gaps = ((ball(score) - centre, ball(numeric(p))) for score, p in chances.items())
        return sum((gap * gap * chance for gap, chance in gaps), arb(0))

    return certify(spread)


def _is_numeric(chances: Mapping[Value, Probability]) -> bool:
    return all(isinstance(chance, Fraction) for chance in chances.values())


def _symbolic_moment(chances: Mapping[Value, Probability], power: int) -> Any:
    import sympy

    return sympy.expand(sympy.Add(*(sympy.S(v) ** power * p for v, p in chances.items())))


def _rational(value: Any) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def _total(terms: list[fmpq]) -> Fraction:
    """Summed in pairs, so that long denominators meet only at the end."""
    while len(terms) > 1:
        checkpoint()
        terms = [sum(terms[at : at + 2], fmpq()) for at in range(0, len(terms), 2)]
    return quotient(terms[0].p, terms[0].q)
