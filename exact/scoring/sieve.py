"""Dirichlet scores of many rows as powers of primes, without factoring any number on its own.

The factors of a rising factorial form an arithmetic progression, in which the multiples of each
prime recur at a fixed stride. So the sieve of Eratosthenes factors them all at once.
"""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from exact.data.counts import Counts
from exact.measures import Measure
from exact.measures.families import is_built_in
from exact.measures.terms import LogRising
from exact.runtime.budget import checkpoint
from exact.values import Factored
from exact.values.coprime import FACTORED_BELOW, easy_factors


def sieved_scores(measure: Measure, families: Sequence[Counts]) -> tuple[Factored, ...] | None:
    """Each family's score over primes; None for another kind of `measure`, or too large a factor.

    >>> from exact.measures import K2
    >>> sieved_scores(K2, [Counts(((2, 1),), k=0, q=1)])[0].fraction()
    Fraction(1, 12)
    """
    if measure.split is None or not is_built_in(measure):
        return None
    plans = []
    for family in families:
        counts, totals = family.histograms()
        r, rows = len(family.cells[0]), sum(total * times for total, times in totals.items())
        above, below = measure.split(measure.context(family.k, family.q, r, rows, totals.total()))
        if not isinstance(above, LogRising) or not isinstance(below, LogRising):
            return None
        if (below.start + max(totals)) * above.start.denominator >= FACTORED_BELOW:
            return None
        plans.append((above.start, counts, below.start, totals))
    scores = []
    for prior, counts, total_prior, totals in plans:
        powers = _rising_product(prior, counts)
        powers.subtract(_rising_product(total_prior, totals))
        scores.append(Factored(powers))
    return tuple(scores)


def _rising_product(start: Fraction, lengths: Counter[int]) -> Counter[int]:
    """The exponent of each prime in ∏ start·(start + 1)···(start + length − 1)."""
    top, step, longest = start.numerator, start.denominator, max(lengths)
    # The factor top + j·step occurs once for each length above j.
    histogram = np.zeros(longest + 1, np.int64)
    histogram[list(lengths)] = list(lengths.values())
    times = lengths.total() - np.cumsum(histogram)[:longest]
    rest = top + step * np.arange(longest, dtype=np.int64)
    largest, small = int(rest[-1]), Counter[int]()
    for prime in _primes_to(math.isqrt(largest)):
        checkpoint()
        power = prime
        while step % prime and (first := -top * pow(step, -1, power) % power) < longest:
            rest[first::power] //= prime
            small[prime] += int(times[first::power].sum())
            power *= prime
    primes, places = np.unique(rest, return_inverse=True)
    exponents = np.zeros(len(primes), np.int64)
    np.add.at(exponents, places, times)
    powers = Counter(dict(zip(primes.tolist(), exponents.tolist(), strict=True)))
    powers.update(small)
    factors = int(times.sum())
    powers.subtract({prime: exponent * factors for prime, exponent in easy_factors(step)})
    return powers


def _primes_to(limit: int) -> list[int]:
    is_prime = np.ones(limit + 1, bool)
    is_prime[:2] = False
    for number in range(2, math.isqrt(limit) + 1):
        is_prime[number * number :: number] = False
    return list(map(int, np.flatnonzero(is_prime)))
