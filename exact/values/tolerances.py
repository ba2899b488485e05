"""The accuracy that a user asks for: the widest enclosure, or the runs and their seed."""

from fractions import Fraction

from exact.errors import InputError, argument
from exact.values.rational import Number, as_fraction, as_integer

MAX_RUNS = 10**12
_MOST_SEED_DIGITS = 4300  # Python prints no longer integer.
_FINEST = Fraction(1, 10**300)


def as_tolerance(tolerance: Number) -> Fraction:
    width = as_fraction(tolerance, argument("tolerance"))
    if not _FINEST <= width <= 1:
        raise InputError(f"{argument('tolerance')} must be above 0, and at most 1")
    return width


def as_runs(runs: Number) -> int:
    return as_integer(runs, "the number of runs", 1, MAX_RUNS)


def as_seed(seed: Number) -> int:
    value = as_integer(seed, "the seed")
    if value >= 10**_MOST_SEED_DIGITS:
        raise InputError(f"the seed has at most {_MOST_SEED_DIGITS:,} digits")
    return value
