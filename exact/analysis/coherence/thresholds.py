"""The values of pr at which a score pair, or a whole measure, is coherent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from exact.analysis.coherence.comparisons import EQUAL_PRIOR, compare
from exact.analysis.strengths.interpolation import has_fixed_order, symbol_of
from exact.engine.helman import Odds, Place, ScorePairs, score_pairs
from exact.errors import InputError, quoted
from exact.measures import Measure, named
from exact.models import Model
from exact.problems import ModelProblem
from exact.results import Result, readable
from exact.runtime.budget import job
from exact.values import LogSum, Number, Value, find_level
from exact.values.algebra.polynomial_signs import (
    STRENGTHS,
    Interval,
    intersection,
    joined,
    roots_in,
    sign_chart,
)
from exact.values.symbolic import Expression


def strength() -> Expression:
    """The symbol pr. Importing sympy takes most of a second, so it waits until now."""
    import sympy

    symbol: Expression = sympy.Symbol("pr")
    return symbol


class ThresholdRow(NamedTuple):
    """Where a score pair is coherent, and where it is not reversed: the strictly worse score is
    not that of the strictly likelier model. A pair is both wherever it cannot occur."""

    scores: tuple[Value, Value]
    coherent: tuple[Interval, ...]
    unreversed: tuple[Interval, ...]


@dataclass(frozen=True, repr=False)
class Thresholds(Result):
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


@job()
def thresholds(
    measure: Measure | str,
    first: Model | Number,
    second: Model | Number,
    n: Number,
    scores: Sequence[Number | LogSum] | None = None,
    *,
    alpha: Number | None = None,
    shared: Number = 0,
    prior: Number = EQUAL_PRIOR,
) -> Thresholds:
    """The intervals of pr in (1/2, 1] on which each score pair, or the one given, is coherent.

    Either `first`, with the chance `prior`, or `second` generates `n` rows, and `measure` scores
    both. Each is a number of parents, for a symmetric model, or a Model whose θ may hold one
    symbol. Their first `shared` parents are the same features. `scores` picks one pair; those of
    `likelihood` are given as hit counts.

    A pair is coherent where the model with the better score is the likelier, or a tie has even
    odds. That is the sign of a polynomial in pr, whose real roots are isolated exactly.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    The result has `rows`, one for each pair, and the intervals on which all are `coherent` or at
    least `unreversed`. Raises InputError if the models have no symbol or several, or the scores
    cannot occur, and BudgetError if N is out of reach.

    >>> thresholds("er", 1, 5, n=10, scores=(1, 0)).coherent
    ((0.9916704605…, 1],)
    """
    measure = named(measure, alpha)
    models = [
        m if isinstance(m, Model) else Model.symmetric(m, strength()) for m in (first, second)
    ]
    pair = compare(measure, models[0], models[1], n, shared=shared, prior=prior)
    _check_symbols(pair.measure, models)
    problem = ModelProblem.of(measure, models[0], models[1], n, shared)
    pairs = score_pairs(problem, Odds.FEW if scores else Odds.ROOTS)
    only = None if scores is None else _place(pairs, scores)
    rows = tuple(_rows(pairs, only, pair.measure, pair.prior))
    if not rows:
        raise InputError("these two scores cannot occur together at any pr")
    coherent = _common([r.coherent for r in rows])
    unreversed = _common([r.unreversed for r in rows])
    hits = "; scores are hit counts" if pair.measure.uses_theta else ""
    return Thresholds(pair.title + hits, rows, coherent, unreversed)


def _check_symbols(measure: Measure, models: Sequence[Model]) -> None:
    if not any(model.is_symbolic for model in models):
        raise InputError("thresholds need one symbol: give at least one model as a number k")
    if not has_fixed_order(measure, models):
        raise InputError(f"thresholds of {measure.name} need both models to be given as numbers k")
    symbol_of(models, STRENGTHS)


def _place(pairs: ScorePairs, scores: Sequence[Number | LogSum]) -> Place:
    if isinstance(scores, str) or len(scores) != 2:
        raise InputError("scores must be a pair: the first model's and the second's")
    indices = []
    for name, side, score in zip(
        ("first", "second"), (pairs.first, pairs.second), scores, strict=True
    ):
        if (index := find_level(side.scores, score)) is None:
            raise InputError(f"the {name} model cannot score {quoted(readable(score))} here")
        indices.append(index)
    return indices[0], indices[1]


def _rows(
    pairs: ScorePairs, only: Place | None, measure: Measure, prior: Fraction
) -> Iterator[ThresholdRow]:
    for place, ours, theirs in pairs.polynomials(prior, only):
        preference, coherent, unreversed = pairs.preference(place, measure.better), [], []
        for part, sign in sign_chart(ours - theirs, STRENGTHS):
            if sign == preference:
                coherent.append(part)
            elif sign == 0:
                coherent += [Interval(root, root) for root in roots_in(ours + theirs, part)]
            if sign * preference >= 0:
                unreversed.append(part)
        yield ThresholdRow(pairs.scores(place), tuple(joined(coherent)), tuple(joined(unreversed)))


def _common(sets: Sequence[Sequence[Interval]]) -> tuple[Interval, ...]:
    return tuple(reduce(intersection, sets, [STRENGTHS]))
