"""Sampling an experiment, and the estimates that follow from its counts."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, TypeAlias

from exact.measures import Measure
from exact.models import Model
from exact.reports.table import Report, Reportable, readable
from exact.runtime import budget
from exact.sampling.counts_file import write_counts
from exact.sampling.intervals import as_rate, proportion, quotient_of_proportions
from exact.sampling.simulation.chunks import Schedule, tally
from exact.sampling.simulation.experiment import Experiment
from exact.sampling.simulation.trials import PairTrial
from exact.sampling.validation.typed_scores import Score, level_or_value
from exact.values import Estimate, Number, Value

Pair: TypeAlias = tuple[Value, Value]

DEFAULT_RUNS = 100_000
DEFAULT_CONFIDENCE = "0.95"


def sampled_note(runs: int, seed: int, confidence: Fraction, each: str = "") -> str:
    return (
        f"Sampled: {runs:,} runs{each}, seed {seed}. Each interval holds its true value "
        f"at least {readable(confidence * 100, 15)}% of the time."
    )


@dataclass(frozen=True, repr=False)
class Sample(Reportable):
    """How many of `runs` random datasets gave each pair (the truth's score, the rival's)."""

    experiment: Experiment
    runs: int
    seed: int
    confidence: Fraction
    _counts: dict[Pair, int]

    @property
    def counts(self) -> Mapping[Pair, int]:
        """The pairs that occurred, in ascending order, with exact scores."""
        return MappingProxyType(self._counts)

    def probability(self, truth: Score, rival: Score) -> Estimate:
        hits = self._counts.get((self._level(0, truth), self._level(1, rival)), 0)
        return proportion(hits, self.runs, self.confidence)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the counts file that `exact validate` reads."""
        write_counts(path, self._counts)

    def report(self) -> Report:
        return Report(
            self.experiment.title(),
            ("truth", "rival", "count", "probability"),
            self._rows(),
            [sampled_note(self.runs, self.seed, self.confidence)],
        )

    def document(self) -> dict[str, Any]:
        names = ("truth", "rival", "count", "probability")
        rows = [dict(zip(names, row, strict=True)) for row in self._rows()]
        settings = {"runs": self.runs, "seed": self.seed, "confidence": self.confidence}
        return {"counts": rows, **settings, "method": "sampled"}

    def _rows(self) -> list[tuple[Value, Value, int, Estimate]]:
        distinct = set(self._counts.values())
        shares = {hits: proportion(hits, self.runs, self.confidence) for hits in distinct}
        return [(*pair, hits, shares[hits]) for pair, hits in self._counts.items()]

    @cached_property
    def _margins(self) -> tuple[Counter[Value], Counter[Value]]:
        truths, rivals = Counter[Value](), Counter[Value]()
        for (truth, rival), hits in self._counts.items():
            truths[truth] += hits
            rivals[rival] += hits
        return truths, rivals

    def _level(self, side: int, typed: Score) -> Value:
        return level_or_value(sorted(self._margins[side]), typed)


@dataclass(frozen=True)
class SampledRow:
    """Estimates at one pair of scores. `hits` counts the pair under each truth. None is 0/0."""

    scores: Pair
    ratios: tuple[Estimate | None, Estimate | None]
    odds: Estimate | None
    hits: tuple[int, int]


@dataclass(frozen=True, repr=False)
class SampledComparison(Reportable):
    """Two models' evaluation ratios and odds, from a sample with each as the truth."""

    first: Sample
    second: Sample
    _only: Pair | None = None

    def ratios(self, first: Score, second: Score) -> tuple[Estimate | None, Estimate | None]:
        return self.at(first, second).rows()[0].ratios

    def odds(self, first: Score, second: Score) -> Estimate | None:
        return self.at(first, second).rows()[0].odds

    def at(self, first: Score, second: Score) -> "SampledComparison":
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

    def report(self) -> Report:
        sample, rows = self.first, self.rows()
        notes = [sampled_note(sample.runs, sample.seed, sample.confidence, " with each truth")]
        if not any(any(row.hits) for row in rows):
            notes.append("No run gave this pair of scores: it is rare or impossible.")
        return Report(
            sample.experiment.title("first", "second"),
            (
                *("first score", "second score", "first ratio", "second ratio", "odds"),
                *("hits, first true", "hits, second true"),
            ),
            [(*row.scores, *row.ratios, row.odds, *row.hits) for row in rows],
            notes,
        )

    def document(self) -> dict[str, Any]:
        sample = self.first
        settings = {"runs": sample.runs, "seed": sample.seed, "confidence": sample.confidence}
        return {"rows": [vars(row) for row in self.rows()], **settings, "method": "sampled"}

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
) -> Sample:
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


def _draw(experiment: Experiment, schedule: Schedule, confidence: Number) -> Sample:
    level = as_rate(confidence, "the confidence")
    counts = tally(partial(PairTrial, experiment), schedule)
    ordered = {pair: counts[pair] for pair in _ascending(set(counts))}
    return Sample(experiment, schedule.runs, schedule.seed, level, ordered)


def _ascending(pairs: set[Pair]) -> list[Pair]:
    """Exact comparisons are slow, so the levels are sorted once and the pairs by their places."""
    levels = sorted({score for pair in pairs for score in pair})
    place = {level: index for index, level in enumerate(levels)}
    return sorted(pairs, key=lambda pair: (place[pair[0]], place[pair[1]]))
