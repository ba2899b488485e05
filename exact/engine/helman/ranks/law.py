"""The law of how the truth ranks against one rival, given all that the rivals have in common.

Given the class count, rivals score independently. If one ties the truth with chance a and does
worse with chance b, the truth is picked among W models with chance ((a + b)^W − b^W)/(W·a).
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq, fmpz

from exact.engine.helman.joint.laws import tied_spans
from exact.engine.helman.ranks.power_sums import PowerSum, log_ratio
from exact.engine.helman.tables.score_tables import ScoreTable
from exact.engine.helman.tables.weights import Weight
from exact.measures import LOWER
from exact.problems import ModelProblem
from exact.runtime.budget import checkpoint
from exact.runtime.caching import cached_property
from exact.values import Value, quotient

# The truth's weight, by a rival's weights of (tying, doing worse).
Weights: TypeAlias = dict[tuple[fmpz, fmpz], fmpz]


@dataclass(frozen=True, eq=False)
class RankLaw:
    """`weights` leaves out the cases in which every rival beats the truth."""

    weights: Weights
    truth_denominator: fmpz
    rival_denominator: fmpz

    def exact(self, w: int) -> Fraction:
        """S(w)."""
        if w == 1:
            return Fraction(1)
        total = fmpz(0)
        for (tie, worse), weight in self.weights.items():
            checkpoint()
            picked = ((tie + worse) ** w - worse**w) // tie if tie else w * worse ** (w - 1)
            total += weight * picked
        return quotient(total, w * self.truth_denominator * self.rival_denominator ** (w - 1))

    def exact_bits(self, w: int) -> int:
        """The size of the numbers in `exact(w)`."""
        return int(self.truth_denominator.bit_length() + w * self.rival_denominator.bit_length())

    def ball(self, w: int) -> arb:
        """S(w) for w ≥ 2 at the working precision, as positive terms, so that nothing cancels."""
        total, models, whole = arb(0), arb(w), self.rival_denominator
        for (tie, worse), weight in self.weights.items():
            checkpoint()
            unbeaten = ((models - 1) * log_ratio(tie + worse, whole)).exp()
            if tie:
                any_tie = -(models * log_ratio(worse, tie + worse)).expm1() if worse else arb(1)
                unbeaten *= any_tie * (tie + worse) / (models * tie)
            total += unbeaten * weight
        return total / self.truth_denominator

    @property
    def can_be_unbeatable(self) -> bool:
        """Without this, S(W) falls exponentially."""
        return any(tie + worse == self.rival_denominator for tie, worse in self.weights)

    @cached_property
    def powers(self) -> PowerSum:
        """W·S(W) for W ≥ 2, with equal bases collected."""
        constants: defaultdict[fmpz, fmpq] = defaultdict(fmpq)
        slopes: defaultdict[fmpz, fmpq] = defaultdict(fmpq)
        unit = fmpq(self.rival_denominator, self.truth_denominator)
        for (tie, worse), weight in self.weights.items():
            checkpoint()
            if tie:
                ratio = unit * fmpq(weight, tie)
                constants[tie + worse] += ratio
                constants[worse] -= ratio
            else:
                slopes[worse] += unit * fmpq(weight, worse)
        terms = [(base, constants[base], slopes[base]) for base in {*constants, *slopes}]
        return PowerSum.of(terms, self.rival_denominator)


class ScoresByCase(NamedTuple):
    """One model's ascending `levels`, and in each case its weight at each level that it can have.

    The levels of a case ascend too. The weights are over `denominator`.
    """

    levels: Sequence[Value]
    cases: Iterable[Mapping[int, Weight]]
    denominator: int


def rank_law(problem: ModelProblem, truth: ScoresByCase, rivals: Sequence[ScoresByCase]) -> RankLaw:
    """The rivals' weights are given a case, such as the class count, and the truth's are joint."""
    units = [share / each.denominator for each, share in zip(rivals, problem.shares, strict=True)]
    whole = math.lcm(*(unit.denominator for unit in units))
    spans = [tied_spans(truth.levels, each.levels) for each in rivals]
    scales, is_lower_better = [int(unit * whole) for unit in units], problem.measure.better is LOWER
    weights: Weights = defaultdict(fmpz)
    for ours, *others in zip(truth.cases, *(each.cases for each in rivals), strict=True):
        checkpoint()
        ties, worse = [fmpz(0)] * len(ours), [fmpz(0)] * len(ours)
        for theirs, tied, scale in zip(others, spans, scales, strict=True):
            listed, below = list(theirs), [0, *accumulate(theirs.values())]
            for at, level in enumerate(ours):
                start = below[bisect_left(listed, tied[level].start)]
                stop = below[bisect_left(listed, tied[level].stop)]
                ties[at] += scale * (stop - start)
                worse[at] += scale * (below[-1] - stop if is_lower_better else start)
        for weight, rank in zip(ours.values(), zip(ties, worse, strict=True), strict=True):
            if any(rank):
                weights[rank] += weight
    return RankLaw(dict(weights), fmpz(truth.denominator), fmpz(whole))


def table_rank_law(problem: ModelProblem, truth: ScoreTable, rivals: list[ScoreTable]) -> RankLaw:
    """For rivals that share no parents, whose cases are the class counts."""

    def scores(table: ScoreTable) -> ScoresByCase:
        levels, columns = range(len(table.levels)), table.weights.ncols()
        cases = (
            {at: weight for at in levels if (weight := table.weights[at, ones % columns])}
            for ones in range(truth.weights.ncols())
        )
        return ScoresByCase(table.levels, cases, table.denominator)

    return rank_law(problem, scores(truth), list(map(scores, rivals)))
