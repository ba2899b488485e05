"""Poisson masses for Poissonization: if N is Poisson, all cells' counts are independent."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exact.values import working_precision
from exact.values.balls import rational_ball

# By Bernstein's inequality, 2·exp(−128) bounds the mass over 16σ + 90 from the mean.
FAR_MASS = 5.2e-56
_BITS = 128


def poisson_balls(mean: Fraction, first: int, last: int) -> list[arb]:
    """Balls around the chances of the counts `first` to `last`, at the working precision."""
    rate = rational_ball(mean)
    balls = [(-rate).exp() * rate**first / arb(first + 1).gamma()]
    for count in range(first + 1, last + 1):
        balls.append(balls[-1] * rate / count)
    return balls


def poisson_masses(mean: Fraction, first: int, last: int, given: int = 0) -> NDArray[np.float64]:
    """The chances of the counts `first` to `last`, over that of `given` rows at that mean.

    Lemma 5: each errs by less than 2^−51 of itself, or by 2^−1000 where it underflows.

    >>> poisson_masses(Fraction(2), 1, 3).round(4).tolist()
    [0.2707, 0.2707, 0.1804]
    """
    with working_precision(_BITS):
        (condition,) = poisson_balls(Fraction(given), given, given)
        balls = [each / condition for each in poisson_balls(mean, first, last)]
        assert all(each.is_zero() or each.rel_accuracy_bits() > 64 for each in balls)
        return np.array([float(each) for each in balls])


class Poisson(NamedTuple):
    """The `masses` of all `counts` but those of `FAR_MASS`."""

    counts: NDArray[np.int64]
    masses: NDArray[np.float64]

    def at(self, counts: NDArray[np.int64]) -> NDArray[np.float64]:
        """The masses, with 0 for counts that are far away."""
        index = counts - self.counts[0]
        inside = (index >= 0) & (index < len(self.counts))
        return np.where(inside, self.masses[np.where(inside, index, 0)], 0.0)

    def folded(self, size: int) -> NDArray[np.float64]:
        return np.bincount(self.counts % size, self.masses, size).astype(float)


@lru_cache(maxsize=256)
def poisson(mean: Fraction) -> Poisson:
    spread = 16 * (math.isqrt(math.ceil(mean)) + 1) + 91 if mean else 0
    first, last = max(0, math.floor(mean) - spread), math.floor(mean) + spread
    return Poisson(np.arange(first, last + 1), poisson_masses(mean, first, last))


def chance_of_rows(n: int) -> float:
    """The Poisson chance of exactly the mean number of rows."""
    return float(poisson_masses(Fraction(n), n, n)[0])
