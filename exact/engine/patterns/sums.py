"""The chance of each branch that a rule takes on count patterns: exact, or between bounds."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from exact.engine.helman.tables.modular.residues import primes_past, rebuilt
from exact.engine.patterns import kernels
from exact.engine.patterns.truncation import LEAST_CHANCE, truncation
from exact.engine.patterns.walk import Walk, pattern_count
from exact.rules.rule import Branch, Decisions, Outcome
from exact.runtime import budget, rates
from exact.runtime.arrays import Array
from exact.runtime.budget import Cost
from exact.runtime.workers import on_threads
from exact.values import quotient

FINEST_TOLERANCE = Fraction(1, 10**10)
_COUNTS_IN_A_BATCH = 1 << 19
_MOST_IN_A_BATCH = 65_000
_UNIT_BITS = 128
_AIM = 0.75  # The share of the tolerance that the first walk means to leave out.

# From counts[state, pattern] to each pattern's branches. Several threads call it at once.
Decide: TypeAlias = Callable[[Array], Decisions[Outcome]]


@dataclass(frozen=True)
class Patterns:
    """n rows fall on states with chances in proportion to `weights`, which are whole numbers.

    `symmetries` is a whole group of permutations of the states, one in each row, that change
    neither the weights nor any decision. `width` is how many numbers a rule holds per pattern.
    """

    weights: Sequence[int]
    n: int
    symmetries: Array | None = None
    width: int = 0

    @property
    def orbit(self) -> int:
        """How many patterns one decision usually serves."""
        return 1 if self.symmetries is None else len(self.symmetries)

    def cost(self, tolerance: Fraction | None = None) -> Cost:
        """The forecast for `exact`, or with a `tolerance` for `certified`, without the deciding."""
        states, patterns = len(self.weights), self.count(tolerance)
        primes = 0 if tolerance else 8 + self.n * sum(self.weights).bit_length() // 26
        entries = states * (self.n + 1) * max(2, primes)
        return rates.work(
            12 * entries + 1e8,
            pattern_count=patterns * states,
            orbit_test=patterns * math.log2(self.orbit),
            residue=patterns * primes * (1 + states / 8) / self.orbit,
            poisson_entry=entries if tolerance else 0,
            residue_entry=0 if tolerance else entries,
        )

    def is_hopeless(self, tolerance: Fraction | None, most: float) -> bool:
        """Whether over `most` patterns are needed. It is quick for the states of a large family."""
        if not tolerance:
            return self.count() > most
        # Each count but the largest takes at least as many values as its standard deviation.
        total = sum(self.weights)
        means = sorted(self.n * weight / total for weight in self.weights)[:-1]
        return sum(math.log1p(2 * mean) / 2 for mean in means) > math.log(most)

    def count(self, tolerance: Fraction | None = None) -> float:
        """The number of patterns, or about how many a `tolerance` takes."""
        if tolerance is None:
            return pattern_count(self.weights, self.n)
        return truncation(self.weights, self.n, _AIM * float(tolerance)).patterns

    def exact(self, decide: Decide[Outcome]) -> dict[Branch[Outcome], Fraction]:
        """The chance of the patterns that can take each branch. It is summed modulo primes."""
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

        found: dict[Branch[Outcome], Array] = {}
        for branch, residues in self._summed(walk, self.count(), decide, weigh):
            found[branch] = found.get(branch, 0) + residues
        ways = rebuilt(np.array(list(found.values())).T, primes)
        chances = {branch: quotient(each, total) for branch, each in zip(found, ways, strict=True)}
        assert sum(chance / branch.odds for branch, chance in chances.items()) == 1
        return chances

    def certified(
        self, decide: Decide[Outcome], tolerance: Fraction
    ) -> dict[Branch[Outcome], Fraction]:
        """Lower bounds on those chances, which aim to leave at most `tolerance` missing.

        Lemma 4: with s states and B patterns in a batch, a batch's sum has a relative error below
        (3s + 3 + B)·2^−52. Each sum is cut by as much, and the sums are added as integers.
        """
        sure = 1 - Fraction(3 * (len(self.weights) + 1) + self._batch_size, 2**52)

        def weigh(_: Array, chances: Array, times: Array | None, labels: Array, size: int) -> Array:
            sums = np.zeros(size)
            kernels.add_chances(labels, chances if times is None else chances * times, sums)
            return sums

        least, expected = truncation(self.weights, self.n, _AIM * float(tolerance))
        units: Counter[Branch[Outcome]] = Counter()
        ceiling = math.inf
        while True:
            walk = Walk(self.weights, self.n, self._batch_size, (least, ceiling))
            for branch, chance in self._summed(walk, expected, decide, weigh):
                units[branch] += int(math.ldexp(chance, _UNIT_BITS))
            lower = {branch: sure * Fraction(each, 2**_UNIT_BITS) for branch, each in units.items()}
            missing = 1 - sum((each / branch.odds for branch, each in lower.items()), Fraction(0))
            if missing <= tolerance or least <= LEAST_CHANCE:
                return lower
            ceiling = least
            least = max(least * (_AIM * float(tolerance / missing)) ** 1.5, LEAST_CHANCE)
            expected /= 4

    @property
    def _batch_size(self) -> int:
        fitting = _COUNTS_IN_A_BATCH // max(len(self.weights), self.width // 8)
        return int(min(_MOST_IN_A_BATCH, max(fitting, 16), self.count() + 1)) | 1

    def _summed(
        self,
        walk: Walk,
        expected: float,
        decide: Decide[Outcome],
        weigh: Callable[[Array, Array, Array | None, Array, int], Array],
    ) -> Iterator[tuple[Branch[Outcome], Array]]:
        """(branch, its weight in one batch), for every batch of the walk, on all cores."""

        def one_batch(_: int) -> list[tuple[Branch[Outcome], Array]]:
            (counts, chances), times = walk.take(), None
            if self.symmetries is not None:
                times = kernels.orbit_sizes(counts, self.symmetries)
                kept = np.flatnonzero(times)
                counts, chances, times = counts.take(kept, axis=1), chances[kept], times[kept]
            if not len(chances):
                return []
            labels, branches, patterns = decide(counts)
            if patterns is None:
                return by_branch(counts, chances, times, labels, branches)
            found = []
            for start in range(0, len(patterns), self._batch_size):  # No sum may pass B terms.
                some = slice(start, start + self._batch_size)
                at = patterns[some]
                taken = counts.take(at, axis=1), chances[at], None if times is None else times[at]
                found += by_branch(*taken, np.ascontiguousarray(labels[some]), branches)
            return found

        def by_branch(
            counts: Array,
            chances: Array,
            times: Array | None,
            labels: Array,
            branches: Sequence[Branch[Outcome]],
        ) -> list[tuple[Branch[Outcome], Array]]:
            if labels.max() < 1024:
                keys = np.arange(labels.max() + 1)
            else:
                keys, labels = np.unique(labels, return_inverse=True)
            sums = weigh(counts, chances, times, labels, len(keys))
            used = np.flatnonzero(sums.reshape(len(keys), -1).any(axis=1))
            return [(branches[keys[at]], sums[at]) for at in used]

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
