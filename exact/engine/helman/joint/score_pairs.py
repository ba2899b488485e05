"""The weights of every score pair of two models, under each of them as the truth."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import fmpq, fmpq_poly, fmpz_mat

from exact.engine.helman.joint.laws import JointLaw, row_blocks, tied_spans
from exact.engine.helman.tables.weights import Weight
from exact.measures.definition import LOWER, Better
from exact.runtime.budget import checkpoint
from exact.runtime.caching import cached_property
from exact.values import Value
from exact.values.symbolic import Probability

Place: TypeAlias = tuple[int, int]  # A row and a column.


@dataclass(frozen=True)
class ModelScores:
    """One model's ascending scores, with each one's index as a truth's level and as a rival's."""

    scores: Sequence[Value]
    as_truth: Sequence[int | None]
    as_rival: Sequence[int | None]

    @staticmethod
    def merging(when_true: Sequence[Value], when_rival: Sequence[Value]) -> "ModelScores":
        if when_true == when_rival:
            return ModelScores(when_true, range(len(when_true)), range(len(when_true)))
        truth, rival = ({v: i for i, v in enumerate(each)} for each in (when_true, when_rival))
        extra = [score for score in when_true if score not in rival]
        scores = sorted([*when_rival, *extra]) if extra else when_rival
        return ModelScores(scores, [truth.get(v) for v in scores], [rival.get(v) for v in scores])


class ScorePairs:
    """A grid with a row for each score of the first model and a column for each of the second.

    J is a pair's weight in `forward`, where the first model is true; J′ is that in `backward`.
    """

    def __init__(self, forward: JointLaw, backward: JointLaw) -> None:
        self.forward, self.backward = forward, backward
        self.first = ModelScores.merging(forward.truth_levels, backward.rival_levels)
        self.second = ModelScores.merging(backward.truth_levels, forward.rival_levels)

    def block(self, rows: Sequence[int], columns: Sequence[int]) -> tuple[fmpz_mat, fmpz_mat]:
        """J and J′ for these rows and columns, each over its own law's denominator."""
        first, second = self.first, self.second
        forward = self.forward.block(_at(first.as_truth, rows), _at(second.as_rival, columns))
        backward = self.backward.block(_at(second.as_truth, columns), _at(first.as_rival, rows))
        return forward, backward.transpose()

    def cells(self, only: Place | None = None) -> Iterator[tuple[Place, Weight, Weight]]:
        """Each possible pair's place, J and J′; or just those of one pair."""
        columns = [only[1]] if only else range(len(self.second.scores))
        for rows in [[only[0]]] if only else row_blocks(self.first.scores, columns):
            forward, backward = self.block(rows, columns)
            for row, owns, others in zip(rows, forward.tolist(), backward.tolist(), strict=True):
                for column, own, other in zip(columns, owns, others, strict=True):
                    if own or other:
                        yield (row, column), own, other

    def chances(
        self, only: Place | None = None
    ) -> Iterator[tuple[Place, Probability, Probability]]:
        """`cells` as probabilities."""
        for place, own, other in self.cells(only):
            yield place, self.forward.probability(own), self.backward.probability(other)

    def leads(self, prior: Fraction) -> Iterator[tuple[Place, int]]:
        """P(first true, pair) − P(second true, pair), over the d of `posterior_scales`."""
        ours, theirs, _ = self.posterior_scales(prior)
        return ((place, int(own * ours - other * theirs)) for place, own, other in self.cells())

    def polynomials(
        self, prior: Fraction, only: Place | None = None
    ) -> Iterator[tuple[Place, fmpq_poly, fmpq_poly]]:
        """P(first true, pair) and P(second true, pair), as polynomials in the symbol."""
        share, forward, backward = fmpq(*prior.as_integer_ratio()), self.forward, self.backward
        for place, own, other in self.cells(only):
            checkpoint()
            ours = share * forward.scaling.polynomial(own, forward.denominator)
            yield (
                place,
                ours,
                (1 - share) * backward.scaling.polynomial(other, backward.denominator),
            )

    def scores(self, place: Place) -> tuple[Value, Value]:
        return self.first.scores[place[0]], self.second.scores[place[1]]

    def preference(self, place: Place, better: Better) -> int:
        """1, 0 or −1 as the first model's score is the better, equal or the worse."""
        tie = self.ties[place[0]]
        order = (place[1] < tie.start) - (place[1] >= tie.stop)
        return -order if better is LOWER else order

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


def _at(indices: Sequence[int | None], positions: Sequence[int]) -> list[int | None]:
    return [indices[position] for position in positions]
