"""How well a constant complexity penalty can stand in for the evaluation ratio."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, groupby
from types import MappingProxyType
from typing import NamedTuple

from exact.analysis.coherence.advantages import Advantages, Pair, Penalty, Scores, ordering_cost
from exact.analysis.coherence.comparisons import EQUAL_PRIOR, compare
from exact.analysis.coherence.raw_chances import raw_chance
from exact.analysis.coherence.score_pairs import ScorePairs
from exact.analysis.coherence.violations import find_violations, scanning_cost
from exact.analysis.lookups import Laws
from exact.engine.planner import Experiment
from exact.errors import BudgetError, InputError
from exact.measures import LIKELIHOOD, Measure, named
from exact.models import Model
from exact.reports.table import Report, Reportable, readable
from exact.runtime.budget import checkpoint, job
from exact.values import Number, Value, as_integer, quotient

CRITERIA = ("aic", "bic", "mdl")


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


@dataclass(frozen=True, repr=False)
class Penalties(Reportable):
    """Made by `penalties`. Each chance is that of picking the true model, ties going to a coin.

    `best` holds every penalty with the chance `penalized`, and `coherent` every coherent one.
    If there is none, `obstacle` has one or two score pairs that no penalty orders as the
    posterior does. A chance in `criteria`, or `ceiling`, is None if it is past the budget.
    """

    title: str
    raw: Fraction
    penalized: Fraction
    best: tuple[PenaltyRange, ...]
    coherent: PenaltyRange | None
    obstacle: tuple[Scores, ...]
    best_rule: Fraction
    criteria: Mapping[str, Fraction | None]
    ceiling: Fraction | None
    _advantages: Advantages
    _chances: tuple[list[int], int]

    method = "exact"

    @property
    def unit(self) -> str:
        measure = self._advantages.measure
        return "nats" if measure.is_product else measure.unit or "units of the score"

    def curve(self, most: int = 2000) -> list[tuple[Penalty, Fraction]]:
        """(penalty, the chance just above it) at each step, or at `most` evenly spread ones."""
        weights, whole = self._chances
        steps = range(0, len(weights), math.ceil(len(weights) / most))
        return [(self._advantages.threshold(i - 1), quotient(weights[i], whole)) for i in steps]

    def report(self) -> Report:
        rules = {
            "raw score": self.raw,
            "best constant penalty": self.penalized,
            "best rule on the two scores": self.best_rule,
            **self.criteria,
            "likelihood with known θ": self.ceiling,
        }
        pairs = " and ".join(f"({readable(a)}, {readable(b)})" for a, b in self.obstacle)
        coherence = (
            f"Coherent penalties: {self.coherent}."
            if self.coherent
            else f"No constant penalty is coherent: none agrees with the posterior at {pairs}."
        )
        best = " and ".join(map(str, self.best))
        return Report(
            f"Corrections of {self.title}",
            ("rule", "picks the truth"),
            [(rule, "past the budget" if p is None else p) for rule, p in rules.items()],
            [
                f"Best penalties on the second model, in {self.unit}: {best}.",
                coherence,
                "Method: exact, over all datasets.",
            ],
        )


@job()
def penalties(
    measure: Measure | str,
    first: Model,
    second: Model,
    n: Number,
    *,
    shared: Number = 0,
    prior: Number = EQUAL_PRIOR,
    beside: Iterable[Measure | str] = CRITERIA,
    features: Number | None = None,
) -> Penalties:
    """The chance of picking the true one of two models, by the score and by its corrections.

    With a penalty t, the second model is picked when its score is better by more than t; a
    product's logarithm is penalized. The measures in `beside` are used as they are, MDL with
    the measure's `features` or those given, and else with just the two models' parents.

    >>> found = penalties("er", Model.symmetric(1, "4/5"), Model.symmetric(3, "4/5"), n=10)
    >>> [round(float(p), 4) for p in (found.raw, found.penalized, found.best_rule)]
    [0.7132, 0.7706, 0.7797]
    >>> print(*found.best)
    (1, 2)
    """
    pair = compare(measure, first, second, n, shared=shared, prior=prior)
    if pair.method == "symbolic":
        raise InputError("penalties need numbers for θ, not a symbol")
    experiment = Experiment.of(measure, first, second, n, shared)
    if features is None:
        features = pair.measure.features or max(1, first.k + second.k - experiment.shared)
    count = as_integer(features, "features", 1)
    listed = filter(None, beside.split(",")) if isinstance(beside, str) else beside
    others = [_with_features(named(other), count) for other in listed]
    pairs = ScorePairs(*Laws(experiment, experiment.swapped()).whole(ordering_cost))
    advantages = Advantages.of(pairs, pair.measure, pair.prior)
    whole = 2 * pairs.posterior_scales(pair.prior)[2]
    fixed = sum((1 + winner) * _lead(group) for winner, group in advantages.fixed.items())
    # weights[i] is the chance with a penalty between groups i − 1 and i.
    steps = (2 * _lead(group) for group in advantages.groups)
    weights = list(accumulate(steps, initial=int((1 - pair.prior) * whole) + fixed))
    raw = raw_chance(experiment, pair.prior)
    return Penalties(
        pair.title,
        raw,
        quotient(max(weights), whole),
        tuple(_best_ranges(advantages, weights)),
        *_coherent_range(advantages),
        raw + find_violations(pairs, pair.measure.better, pair.prior).regret,
        MappingProxyType(
            {str(m): _if_affordable(replace(experiment, measure=m), pair.prior) for m in others}
        ),
        _if_affordable(replace(experiment, measure=LIKELIHOOD), pair.prior, best_rule=True),
        advantages,
        (weights, whole),
    )


def _with_features(measure: Measure, features: int) -> Measure:
    is_missing = "features" in measure.options and measure.features is None
    return measure.using(features=features) if is_missing else measure


def _lead(group: Iterable[Pair]) -> int:
    return sum(pair.lead for pair in group)


def _best_ranges(advantages: Advantages, weights: list[int]) -> Iterator[PenaltyRange]:
    """At a group's own advantage the chance is the mean of both sides', so ranges are open."""
    highest = max(weights)
    for is_best, run in groupby(range(len(weights)), lambda index: weights[index] == highest):
        if is_best:
            gaps = list(run)
            yield PenaltyRange(advantages.threshold(gaps[0] - 1), advantages.threshold(gaps[-1]))


def _coherent_range(advantages: Advantages) -> tuple[PenaltyRange | None, tuple[Scores, ...]]:
    """A pair allows the penalties above its advantage if the first model is the likelier, those
    below if the second is, and else only that one. On a scale with group i at 2i, intersect."""
    for winner, group in advantages.fixed.items():
        for pair in group:
            if (pair.lead > 0) - (pair.lead < 0) != winner:
                return None, (pair.scores,)
    placed = [(2 * index, pair) for index, group in enumerate(advantages.groups) for pair in group]
    floors = ((at + (pair.lead > 0), pair) for at, pair in placed if pair.lead >= 0)
    ceilings = ((at - (pair.lead < 0), pair) for at, pair in placed if pair.lead <= 0)
    low, raising = max(floors, key=lambda bound: bound[0], default=(-1, None))
    top = 2 * len(advantages.groups) - 1
    high, lowering = min(ceilings, key=lambda bound: bound[0], default=(top, None))
    if raising and lowering and low > high:
        return None, (raising.scores, lowering.scores)
    return PenaltyRange(advantages.threshold(low // 2), advantages.threshold((high + 1) // 2)), ()


def _if_affordable(
    experiment: Experiment, prior: Fraction, best_rule: bool = False
) -> Fraction | None:
    try:
        chance = raw_chance(experiment, prior)
        if best_rule:
            pairs = ScorePairs(*Laws(experiment, experiment.swapped()).whole(scanning_cost))
            chance += find_violations(pairs, experiment.measure.better, prior).regret
    except BudgetError:
        checkpoint()  # A forecast may refuse this row alone; a spent budget stops the whole job.
        return None
    return chance
