"""Who wins on datasets that are drawn as counts, at a cost that does not grow with N."""

import time
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from exact.errors import argument
from exact.measures.families import Comparable, comparable_score, compare_scores
from exact.networks.joints import JointStates
from exact.problems import Problem
from exact.runtime import budget
from exact.runtime.workers import on_threads
from exact.sampling.simulation.counts_terms import Integers, Terms
from exact.values import as_integer

_Table: TypeAlias = tuple[tuple[tuple[int, ...], ...], int, int]  # Cells, k and q.

MOST_ROWS = 10**7
_NUMBERS_IN_A_CHUNK = 1 << 19
_FIRST_CHUNK = 64
_SECONDS_TO_LEARN_THE_PACE = 1.0


@budget.job()
def sampled_winners(problem: Problem, runs: int, seed: int) -> Counter[tuple[int, ...]]:
    """How often, in `runs` datasets, each set of candidates shares the win.

    Each chunk of datasets has its own random stream, so the result depends on `seed` alone.
    Raises BudgetError as soon as the first chunks show that the rest would take too long.
    """
    as_integer(problem.n, "N", 1, MOST_ROWS)
    race = _Race(problem)
    total = sum(race.joint.weights)
    chances = np.array([weight / total for weight in race.joint.weights])
    largest = max(1, _NUMBERS_IN_A_CHUNK // race.numbers_per_dataset)
    first = [min(largest, _FIRST_CHUNK << step) for step in range(8)]  # They show the pace.

    def draw(chunk: int) -> Integers:
        start = sum(first[:chunk]) + max(0, chunk - len(first)) * largest
        size = min(first[chunk] if chunk < len(first) else largest, max(0, runs - start))
        random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(chunk,)))
        return race.tables(random.multinomial(problem.n, chances, size))

    wins: Counter[tuple[int, ...]] = Counter()
    chunks = range(len(first) + -(-max(0, runs - sum(first)) // largest))
    started, done = time.monotonic(), 0
    for tables in on_threads(draw, chunks, "sampling"):
        if tables.shape[1]:
            before, learnt = time.thread_time(), race.terms.learning_seconds
            wins.update(race.winners(tables))
            done += tables.shape[1]
            seconds, elapsed = time.thread_time() - before, time.monotonic() - started
            if elapsed < budget.current_limits().seconds / 20:  # Later chunks meet fewer new cells.
                seconds -= race.terms.learning_seconds - learnt
            if elapsed > _SECONDS_TO_LEARN_THE_PACE and tables.shape[1] >= first[3]:
                _require_time(seconds / tables.shape[1], runs - done)
    return wins


def _require_time(seconds_per_run: float, runs: int) -> None:
    fit = int(float(f"{budget.current_limits().seconds / max(seconds_per_run, 1e-9) / 2:.1g}"))
    advice = f"{argument('runs')} {fit} would fit"
    budget.require(budget.Cost(seconds_per_run * runs), "sampling", advice)


class _Race:
    """Scores every family of every candidate on a chunk of datasets."""

    def __init__(self, problem: Problem) -> None:
        families = list(dict.fromkeys(f for each in problem.candidates for f in each.families))
        self.joint = joint = JointStates.of(problem.truth, families)
        self.terms, self._measure = Terms(problem.measure, problem.n), problem.measure
        number = {family: at for at, family in enumerate(families)}
        self._members = [[number[f] for f in each.families] for each in problem.candidates]
        self._sums = _indicator(
            np.repeat(range(len(self._members)), list(map(len, self._members))),
            np.concatenate(self._members),
            (len(self._members), len(families)),
        )
        self._shapes, self._starts, rows = [], [0], []
        for child, parents in families:
            possible, cells = np.unique(joint.cells(parents), return_inverse=True)
            r = joint.size([child])
            rows.append(self._starts[-1] + cells * r + joint.cells([child]))
            self._shapes.append((len(parents), joint.size(parents), r))
            self._starts.append(self._starts[-1] + len(possible) * r)
        states = len(joint.weights)
        columns = np.tile(np.arange(states), len(families))
        self._margins = _indicator(np.concatenate(rows), columns, (self._starts[-1], states))
        self.numbers_per_dataset = self._starts[-1] + states + len(self._members)
        # A family has at most a term for each count and each cell, and one for the model.
        self._most_terms = int((self._sums @ (2 * np.diff(self._starts) + 1)).max())
        self._exact_order = lru_cache(maxsize=1 << 16)(self._order_of_tables)

    def tables(self, drawn: Integers) -> Integers:
        """From drawn[dataset, joint state], all the families' counts: [count, dataset]."""
        return np.asarray(self._margins @ drawn.T)

    def winners(self, tables: Integers) -> Counter[tuple[int, ...]]:
        self.terms.forget_if_full()
        rough = [self.terms.rough_scores(*each) for each in self._families(tables)]
        scores = self._sums @ np.array(rough)
        margin, best = self.terms.margin(self._most_terms), scores.max(axis=0)
        near = scores >= best - margin
        close = np.count_nonzero(near, axis=0) > 1
        alone = np.count_nonzero(near & ~close, axis=1)
        wins = Counter[tuple[int, ...]]({(int(c),): int(alone[c]) for c in np.flatnonzero(alone)})
        if margin and (doubtful := np.flatnonzero(close & np.isfinite(best))).size:
            near[:, doubtful] = self._settled(near[:, doubtful], tables[:, doubtful])
        sets, times = np.unique(np.packbits(near[:, close], axis=0), axis=1, return_counts=True)
        for marks, count in zip(np.unpackbits(sets, axis=0).T, times.tolist(), strict=True):
            wins[tuple(np.flatnonzero(marks).tolist())] += count
        return wins

    def _settled(self, near: NDArray[np.bool_], tables: Integers) -> NDArray[np.bool_]:
        """Only the exact winners of near[candidate, dataset]: each meets the best before it."""
        signed = [self.terms.of_family(*each) for each in self._families(tables)]
        leaders = near.argmax(axis=0)
        for other in np.flatnonzero(near.any(axis=1)).tolist():
            meets = near[other] & (leaders < other)
            for leader in np.unique(leaders[meets]).tolist():
                datasets = np.flatnonzero(meets & (leaders == leader))
                orders = self._orders(other, leader, datasets, signed, tables)
                near[other, datasets[orders < 0]] = False
                near[:other, datasets[orders > 0]] = False
                leaders[datasets[orders > 0]] = other
        return near

    def _orders(
        self,
        first: int,
        second: int,
        datasets: Integers,
        signed: Sequence[tuple[Integers, Integers]],
        tables: Integers,
    ) -> Integers:
        """1 where the first is better, −1 where it is worse, and 0 for a tie."""
        ours, theirs = self._members[first], self._members[second]
        sides = [
            np.concatenate([signed[f][side][:, datasets] for f in members])
            for side, members in ((0, ours), (1, theirs), (1, ours), (0, theirs))
        ]
        terms = np.concatenate(sides)
        signs = np.repeat([1, 1, -1, -1], list(map(len, sides)))[:, None] * self.terms.counts(terms)
        rows = np.broadcast_to(np.arange(len(datasets)), terms.shape)
        left = coo_array((signs.ravel(), (rows.ravel(), terms.ravel()))).tocsr()
        left.eliminate_zeros()
        orders = np.zeros(len(datasets), np.int64)
        for at in np.flatnonzero(np.diff(left.indptr)):  # Elsewhere the terms cancel: a tie.
            budget.checkpoint()
            span = slice(left.indptr[at], left.indptr[at + 1])
            orders[at] = self.terms.sign(left.indices[span].tolist(), left.data[span].tolist())
            if not orders[at]:
                counts = tables[:, datasets[at]]
                pair = (
                    tuple(self._sorted_table(counts, f) for f in side) for side in (ours, theirs)
                )
                orders[at] = self._exact_order(*pair)
        return orders

    def _families(self, tables: Integers) -> list[tuple[Integers, int, int]]:
        return [(self._table(tables, at), k, q) for at, (k, q, _) in enumerate(self._shapes)]

    def _table(self, tables: Integers, family: int) -> Integers:
        """One family's counts, by cell and class."""
        own = tables[self._starts[family] : self._starts[family + 1]]
        return own.reshape(-1, self._shapes[family][2], *tables.shape[1:])

    def _sorted_table(self, counts: Integers, family: int) -> _Table:
        k, q, _ = self._shapes[family]
        return tuple(sorted(map(tuple, self._table(counts, family).tolist()))), k, q

    def _order_of_tables(self, first: tuple[_Table, ...], second: tuple[_Table, ...]) -> int:
        def scores(tables: tuple[_Table, ...]) -> list[Comparable]:
            return [comparable_score(self._measure, *table) for table in tables]

        return compare_scores(self._measure, scores(first), scores(second))


def _indicator(rows: Integers, columns: Integers, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.int64), (rows, columns)), shape=shape)
