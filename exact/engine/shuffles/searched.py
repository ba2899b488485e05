"""The law of the best score of a search, over all shuffles of the child or over random ones."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.engine.law import Law, SampledLaw
from exact.engine.planner import Accuracy, Allowance, Route, sampled_route
from exact.engine.shuffles.cells import arrangements
from exact.results import Method
from exact.rules.rule import Datasets
from exact.rules.subsets.ranking import scored_set
from exact.rules.subsets.search import SubsetSearch
from exact.runtime import rates
from exact.runtime.budget import Cost
from exact.runtime.workers import on_threads
from exact.scoring.doubles import merit_ends, rounded
from exact.scoring.merits import Merit, compare

_NUMBERS_IN_A_BATCH = 1 << 21
_SECONDS_PER_BATCH = 0.05
_MOST_LISTED = 1 << 20
_MOST_LISTED_ROWS = 1 << 16


class Searched(NamedTuple):
    """An outcome of `law` says how many of the levels the best set of each size reaches.

    `best[shuffle, size]` is that set's merit as a double, for pictures.
    """

    law: Law[tuple[int, ...]]
    best: NDArray[np.float64]


@dataclass(frozen=True)
class Shuffling:
    """Runs the `searches` on shuffles of `table`. The `levels` are distinct, ascending merits."""

    searches: Sequence[SubsetSearch]
    table: Datasets
    totals: Sequence[int]
    levels: Sequence[Merit]

    def routes(self, accuracy: Accuracy) -> list[Route[Searched]]:
        """Through every shuffle, and through random ones."""
        sample, what = partial(self._random, accuracy.seed), "searching {} shuffles"
        return [
            Route("all shuffles", Method.EXACT, "listing the shuffles", self._all, self._all_cost),
            sampled_route("random shuffles", what, sample, self._cost, self.table.n, accuracy),
        ]

    def _all(self, _: Allowance) -> Searched:
        labels = np.array(list(_orders(self.totals)), np.uint16)
        hits, best = self._search(len(labels), lambda part: labels[part.start : part.stop])
        return Searched(Law({each: Fraction(n, len(labels)) for each, n in hits.items()}), best)

    def _random(self, seed: int, runs: int) -> Searched:
        labels = np.repeat(self.table.rows[0, -1], self.table.counts[:, 0])

        def shuffled(part: range) -> NDArray[np.integer]:
            # Each shuffle has its own stream, so the result depends on the seed alone.
            seeds = (np.random.SeedSequence(seed, spawn_key=(run,)) for run in part)
            return np.array([np.random.default_rng(each).permutation(labels) for each in seeds])

        hits, best = self._search(runs, shuffled)
        return Searched(SampledLaw.of(hits, seed), best)

    def _all_cost(self, n: int) -> Cost:
        if n > _MOST_LISTED_ROWS or (shuffles := arrangements(self.totals)) > _MOST_LISTED:
            return Cost(math.inf)
        # On so few rows the best set often ties with a level, which takes an exact merit.
        ties = rates.work(4.0 * n * shuffles, table_merit=shuffles * len(self.searches) / 2)
        return self._cost(n, shuffles) + ties

    def _cost(self, n: int, shuffles: float) -> Cost:
        numbers = n * len(self.searches[0].sizes)
        making = rates.work(
            10.0 * numbers + 100 * shuffles,
            outcome=2 * shuffles,
            state_draw=2 * n * shuffles,
            counted_row=numbers * shuffles,
        )
        return sum((search.cost(n, n, shuffles) for search in self.searches), making)

    def _search(
        self, shuffles: int, labels_of: Callable[[range], NDArray[np.integer]]
    ) -> tuple[Counter[tuple[int, ...]], NDArray[np.float64]]:
        n = self.table.n
        rows = np.repeat(self.table.rows[0], self.table.counts[:, 0], axis=1)
        each = (self._cost(n, 2).seconds - self._cost(n, 1).seconds) or _SECONDS_PER_BATCH
        size = max(1, int(min(_NUMBERS_IN_A_BATCH / rows.size, _SECONDS_PER_BATCH / each)))

        def searched(start: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
            labels = labels_of(range(start, min(start + size, shuffles)))
            batch = np.repeat(rows[None], len(labels), axis=0)
            batch[:, -1] = labels
            found = [self._reached(search, Datasets.of_rows(batch)) for search in self.searches]
            reached, best = map(np.column_stack, zip(*found, strict=True))
            return reached, best

        batches = list(on_threads(searched, range(0, shuffles, size), "shuffles"))
        reached, best = map(np.concatenate, zip(*batches, strict=True))
        return Counter(map(tuple, reached.tolist())), best

    def _reached(
        self, search: SubsetSearch, batch: Datasets
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        winners = search.run(batch).winners
        lower, upper = merit_ends(winners.merits, winners.weights)
        reached, decided = np.zeros(batch.size, np.int64), {}
        values = np.array(list(map(rounded, self.levels)))
        for level, least, most in zip(
            self.levels, *merit_ends(values, 3 * abs(values)), strict=True
        ):
            reached += lower >= most
            for at in np.flatnonzero((lower < most) & (upper >= least)).tolist():
                if at not in decided:
                    decided[at] = scored_set(search, batch, winners.members[at].tolist(), at).merit
                reached[at] += compare([decided[at]], [level]) >= 0
        return reached, winners.merits


def _orders(totals: Sequence[int]) -> Iterator[list[int]]:
    """Every distinct column with these class totals."""
    labels = [label for label, total in enumerate(totals) if total]
    if len(labels) == 1:
        yield labels * sum(totals)
        return
    last = labels[-1]
    for others in _orders(totals[:last]):
        for places in combinations(range(sum(totals)), totals[last]):
            column = list(others)
            for place in places:
                column.insert(place, last)
            yield column
