"""How many runs a sampled evaluation ratio needs, and what a given number of runs can deliver."""

import math
from dataclasses import dataclass
from fractions import Fraction

from exact.errors import InputError, argument
from exact.measures import Measure, named
from exact.models import Model
from exact.results import Result
from exact.runtime import budget
from exact.sampling.intervals import as_rate
from exact.sampling.simulation.experiment import Experiment
from exact.sampling.simulation.samples import DEFAULT_CONFIDENCE
from exact.sampling.validation.ratio_counts import RatioChances
from exact.sampling.validation.reported import Reported
from exact.sampling.validation.tails import normal_quantile, square_root
from exact.sampling.validation.targets import ratio_targets
from exact.sampling.validation.verdicts import PValue
from exact.values import Number, TypedScore, Value
from exact.values.tolerances import as_runs

DEFAULT_ERROR = "0.05"


@dataclass(frozen=True)
class RatioPlan:
    """One ratio. A field is None where it was not asked for, or where the ratio is 0 or ∞.

    A joint hit is a run, with the other model true, in which both scores occur. `runs_needed` reach
    the error asked for. The given runs should hold `expected_hits`, while the `observed` ratio
    implies `implied_hits` and has a `p_value`.
    """

    ratio: Fraction | float | None
    hit_probability: Fraction
    runs_needed: int | None
    expected_hits: Fraction | None
    relative_standard_error: float | None
    observed: Fraction | float | None
    implied_hits: Fraction | None
    p_value: PValue | None


@dataclass(frozen=True, repr=False)
class RunPlan(Result):
    """Made by `plan`. `ratios` holds the first model's plan, then the second's."""

    experiment: Experiment
    scores: tuple[Value, Value]
    error: Fraction
    confidence: Fraction
    runs: int | None
    ratios: tuple[RatioPlan, RatioPlan]

    method = (
        "exact ratios and expected hits; runs and errors numerical, by the normal approximation"
    )


@budget.job()
def plan(
    measure: Measure | str,
    first: Model,
    second: Model,
    n: Number,
    *,
    alpha: Number | None = None,
    scores: tuple[TypedScore, TypedScore],
    error: Number = DEFAULT_ERROR,
    confidence: Number = DEFAULT_CONFIDENCE,
    runs: Number | None = None,
    observed: tuple[Number, Number] | None = None,
    shared: Number = 0,
) -> RunPlan:
    """The runs that put each sampled ratio at `scores` within a relative `error` of the truth.

    That is to hold with the probability `confidence`, by the normal approximation to the estimate's
    logarithm. `measure`, `first`, `second`, `n` and `shared` are as in `sample_comparison`. With
    `runs`, the plan also says what so many runs deliver; with the two `observed` ratios of such a
    simulation, how many joint hits they imply.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    Returns a RunPlan. Raises InputError for a bad argument or scores that cannot occur together,
    and BudgetError if the exact ratios are out of reach.

    >>> one, two = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")
    >>> plan("er", one, two, 2, scores=(0, 0), runs=1000).ratios[0].expected_hits
    Fraction(710, 1)
    """
    measure = named(measure, alpha)
    experiment = Experiment.of(measure, first, second, n, shared)
    allowed, level = as_rate(error, "the relative error"), as_rate(confidence, "the confidence")
    total = None if runs is None else as_runs(runs)
    if observed is not None and (total is None or len(observed) != 2):
        raise InputError(
            f"give two observed ratios, and the {argument('runs')} that they came from"
        )
    seen = [Reported.of(ratio, "a ratio") for ratio in observed] if observed else [None, None]
    found = ratio_targets(experiment, scores)
    # The estimate's logarithm is nearly normal, and ln(1 + ε) is the nearer of its two limits.
    scale = Fraction(normal_quantile((1 - level) / 2) / math.log1p(allowed)) ** 2
    one, other = (_plan(*each, scale, total) for each in zip(found.chances, seen, strict=True))
    return RunPlan(experiment, found.scores, allowed, level, total, (one, other))


def _plan(
    chances: RatioChances, seen: Reported | None, scale: Fraction, runs: int | None
) -> RatioPlan:
    variance = chances.relative_variance
    defined = chances.ratio is not None
    return RatioPlan(
        ratio=chances.ratio,
        hit_probability=chances.joint,
        runs_needed=None if variance is None else max(1, math.ceil(scale * variance)),
        expected_hits=runs * chances.joint if runs else None,
        relative_standard_error=square_root(variance / runs)
        if runs and variance is not None
        else None,
        observed=seen.value if seen else None,
        implied_hits=chances.implied_hits(seen.value, runs) if seen and runs else None,
        p_value=chances.p_value(seen.low, seen.high, runs) if seen and runs and defined else None,
    )
