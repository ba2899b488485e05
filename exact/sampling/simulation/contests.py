"""S(W), estimated by holding the contest: the truth against W − 1 rivals, dataset by dataset."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from exact.errors import InputError
from exact.measures import Measure
from exact.models import Model
from exact.reports.table import Report, Reportable
from exact.runtime import budget
from exact.sampling.intervals import as_rate, proportion
from exact.sampling.simulation.chunks import Schedule, tally
from exact.sampling.simulation.experiment import Experiment
from exact.sampling.simulation.samples import DEFAULT_CONFIDENCE, DEFAULT_RUNS, sampled_note
from exact.sampling.simulation.trials import ContestTrial
from exact.values import Estimate, Number, as_integer

MAX_SAMPLED_MODELS = 10**7


@dataclass(frozen=True)
class SampledContest:
    """The truth won `wins` of the contests among `w` models, which estimates S(W) as `s`."""

    w: int
    wins: int
    s: Estimate


@dataclass(frozen=True, repr=False)
class SampledSelection(Reportable):
    """Estimates of S(W), each from its own `runs` contests."""

    experiment: Experiment
    runs: int
    seed: int
    confidence: Fraction
    rows: tuple[SampledContest, ...]

    def report(self) -> Report:
        return Report(
            self.experiment.title(),
            ("W", "wins", "S(W)"),
            [(row.w, row.wins, row.s) for row in self.rows],
            [sampled_note(self.runs, self.seed, self.confidence, " for each W")],
        )

    def document(self) -> dict[str, Any]:
        rows = [{"w": str(row.w), "s": row.s, "wins": row.wins} for row in self.rows]
        settings = {"runs": self.runs, "seed": self.seed, "confidence": self.confidence}
        return {"rows": rows, **settings, "method": "sampled"}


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
