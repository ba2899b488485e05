"""Bridges between rationals and Arb's balls, and the ladder of working precisions."""

from collections.abc import Iterator
from fractions import Fraction

from flint import arb, fmpq

from exact.errors import BudgetError
from exact.runtime.budget import checkpoint

MAX_PRECISION = 1 << 22


def rational_ball(value: Fraction | int) -> arb:
    """A ball around `value` at the working precision."""
    return arb(fmpq(value.numerator, value.denominator))


def ball_ends(ball: arb) -> tuple[Fraction, Fraction]:
    """Rationals that enclose a finite ball."""
    return _dyadic(ball.lower()), _dyadic(ball.upper())


def precisions(start: int = 64) -> Iterator[int]:
    """Doubling precisions in bits. Running off the end is an error, never a guess."""
    bits = start
    while bits <= MAX_PRECISION:
        checkpoint()
        yield bits
        bits *= 2
    raise BudgetError(f"undecided at the limit of {MAX_PRECISION:,} bits of precision")


def _dyadic(point: arb) -> Fraction:
    mantissa, exponent = point.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)
