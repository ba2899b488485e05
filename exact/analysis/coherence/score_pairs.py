"""The weights of every score pair of two models, under each of them as the truth."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from flint import fmpz_mat

from exact.analysis.lookups import row_blocks
from exact.engine.exact.weighing import Probability, Weight
from exact.engine.laws import Law
from exact.runtime.budget import checkpoint
from exact.values import Value


@dataclass(frozen=True)
class Levels:
    """One model's ascending scores, with each one's index as a truth's level and as a rival's."""

    scores: Sequence[Value]
    as_truth: Sequence[int | None]
    as_rival: Sequence[int | None]

    @staticmethod
    def merging(when_true: Sequence[Value], when_rival: Sequence[Value]) -> "Levels":
        if when_true == when_rival:
            return Levels(when_true, range(len(when_true)), range(len(when_true)))
        truth, rival = ({v: i for i, v in enumerate(each)} for each in (when_true, when_rival))
        extra = [score for score in when_true if score not in rival]
        scores = sorted([*when_rival, *extra]) if extra else when_rival
        return Levels(scores, [truth.get(v) for v in scores], [rival.get(v) for v in scores])


class ScorePairs:
    """A grid with a row for each score of the first model and a column for each of the second.

    J is a pair's weight in `forward`, where the first model is true; J′ is that in `backward`.
    """

    def __init__(self, forward: Law, backward: Law) -> None:
        self.forward, self.backward = forward, backward
        self.first = Levels.merging(forward.truth_levels, backward.rival_levels)
        self.second = Levels.merging(backward.truth_levels, forward.rival_levels)

    def block(self, rows: Sequence[int], columns: Sequence[int]) -> tuple[fmpz_mat, fmpz_mat]:
        """J and J′ for these rows and columns, each over its own law's denominator."""
        first, second = self.first, self.second
        forward = self.forward.block(_at(first.as_truth, rows), _at(second.as_rival, columns))
        backward = self.backward.block(_at(second.as_truth, columns), _at(first.as_rival, rows))
        return forward, backward.transpose()

    def lines(self) -> Iterator[tuple[int, list[Weight], list[Weight]]]:
        """Each row's index, with its J and J′."""
        columns = range(len(self.second.scores))
        for rows in row_blocks(self.first.scores, columns):
            forward, backward = self.block(rows, columns)
            yield from zip(rows, forward.tolist(), backward.tolist(), strict=True)

    def posterior_scales(self, prior: Fraction) -> tuple[int, int, int]:
        """(a, b, d): a·J/d is P(first true, pair), and b·J′/d is P(second true, pair)."""
        ours, theirs = prior / self.forward.denominator, (1 - prior) / self.backward.denominator
        common = math.lcm(ours.denominator, theirs.denominator)
        return int(ours * common), int(theirs * common), common

    @cached_property
    def ties(self) -> list[range]:
        """For each row, the columns of equal score: lower scores come before, higher after."""
        return tied_spans(self.first.scores, self.second.scores)

    def chance_when_true(self, model: int, level: int) -> Probability:
        """The chance that model 0 or 1 scores its `level`-th score when it is true."""
        law, levels = (self.backward, self.second) if model else (self.forward, self.first)
        index = levels.as_truth[level]
        return law.probability(0 if index is None else law.truth_weights[index])


def tied_spans(ours: Sequence[Value], theirs: Sequence[Value]) -> list[range]:
    """For each of our ascending levels, the indices of theirs that equal it: one or none."""
    if ours == theirs:  # Ordering long fractions costs far more than seeing them equal.
        return [range(index, index + 1) for index in range(len(ours))]
    spans, start = [], 0
    for level in ours:
        checkpoint()
        while start < len(theirs) and theirs[start] < level:
            start += 1
        spans.append(range(start, start + (start < len(theirs) and theirs[start] == level)))
    return spans


def _at(indices: Sequence[int | None], positions: Sequence[int]) -> list[int | None]:
    return [indices[position] for position in positions]
