"""Confidence intervals that keep their coverage for rare events (Clopper and Pearson 1934)."""

import math
from collections.abc import Callable
from fractions import Fraction

from exact.errors import InputError
from exact.values import Estimate, Number, as_fraction

_FINEST_RATE = Fraction(1, 10**15)
_ROOT_ERROR = 1e-12


def as_rate(rate: Number, name: str) -> Fraction:
    """A confidence level or a false-alarm rate."""
    value = as_fraction(rate, name)
    if not _FINEST_RATE <= value <= 1 - _FINEST_RATE:
        raise InputError(f"{name} must lie between 0 and 1, and be at least 1e-15 from both")
    return value


def proportion(hits: int, runs: int, confidence: Fraction) -> Estimate:
    from scipy.special import betainc, betaincc, betainccinv, betaincinv

    tail = float((1 - confidence) / 2)
    lower, upper = 0.0, 1.0
    if hits:
        a, b = hits, runs - hits + 1
        lower = _root(lambda p: betainc(a, b, p) - tail, float(betaincinv(a, b, tail)))
    if hits < runs:
        c, d = hits + 1, runs - hits
        upper = _root(lambda p: tail - betaincc(c, d, p), float(betainccinv(c, d, tail)))
    return Estimate(Fraction(hits, runs), lower, upper)


def _root(rising: Callable[[float], float], guess: float) -> float:
    """Where a function on [0, 1] passes 0.

    SciPy's inverses can be far off, as for a shape of 1000 beside a huge one. So their `guess` is
    kept only if the function changes sign around it.
    """
    if 0 <= guess <= 1:
        margin = _ROOT_ERROR * min(guess, 1 - guess) + math.ulp(guess)
        if rising(max(guess - margin, 0)) <= 0 <= rising(min(guess + margin, 1)):
            return guess
    low, high = 0.0, 1.0
    while low < (middle := (low + high) / 2) < high:
        if rising(middle) < 0:
            low = middle
        else:
            high = middle
    return middle


def quotient_of_proportions(
    above: tuple[int, int], below: tuple[int, int], confidence: Fraction
) -> Estimate | None:
    """One (hits, runs) over another; None for 0/0. Each may miss its interval half as often."""
    if below[1] == 0 or above[0] == below[0] == 0:
        return None
    top, bottom = (proportion(*counts, (1 + confidence) / 2) for counts in (above, below))
    return Estimate(
        top.value / bottom.value if bottom.value else math.inf,
        top.lower / bottom.upper,
        top.upper / bottom.lower if bottom.lower else math.inf,
    )
