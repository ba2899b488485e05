"""Sampling an experiment, and the estimates that follow from its counts."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from types import MappingProxyType
from typing import TypeAlias

from exact.errors import InputError
from exact.measures import Measure
from exact.models import Model
from exact.results import Method, Result
from exact.runtime import budget
from exact.runtime.atomic import write_text
from exact.sampling.counts_file import counts_text
from exact.sampling.intervals import as_rate, proportion, quotient_of_proportions
from exact.sampling.simulation.chunks import Schedule, tally
from exact.sampling.simulation.experiment import Experiment
from exact.sampling.simulation.trials import ContestTrial, PairTrial
from exact.sampling.typed_scores import TypedScore, level_or_value
from exact.values import Estimate, Number, Value, as_integer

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
        hits = self._counts.get((self._level(0, truth), self._level(1, rival)), 0)
        return proportion(hits, self.runs, self.confidence)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the counts file that `exact validate` reads."""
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
    """Estimates at one pair of scores. `hits` counts the pair under each truth. None is 0/0."""

    scores: ScorePair
    ratios: tuple[Estimate | None, Estimate | None]
    odds: Estimate | None
    hits: tuple[int, int]


@dataclass(frozen=True, repr=False)
class SampledComparison(Result):
    """Two models' evaluation ratios and odds, from a sample with each as the truth."""

    first: SampledJoint
    second: SampledJoint
    _only: ScorePair | None = None

    method = Method.SAMPLED

    def ratios(
        self, first: TypedScore, second: TypedScore
    ) -> tuple[Estimate | None, Estimate | None]:
        return self.at(first, second).rows()[0].ratios

    def odds(self, first: TypedScore, second: TypedScore) -> Estimate | None:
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
    """Estimates of S(W), each from its own `runs` contests."""

    rows: tuple[SampledContest, ...]


@budget.job()
def sample(
    measure: Measure | str,
    truth: Model,
    rival: Model,
    n: Number,
    *,
    shared: Number = 0,
    runs: Number = DEFAULT_RUNS,
    seed: Number = 0,
    workers: Number | None = None,
    confidence: Number = DEFAULT_CONFIDENCE,
) -> SampledJoint:
    """Generate `runs` datasets of `n` rows from `truth`, and score both models on each.

    The same seed gives the same counts for any number of `workers` (by default one per core).

    >>> drawn = sample("er", Model.symmetric(1, 1), Model.symmetric(60, 1), n=10, runs=1000)
    >>> dict(drawn.counts)
    {(Fraction(0, 1), Fraction(0, 1)): 1000}
    """
    experiment = Experiment.of(measure, truth, rival, n, shared)
    return _draw(experiment, Schedule.of(runs, seed, workers), confidence)


@budget.job()
def sample_comparison(
    measure: Measure | str,
    first: Model,
    second: Model,
    n: Number,
    *,
    shared: Number = 0,
    runs: Number = DEFAULT_RUNS,
    seed: Number = 0,
    workers: Number | None = None,
    confidence: Number = DEFAULT_CONFIDENCE,
) -> SampledComparison:
    """Estimate two models' evaluation ratios and odds, from `runs` datasets with each truth."""
    experiment = Experiment.of(measure, first, second, n, shared)
    schedule = Schedule.of(runs, seed, workers)
    return SampledComparison(
        _draw(experiment, schedule, confidence),
        _draw(experiment.swapped(), replace(schedule, stream=1), confidence),
    )


@budget.job()
def sample_selection(
    measure: Measure | str,
    truth: Model,
    rival: Model,
    n: Number,
    w: Number | Iterable[Number],
    *,
    runs: Number = DEFAULT_RUNS,
    seed: Number = 0,
    workers: Number | None = None,
    confidence: Number = DEFAULT_CONFIDENCE,
) -> SampledSelection:
    """Estimate S(W) for one W or several. Every rival has its own features; a tie goes by lot."""
    experiment, schedule = Experiment.of(measure, truth, rival, n), Schedule.of(runs, seed, workers)
    level = as_rate(confidence, "the confidence")
    typed = w if isinstance(w, Iterable) and not isinstance(w, str) else [w]
    sizes = [as_integer(size, "W, when it is sampled,", 1, MAX_SAMPLED_MODELS) for size in typed]
    if not sizes:
        raise InputError("give at least one W")
    rows = []
    for size in sizes:
        trial = partial(ContestTrial, experiment, size)
        wins = tally(trial, replace(schedule, stream=1 + size))["wins"]
        rows.append(SampledContest(size, wins, proportion(wins, schedule.runs, level)))
    return SampledSelection(experiment, schedule.runs, schedule.seed, level, tuple(rows))


def _draw(experiment: Experiment, schedule: Schedule, confidence: Number) -> SampledJoint:
    level = as_rate(confidence, "the confidence")
    counts = tally(partial(PairTrial, experiment), schedule)
    ordered = {pair: counts[pair] for pair in _ascending(set(counts))}
    return SampledJoint(experiment, schedule.runs, schedule.seed, level, ordered)


def _ascending(pairs: set[ScorePair]) -> list[ScorePair]:
    """Exact comparisons are slow, so the levels are sorted once and the pairs by their places."""
    levels = sorted({score for pair in pairs for score in pair})
    place = {level: index for index, level in enumerate(levels)}
    return sorted(pairs, key=lambda pair: (place[pair[0]], place[pair[1]]))
