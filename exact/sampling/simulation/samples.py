"""Sampling an experiment, and the estimates that follow from its counts."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from types import MappingProxyType
from typing import TypeAlias

from exact.errors import InputError
from exact.measures import Measure, named
from exact.models import Model
from exact.results import Method, Result
from exact.runtime import budget
from exact.runtime.atomic import write_text
from exact.runtime.caching import cached_property
from exact.sampling.counts_file import counts_text
from exact.sampling.intervals import as_rate, proportion, quotient_of_proportions
from exact.sampling.simulation.chunks import Schedule, tally
from exact.sampling.simulation.experiment import Experiment
from exact.sampling.simulation.trials import ContestTrial, PairTrial
from exact.values import Estimate, Number, TypedScore, Value, as_integer, level_or_value

ScorePair: TypeAlias = tuple[Value, Value]

DEFAULT_RUNS = 100_000
DEFAULT_CONFIDENCE = "0.95"
MAX_SAMPLED_MODELS = 10**7


@dataclass(frozen=True, repr=False)
class Sampled(Result):
    """Estimates from `runs` random datasets, with intervals at the level `confidence`."""

    experiment: Experiment
    runs: int
    seed: int
    confidence: Fraction

    method = Method.SAMPLED


@dataclass(frozen=True, repr=False)
class SampledJoint(Sampled):
    """How many of `runs` random datasets gave each pair (the truth's score, the rival's)."""

    _counts: dict[ScorePair, int]

    @property
    def counts(self) -> Mapping[ScorePair, int]:
        """The pairs that occurred, in ascending order, with exact scores."""
        return MappingProxyType(self._counts)

    def probability(self, truth: TypedScore, rival: TypedScore) -> Estimate:
        """The Estimate of the chance that the truth scores `truth` and the rival `rival`.

        A score may be text or a rounded decimal. Raises InputError if it could be two levels.
        """
        hits = self._counts.get((self._level(0, truth), self._level(1, rival)), 0)
        return proportion(hits, self.runs, self.confidence)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the counts file that `validate` reads to `path`, or raise InputError."""
        write_text(path, counts_text(self._counts))

    @cached_property
    def _margins(self) -> tuple[Counter[Value], Counter[Value]]:
        truths, rivals = Counter[Value](), Counter[Value]()
        for (truth, rival), hits in self._counts.items():
            truths[truth] += hits
            rivals[rival] += hits
        return truths, rivals

    def _level(self, side: int, typed: TypedScore) -> Value:
        return level_or_value(sorted(self._margins[side]), typed)


@dataclass(frozen=True)
class SampledRow:
    """Estimates of the `ratios` and the `odds` at one pair of `scores`. None is 0/0.

    `hits` counts the pair under each truth.
    """

    scores: ScorePair
    ratios: tuple[Estimate | None, Estimate | None]
    odds: Estimate | None
    hits: tuple[int, int]


@dataclass(frozen=True, repr=False)
class SampledComparison(Result):
    """Two models' evaluation ratios and odds, made by `sample_comparison`.

    `first` and `second` are the samples with each model as the truth.
    """

    first: SampledJoint
    second: SampledJoint
    _only: ScorePair | None = None

    method = Method.SAMPLED

    def ratios(
        self, first: TypedScore, second: TypedScore
    ) -> tuple[Estimate | None, Estimate | None]:
        """Estimates of both ratios at the models' scores `first` and `second`. None is 0/0."""
        return self.at(first, second).rows()[0].ratios

    def odds(self, first: TypedScore, second: TypedScore) -> Estimate | None:
        """How much likelier the scores `first` and `second` are with the first model true."""
        return self.at(first, second).rows()[0].odds

    def at(self, first: TypedScore, second: TypedScore) -> "SampledComparison":
        """This comparison at one pair of scores, whether or not it occurred."""
        own, other = self.first._margins, self.second._margins
        levels = (sorted({*own[side], *other[1 - side]}) for side in (0, 1))
        v, v2 = map(level_or_value, levels, (first, second))
        return replace(self, _only=(v, v2))

    def rows(self) -> list[SampledRow]:
        """A row for each pair that occurred under either truth, in ascending order."""
        if self._only:
            return [self._row(*self._only)]
        pairs = {*self.first.counts, *((v, v2) for v2, v in self.second.counts)}
        return [self._row(*pair) for pair in _ascending(pairs)]

    def _row(self, v: Value, v2: Value) -> SampledRow:
        budget.checkpoint()
        runs, confidence = self.first.runs, self.first.confidence
        hits = self.first.counts.get((v, v2), 0), self.second.counts.get((v2, v), 0)
        own = self.first._margins[0][v], self.second._margins[0][v2]
        return SampledRow(
            (v, v2),
            (
                quotient_of_proportions((own[0], runs), (hits[1], own[1]), confidence),
                quotient_of_proportions((own[1], runs), (hits[0], own[0]), confidence),
            ),
            quotient_of_proportions((hits[0], runs), (hits[1], runs), confidence),
            hits,
        )


@dataclass(frozen=True)
class SampledContest:
    """The truth won `wins` of the contests among `w` models, which estimates S(W) as `s`."""

    w: int
    wins: int
    s: Estimate


@dataclass(frozen=True, repr=False)
class SampledSelection(Sampled):
    """Made by `sample_selection`: `rows` has a SampledContest for each W, in the order given."""

    rows: tuple[SampledContest, ...]


@budget.job()
def sample(
    measure: Measure | str,
    truth: Model,
    rival: Model,
    n: Number,
    *,
    alpha: Number | None = None,
    shared: Number = 0,
    runs: Number = DEFAULT_RUNS,
    seed: Number = 0,
    workers: Number | None = None,
    confidence: Number = DEFAULT_CONFIDENCE,
) -> SampledJoint:
    """Count the pairs of scores in `runs` random datasets of `n` rows from the Model `truth`.

    `measure`, or the measure so named, scores `truth` and the Model `rival` on each. Their first
    `shared` parents are the same features. One `seed` gives the same counts for any number of
    `workers`, which are processes, by default one per core. Intervals are Clopper and Pearson's
    (1934), at the level `confidence`.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    Returns a SampledJoint. Raises InputError for a bad argument or a symbolic θ, and BudgetError if
    the runs would not fit the budget.

    >>> drawn = sample("er", Model.symmetric(1, 1), Model.symmetric(60, 1), n=10, runs=1000)
    >>> dict(drawn.counts)
    {(Fraction(0, 1), Fraction(0, 1)): 1000}
    """
    measure = named(measure, alpha)
    experiment = Experiment.of(measure, truth, rival, n, shared)
    return _draw(experiment, Schedule.of(runs, seed, workers), confidence)


@budget.job()
def sample_comparison(
    measure: Measure | str,
    first: Model,
    second: Model,
    n: Number,
    *,
    alpha: Number | None = None,
    shared: Number = 0,
    runs: Number = DEFAULT_RUNS,
    seed: Number = 0,
    workers: Number | None = None,
    confidence: Number = DEFAULT_CONFIDENCE,
) -> SampledComparison:
    """Estimate two Models' evaluation ratios and odds, at every pair of scores that occurs.

    `first` and `second` each generate `runs` datasets of `n` rows, on which `measure` scores both.
    `shared`, `seed`, `workers` and `confidence` are as in `sample`.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    Returns a SampledComparison. Raises InputError for a bad argument or a symbolic θ, and
    BudgetError if the runs would not fit the budget.

    >>> one, two = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")
    >>> odds = sample_comparison("er", one, two, 2, runs=1000, confidence=0.9999).odds(0, 0)
    >>> odds.lower < 755 / 710 < odds.upper
    True
    """
    measure = named(measure, alpha)
    experiment = Experiment.of(measure, first, second, n, shared)
    schedule = Schedule.of(runs, seed, workers)
    return SampledComparison(
        _draw(experiment, schedule, confidence, 1 / 2),
        _draw(experiment.swapped(), replace(schedule, stream=1), confidence, 1 / 2),
    )


@budget.job()
def sample_selection(
    measure: Measure | str,
    truth: Model,
    rival: Model,
    n: Number,
    w: Number | Iterable[Number],
    *,
    alpha: Number | None = None,
    runs: Number = DEFAULT_RUNS,
    seed: Number = 0,
    workers: Number | None = None,
    confidence: Number = DEFAULT_CONFIDENCE,
) -> SampledSelection:
    """Estimate S(W), the chance that the Model `truth` scores best among W models.

    For `w`, or for each number in it, `truth` generates `runs` datasets of `n` rows. On each,
    `measure` scores it and W − 1 copies of `rival`, each with features of its own. A tie goes by
    lot. `seed`, `workers` and `confidence` are as in `sample`.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    Returns a SampledSelection. Raises InputError for a bad argument or a symbolic θ, and
    BudgetError if the runs would not fit the budget.

    >>> sure = Model.symmetric(1, 1)
    >>> [row.wins for row in sample_selection("er", sure, sure, 60, [2, 5], runs=100).rows]
    [100, 100]
    """
    measure = named(measure, alpha)
    experiment, schedule = Experiment.of(measure, truth, rival, n), Schedule.of(runs, seed, workers)
    level = as_rate(confidence, "the confidence")
    typed = w if isinstance(w, Iterable) and not isinstance(w, str) else [w]
    sizes = [as_integer(size, "W, when it is sampled,", 1, MAX_SAMPLED_MODELS) for size in typed]
    if not sizes:
        raise InputError("give at least one W")
    rows = []
    for size in sizes:
        trial = partial(ContestTrial, experiment, size)
        wins = tally(trial, replace(schedule, stream=1 + size), size / sum(sizes))["wins"]
        rows.append(SampledContest(size, wins, proportion(wins, schedule.runs, level)))
    return SampledSelection(experiment, schedule.runs, schedule.seed, level, tuple(rows))


def _draw(
    experiment: Experiment, schedule: Schedule, confidence: Number, share: float = 1
) -> SampledJoint:
    level = as_rate(confidence, "the confidence")
    counts = tally(partial(PairTrial, experiment), schedule, share)
    ordered = {pair: counts[pair] for pair in _ascending(set(counts))}
    return SampledJoint(experiment, schedule.runs, schedule.seed, level, ordered)


def _ascending(pairs: set[ScorePair]) -> list[ScorePair]:
    """Exact comparisons are slow, so the levels are sorted once and the pairs by their places."""
    levels = sorted({score for pair in pairs for score in pair})
    place = {level: index for index, level in enumerate(levels)}
    return sorted(pairs, key=lambda pair: (place[pair[0]], place[pair[1]]))
