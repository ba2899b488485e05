"""Greedy and beam search, run on real columns, many datasets at once."""

import math
from bisect import bisect_left
from collections import Counter
from functools import cache, cmp_to_key
from typing import Any, TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exact.measures import HIGHER, Cell, Context, Measure
from exact.measures.families import Comparable, comparable_score, compare_scores
from exact.measures.terms import TERM_BITS
from exact.problems import GreedyProblem
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.progress import track
from exact.sampling.simulation.rows import WORD_BITS, Features, Thetas, renumbered
from exact.values import Factored, Value, ball, working_precision

Array: TypeAlias = NDArray[Any]

_ENTRIES_PER_BATCH = 1 << 21


def sampled_outcomes(problem: GreedyProblem, runs: int, seed: int) -> Counter[tuple[int, int]]:
    """How many of `runs` searches end with each number of true and of false parents."""
    random, ranker = np.random.default_rng(seed), _SetRanker(problem.measure, problem.n)
    k, thetas, shape = problem.truth.k, Thetas(problem.truth), (problem.n, problem.features)
    batch = max(1, _ENTRIES_PER_BATCH // (math.prod(shape) * problem.beam))
    outcomes: Counter[tuple[int, int]] = Counter()
    for start in track(range(0, runs, batch), "searches"):
        size = min(batch, runs - start)
        columns = random.integers(2, size=(size, *shape), dtype=np.uint8)
        true = np.argsort(random.random((size, problem.features)), axis=1)[:, :k]
        bits = np.take_along_axis(columns, true[:, None], axis=2)
        cells = bits[..., -WORD_BITS:] @ (1 << np.arange(min(k, WORD_BITS)))[::-1]
        labels = thetas.classes(Features(k, cells, bits.sum(axis=2, dtype=np.int64) & 1), random)
        found = _searched(ranker, columns, labels, problem.depth, problem.beam)
        hits = np.take_along_axis(found, true, axis=1).sum(axis=1)
        outcomes.update(zip(hits.tolist(), (found.sum(axis=1) - hits).tolist(), strict=True))
    return outcomes


def sampling_cost(problem: GreedyProblem, n: int, runs: int) -> Cost:
    """For searches that go two steps past the truth; the meter stops longer ones."""
    steps = min(problem.depth, problem.truth.k + 2)
    cells, sets = min(1 << steps, 2 * n), problem.features * problem.beam
    each = sets * (n * (2e-8 + cells * 3e-9) + cells * 3e-7) + steps * (n * 2e-7 + 4e-6)
    return Cost(runs * each, max(sets * n, _ENTRIES_PER_BATCH) * 20.0 * (1 + 8 * cells / n))


def searched(measure: Measure, columns: Array, labels: Array, depth: int, beam: int = 1) -> Array:
    """found[dataset, feature] for the searches on columns[dataset, row, feature]."""
    return _searched(_SetRanker(measure, labels.shape[1]), columns, labels, depth, beam)


def _searched(ranker: "_SetRanker", columns: Array, labels: Array, depth: int, beam: int) -> Array:
    datasets, n, features = columns.shape
    found, running = np.zeros((datasets, features), bool), np.arange(datasets)
    kept = np.zeros((datasets, 1, 0), np.int64)  # The kept sets' sorted columns, best set first.
    cells = np.zeros((datasets, 1, n), np.int64)
    for size in range(1, depth + 1):
        checkpoint()
        entries = (
            np.arange(2 * cells.max() + 2)[:, None] == (2 * cells + labels[:, None])[:, :, None]
        )
        totals = entries.sum(axis=3)[:, :, None]
        # Sums of at most 10^7 zeros and ones are exact in single precision.
        ones = entries.astype(np.float32) @ columns[:, None].astype(np.float32)
        ones = ones.transpose(0, 1, 3, 2).astype(np.int64)
        tables = np.concatenate([ones, totals - ones], axis=3).reshape(*ones.shape[:3], -1, 2)
        present = totals[:, 0, 0].reshape(len(running), -1, 2)
        width = min(beam, math.comb(features, size))
        parent, added, improves = ranker.best(tables, kept, present, width)
        running, columns, labels = running[improves], columns[improves], labels[improves]
        if not len(running):
            break
        parent, added = parent[improves, :, None], added[improves, :, None]
        kept = np.sort(np.concatenate([np.take_along_axis(kept[improves], parent, 1), added], 2))
        bits = np.take_along_axis(columns.transpose(0, 2, 1), added, axis=1)
        cells = _occupied_only(2 * np.take_along_axis(cells[improves], parent, axis=1) + bits)
        found[running] = False
        found[running[:, None], kept[:, 0]] = True
    return found


def _occupied_only(cells: Array) -> Array:
    """Only occupied cells get a number, so a deep search needs no more cells than rows."""
    occupied = np.zeros((*cells.shape[:2], cells.max() + 1), np.int64)
    np.put_along_axis(occupied, cells, 1, axis=2)
    return np.take_along_axis(occupied.cumsum(axis=2) - 1, cells, axis=2)


def _new_sets(kept: Array, features: int) -> Array:
    """[dataset, set, feature]: the set lacks it, and no earlier set gives the same extension."""
    members = np.zeros((*kept.shape[:2], features), bool)
    np.put_along_axis(members, kept, True, axis=2)
    is_new = ~members
    for later in range(1, kept.shape[1]):
        lacking = members[:, :later] & ~members[:, later, None]
        is_new[:, later] &= ~(lacking & (lacking.sum(axis=2, keepdims=True) == 1)).any(axis=1)
    return is_new


class _SetRanker:
    """Floats with a proved error sort out the clear cases, and exact scores decide the others."""

    def __init__(self, measure: Measure, n: int) -> None:
        self._measure, self._n = measure, n
        self._cell, self._score = cache(self._rough_cell), cache(self._exact_score)

    def best(self, tables: Array, kept: Array, present: Array, width: int) -> tuple[Array, ...]:
        """The set and the feature of each dataset's `width` best extensions, in order, and whether
        the first beats `present`. Of tied sets, the one with the earlier columns goes first."""
        datasets, _, features = tables.shape[:3]
        size, is_new = kept.shape[2] + 1, _new_sets(kept, features)
        (rough, error), (before, earlier_error) = (
            self._rough(tables, size),
            self._rough(present, size - 1),
        )
        error = 2 * max(error, earlier_error)
        ranked = np.where(is_new, rough, -np.inf).reshape(datasets, -1)
        least = np.partition(ranked, -width, axis=1)[:, -width]
        with np.errstate(invalid="ignore"):
            run, parent, added = np.nonzero(is_new & ~(rough < least[:, None, None] - error))
        listed = np.concatenate([tables[run, parent, added], np.pad(present, _doubling(present))])
        sizes = np.r_[np.full(len(run), size), np.full(datasets, size - 1)]
        ranks = self._ranks(listed, sizes, np.r_[rough[run, parent, added], before], error)
        sets = np.sort(np.c_[kept[run, parent], added], axis=1)
        order = np.lexsort((*sets.T[::-1], -ranks[: len(run)], run))
        top = order[np.searchsorted(run, np.arange(datasets))[:, None] + np.arange(width)]
        return parent[top], added[top], ranks[top[:, 0]] > ranks[len(run) :]

    def _ranks(self, tables: Array, sizes: Array, rough: Array, error: float) -> Array:
        codes = np.c_[sizes, np.sort(tables[..., 0] * (self._n + 1) + tables[..., 1], axis=1)]
        whole_rows = np.ascontiguousarray(codes).view(f"V{codes.itemsize * codes.shape[1]}").ravel()
        _, first, inverse = np.unique(whole_rows, return_index=True, return_inverse=True)
        order = np.argsort(rough[first])
        with np.errstate(invalid="ignore"):
            starts = np.flatnonzero(np.r_[True, np.diff(rough[first][order]) > error, True])
        ranks = np.empty(len(first), np.int64)
        ranks[order] = np.arange(len(first))
        exactly = cmp_to_key(self._order)
        for at in np.flatnonzero(np.diff(starts) > 1):
            checkpoint()
            close = order[starts[at] : starts[at + 1]]
            scores = [exactly(self._score(*row)) for row in codes[first[close]].tolist()]
            ascending = sorted(scores)
            ranks[close] = [starts[at] + bisect_left(ascending, score) for score in scores]
        return ranks[inverse]

    def _order(self, first: Comparable, second: Comparable) -> int:
        return compare_scores(self._measure, [first], [second])

    def _exact_score(self, size: int, *codes: int) -> Comparable:
        cells = [divmod(code, self._n + 1) for code in codes]
        return comparable_score(self._measure, cells, size, 1 << size)

    def _rough(self, tables: Array, size: int) -> tuple[Array, float]:
        """Each table's score on a scale on which higher is better, and a bound on the errors."""
        if not self._measure.is_local:
            return np.zeros(tables.shape[:-2]), math.inf
        context, listed = self._measure.binary_context(size, self._n), tables.shape[-2]
        codes = tables[..., 0] * (self._n + 1) + tables[..., 1]
        distinct, places = renumbered(codes)
        values = np.array([self._cell(context, code) for code in distinct.tolist()])
        rest = self._float(self._measure.of_model(context))
        if context.q > listed:
            rest += (context.q - listed) * self._cell(context, 0)
        parts = np.abs(np.r_[values, rest, self._cell(context, 0) * context.q])
        # Each part is within 2^−51 of its size or of 1, and each addition rounds by 2^−53.
        error = (listed + 8) ** 2 * 2.0**-51 * max(1.0, parts[np.isfinite(parts)].max(initial=0))
        rough = values[places].sum(axis=-1) + rest
        if np.isnan(rough).any():
            return np.zeros(rough.shape), math.inf
        return (rough if self._measure.better is HIGHER else -rough), error

    def _rough_cell(self, context: Context, code: int) -> float:
        checkpoint()
        zeros, ones = divmod(code, self._n + 1)
        if self._measure.split is None:
            return self._float(self._measure.of_cell(Cell((zeros, ones), context)))
        of_count, of_total = self._measure.split(context)
        with working_precision(TERM_BITS):
            return self._float(of_count(zeros) + of_count(ones) - of_total(zeros + ones))

    @staticmethod
    def _float(part: Value | Factored | arb) -> float:
        """A summand, or NaN if no float is near it."""
        if isinstance(part, Factored) and part.is_zero:
            return -math.inf
        with working_precision(TERM_BITS):
            summand = part.log() if isinstance(part, Factored) else part
            value = summand if isinstance(summand, arb) else ball(summand)
            return float(value) if value.rad() < 2.0**-60 and abs(value) < 1e100 else math.nan


def _doubling(present: Array) -> list[tuple[int, int]]:
    return [(0, 0), (0, present.shape[1]), (0, 0)]
