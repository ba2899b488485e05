"""Confidence intervals that keep their coverage for rare events (Clopper and Pearson 1934)."""

import math
from fractions import Fraction

from exact.errors import InputError
from exact.values import Estimate, Number, as_fraction

_FINEST_RATE = Fraction(1, 10**15)


def as_rate(rate: Number, name: str) -> Fraction:
    """A confidence level or a false-alarm rate."""
    value = as_fraction(rate, name)
    if not _FINEST_RATE <= value <= 1 - _FINEST_RATE:
        raise InputError(f"{name} must lie between 0 and 1, and be at least 1e-15 from both")
    return value


def proportion(hits: int, runs: int, confidence: Fraction) -> Estimate:
    from scipy.special import betainccinv, betaincinv

    tail = float((1 - confidence) / 2)
    lower = float(betaincinv(hits, runs - hits + 1, tail)) if hits else 0.0
    upper = float(betainccinv(hits + 1, runs - hits, tail)) if hits < runs else 1.0
    return Estimate(Fraction(hits, runs), lower, upper)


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
