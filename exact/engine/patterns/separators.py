"""Parent sets that are independent given the child and the parents that they all share.

Given the counts of that separator, each block of overlapping sets scores independently of the
others: P(v₁ … vₘ) = Σ P(s) ∏ P(vᵢ | s). So each block's patterns are listed on their own.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import chain
from typing import TypeAlias

import numpy as np

from exact.engine.patterns.walk import pattern_count, weighted_batches
from exact.engine.patterns.winners import Winners
from exact.graphs.dag import Family
from exact.networks.joints import JointStates
from exact.networks.truths import Truth
from exact.problems import Problem
from exact.runtime import budget
from exact.runtime.budget import Cost
from exact.scoring.merits import family_merit
from exact.scoring.quotients import Quotient
from exact.values import Value, quotient

# For one pattern of the separator: the weight of each best score and those who reach it.
_Law: TypeAlias = dict[int, Counter[Winners]]

_BATCH = 4096
_SECONDS_PER_TABLE = 2e-4
_SECONDS_PER_LOOK = 2e-5
_SECONDS_PER_PRODUCT = 3e-7
_BYTES_PER_TABLE = 3000


def _are_independent(truth: Truth, given: Sequence[str], blocks: Sequence[Sequence[str]]) -> bool:
    """Whether disjoint `blocks` of variables are mutually independent once `given` are known."""
    weights = truth.weights([*given, *chain.from_iterable(blocks)])
    sizes = (math.prod(len(truth.variable(name).states) for name in each) for each in blocks)
    rest = weights.reshape(math.prod(weights.shape[: len(given)]), 1, -1)
    for size in sizes:
        table = rest.reshape(len(rest), size, -1)
        own, rest = table.sum(axis=2, keepdims=True), table.sum(axis=1, keepdims=True)
        if (table * own.sum(axis=1, keepdims=True) != own * rest).any():
            return False
    return True


@dataclass(frozen=True)
class Separated:
    """A problem whose candidates, by their numbers, fall into independent `blocks`."""

    problem: Problem
    separator: tuple[str, ...]
    blocks: tuple[tuple[Winners, JointStates], ...]

    @staticmethod
    def of(problem: Problem) -> "Separated | None":
        """None unless there is a separator that makes the work smaller."""
        families = [family for each in problem.candidates for family in each.families]
        if len({family.child for family in families}) > 1 or problem.measure.divisor:
            return None
        shared = [p for p in families[0].parents if all(p in f.parents for f in families)]
        blocks: dict[Winners, set[str]] = {}
        for at, family in enumerate(families):
            own = set(family.parents) - set(shared)
            touched = [members for members, names in blocks.items() if names & own]
            blocks[(*chain.from_iterable(touched), at)] = own.union(*map(blocks.pop, touched))
        separator, apart = (*shared, families[0].child), [sorted(b) for b in blocks.values() if b]
        if len(apart) < 2 or not _are_independent(problem.truth, separator, apart):
            return None
        joints = (JointStates.of(problem.truth, (families[at] for at in block)) for block in blocks)
        return Separated(problem, separator, tuple(zip(blocks, joints, strict=True)))

    def cost(self, n: int) -> Cost:
        patterns = [pattern_count(joint.weights, n) for _, joint in self.blocks]
        looks = sum(len(b[0]) * count for b, count in zip(self.blocks, patterns, strict=True))
        # Blocks of one shape share their tables, and the order of a table's cells is nothing.
        tables = max(patterns) / 2 * len({joint.sizes for _, joint in self.blocks})
        ties = 2.0 ** min(len(self.blocks), 100) * max(patterns)
        seconds = tables * _SECONDS_PER_TABLE * (1 + n / 200) + looks * _SECONDS_PER_LOOK
        return Cost(seconds + ties * _SECONDS_PER_PRODUCT, (tables + looks / 5) * _BYTES_PER_TABLE)

    @budget.job()
    def exact(self) -> dict[Winners, Fraction]:
        """The chance of each set of candidates that shares the win."""
        budget.require_size(self.cost, self.problem.n, f"the exact answer at N = {self.problem.n}")
        levels = _Levels(self.problem)
        laws = [self._laws(members, joint, levels) for members, joint in self.blocks]
        whole = sum(self.blocks[0][1].weights) ** self.problem.n
        chances: defaultdict[Winners, Fraction] = defaultdict(Fraction)
        for counts in laws[0]:
            given = [each[counts] for each in laws]
            others = math.prod(sum(map(Counter.total, law.values())) for law in given[1:])
            for winners, weight in _winners(given, levels).items():
                chances[winners] += quotient(weight, whole * others)
        return dict(chances)

    def _laws(self, members: Winners, joint: JointStates, levels: "_Levels") -> dict[bytes, _Law]:
        families = [self.problem.candidates[at].families[0] for at in members]
        laws: defaultdict[bytes, _Law] = defaultdict(lambda: defaultdict(Counter))
        for counts, ways in weighted_batches(joint.weights, self.problem.n, _BATCH):
            scores = zip(*(levels.of(joint, family, counts) for family in families), strict=True)
            separators = _margin(joint, self.separator, counts)
            for separator, own, weight in zip(separators, scores, ways, strict=True):
                best = max(own, key=levels.merits.__getitem__)
                winners = tuple(at for at, level in zip(members, own, strict=True) if level == best)
                laws[separator.tobytes()][best][winners] += weight
        return laws


class _Levels:
    """Numbers the distinct scores. `merits[level]` is exact, and higher if better."""

    def __init__(self, problem: Problem) -> None:
        self.merits: list[Value | float] = []
        self._measure, self._numbers = problem.measure, dict[Value | float, int]()
        self._level = cache(self._scored)

    def of(self, joint: JointStates, family: Family, counts: np.ndarray) -> list[int]:
        k, q = len(family.parents), joint.size(family.parents)
        tables = _margin(joint, (*family.parents, family.child), counts).reshape(len(counts), q, -1)
        return [self._level(tuple(sorted(map(tuple, table))), k, q) for table in tables.tolist()]

    def _scored(self, cells: tuple[tuple[int, ...], ...], k: int, q: int) -> int:
        budget.checkpoint()
        merit = family_merit(self._measure, cells, k, q)
        assert not isinstance(merit, Quotient)
        if self._numbers.setdefault(merit, len(self.merits)) == len(self.merits):
            self.merits.append(merit)
        return self._numbers[merit]


def _margin(joint: JointStates, names: Sequence[str], counts: np.ndarray) -> np.ndarray:
    margin = np.zeros((len(counts), joint.size(names)), np.int64)
    np.add.at(margin.T, joint.cells(names), counts.T)
    return margin


def _winners(laws: Sequence[_Law], levels: _Levels) -> Counter[Winners]:
    """From the worst score up: at each, every block either reaches it or stays below."""
    found, below = Counter[Winners](), [0] * len(laws)
    for level in sorted(set().union(*laws), key=levels.merits.__getitem__):
        budget.checkpoint()
        ways: dict[Winners, int] = {(): 1}
        for block, law in enumerate(laws):
            options = {(): below[block], **law.get(level, {})}
            ways = {a + b: x * y for a, x in ways.items() for b, y in options.items() if y}
            below[block] = sum(options.values())
        found.update({tuple(sorted(winners)): way for winners, way in ways.items() if winners})
    return found
