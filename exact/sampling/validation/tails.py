"""Tail probabilities of a count: fast in floats to choose a test, certified in Arb to decide it."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from flint import arb
from numpy.typing import ArrayLike, NDArray

from exact.runtime.arrays import Integers
from exact.runtime.budget import checkpoint
from exact.values import DEFAULT_DIGITS, Enclosure, ball, ball_ends, working_precision

SMALLEST_P_VALUE = Fraction(1, 10**300)
_BITS = 192
_NEGLIGIBLE_BITS = 70


def rough_at_least(hits: ArrayLike, runs: int | Integers, p: ArrayLike) -> NDArray[np.float64]:
    """P(X ≥ hits) for X ~ Binomial(runs, p)."""
    from scipy.special import betainc

    k = np.asarray(hits, float)
    inside = betainc(np.clip(k, 1, runs), np.clip(runs - k + 1, 1, runs), p)
    return np.where(k <= 0, 1.0, np.where(k > runs, 0.0, inside))


def rough_at_most(hits: ArrayLike, runs: int, p: ArrayLike) -> NDArray[np.float64]:
    """P(X ≤ hits)."""
    return rough_at_least(runs - np.asarray(hits, float), runs, 1 - np.asarray(p))


def at_least(hits: int, runs: int, p: Fraction) -> arb:
    """A ball around P(X ≥ hits), at the working precision."""
    if hits <= 0 or hits > runs or p in (0, 1):
        return arb(int(hits <= 0 or (hits <= runs and p == 1)))
    if hits <= runs * p:
        return 1 - at_most(hits - 1, runs, p)
    yes, no = ball(p), ball(1 - p)
    choices = arb(runs + 1).lgamma() - arb(hits + 1).lgamma() - arb(runs - hits + 1).lgamma()
    total = term = (choices + hits * yes.log() + (runs - hits) * no.log()).exp()
    odds, negligible = yes / no, term / (1 << _NEGLIGIBLE_BITS)
    for k in range(hits, runs):
        shrink = odds * (runs - k) / (k + 1)
        if k % 64 == 0:
            checkpoint()
            # Past the mean each factor is below the last, so a geometric series bounds the rest.
            rest = term * shrink / (1 - shrink)
            if rest < negligible:
                return total + rest.union(0)
        term *= shrink
        total += term
    return total


def at_most(hits: int, runs: int, p: Fraction) -> arb:
    """A ball around P(X ≤ hits)."""
    return at_least(runs - hits, runs, 1 - p)


def outer_tail(hits: int, runs: int, p: Fraction) -> arb:
    """The tail on the side of the mean where `hits` lies. At the mean it is at least 1/2."""
    return at_least(hits, runs, p) if hits >= runs * p else at_most(hits, runs, p)


def mean_tail(mean: Fraction, runs: int, p: Fraction) -> arb:
    """A bound on that tail for the mean of any `runs` values in [0, 1] (Hoeffding 1963)."""
    exponent = arb(0)
    for seen, expected in ((mean, p), (1 - mean, 1 - p)):
        if seen:
            exponent += ball(seen) * ball(seen / expected).log()
    return (-runs * exponent).exp()


def certified_p_value(evaluate: Callable[[], arb]) -> Enclosure | Fraction:
    """The value of `evaluate`, kept between 1e-300 and 1. Only impossible results get 0."""
    with working_precision(_BITS):
        value = evaluate()
        if value < ball(SMALLEST_P_VALUE):
            return Enclosure(SMALLEST_P_VALUE, SMALLEST_P_VALUE, 1)
        lower, upper = ball_ends(value)
    return Fraction(1) if upper >= 1 else Enclosure(lower, upper, DEFAULT_DIGITS)


def normal_quantile(tail: Fraction | float) -> float:
    """The z that a standard normal variable passes with probability `tail`."""
    from scipy.special import ndtri

    return -float(ndtri(float(tail)))


def square_root(value: Fraction) -> float:
    """Also for a rational beyond the range of floats."""
    if value == 0:
        return 0.0
    exponent = (math.log(value.numerator) - math.log(value.denominator)) / 2
    return math.exp(exponent) if exponent < 700 else math.inf
