"""Each group's chance to be picked at one N, from what a method found."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from exact.analysis.choice.candidates import Groups
from exact.problems import Problem
from exact.results import Method
from exact.runtime import budget
from exact.sampling.intervals import proportion
from exact.sampling.simulation.counts import sampled_winners
from exact.values import Enclosure, Estimate, enclose

Winners: TypeAlias = tuple[int, ...]
Chance: TypeAlias = Fraction | Enclosure | Estimate

CONFIDENCE = Fraction(999, 1000)


@dataclass(frozen=True)
class Accuracy:
    method: Method | None
    tolerance: Fraction
    runs: int
    seed: int


class Chances(NamedTuple):
    """For one member of each group, its chance with ties shared and `alone`; and the true ones'."""

    method: Method
    shared: list[Chance]
    alone: list[Chance]
    true: Chance


def _group_shares(law: Mapping[Winners, Fraction | int], groups: Groups) -> list[Fraction]:
    """What each group gets when every win is shared evenly among the tied candidates."""
    shares: defaultdict[int, Fraction] = defaultdict(Fraction)
    for winners, chance in law.items():
        budget.checkpoint()
        each = Fraction(chance, sum(groups.sizes[group] for group in winners))
        for group in winners:
            shares[group] += each
    return [shares[group] * size for group, size in enumerate(groups.sizes)]


def from_law(
    law: Mapping[Winners, Fraction],
    groups: Groups,
    method: Method,
    missing: Fraction = Fraction(0),
) -> Chances:
    """From lower bounds on the law, whose `missing` mass may belong to any group."""

    def chance(lower: Fraction, size: int = 1, doubt: Fraction = missing) -> Chance:
        low, high = lower / size, (lower + doubt) / size
        if method is Method.SAMPLED:
            return Estimate(low, low, high)
        return low if method is Method.EXACT else enclose(low, high)

    shares, zero = _group_shares(law, groups), Fraction(0)
    alone = [
        chance(law.get((group,), zero)) if size == 1 else chance(zero, doubt=zero)
        for group, size in enumerate(groups.sizes)
    ]
    true = sum((share for share, true in zip(shares, groups.true, strict=True) if true), zero)
    return Chances(method, list(map(chance, shares, groups.sizes)), alone, chance(true))


def from_sole_wins(alone: tuple[Enclosure, Enclosure], groups: Groups) -> Chances:
    """A group's share is a mean of its chance to win alone and its chance not to lose."""
    ends = []
    for own, other, size in zip(alone, alone[::-1], groups.sizes, strict=True):
        tie = Fraction(size, sum(groups.sizes))
        lower = (1 - tie) * own.lower + tie * (1 - other.upper)
        ends.append((lower, (1 - tie) * own.upper + tie * (1 - other.lower)))
    true = [each for each, is_true in zip(ends, groups.true, strict=True) if is_true]
    return Chances(
        Method.CERTIFIED,
        [enclose(a / size, b / size) for (a, b), size in zip(ends, groups.sizes, strict=True)],
        [
            own if size == 1 else enclose(0, 0)
            for own, size in zip(alone, groups.sizes, strict=True)
        ],
        enclose(*true[0]) if len(true) == 1 else enclose(len(true) // 2, len(true) // 2),
    )


def sampled(problem: Problem, groups: Groups, accuracy: Accuracy) -> Chances:
    """An estimate shares each tie. Its interval draws lots instead, so that wins are binomial."""
    runs, wins = accuracy.runs, sampled_winners(problem, accuracy.runs, accuracy.seed)
    lots, hits = np.random.default_rng(accuracy.seed), Counter[int]()
    for winners, times in sorted(wins.items()):
        sizes = np.array([groups.sizes[group] for group in winners])
        drawn = lots.multinomial(times, sizes / sizes.sum()).tolist()
        hits.update(dict(zip(winners, drawn, strict=True)))
    interval: Callable[[int], Estimate] = cache(lambda count: proportion(count, runs, CONFIDENCE))

    def estimate(share: Fraction | int, count: int, size: int = 1) -> Chance:
        value, ends = Fraction(share, runs), interval(count)
        return Estimate(value / size, min(ends.lower, value) / size, max(ends.upper, value) / size)

    shares, never = _group_shares(wins, groups), Estimate(Fraction(0), 0.0, 0.0)
    numbered = list(enumerate(groups.sizes))
    true = [group for group, is_true in enumerate(groups.true) if is_true]
    return Chances(
        Method.SAMPLED,
        [estimate(shares[group], hits[group], size) for group, size in numbered],
        [estimate(wins[g,], wins[g,]) if size == 1 else never for g, size in numbered],
        estimate(sum(shares[group] for group in true), sum(hits[group] for group in true)),
    )
