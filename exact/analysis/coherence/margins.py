"""Score pairs in order of the second model's margin: by how much its score is the better.

A constant penalty on the second model is a threshold on that margin. For a product measure
the margin is a difference of logarithms, and infinite where just one score is 0.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Any, NamedTuple, TypeAlias

from exact.engine.helman import Place, ScorePairs
from exact.measures import LOWER, Measure
from exact.results import readable
from exact.runtime.budget import checkpoint
from exact.values import Value, ball, ball_ends, ln, precisions, working_precision

# A float is −inf or inf.
Penalty: TypeAlias = Value | float
Scores: TypeAlias = tuple[Value, Value]

_UNIT = 2**96
# Each level's mark is off by less than 2, so a difference of differences by less than 8.
_SLACK = 8


class PenaltyRange(NamedTuple):
    """The penalties strictly between the ends, or the one penalty that both ends equal."""

    lower: Penalty
    upper: Penalty

    def allows(self, penalty: Value | int) -> bool:
        lower, upper = self
        above = isinstance(lower, float) or lower < penalty
        return lower == upper == penalty or (
            above and (isinstance(upper, float) or upper > penalty)
        )

    def __str__(self) -> str:
        lower, upper = readable(self.lower), readable(self.upper)
        return lower if self.lower == self.upper else f"({lower}, {upper})"


class Pair(NamedTuple):
    """`lead` is P(first true, scores) − P(second true, scores), as a weight or a polynomial."""

    scores: Scores
    lead: Any


@dataclass
class Margins:
    """The possible pairs. `groups` ascend, each of one finite margin. No penalty moves the
    pairs in `fixed`, which are listed under 1, 0 or −1 as the first model wins, ties or loses."""

    measure: Measure
    groups: list[list[Pair]] = field(default_factory=list)
    fixed: defaultdict[int, list[Pair]] = field(default_factory=lambda: defaultdict(list))

    @staticmethod
    def of(pairs: ScorePairs, measure: Measure, leads: Iterable[tuple[Place, Any]]) -> "Margins":
        found, marked = Margins(measure), []
        firsts, seconds = (found._marks(side.scores) for side in (pairs.first, pairs.second))
        for place, lead in leads:
            pair = Pair(pairs.scores(place), lead)
            first, second = firsts[place[0]], seconds[place[1]]
            if first is None or second is None:
                found.fixed[((second is None) - (first is None)) * found._direction].append(pair)
            else:
                marked.append((second - first, pair))
        marked.sort(key=lambda entry: entry[0])
        found.groups = [group for run in _close_runs(marked) for group in found._split(run)]
        return found

    @property
    def unit(self) -> str:
        return "nats" if self.measure.is_product else self.measure.unit or "units of the score"

    def doubled_gains(self) -> list[Any]:
        """Twice what each range of penalties gains over always picking the second model.

        Entry i is for the penalties between the groups i − 1 and i.
        """
        fixed = sum((1 + winner) * pair.lead for winner, own in self.fixed.items() for pair in own)
        steps = (2 * sum(pair.lead for pair in group) for group in self.groups)
        return list(accumulate(steps, initial=fixed))

    def ranges(self, entries: Sequence[int]) -> tuple[PenaltyRange, ...]:
        """The penalties of these ascending entries. Between two, the chance is the mean of both."""
        runs = groupby(enumerate(entries), lambda pair: pair[1] - pair[0])
        spans = ([entry for _, entry in run] for _, run in runs)
        return tuple(PenaltyRange(self.threshold(s[0] - 1), self.threshold(s[-1])) for s in spans)

    def threshold(self, index: int) -> Penalty:
        """The margin of a group, or an infinity past either end."""
        if not 0 <= index < len(self.groups):
            return math.copysign(math.inf, index)
        gap = self._gap(self.groups[index][0].scores)
        return self._direction * (_logarithm(gap) if self.measure.is_product else gap)

    @property
    def _direction(self) -> int:
        return -1 if self.measure.better is LOWER else 1

    def _gap(self, scores: Scores) -> Value:
        first, second = scores
        if self.measure.is_product:
            assert isinstance(first, Fraction)
            return second * (1 / first)
        return second - first

    def _marks(self, scores: Sequence[Value]) -> list[int | None]:
        """Each level's goodness as a certified fixed-point integer; None for a product of 0."""
        return [None if self.measure.is_product and not v else self._mark(v) for v in scores]

    def _mark(self, score: Value) -> int:
        ladder = precisions(192)
        while True:
            with working_precision(next(ladder)):
                value = ball(score).log() if self.measure.is_product else ball(score)
                lower, upper = ball_ends(value * self._direction * _UNIT)
            if upper - lower < 1:
                return math.floor(lower)

    def _split(self, run: list[Pair]) -> list[list[Pair]]:
        """Pairs too close for their marks to order, grouped and ordered exactly."""
        if len(run) == 1:
            return [run]
        checkpoint()
        by_gap: defaultdict[Value, list[Pair]] = defaultdict(list)
        for pair in run:
            by_gap[self._gap(pair.scores)].append(pair)
        return [by_gap[gap] for gap in sorted(by_gap, reverse=self._direction < 0)]


def _logarithm(ratio: Value) -> Value:
    assert isinstance(ratio, Fraction)
    return ln(ratio)


def _close_runs(marked: list[tuple[int, Pair]]) -> Iterator[list[Pair]]:
    start = 0
    for stop in range(1, len(marked) + 1):
        if stop == len(marked) or marked[stop][0] - marked[stop - 1][0] > _SLACK:
            yield [pair for _, pair in marked[start:stop]]
            start = stop
