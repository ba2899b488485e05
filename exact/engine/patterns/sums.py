"""The chance of each label that a caller gives to count patterns: exact, or between bounds."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, TypeVar

import numpy as np

from exact.engine.helman.tables.modular.residues import primes_past, rebuilt
from exact.engine.patterns import kernels
from exact.engine.patterns.kernels import Array
from exact.engine.patterns.truncation import LEAST_CHANCE, truncation
from exact.engine.patterns.walk import Walk, pattern_count
from exact.errors import BudgetError, argument
from exact.runtime import budget
from exact.runtime.budget import Cost
from exact.runtime.workers import on_threads
from exact.values import Enclosure, enclose, quotient

Key = TypeVar("Key")

FINEST_TOLERANCE = Fraction(1, 10**10)
_COUNTS_IN_A_BATCH = 1 << 19
_MOST_IN_A_BATCH = 65_000
_UNIT_BITS = 128
_AIM = 0.75  # The share of the tolerance that the first walk means to leave out.
_SECONDS_PER_COUNT = 2.5e-9
_SECONDS_PER_RESIDUE = 2.5e-9
_SECONDS_PER_FILTERED = 2e-8


@dataclass(frozen=True)
class Bounds(Generic[Key]):
    """Each outcome's chance is at least its `lower` (0 if absent), and `missing` is unassigned."""

    lower: dict[Key, Fraction]
    missing: Fraction

    def enclosure(self, lower: Fraction) -> Enclosure:
        """Encloses a mean of values in [0, 1], from that mean taken over `self.lower`."""
        return enclose(lower, lower + self.missing)


@dataclass(frozen=True)
class Patterns:
    """n rows fall on states with chances in proportion to `weights`, which are whole numbers.

    `symmetries` is a whole group of permutations of the states, one in each row, that change
    neither the weights nor any label. `width` is how many numbers a labelling holds per pattern.

    A labelling takes `counts[pattern, state]` (uint32) to an array of whole numbers from 0 up.
    It is called from several threads at once.

    >>> Patterns([1, 3], 2).exact(lambda counts: counts.max(axis=1))
    {1: Fraction(3, 8), 2: Fraction(5, 8)}
    """

    weights: Sequence[int]
    n: int
    symmetries: Array | None = None
    width: int = 0

    def cost(self, seconds_per_label: float, tolerance: Fraction | None = None) -> Cost:
        """The forecast for `exact`, or with a `tolerance` for `certified`."""
        states = len(self.weights)
        primes = 0 if tolerance else 8 + self.n * sum(self.weights).bit_length() // 26
        orbit = 1 if self.symmetries is None else len(self.symmetries)
        each = _SECONDS_PER_COUNT * states + _SECONDS_PER_FILTERED * math.log2(orbit)
        each += (seconds_per_label + _SECONDS_PER_RESIDUE * primes * (1 + states / 8)) / orbit
        entries = states * (self.n + 1) * max(2, primes)
        seconds = self.count(tolerance) * each / budget.usable_cores()
        return Cost(seconds + entries * (1e-8 if tolerance else 5e-8), 12 * entries + 1e8)

    def count(self, tolerance: Fraction | None = None) -> float:
        """The number of patterns, or about how many a `tolerance` takes."""
        if tolerance is None:
            return pattern_count(self.weights, self.n)
        return truncation(self.weights, self.n, _AIM * float(tolerance)).patterns

    @budget.job()
    def exact(self, label: Callable[[Array], Array]) -> dict[int, Fraction]:
        """The chance of each label that occurs. Weights are summed modulo primes."""
        budget.require(self.cost(0), f"listing every count pattern of {self.n} rows")
        total, walk = sum(self.weights) ** self.n, Walk(self.weights, self.n, self._batch_size)
        order = walk.order[walk.order < len(self.weights)]
        primes = primes_past(total, 1)
        moduli = np.array(primes, np.uint32)
        inverses = np.array([-pow(prime, -1, 2**32) % 2**32 for prime in primes], np.uint32)
        factors = _residue_factors([self.weights[at] for at in order], self.n, primes)

        def weigh(counts: Array, _: Array, times: Array | None, labels: Array, size: int) -> Array:
            sums = np.zeros((size, len(primes)), np.int64)
            times = np.ones(len(labels), np.int64) if times is None else times
            kernels.add_residues(counts, labels, times, order, factors, moduli, inverses, sums)
            return np.asarray(sums % moduli)

        found: dict[int, Array] = {}
        for key, residues in self._summed(walk, self.count(), label, weigh):
            found[key] = found.get(key, 0) + residues
        keys = sorted(found)
        ways = rebuilt(np.array([found[key] for key in keys]).T, primes)
        assert sum(ways) == total
        return {key: quotient(each, total) for key, each in zip(keys, ways, strict=True)}

    @budget.job()
    def certified(self, label: Callable[[Array], Array], tolerance: Fraction) -> Bounds[int]:
        """Lower bounds on the labels' chances that leave at most `tolerance` missing.

        A pattern's chance is a product of one table entry per state, and perhaps its orbit's
        size, and a batch's sum adds B of them. With s states that is a relative error below
        (3s + B)·2^−52. Each sum is cut by as much, and the sums are added as integers.
        """
        if tolerance < FINEST_TOLERANCE:
            raise BudgetError(f"count patterns certify no {argument('tolerance')} below 1e-10")
        budget.require(self.cost(0, tolerance), f"listing the likely patterns of {self.n} rows")
        sure = 1 - Fraction(3 * (len(self.weights) + 1) + self._batch_size, 2**52)

        def weigh(_: Array, chances: Array, times: Array | None, labels: Array, size: int) -> Array:
            sums = np.zeros(size)
            kernels.add_chances(labels, chances if times is None else chances * times, sums)
            return sums

        least, expected = truncation(self.weights, self.n, _AIM * float(tolerance))
        units: Counter[int] = Counter()
        ceiling = math.inf
        while ceiling > LEAST_CHANCE:
            walk = Walk(self.weights, self.n, self._batch_size, (least, ceiling))
            for key, chance in self._summed(walk, expected, label, weigh):
                units[key] += int(math.ldexp(chance, _UNIT_BITS))
            lower = {key: sure * Fraction(units[key], 2**_UNIT_BITS) for key in sorted(units)}
            missing = 1 - sum(lower.values(), Fraction(0))
            if missing <= tolerance:
                return Bounds(lower, missing)
            step = (_AIM * float(tolerance / missing)) ** 1.5
            least, ceiling, expected = max(least * step, LEAST_CHANCE), least, expected / 4
        raise BudgetError(
            f"the patterns are too unlikely to certify; raise {argument('tolerance')}"
        )

    @property
    def _batch_size(self) -> int:
        fitting = _COUNTS_IN_A_BATCH // max(len(self.weights), self.width // 8)
        return int(min(_MOST_IN_A_BATCH, max(fitting, 16), self.count() + 1)) | 1

    def _summed(
        self,
        walk: Walk,
        expected: float,
        label: Callable[[Array], Array],
        weigh: Callable[[Array, Array, Array | None, Array, int], Array],
    ) -> Iterator[tuple[int, Array]]:
        """(label, its weight in one batch), for every batch of the walk, on all cores."""

        def one_batch(_: int) -> list[tuple[int, Array]]:
            (counts, chances), times = walk.take(), None
            if self.symmetries is not None:
                times = kernels.orbit_sizes(counts, self.symmetries)
                kept = np.flatnonzero(times)
                counts, chances, times = counts.take(kept, axis=1), chances[kept], times[kept]
            if not len(chances):
                return []
            labels = np.ascontiguousarray(label(counts.T), np.int64)
            assert labels.shape == chances.shape
            assert labels.min() >= 0
            if labels.max() < 1024:
                keys = np.arange(labels.max() + 1)
            else:
                keys, labels = np.unique(labels, return_inverse=True)
            sums = weigh(counts, chances, times, labels, len(keys))
            used = np.flatnonzero(sums.reshape(len(keys), -1).any(axis=1))
            return list(zip(keys[used].tolist(), sums[used], strict=True))

        batches = 1 + int(expected / self._batch_size)
        while not walk.is_done:
            for sums in on_threads(one_batch, range(batches), "count patterns"):
                yield from sums
            batches = max(budget.usable_cores(), batches // 4)


def _residue_factors(weights: Sequence[int], n: int, primes: list[int]) -> Array:
    """factors[state, c, prime]: 2^32·weight^c / c!, and for the first state n! times that."""
    moduli = np.array(primes, np.int64)
    bases = np.array([[weight % prime for prime in primes] for weight in weights], np.int64)
    factors = np.empty((len(weights), n + 1, len(primes)), np.uint32)
    running = np.broadcast_to(2**32 % moduli, bases.shape)
    for count in range(n + 1):
        budget.checkpoint()
        factors[:, count], running = running, running * bases % moduli
    falling = np.ones_like(moduli)
    for count in range(n, -1, -1):
        budget.checkpoint()
        factors[:, count] = factors[:, count] * falling % moduli
        falling = falling * max(count, 1) % moduli
    undo = np.array([pow(int(f), -1, p) for f, p in zip(falling, primes, strict=True)], np.int64)
    for state in range(1, len(weights)):
        factors[state] = factors[state] * undo % moduli
    return factors
