"""The two simulations, a chunk of datasets at a time: score pairs, and contests among W models."""

from collections import Counter

import numpy as np

from exact.measures import LOWER
from exact.runtime.arrays import Integers
from exact.runtime.budget import checkpoint
from exact.sampling.simulation.experiment import Experiment
from exact.sampling.simulation.rows import Classes, Features
from exact.sampling.simulation.scoring import Scorer, SeenLevels
from exact.values import Value

# Small enough to stay in the processor's cache. Changing it changes every seeded result.
ROWS_PER_CHUNK = 1 << 16


class _Trial:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.chunk = max(1, ROWS_PER_CHUNK // experiment.n)
        # Once it has freed a large block, glibc stops handing each chunk's arrays back to the
        # system. That halves the time.
        np.empty(16 << 20, np.uint8)
        self._levels = SeenLevels()
        self._truth, self._rival = (
            Scorer(experiment.measure, model, experiment.n, self._levels)
            for model in (experiment.truth, experiment.rival)
        )

    def _datasets(
        self, count: int, random: np.random.Generator
    ) -> tuple[Features, Classes, Integers]:
        """The shared features, the classes and the truth's scores of `count` new datasets."""
        experiment = self.experiment
        shared = Features.none(count, experiment.n).extended(experiment.shared, random)
        parents = shared.extended(experiment.truth.k, random)
        classes = self._truth.thetas.classes(parents, random)
        return shared, classes, self._truth.score(parents, classes)


class PairTrial(_Trial):
    """Counts the datasets by (the truth's score, the rival's score)."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self._counts: Counter[int] = Counter()

    def run(self, count: int, random: np.random.Generator) -> None:
        shared, classes, truth = self._datasets(count, random)
        rival = self._rival.score(shared.extended(self.experiment.rival.k, random), classes)
        pairs, times = np.unique(truth << 32 | rival, return_counts=True)
        self._counts.update(dict(zip(pairs.tolist(), times.tolist(), strict=True)))

    def take(self) -> Counter[tuple[Value, Value]]:
        """The counts since the last call."""
        counts, self._counts, values = self._counts, Counter(), self._levels.values
        pairs = ((divmod(pair, 1 << 32), times) for pair, times in counts.items())
        return Counter({(values[truth], values[rival]): times for (truth, rival), times in pairs})


class ContestTrial(_Trial):
    """Counts the datasets on which the truth wins among `w` models, a tie being settled by lot."""

    def __init__(self, experiment: Experiment, w: int) -> None:
        super().__init__(experiment)
        self._w, self._wins, self._at_once = w, 0, self.chunk
        self.chunk = max(1, min(self.chunk, 16 * self.chunk // w))

    def run(self, count: int, random: np.random.Generator) -> None:
        _, classes, truth = self._datasets(count, random)
        sign = -1 if self.experiment.measure.better is LOWER else 1
        tied, rivals_left = np.ones(count, np.int64), self._w - 1
        while rivals_left and len(truth):
            checkpoint()
            rivals = min(rivals_left, max(1, self._at_once // len(truth)))
            repeated = np.repeat(classes, rivals, axis=0)
            parents = Features.none(*repeated.shape).extended(self.experiment.rival.k, random)
            scores = self._rival.score(parents, repeated).reshape(-1, rivals)
            merit = sign * self._levels.ranks()
            lead = merit[truth, None] - merit[scores]
            unbeaten = (lead >= 0).all(axis=1)
            tied += (lead == 0).sum(axis=1)
            classes, truth, tied = classes[unbeaten], truth[unbeaten], tied[unbeaten]
            rivals_left -= rivals
        self._wins += int((random.integers(0, tied) == 0).sum())

    def take(self) -> Counter[str]:
        """The wins since the last call."""
        wins, self._wins = self._wins, 0
        return Counter(wins=wins)
