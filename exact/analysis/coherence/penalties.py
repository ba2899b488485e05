"""How well a constant complexity penalty can stand in for the evaluation ratio."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from types import MappingProxyType

from exact.analysis.coherence.comparisons import EQUAL_PRIOR, compare, raw_chance
from exact.analysis.coherence.margins import Margins, Penalty, PenaltyRange, Scores
from exact.analysis.coherence.symbolic_penalties import SymbolicPenalties, symbolic_penalties
from exact.engine.helman import Odds, find_violations, score_pairs
from exact.errors import BudgetError
from exact.measures import LIKELIHOOD, Measure, named
from exact.models import Model
from exact.problems import ModelProblem
from exact.results import Method, Result
from exact.runtime.budget import checkpoint, job
from exact.values import Number, as_integer, quotient

CRITERIA = ("aic", "bic", "mdl")


@dataclass(frozen=True, repr=False)
class Penalties(Result):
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
    _criteria: dict[str, Fraction | None]
    ceiling: Fraction | None
    _margins: Margins
    _chances: tuple[list[int], int]

    method = Method.EXACT

    @property
    def criteria(self) -> Mapping[str, Fraction | None]:
        return MappingProxyType(self._criteria)

    @property
    def unit(self) -> str:
        return self._margins.unit

    def curve(self, most: int = 2000) -> list[tuple[Penalty, Fraction]]:
        """(penalty, the chance just above it) at each step, or at `most` evenly spread ones."""
        weights, whole = self._chances
        steps = range(0, len(weights), math.ceil(len(weights) / most))
        return [(self._margins.threshold(i - 1), quotient(weights[i], whole)) for i in steps]


@job()
def penalties(
    measure: Measure | str,
    first: Model,
    second: Model,
    n: Number,
    *,
    alpha: Number | None = None,
    shared: Number = 0,
    prior: Number = EQUAL_PRIOR,
    beside: Iterable[Measure | str] = CRITERIA,
    features: Number | None = None,
) -> Penalties | SymbolicPenalties:
    """The chance of picking the true one of two models, by the score and by its corrections.

    Either `first`, with the chance `prior`, or `second` generates `n` rows, and `measure` scores
    both. Their first `shared` parents are the same features. With a penalty t, the second model is
    picked when its score is better by more than t; a product's logarithm is penalized.

    The measures in `beside` are used as they are, for comparison. MDL's F is `features`, or else
    the measure's own, or else the number of the two models' parents.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    The result has the chance with no penalty (`raw`), with the best ones (`penalized`, at `best`),
    by the best rule that sees both scores (`best_rule`), by each of `beside` (`criteria`), and by
    the best rule that sees both likelihoods (`ceiling`). With a symbolic strength these are
    polynomial or piecewise, and `best` pairs each interval of strength with its penalties. Raises
    InputError for a bad argument, and BudgetError if N is out of reach.

    >>> found = penalties("er", Model.symmetric(1, "4/5"), Model.symmetric(3, "4/5"), n=10)
    >>> [round(float(p), 4) for p in (found.raw, found.penalized, found.best_rule)]
    [0.7132, 0.7706, 0.7797]
    >>> print(*found.best)
    (1, 2)
    """
    measure = named(measure, alpha)
    pair = compare(measure, first, second, n, shared=shared, prior=prior)
    problem = ModelProblem.of(measure, first, second, n, shared)
    if features is None:
        features = pair.measure.features or max(1, first.k + second.k - problem.shared)
    count = as_integer(features, "features", 1)
    listed = filter(None, beside.split(",")) if isinstance(beside, str) else beside
    others = [_with_features(named(other), count) for other in listed]
    if problem.is_symbolic:
        return symbolic_penalties(pair.title, problem, pair.prior, others)
    pairs = score_pairs(problem, Odds.MARGINS)
    margins = Margins.of(pairs, pair.measure, pairs.leads(pair.prior))
    whole = 2 * pairs.posterior_scales(pair.prior)[2]
    weights = [int((1 - pair.prior) * whole) + gain for gain in margins.doubled_gains()]
    highest = max(weights)
    raw = raw_chance(problem, pair.prior)
    return Penalties(
        pair.title,
        raw,
        quotient(highest, whole),
        margins.ranges([at for at, weight in enumerate(weights) if weight == highest]),
        *_coherent_range(margins),
        raw + find_violations(pairs, pair.measure.better, pair.prior).regret,
        {str(m): _if_affordable(replace(problem, measure=m), pair.prior) for m in others},
        _if_affordable(replace(problem, measure=LIKELIHOOD), pair.prior, best_rule=True),
        margins,
        (weights, whole),
    )


def _with_features(measure: Measure, features: int) -> Measure:
    is_missing = "features" in measure.options and measure.features is None
    return measure.using(features=features) if is_missing else measure


def _coherent_range(margins: Margins) -> tuple[PenaltyRange | None, tuple[Scores, ...]]:
    """A pair allows the penalties above its margin if the first model is the likelier, those
    below if the second is, and else only that one. On a scale with group i at 2i, intersect."""
    for winner, group in margins.fixed.items():
        for pair in group:
            if (pair.lead > 0) - (pair.lead < 0) != winner:
                return None, (pair.scores,)
    placed = [(2 * index, pair) for index, group in enumerate(margins.groups) for pair in group]
    floors = ((at + (pair.lead > 0), pair) for at, pair in placed if pair.lead >= 0)
    ceilings = ((at - (pair.lead < 0), pair) for at, pair in placed if pair.lead <= 0)
    low, raising = max(floors, key=lambda bound: bound[0], default=(-1, None))
    top = 2 * len(margins.groups) - 1
    high, lowering = min(ceilings, key=lambda bound: bound[0], default=(top, None))
    if raising and lowering and low > high:
        return None, (raising.scores, lowering.scores)
    return PenaltyRange(margins.threshold(low // 2), margins.threshold((high + 1) // 2)), ()


def _if_affordable(
    problem: ModelProblem, prior: Fraction, best_rule: bool = False
) -> Fraction | None:
    try:
        chance = raw_chance(problem, prior)
        if best_rule:
            pairs = score_pairs(problem, Odds.VIOLATIONS)
            chance += find_violations(pairs, problem.measure.better, prior).regret
    except BudgetError:
        checkpoint()  # A forecast may refuse this row alone; a spent budget stops the whole job.
        return None
    return chance
