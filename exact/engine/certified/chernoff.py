"""Chernoff's bound (1952), Lemma 7 of docs/bounds.md: from exponential moments to tails."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple


class Moment(NamedTuple):
    """A proof that E[2^(`tilt`·X)] is at most 2^`log2`.

    A positive tilt bounds the upper tail of X, and a negative one the lower.
    """

    tilt: Fraction
    log2: Fraction


def log2_tail(moments: Iterable[Moment], limit: Fraction | int) -> Fraction:
    """A bound on the binary logarithm of the chance that X reaches `limit`, or passes it."""
    return min(moment.log2 - moment.tilt * limit for moment in moments)


def limit_of(moments: Iterable[Moment], bits: Fraction) -> Fraction:
    """A value that X passes with a chance of at most 2^−`bits`. All the tilts have one sign."""
    limits = {(moment.log2 + bits) / moment.tilt: moment.tilt > 0 for moment in moments}
    return min(limits) if all(limits.values()) else max(limits)
