"""The widest enclosure that a user accepts."""

from fractions import Fraction

from exact.errors import InputError, argument
from exact.values.rational import Number, as_fraction

_FINEST = Fraction(1, 10**300)


def as_tolerance(tolerance: Number) -> Fraction:
    width = as_fraction(tolerance, argument("tolerance"))
    if not _FINEST <= width <= 1:
        raise InputError(f"{argument('tolerance')} must be above 0, and at most 1")
    return width
