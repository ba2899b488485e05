"""Bridges between rationals and Arb's balls, and the ladder of working precisions."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from flint import arb, ctx, fmpq

from exact.errors import BudgetError
from exact.runtime.budget import checkpoint

MAX_PRECISION = 1 << 22
_SECONDS_BETWEEN_CHECKS = 0.1
_PRECISION_IN_USE = threading.RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute with balls of `bits` bits inside the block.

    Arb has one precision for the whole process, so threads take turns at these blocks. Keep all
    arithmetic on balls inside one, and never wait there for a thread that needs its own.

    >>> with working_precision(200):
    ...     arb(2).sqrt().rel_accuracy_bits() > 190
    True
    """
    while not _PRECISION_IN_USE.acquire(timeout=_SECONDS_BETWEEN_CHECKS):
        checkpoint()
    previous = ctx.prec
    try:
        ctx.prec = bits
        yield
    finally:
        ctx.prec = previous
        _PRECISION_IN_USE.release()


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
