"""Sampling a rule's outcomes, on datasets drawn as counts or as rows.

Each chunk of datasets has its own random stream, so the result depends on the seed alone.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator

import numpy as np

from exact.engine.law import Law, SampledLaw
from exact.engine.planner import Accuracy, Allowance, Route, affordable_runs
from exact.engine.question import Question
from exact.networks.drawing import RowDrawer
from exact.networks.network import Network
from exact.results import Method
from exact.rules.rule import MOST_STATES, Datasets, Outcome
from exact.runtime import rates
from exact.runtime.budget import Cost
from exact.runtime.caching import cached_property
from exact.runtime.workers import on_threads

MOST_ROWS = 10**7
# Changing either changes every seeded result.
_NUMBERS_IN_A_CHUNK = 1 << 19
_FIRST_CHUNKS = [64 << step for step in range(8)]
_FEW_STATES = 4096


class _Sampling(Route[Law[Outcome]]):
    method = Method.SAMPLED

    def __init__(self, question: Question[Outcome], accuracy: Accuracy) -> None:
        self.what = f"sampling {accuracy.fewest_runs:,} datasets"
        self._question = question
        self._accuracy = accuracy

    def obstacle(self) -> str | None:
        if self._question.n > MOST_ROWS:
            return f"sampling takes at most {MOST_ROWS:,} rows"
        if max(self._question.joint.sizes) > MOST_STATES:
            return f"a variable may have at most {MOST_STATES:,} states"
        return None

    def cost(self, n: int) -> Cost:
        return self._cost(n, self._accuracy.runs)

    def least_cost(self, n: int) -> Cost:
        return self._cost(n, self._accuracy.fewest_runs)

    def run(self, allowance: Allowance) -> Law[Outcome]:
        question, seed = self._question, self._accuracy.seed
        runs = affordable_runs(
            lambda count: self._cost(question.n, count), self._accuracy, allowance
        )
        sizes = list(_chunk_sizes(runs, max(1, _NUMBERS_IN_A_CHUNK // self._width())))

        def decided(chunk: int) -> Counter[Outcome]:
            random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(chunk,)))
            labels, branches, _ = question.rule.decide(self._draw(random, sizes[chunk]), random)
            found: Counter[Outcome] = Counter()
            for label, times in zip(*np.unique(labels, return_counts=True), strict=True):
                found[branches[label].outcome] += int(times)
            return found

        hits: Counter[Outcome] = Counter()
        for more in on_threads(decided, range(len(sizes)), "sampling"):
            hits.update(more)
        # Later lots are drawn in this order, which must not depend on how the labels were given.
        return SampledLaw.of(Counter(dict(sorted(hits.items(), key=_order))), seed)

    @abstractmethod
    def _cost(self, n: int, runs: int) -> Cost: ...

    @abstractmethod
    def _width(self) -> int:
        """The numbers that one dataset takes."""

    @abstractmethod
    def _draw(self, random: np.random.Generator, size: int) -> Datasets: ...


class CountSampling(_Sampling[Outcome]):
    """Draws each count pattern at once, at a cost that hardly grows with N."""

    name = "sampled counts"

    @property
    def is_wasteful(self) -> bool:
        """Whether most of a dataset's many counts would be 0."""
        return len(self._question.joint.weights) > max(_FEW_STATES, 4 * self._question.n)

    def _cost(self, n: int, runs: int) -> Cost:
        states = len(self._question.joint.weights)
        drawing = rates.work(route=0.5, binomial_draw=runs * states)
        return drawing + self._question.rule.cost(n, states, runs, shared_rows=True)

    def _width(self) -> int:
        return self._question.rule.width(self._question.joint.states)

    def _draw(self, random: np.random.Generator, size: int) -> Datasets:
        question = self._question
        counts = random.multinomial(question.n, self._chances, size)
        return Datasets.of_counts(question.joint.states, counts.T, question.n)

    @cached_property
    def _chances(self) -> list[float]:
        total = sum(self._question.joint.weights)
        return [weight / total for weight in self._question.joint.weights]


class RowSampling(_Sampling[Outcome]):
    """Draws rows from a network, however many joint states it has."""

    name = "sampled rows"

    def obstacle(self) -> str | None:
        is_network = isinstance(self._question.joint.truth.source, Network)
        return super().obstacle() if is_network else "rows are drawn only from a network"

    def _cost(self, n: int, runs: int) -> Cost:
        deciding = self._question.rule.cost(n, n, runs, shared_rows=False)
        return rates.work(route=0.25) + self._drawer.cost(n, runs) + deciding

    def _width(self) -> int:
        return self._question.n * len(self._question.joint.names)

    def _draw(self, random: np.random.Generator, size: int) -> Datasets:
        return Datasets.of_rows(self._drawer.draw(random, size, self._question.n))

    @cached_property
    def _drawer(self) -> RowDrawer:
        joint = self._question.joint
        assert isinstance(joint.truth.source, Network)
        return RowDrawer(joint.truth.source, joint.names)


def _chunk_sizes(runs: int, largest: int) -> Iterator[int]:
    growing = iter(_FIRST_CHUNKS)
    while runs:
        size = min(runs, largest, next(growing, largest))
        yield size
        runs -= size


def _order(hit: tuple[object, int]) -> tuple[object, ...]:
    return hit[0] if isinstance(hit[0], tuple) else (str(hit[0]),)
