"""The law of how the truth ranks against one rival, given all that the rivals have in common.

Given the class count, rivals score independently. If one ties the truth with chance a and does
worse with chance b, the truth is picked among W models with chance ((a + b)^W − b^W)/(W·a).
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import TypeAlias

from flint import arb, fmpq, fmpz

from exact.engine.helman.joint.laws import tied_spans
from exact.engine.helman.ranks.power_sums import PowerSum, log_ratio
from exact.engine.helman.tables.score_tables import ScoreTable
from exact.measures import LOWER
from exact.measures.definition import Better
from exact.runtime.budget import checkpoint
from exact.runtime.caching import cached_property
from exact.runtime.progress import track
from exact.values import quotient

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


def rank_law(
    truth: ScoreTable, rivals: Sequence[tuple[ScoreTable, Fraction]], better: Better
) -> RankLaw:
    """Against a rival that has each table with the chance given beside it."""
    units = [share / table.denominator for table, share in rivals]
    whole = math.lcm(*(unit.denominator for unit in units))
    sides = [
        _side(truth, table, int(unit * whole), better)
        for (table, _), unit in zip(rivals, units, strict=True)
    ]
    weights: Weights = defaultdict(fmpz)
    for ones in track(range(truth.weights.ncols()), "class counts"):
        checkpoint()
        for weight, *chances in zip(_column(truth, ones), *map(next, sides), strict=True):
            tie, worse = map(sum, zip(*chances, strict=True))
            if weight and (tie or worse):
                weights[fmpz(tie), fmpz(worse)] += weight
    return RankLaw(dict(weights), fmpz(truth.denominator), fmpz(whole))


def _tie_and_worse(
    spans: Sequence[range], weights: Sequence[fmpz], better: Better
) -> list[tuple[fmpz, fmpz]]:
    """(tying, doing worse) for each span of tied levels, given a rival's weight at each level."""
    below = [fmpz(0), *accumulate(weights)]
    return [
        (below[stop] - below[start], below[-1] - below[stop] if better is LOWER else below[start])
        for start, stop in ((span.start, span.stop) for span in spans)
    ]


def _side(
    truth: ScoreTable, rival: ScoreTable, scale: int, better: Better
) -> Iterator[list[tuple[fmpz, fmpz]]]:
    spans = tied_spans(truth.levels, rival.levels)
    for ones in range(truth.weights.ncols()):
        yield _tie_and_worse(spans, [weight * scale for weight in _column(rival, ones)], better)


def _column(table: ScoreTable, ones: int) -> list[fmpz]:
    column = ones if table.weights.ncols() > 1 else 0
    return [table.weights[level, column] for level in range(len(table.levels))]
