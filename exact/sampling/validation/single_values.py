"""Checking one reported number: a probability, an evaluation ratio or S(W)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from exact.analysis.selection.select import select
from exact.errors import InputError
from exact.measures import Measure, named
from exact.models import Model
from exact.results import bounds_text, readable
from exact.runtime import budget
from exact.sampling.intervals import as_rate
from exact.sampling.simulation.experiment import Experiment
from exact.sampling.validation.reported import Reported
from exact.sampling.validation.tails import (
    certified_p_value,
    mean_tail,
    normal_quantile,
    outer_tail,
    square_root,
)
from exact.sampling.validation.targets import event_probability, ratio_targets
from exact.sampling.validation.verdicts import (
    DEFAULT_FALSE_ALARM,
    POWER,
    PValue,
    ValueVerdict,
    rejects,
)
from exact.values import Enclosure, Number, TypedScore, as_integer
from exact.values.tolerances import as_runs

DEFAULT_TOLERANCE = "0.25"
_SELECTION_DIGITS = 40
_SHARP = Fraction(10, 10**_SELECTION_DIGITS)


@dataclass(frozen=True)
class _Target:
    """An exact value, and how an honest estimate of it behaves.

    `relative_variance` is that of one run, and `rarest` the chance of the rarest event counted.
    `tested_variance` is set where the test is blunter than that variance would allow.
    """

    quantity: str
    exact: Fraction | float | Enclosure
    relative_variance: Fraction
    rarest: Fraction
    p_value: Callable[[Reported], PValue]
    method: str
    tested_variance: Fraction | None = None

    @property
    def blur(self) -> Fraction:
        """The relative error that could hide between the ends of an enclosure."""
        if not isinstance(self.exact, Enclosure) or self.exact.upper == 0:
            return Fraction(0)
        return (self.exact.upper - self.exact.lower) / self.exact.midpoint


@dataclass(frozen=True)
class _Standard:
    runs: int
    false_alarm: Fraction
    tolerance: Fraction

    @staticmethod
    def of(runs: Number, false_alarm: Number, tolerance: Number) -> "_Standard":
        rate = as_rate(false_alarm, "the false-alarm rate")
        return _Standard(as_runs(runs), rate, as_rate(tolerance, "the error to detect"))

    def runs_needed(self, target: _Target) -> int:
        """To catch a relative error of the tolerance with POWER, by the normal approximation."""
        z = Fraction(math.sqrt(2 * math.log(2 / self.false_alarm)) + normal_quantile(1 - POWER))
        variance = (target.tested_variance or target.relative_variance) * (1 + self.tolerance)
        visible = self.tolerance - target.blur if target.blur < self.tolerance else self.tolerance
        # A sure event has no variance, yet a miss has to turn up to be seen.
        to_see = Fraction(-math.log(1 - POWER)) / visible / (target.rarest or 1)
        return math.ceil(max(to_see, variance * (z / visible) ** 2))

    def judge(self, title: str, reported: Reported, target: _Target) -> ValueVerdict:
        p_value, needed = target.p_value(reported), self.runs_needed(target)
        consistent = not rejects(p_value, self.false_alarm)
        exact = target.exact.midpoint if isinstance(target.exact, Enclosure) else target.exact
        variance = target.relative_variance / self.runs
        error = square_root(Fraction(exact) ** 2 * variance) if variance else 0.0
        doubts = []
        if consistent and target.blur >= self.tolerance:
            doubts.append(
                f"The bounds are too wide to tell: an error of {float(100 * self.tolerance):g}% "
                "could lie between them."
            )
        elif consistent and self.runs < needed:
            doubts.append(
                f"Too few runs to tell: an error of {float(100 * self.tolerance):g}% could go "
                f"unseen. Use at least {readable(needed, 3)} runs."
            )
        # Rounding is given the benefit of the doubt, but cannot earn a conclusive agreement.
        if consistent and reported.high - reported.low > max(4 * error, 1 / self.runs):
            ends = (Reported(end, end, end) for end in (reported.low, reported.high))
            if any(rejects(target.p_value(end), self.false_alarm) for end in ends):
                doubts.append("The estimate has too few digits to tell; give more of them.")
        bounds = []
        if isinstance(target.exact, Enclosure) and target.blur > _SHARP:
            lower, upper = bounds_text(target.exact, 8)
            bounds.append(
                f"No exact value is in reach. {target.quantity} is proved to lie between {lower} "
                f"and {upper}, and the test takes the value that is kindest to the estimate."
            )
        return ValueVerdict(
            title=title,
            conclusive=not doubts,
            p_value=p_value,
            false_alarm=self.false_alarm,
            runs=self.runs,
            runs_needed=needed,
            notes=(*doubts, *bounds, f"Method: {target.method}."),
            method=target.method,
            quantity=target.quantity,
            estimate=reported.value,
            exact=target.exact,
            standard_error=error,
        )


@budget.job()
def validate_probability(
    estimate: Number,
    measure: Measure | str,
    truth: Model,
    rival: Model,
    n: Number,
    *,
    alpha: Number | None = None,
    scores: tuple[TypedScore | None, TypedScore | None],
    runs: Number,
    shared: Number = 0,
    false_alarm: Number = DEFAULT_FALSE_ALARM,
    tolerance: Number = DEFAULT_TOLERANCE,
) -> ValueVerdict:
    """Test `estimate`, the share of `runs` in which the truth and the rival had `scores`.

    `scores` is a pair, in which None is any score. `measure`, `truth`, `rival`, `n` and `shared`
    are as in `sample`. A decimal given as text stands for all that rounds to it. The test is the
    exact binomial tail, doubled. A correct estimate is rejected with a probability of at most
    `false_alarm`. Agreement is conclusive when a relative error of `tolerance` would be caught nine
    times in ten.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    Returns a ValueVerdict. Raises InputError for a bad argument, and BudgetError if the true value
    is out of reach.

    >>> one, two = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")
    >>> verdict = validate_probability("0.752", "er", one, two, 2, scores=(0, 0), runs=10_000)
    >>> bool(verdict), verdict.exact
    (True, Fraction(151, 200))
    """
    measure = named(measure, alpha)
    experiment = Experiment.of(measure, truth, rival, n, shared)
    standard = _Standard.of(runs, false_alarm, tolerance)
    reported, total = Reported.of(estimate, "a probability", 1), standard.runs
    reported.require_count(total)
    name, p = event_probability(experiment, scores)

    def p_value(seen: Reported) -> PValue:
        hits = seen.nearest_count(total, p)
        if p in (0, 1):
            return Fraction(hits == total * p)
        return certified_p_value(lambda: 2 * outer_tail(hits, total, p))

    method = "exact binomial tail, doubled; certified"
    target = _Target(name, p, _relative_variance(p), p, p_value, method)
    return standard.judge(experiment.title(), reported, target)


@budget.job()
def validate_ratio(
    estimate: Number,
    measure: Measure | str,
    first: Model,
    second: Model,
    n: Number,
    *,
    alpha: Number | None = None,
    scores: tuple[TypedScore, TypedScore],
    runs: Number,
    which: str = "first",
    shared: Number = 0,
    false_alarm: Number = DEFAULT_FALSE_ALARM,
    tolerance: Number = DEFAULT_TOLERANCE,
) -> ValueVerdict:
    """Test `estimate`, a sampled evaluation ratio at the pair of `scores`.

    `which` says whose ratio it is, "first" or "second". It comes from `runs` datasets with each
    model as the truth; `measure`, `first`, `second`, `n` and `shared` are as in
    `sample_comparison`. The p-value is bounded by the binomial tails of the three counts behind the
    ratio. A correct estimate is rejected with a probability of at most `false_alarm`. Agreement is
    conclusive when a relative error of `tolerance` would be caught nine times in ten.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    Returns a ValueVerdict. Raises InputError for a bad argument or an undefined ratio, and
    BudgetError if the true value is out of reach.

    >>> one, two = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")
    >>> validate_ratio(2, "er", one, two, 2, scores=(0, 0), runs=10_000).consistent
    False
    """
    measure = named(measure, alpha)
    if which not in ("first", "second"):
        raise InputError("which must be 'first' or 'second'")
    experiment = Experiment.of(measure, first, second, n, shared)
    standard = _Standard.of(runs, false_alarm, tolerance)
    reported = Reported.of(estimate, "a ratio")
    found = ratio_targets(experiment, scores)
    chances = found.chances[which == "second"]
    name = f"{which} ratio at ({', '.join(map(readable, found.scores))})"
    if chances.ratio is None:
        raise InputError(f"the {name} is undefined: a model cannot have its score while true")
    target = _Target(
        name,
        chances.ratio,
        chances.relative_variance or Fraction(0),
        chances.joint or chances.other,
        lambda seen: chances.p_value(seen.low, seen.high, standard.runs),
        "a bound from the exact binomial tails of three counts; certified",
        chances.tested_variance,
    )
    return standard.judge(experiment.title("first", "second"), reported, target)


@budget.job()
def validate_selection(
    estimate: Number,
    measure: Measure | str,
    truth: Model,
    rival: Model,
    n: Number,
    *,
    alpha: Number | None = None,
    w: Number,
    runs: Number,
    false_alarm: Number = DEFAULT_FALSE_ALARM,
    tolerance: Number = DEFAULT_TOLERANCE,
) -> ValueVerdict:
    """Test `estimate`, the truth's share of the wins in `runs` contests among `w` models.

    `measure`, `truth`, `rival` and `n` are as in `sample_selection`. The test is Hoeffding's (1963)
    bound, which holds whether ties were shared or drawn by lot. Where S(W) has only certified
    bounds, it takes the value between them that is kindest to the estimate. A correct estimate is
    rejected with a probability of at most `false_alarm`. Agreement is conclusive when a relative
    error of `tolerance` would be caught nine times in ten.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    Returns a ValueVerdict. Raises InputError for a bad argument, and BudgetError if the true value
    is out of reach.

    >>> model = Model.symmetric(1, "7/10")
    >>> verdict = validate_selection("0.648", "likelihood", model, model, 2, w=2, runs=10_000)
    >>> bool(verdict), verdict.exact
    (True, Fraction(13, 20))
    """
    measure = named(measure, alpha)
    experiment = Experiment.of(measure, truth, rival, n)
    standard = _Standard.of(runs, false_alarm, tolerance)
    reported, size = Reported.of(estimate, "S(W)", 1), as_integer(w, "W", 1)
    exact = _exact_selection(experiment, size, standard.runs)
    low, high = (exact.lower, exact.upper) if isinstance(exact, Enclosure) else (exact, exact)

    def p_value(seen: Reported) -> PValue:
        mean = seen.nearest(low)
        if low <= mean <= high or low == high in (0, 1):
            return Fraction(low <= mean <= high)
        nearer = low if mean < low else high
        return certified_p_value(lambda: 2 * mean_tail(mean, standard.runs, nearer))

    method = "Hoeffding's bound, doubled; certified"
    s = low if high - low <= _SHARP * low else (low + high) / 2
    target = _Target(f"S({readable(size)})", exact, _relative_variance(s), s, p_value, method)
    return standard.judge(experiment.title(), reported, target)


def _exact_selection(of: Experiment, w: int, runs: int) -> Fraction | Enclosure:
    # Bounds far narrower than the estimate's own error would only cost time.
    width = Fraction(1, min(max(10 * math.isqrt(runs), 100), 10_000))
    found = select(
        of.measure, of.truth, of.rival, of.n, w, digits=_SELECTION_DIGITS, tolerance=width
    )
    s = found.rows[0].s
    if not isinstance(s, Fraction | Enclosure):
        raise InputError("S(W) is below 1e-1000 here, which no simulation can show")
    return s


def _relative_variance(p: Fraction) -> Fraction:
    return (1 - p) / p if p else Fraction(0)
