"""The law of a rule's outcome: exact, bounded or sampled."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, Generic, TypeVar

from exact.results import Method
from exact.runtime.budget import checkpoint
from exact.sampling.intervals import proportion
from exact.values import Chance, Estimate, enclose

Outcome = TypeVar("Outcome", bound=Hashable)
Other = TypeVar("Other", bound=Hashable)

CONFIDENCE = Fraction(999, 1000)
STANDARD_ERRORS = 3.29  # Each way, for a normal interval of that confidence.

_interval: Callable[[int, int, Fraction], Estimate] = lru_cache(maxsize=1 << 12)(proportion)


@dataclass(frozen=True)
class Law(Generic[Outcome]):
    """An exact law: the `chances` of all outcomes that can occur.

    >>> die = Law(dict.fromkeys(range(1, 7), Fraction(1, 6)))
    >>> die.probability(lambda face: face > 4), die.map(lambda face: face % 2).chance(1)
    (Fraction(1, 3), Fraction(1, 2))
    """

    chances: Mapping[Outcome, Fraction]

    method = Method.EXACT

    def chance(self, outcome: Outcome) -> Chance:
        """The chance of one outcome."""
        return self._total([outcome] if outcome in self.chances else [])

    def probability(self, event: Callable[[Outcome], bool]) -> Chance:
        """The chance of an outcome for which `event` is true."""
        return self._total(list(filter(event, self.chances)))

    def mean(self, value: Callable[[Outcome], Fraction | int], span: tuple[int, int]) -> Chance:
        """The mean of `value`, which lies within `span` for every outcome that can occur."""
        return self._sum(value)

    def certain(self, value: Fraction) -> Chance:
        """A number that is known beforehand, in the form that this law's numbers have."""
        return value

    def map(self, step: Callable[[Outcome], Other]) -> "Law[Other]":
        """The law of `step(outcome)`."""
        return self.by_lot(lambda outcome: {step(outcome): 1})

    def by_lot(self, tickets: Callable[[Outcome], Mapping[Other, int]]) -> "Law[Other]":
        """The law of a lot that follows the outcome, with so many `tickets` for each result."""
        shared: defaultdict[Any, Fraction] = defaultdict(Fraction)
        for outcome, chance in self.chances.items():
            checkpoint()
            held = tickets(outcome)
            each = chance / sum(held.values())
            for result, count in held.items():
                shared[result] += each * count
        return replace(self, chances=dict(shared))  # type: ignore[return-value]

    def _sum(self, value: Callable[[Outcome], Fraction | int]) -> Fraction:
        return sum((chance * value(each) for each, chance in self.chances.items()), Fraction(0))

    def _total(self, outcomes: list[Outcome]) -> Chance:
        return self._mass(outcomes)

    def _mass(self, outcomes: list[Outcome]) -> Fraction:
        return sum(map(self.chances.__getitem__, outcomes), Fraction(0))


@dataclass(frozen=True)
class BoundedLaw(Law[Outcome]):
    """The `chances` are proved lower bounds, and the `missing` mass may belong to any outcome."""

    missing: Fraction = Fraction(0)

    method = Method.CERTIFIED

    @staticmethod
    def of(lower: Mapping[Other, Fraction]) -> "BoundedLaw[Other]":
        return BoundedLaw(lower, 1 - sum(lower.values(), Fraction(0)))

    def mean(self, value: Callable[[Outcome], Fraction | int], span: tuple[int, int]) -> Chance:
        return enclose(*(self._sum(value) + self.missing * end for end in span))

    def certain(self, value: Fraction) -> Chance:
        return enclose(value, value)

    def _total(self, outcomes: list[Outcome]) -> Chance:
        lower = self._mass(outcomes)
        return enclose(lower, lower + self.missing)


@dataclass(frozen=True)
class SampledLaw(Law[Outcome]):
    """The `hits` of each outcome in `runs` datasets drawn with `seed`.

    After a lot, `chances` share each dataset among the lot's results, which is the better estimate.
    The `hits` draw the lot instead, so that they stay binomial and their intervals exact.
    """

    hits: Counter[Outcome]
    runs: int
    seed: int
    confidence: Fraction = CONFIDENCE

    method = Method.SAMPLED

    @staticmethod
    def of(hits: Counter[Other], seed: int) -> "SampledLaw[Other]":
        runs = hits.total()
        return SampledLaw({each: Fraction(n, runs) for each, n in hits.items()}, hits, runs, seed)

    def mean(self, value: Callable[[Outcome], Fraction | int], span: tuple[int, int]) -> Chance:
        """With the normal interval, which is only approximate."""
        mean = self._sum(value)
        variance = self._sum(lambda outcome: (value(outcome) - mean) ** 2)
        error = math.sqrt(variance / (self.runs - 1)) if self.runs > 1 else math.inf
        lower = max(float(span[0]), mean - STANDARD_ERRORS * error)
        upper = min(float(span[1]), mean + STANDARD_ERRORS * error)
        return Estimate(mean, min(Fraction(lower), mean), max(Fraction(upper), mean))

    def certain(self, value: Fraction) -> Chance:
        return Estimate(value, value, value)

    def by_lot(self, tickets: Callable[[Outcome], Mapping[Other, int]]) -> "Law[Other]":
        import numpy as np

        lots, hits = np.random.default_rng(self.seed), Counter[Any]()
        for outcome, times in self.hits.items():
            held = tickets(outcome)
            counts = np.array(list(held.values()))
            drawn = lots.multinomial(times, counts / counts.sum()).tolist()
            hits.update(dict(zip(held, drawn, strict=True)))
        shared = super().by_lot(tickets).chances
        return SampledLaw(shared, hits, self.runs, self.seed, self.confidence)

    def _total(self, outcomes: list[Outcome]) -> Chance:
        value = self._mass(outcomes)
        ends = _interval(sum(self.hits[each] for each in outcomes), self.runs, self.confidence)
        return Estimate(value, min(ends.lower, value), max(ends.upper, value))
