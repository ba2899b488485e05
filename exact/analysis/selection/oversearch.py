"""Oversearch: the W at which evaluating one more model makes finding the truth less likely."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, groupby, pairwise, repeat
from typing import NamedTuple

from exact.analysis.selection.model_counts import as_space, spread
from exact.engine.helman import (
    Bounds,
    Chance,
    RankLaw,
    Ranks,
    bounds,
    certified_chance,
    chance,
    ranks_of,
    sign_changes,
)
from exact.measures import Measure, named
from exact.models import Model
from exact.problems import ModelProblem
from exact.results import Result, readable, row_repr
from exact.runtime.budget import job
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer

_TRENDS = {1: "rises", 0: "is level", -1: "falls"}


class Stretch(NamedTuple):
    """PSelect `trend` at every step from W = `start` to `stop`; None stands for no end.

    `gain` is W·S(W) at `stop`, or its limit: PSelect(W) as a multiple of PSelect(1).
    """

    start: int
    stop: int | None
    trend: str
    gain: Chance | float

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class Oversearch(Result):
    """Made by `oversearch`. True if PSelect falls anywhere.

    `best` is the least W with the highest PSelect, or None if that is only approached as W grows.
    """

    title: str
    _ranks: RankLaw
    q: int | None
    stretches: tuple[Stretch, ...]
    best: int | None

    def __bool__(self) -> bool:
        return bool(self.falls)

    @property
    def falls(self) -> tuple[Stretch, ...]:
        return tuple(stretch for stretch in self.stretches if stretch.trend == "falls")

    @property
    def method(self) -> str:
        reach = "every W" if self.q is None else f"every W up to {readable(self.q)}"
        return f"certified signs, for {reach}"

    @job()
    def curve(self) -> list[tuple[int, Chance]]:
        """(W, W·S(W)) at the turns, and at enough other W to draw it."""
        turns = [stretch.start for stretch in self.stretches]
        last = self.q or 100 * max(*turns, 10)
        marks = spread(1, last) if last < 10**30 else []
        steps = (1 << (last.bit_length() * step // 60) for step in range(60))
        ws = sorted(w for w in {*turns, *marks, *steps, *range(1, 10), last} if w <= last)
        return [(w, certified_chance(self._ranks, w, 6, Fraction(w))) for w in ws]


@job()
def oversearch(
    measure: Measure | str,
    truth: Model,
    rival: Model | Sequence[Model],
    n: Number,
    q: Number | None = None,
    digits: Number = DEFAULT_DIGITS,
    *,
    alpha: Number | None = None,
    shares: str | Sequence[Number] | None = None,
    shared: Number = 0,
) -> Oversearch:
    """Where PSelect(W) rises and falls, for every W, or every W up to `q`.

    PSelect(W) is the chance that W models, drawn from a space of `q`, include `truth`, and that
    `measure` picks it on `n` rows. Where it falls, scoring more models does harm. The others are
    like `rival`, or like a list of models in the proportions `shares`; their first `shared`
    parents are the truth's. Gains too long to write out are certified to `digits` digits.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    The result has `stretches` of W, those of them that are `falls`, and the `best` W. Raises
    InputError for a bad argument, and BudgetError if N is out of reach.

    >>> found = oversearch("er", Model.symmetric(1, "4/5"), Model.symmetric(3, "4/5"), n=10)
    >>> [stretch[:3] for stretch in found.stretches]
    [(1, 2, 'falls'), (2, None, 'rises')]
    """
    measure = named(measure, alpha)
    problem, space = ModelProblem.among(measure, truth, rival, n, shared, shares), as_space(q, 1)
    wanted = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    ranks = ranks_of(problem, Ranks([2], [256] * 8))
    starts = [*trends(ranks, space), (space, 0)]
    stretches = tuple(
        Stretch(start, stop, _TRENDS[sign], _gain(ranks, stop, wanted))
        for (start, sign), (stop, _) in pairwise(starts)
        if start is not None
    )
    return Oversearch(
        problem.title(second="rivals"), ranks, space, stretches, _best(ranks, stretches)
    )


def trends(ranks: RankLaw, q: int | None) -> Iterator[tuple[int, int]]:
    """(W, sign) wherever PSelect(W + 1) − PSelect(W) takes a new sign, for W < q."""
    if q == 1:
        return
    step = 2 * ranks.exact(2) - 1
    later = sign_changes(ranks.powers.steps(), 2, None if q is None else q - 1)
    signs = chain([(1, (step > 0) - (step < 0))], later if q != 2 else [])
    for _, run in groupby(signs, key=lambda change: change[1]):
        yield next(run)


def _gain(ranks: RankLaw, w: int | None, digits: int) -> Chance | float:
    if w is not None:
        return chance(ranks, w, digits, Fraction(w))
    constant, slope = ranks.powers.lasting()
    return math.inf if slope else constant


def _best(ranks: RankLaw, stretches: Sequence[Stretch]) -> int | None:
    peaks = [stretch.stop for stretch in stretches if stretch.trend == "rises"]
    if None in peaks and ranks.powers.lasting()[1]:
        return None
    best: int | None = 1
    for peak in peaks:
        ladders = zip(_gain_bounds(ranks, peak), _gain_bounds(ranks, best), strict=False)
        for (low, high), (best_low, best_high) in ladders:
            if high <= best_low:
                break
            if low >= best_high:
                best = peak
                break
    return best


def _gain_bounds(ranks: RankLaw, w: int | None) -> Iterator[Bounds]:
    if w is None:
        limit = ranks.powers.lasting()[0]
        return repeat((limit, limit))
    return ((w * low, w * high) for low, high in bounds(ranks, w))
