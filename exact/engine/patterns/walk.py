"""The count patterns of n rows over some states, in batches: all of them, or the likely ones."""

import math
import threading
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from exact.engine.patterns.kernels import advance
from exact.engine.poisson import poisson_masses
from exact.runtime.arrays import Array
from exact.runtime.budget import checkpoint

EVERY_CHANCE = (0.0, math.inf)


class Walk:
    """Hands out batches of `size` patterns, to any thread. States of weight 0 get no rows.

    With a `band` (least, ceiling), only the patterns whose computed chance lies in it. A
    multinomial is a product of Poisson probabilities over Poisson(n; n). So the chance of the
    first counts is a product of `factors` and one of `tails`, which stands for the other states.
    It bounds the chance of every completion, which lets the walk skip them.
    """

    def __init__(
        self, weights: Sequence[int], n: int, size: int, band: tuple[float, float] = EVERY_CHANCE
    ) -> None:
        # The likeliest states go last, where they make the inner loop long.
        order = sorted((at for at, w in enumerate(weights) if w), key=weights.__getitem__)
        ordered = [weights[at] for at in order]
        if len(order) == 1:  # The loop needs two states, so a spare one gets no rows.
            order, ordered = [len(weights), *order], [0, *ordered]
        self.order = np.array(order, np.int64)
        self._states, self._size, self._band = len(weights), size, band
        remaining = np.cumsum(np.array(ordered[::-1], object))[::-1].tolist()
        self._shares = np.array([w / rest for w, rest in zip(ordered, remaining, strict=True)])
        self._factors = self._tails = np.ones((len(order) - 1, n + 1))
        if band != EVERY_CHANCE or not ordered[0]:
            self._band = (max(band[0], 1e-300), band[1])
            means = [Fraction(n * weight, remaining[0]) for weight in ordered[:-1] + remaining[1:]]
            self._factors = np.array([_poisson(mean, n, 0) for mean in means[: len(order) - 1]])
            self._tails = np.array([_poisson(mean, n, n) for mean in means[len(order) - 1 :]])
        self._stack = np.full((3, len(order)), -1, np.int64)
        self._stack[2, 0], self._products, self._level = n, np.ones(len(order)), 0
        self._turn = threading.Lock()

    @property
    def is_done(self) -> bool:
        return self._level < 0

    def take(self) -> tuple[Array, Array]:
        """The next counts[state, pattern], and with a band their chances. Empty at the end."""
        counts, chances = np.empty((self._states + 1, self._size), np.uint32), np.empty(self._size)
        counts[np.bincount(self.order, minlength=len(counts)) == 0] = 0
        tables = (self._factors, self._tails, self._shares, self._band, self.order)
        current, highest, left = self._stack
        with self._turn:
            self._level, filled = advance(
                current, highest, left, self._products, self._level, *tables, counts, chances
            )
        return np.ascontiguousarray(counts[:-1, :filled]), chances[:filled]


def pattern_count(weights: Sequence[int], n: int) -> float:
    """How many patterns n rows have over the states of positive weight; math.inf past 1e300.

    >>> pattern_count([1, 0, 2, 3], 4)
    15.0
    """
    others, count = sum(map(bool, weights)) - 1, 1
    for step in range(1, min(others, n) + 1):
        count = count * (max(others, n) + step) // step
        if count > 10**300:
            return math.inf
    return float(count)


def weighted_batches(weights: Sequence[int], n: int, size: int) -> Iterator[tuple[Array, Array]]:
    """Every pattern, `size` at a time, as `counts[pattern, state]` and exact Python integers.

    Those are the multinomial coefficient times ∏ weight^count, and add up to sum(weights)^n.

    >>> [(counts.tolist(), list(ways)) for counts, ways in weighted_batches([1, 3], 2, 10)]
    [([[0, 2], [1, 1], [2, 0]], [9, 6, 1])]
    """
    factorials = np.array([math.factorial(count) for count in range(n + 1)], object)
    powers = [np.array([weight**count for count in range(n + 1)], object) for weight in weights]
    walk = Walk(weights, n, size)
    while not walk.is_done:
        checkpoint()
        counts = walk.take()[0].astype(np.int64)
        if counts.size:
            ways = factorials[n] // factorials[counts].prod(axis=0)
            yield counts.T, math.prod(map(np.take, powers, counts), start=ways)


def _poisson(mean: Fraction, n: int, unit: int) -> Array:
    """Poisson(c; mean) / Poisson(unit; unit) for c up to n, each within a factor 1 ± 2^−51.

    Values below about 1e-30 of the largest may be 0 instead, which leaves their patterns out.
    """
    spread = 12 * math.isqrt(math.ceil(mean)) + 40
    first, last = max(0, math.floor(mean) - spread), min(n, math.ceil(mean) + spread)
    table = np.zeros(n + 1)
    checkpoint()
    table[first : last + 1] = poisson_masses(mean, first, last, given=unit)
    return table
