"""Running a trial's chunks, here or on several processes.

Each chunk has its own random stream, fixed by the seed and the chunk's number, and counts add up
in any order. So the result does not depend on who ran which chunk.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from exact.runtime import budget
from exact.runtime.pacing import Pace
from exact.runtime.progress import track
from exact.runtime.workers import MOST_WORKERS, on_processes
from exact.sampling.simulation.experiment import Experiment
from exact.values import Number, as_integer
from exact.values.tolerances import as_runs, as_seed

Outcome = TypeVar("Outcome", bound=Hashable)

_BYTES_PER_ROW = 200
_SECONDS_WORTH_PROCESSES = 3.0
_SECONDS_PER_TASK = 2.0


class Trial(Protocol[Outcome]):
    experiment: Experiment
    chunk: int

    def run(self, count: int, random: np.random.Generator) -> None: ...

    def take(self) -> Counter[Outcome]: ...


@dataclass(frozen=True)
class Schedule:
    """How many datasets to draw, from which random stream, on how many processes."""

    runs: int
    seed: int
    workers: int
    stream: int = 0

    @staticmethod
    def of(runs: Number, seed: Number, workers: Number | None) -> "Schedule":
        asked = budget.usable_cores() if workers is None else workers
        processes = as_integer(asked, "the number of workers", 1, MOST_WORKERS)
        return Schedule(as_runs(runs), as_seed(seed), processes)


@dataclass(frozen=True)
class _Work(Generic[Outcome]):
    make_trial: Callable[[], Trial[Outcome]]
    schedule: Schedule

    def run_chunk(self, trial: Trial[Outcome], number: int) -> None:
        budget.checkpoint()
        seed = np.random.SeedSequence(self.schedule.seed, spawn_key=(self.schedule.stream, number))
        count = min(trial.chunk, self.schedule.runs - number * trial.chunk)
        trial.run(count, np.random.default_rng(seed))

    def __call__(self, chunks: range) -> Counter[Outcome]:
        with budget.job():
            trial = self.make_trial()
            for number in chunks:
                self.run_chunk(trial, number)
            return trial.take()


@budget.job()
def tally(
    make_trial: Callable[[], Trial[Outcome]], schedule: Schedule, share: float = 1
) -> Counter[Outcome]:
    """The outcomes of all the runs. The first chunks forecast the time of the rest.

    These runs are that `share` of the job, which an offer of fewer runs allows for.
    """
    work, trial = _Work(make_trial, schedule), make_trial()
    dataset_bytes = _BYTES_PER_ROW * trial.experiment.n
    budget.require(budget.Cost(bytes=dataset_bytes), "one dataset")
    most_workers = budget.current_limits().gigabytes * 1e9 / dataset_bytes
    workers = max(1, int(min(schedule.workers, most_workers)))
    chunks = Pace(schedule.runs, trial.chunk, workers, share)
    for number in chunks.timed():
        work.run_chunk(trial, number)
    rest, pace = chunks.rest, chunks.seconds_per_batch
    if workers == 1 or pace * len(rest) < _SECONDS_WORTH_PROCESSES:
        for number in track(rest, "sampling"):
            work.run_chunk(trial, number)
        return trial.take()
    size = max(1, min(int(_SECONDS_PER_TASK / pace), -(-len(rest) // workers)))
    counts = trial.take()
    shares = (rest[start : start + size] for start in range(0, len(rest), size))
    for more in track(on_processes(work, shares, workers), "sampling", -(-len(rest) // size)):
        counts.update(more)
    return counts
