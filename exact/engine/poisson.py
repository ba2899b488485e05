"""Poisson probabilities with a known error. If N is Poisson, all cells' counts are independent."""

from fractions import Fraction

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exact.values import working_precision
from exact.values.balls import rational_ball

_BITS = 128


def poisson_balls(mean: Fraction, first: int, last: int) -> list[arb]:
    """Balls around the chances of the counts `first` to `last`, at the working precision."""
    rate = rational_ball(mean)
    balls = [(-rate).exp() * rate**first / arb(first + 1).gamma()]
    for count in range(first + 1, last + 1):
        balls.append(balls[-1] * rate / count)
    return balls


def poisson_masses(mean: Fraction, first: int, last: int) -> NDArray[np.float64]:
    """The chances of the counts `first` to `last`, as floats.

    Each errs by less than 2^−51 of itself, or by less than 2^−1000 where it underflows.

    >>> poisson_masses(Fraction(2), 1, 3).round(4).tolist()
    [0.2707, 0.2707, 0.1804]
    """
    with working_precision(_BITS):
        balls = poisson_balls(mean, first, last)
        assert all(each.is_zero() or each.rel_accuracy_bits() > 64 for each in balls)
        return np.array([float(each) for each in balls])
