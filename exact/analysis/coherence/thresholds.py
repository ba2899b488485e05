"""The values of pr at which a score pair, or a whole measure, is coherent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import sympy
from flint import fmpq, fmpq_poly

from exact.analysis.coherence.comparisons import EQUAL_PRIOR, compare
from exact.analysis.coherence.score_pairs import ScorePairs
from exact.analysis.lookups import Laws
from exact.engine.exact.weighing import Weighing, Weight
from exact.engine.planner import Experiment
from exact.errors import InputError, quoted
from exact.measures import LOWER, Measure
from exact.models import Model
from exact.reports.table import Report, Reportable, readable
from exact.runtime.budget import Cost, checkpoint, job
from exact.values import LogSum, Number, Value, find_level
from exact.values.polynomial_signs import (
    STRENGTHS,
    Interval,
    intersection,
    joined,
    roots_in,
    sign_chart,
    signs_on,
)

PR = sympy.Symbol("pr")


class ThresholdRow(NamedTuple):
    """Where a score pair is coherent, and where it is not reversed: the strictly worse score is
    not that of the strictly likelier model. A pair is both wherever it cannot occur."""

    scores: tuple[Value, Value]
    coherent: tuple[Interval, ...]
    unreversed: tuple[Interval, ...]


@dataclass(frozen=True, repr=False)
class Thresholds(Reportable):
    """Made by `thresholds`. `coherent` and `unreversed` are what all `rows` have in common."""

    title: str
    rows: tuple[ThresholdRow, ...]
    coherent: tuple[Interval, ...]
    unreversed: tuple[Interval, ...]

    method = "symbolic, by real-root isolation for every pr in (1/2, 1]"

    @property
    def violating(self) -> tuple[ThresholdRow, ...]:
        """The rows that are not coherent at some pr."""
        return tuple(row for row in self.rows if row.coherent != (STRENGTHS,))

    def report(self) -> Report:
        shown = self.violating if len(self.rows) > 1 else self.rows
        rest = (
            f"Score pairs not shown, being coherent at every pr: {len(self.rows) - len(shown):,}."
        )
        return Report(
            f"Thresholds of {self.title}",
            ("first score", "second score", "coherent at", "not reversed at"),
            [(*scores, _text(coherent), _text(kept)) for scores, coherent, kept in shown],
            [
                *[
                    rest,
                    f"All pairs are coherent at: {_text(self.coherent)}.",
                    f"No pair is reversed at: {_text(self.unreversed)}.",
                ]
                * (len(self.rows) > 1),
                f"Method: {self.method}.",
            ],
        )


@job()
def thresholds(
    measure: Measure | str,
    first: Model | Number,
    second: Model | Number,
    n: Number,
    scores: Sequence[Number | LogSum] | None = None,
    *,
    shared: Number = 0,
    prior: Number = EQUAL_PRIOR,
) -> Thresholds:
    """The intervals of pr in (1/2, 1] on which each score pair, or the one given, is coherent.

    A model is a number of parents, for a symmetric one, or a Model whose θ may hold one symbol.
    The scores of `likelihood` are given as hit counts.

    >>> thresholds("er", 1, 5, n=10, scores=(1, 0)).coherent
    ((0.9916704605…, 1],)
    """
    models = [m if isinstance(m, Model) else Model.symmetric(m, PR) for m in (first, second)]
    pair = compare(measure, models[0], models[1], n, shared=shared, prior=prior)
    _check_symbols(pair.measure, models)
    experiment = Experiment.of(measure, models[0], models[1], n, shared)
    laws = Laws(experiment, experiment.swapped()).whole(None if scores else _isolating_cost)
    pairs = ScorePairs(*laws)
    rows = tuple(_rows(pairs, _cells(pairs, scores), pair.measure, pair.prior))
    if not rows:
        raise InputError("these two scores cannot occur together at any pr")
    coherent, unreversed = (
        _common([r.coherent for r in rows]),
        _common([r.unreversed for r in rows]),
    )
    hits = "; scores are hit counts" if pair.measure.uses_theta else ""
    return Thresholds(pair.title + hits, rows, coherent, unreversed)


def _check_symbols(measure: Measure, models: Sequence[Model]) -> None:
    weighings = [Weighing.of(model, 1) for model in models]
    if len({weighing.symbol for weighing in weighings} - {None}) != 1:
        raise InputError("thresholds need one symbol: give at least one model as a number k")
    if measure.uses_theta and not all(
        m.pr is not None and m.pr.is_Symbol if m.is_symbolic else False for m in models
    ):
        raise InputError(f"thresholds of {measure.name} need both models to be given as numbers k")
    for model, weighing in zip(models, weighings, strict=True):
        for theta, _ in model.groups:
            chances = (
                weighing.polynomial(w, weighing.scale) for w in weighing.class_weights(theta)
            )
            if any(-1 in signs_on(chance, STRENGTHS) for chance in chances):
                raise InputError(f"θ = {theta} is not a probability on all of {STRENGTHS}")


def _cells(
    pairs: ScorePairs, scores: Sequence[Number | LogSum] | None
) -> Iterator[tuple[int, int, Weight, Weight]]:
    """(row, column, J, J′) for the pair asked for, or for all."""
    if scores is None:
        for row, forward, backward in pairs.lines():
            for column, weights in enumerate(zip(forward, backward, strict=True)):
                yield row, column, *weights
        return
    if isinstance(scores, str) or len(scores) != 2:
        raise InputError("scores must be a pair: the first model's and the second's")
    indices = []
    for name, side, score in zip(
        ("first", "second"), (pairs.first, pairs.second), scores, strict=True
    ):
        if (index := find_level(side.scores, score)) is None:
            raise InputError(f"the {name} model cannot score {quoted(readable(score))} here")
        indices.append(index)
    own, other = pairs.block(indices[:1], indices[1:])
    yield indices[0], indices[1], own[0, 0], other[0, 0]


def _rows(
    pairs: ScorePairs,
    cells: Iterator[tuple[int, int, Weight, Weight]],
    measure: Measure,
    prior: Fraction,
) -> Iterator[ThresholdRow]:
    share = fmpq(prior.numerator, prior.denominator)
    for row, column, own, other in cells:
        if own or other:
            checkpoint()
            ours = share * pairs.forward.weighing.polynomial(own, pairs.forward.denominator)
            theirs = (1 - share) * pairs.backward.weighing.polynomial(
                other, pairs.backward.denominator
            )
            tie = pairs.ties[row]
            order = (column < tie.start) - (column >= tie.stop)
            scores = pairs.first.scores[row], pairs.second.scores[column]
            yield _row(scores, ours, theirs, -order if measure.better is LOWER else order)


def _row(
    scores: tuple[Value, Value], ours: fmpq_poly, theirs: fmpq_poly, preference: int
) -> ThresholdRow:
    coherent, unreversed = [], []
    for part, sign in sign_chart(ours - theirs, STRENGTHS):
        if sign == preference:
            coherent.append(part)
        elif sign == 0:
            coherent += [Interval(root, root) for root in roots_in(ours + theirs, part)]
        if sign * preference >= 0:
            unreversed.append(part)
    return ThresholdRow(scores, tuple(joined(coherent)), tuple(joined(unreversed)))


def _common(sets: Sequence[Sequence[Interval]]) -> tuple[Interval, ...]:
    return tuple(reduce(intersection, sets, [STRENGTHS]))


def _isolating_cost(rows: float, columns: float, bits: float) -> Cost:
    return Cost(rows * columns * (1.5e-4 + bits**2 * 6e-11), rows * columns * 600)


def _text(parts: Sequence[Interval]) -> str:
    return " and ".join(map(str, parts)) or "no pr"
