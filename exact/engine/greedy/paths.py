"""A search's outcomes as sums of terms in which the number of features is only an exponent.

Fix the features on the path so far, and the table of counts that they make with the class. The
false features off the path are then independent, and each must lose at every step. One that ties
at a step loses only if its column comes after that step's choice. So put the chosen features, and
the true ones that tie somewhere, in each order that their own ties allow. A term's nodes count,
for each gap in that order, the columns of n bits that would lose throughout from that gap.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, permutations
from typing import NamedTuple, TypeAlias

import numpy as np

from exact.engine.greedy.splits import ScoreOrder, all_splits, joint_splits
from exact.engine.helman.tables.weights import WeightScale
from exact.engine.patterns.listing import tables
from exact.models import Model
from exact.problems import GreedyProblem
from exact.runtime.arrays import Array
from exact.runtime.budget import checkpoint
from exact.runtime.progress import track

# A true feature's place among the truth's parents, or None for a false feature.
Path: TypeAlias = tuple[int | None, ...]
# Bit s is set for a feature that ties with the one chosen at step s.
Ties: TypeAlias = int
# The true and false parents that the search ends with, then each term's nodes and its weight.
Terms: TypeAlias = dict[tuple[int, int], Counter[tuple[int, ...]]]


class _TrueFeatures(NamedTuple):
    """Those off the path: their best rank at the last step, and each one's ties."""

    best: int
    ties: tuple[Ties, ...]


def search_terms(problem: GreedyProblem) -> Terms:
    """Weights are over (scale·2^(k + j))^n, for j false parents and the scale of the truth's θ."""
    order = ScoreOrder(problem.measure, problem.n, problem.depth)
    terms: Terms = defaultdict(Counter)
    for path, alike in paths(problem):
        weights = _row_weights(problem.truth, path)
        for table in track(tables(problem.n, 2 << len(path)), f"tables of step {len(path) + 1}"):
            checkpoint()
            if all(any(row) for row, count in zip(weights, table, strict=True) if count):
                orders = math.factorial(problem.n) // math.prod(map(math.factorial, table))
                _Step(problem, order, path, table).add_to(terms, weights, alike * orders)
    return terms


def paths(problem: GreedyProblem, path: Path = (), alike: int = 1) -> Iterator[tuple[Path, int]]:
    """The paths from which a step is taken, each with the number of paths that it stands for."""
    yield path, alike
    if len(path) + 1 < problem.depth:
        unused = [at for at in range(problem.truth.k) if at not in path]
        exchangeable = problem.truth.pr is not None
        for at in unused[:1] if exchangeable else unused:
            yield from paths(problem, (*path, at), alike * (len(unused) if exchangeable else 1))
        if path.count(None) < problem.features - problem.truth.k:
            yield from paths(problem, (*path, None), alike)


class _Step:
    """The step after `path`, on one table: the search stops, or takes its last parent."""

    def __init__(
        self, problem: GreedyProblem, order: ScoreOrder, path: Path, table: Sequence[int]
    ) -> None:
        self._problem, self._order, self._table, self._steps = problem, order, table, len(path)
        self._false = path.count(None)
        self._true = len(path) - self._false
        self._counts = np.array(table).reshape((1,) + (2,) * (len(path) + 1))
        self._reached = [self._rank(range(step)) for step in range(len(path) + 1)]

    def add_to(self, terms: Terms, row_weights: Sequence[tuple[int, ...]], times: int) -> None:
        chosen = self._path_ties()
        if chosen is None:
            return
        splits, ways = all_splits(self._table)
        alive, ties, ranks = self._outcomes(splits)
        trues = self._true_features(row_weights, alive, ties, ranks)
        by_rank: defaultdict[int, Counter[Ties]] = defaultdict(Counter)
        for rank, tied, columns in zip(
            *(a[alive].tolist() for a in (ranks, ties, ways)), strict=True
        ):
            by_rank[rank][tied] += columns
        by_best: defaultdict[int, Counter[tuple[Ties, ...]]] = defaultdict(Counter)
        for (best, tied_each), weight in trues.items():
            by_best[best][tied_each] += weight * times
        self._ascend(terms, chosen, by_rank, by_best)

    def _ascend(
        self,
        terms: Terms,
        chosen: tuple[Ties, ...],
        false: defaultdict[int, Counter[Ties]],
        true: defaultdict[int, Counter[tuple[Ties, ...]]],
    ) -> None:
        """Go up the ranks, keeping the weight of the false and of the true features below."""
        present, last = self._reached[-1], 1 << self._steps
        is_last = self._steps + 1 == self._problem.depth
        has_false = self._false < self._problem.features - self._problem.truth.k
        false_below: Counter[Ties] = Counter()
        true_below: Counter[tuple[Ties, ...]] = Counter()
        for rank in sorted({*false, *true, present}):
            if rank > present and not is_last:
                break
            if rank > present:
                losing = false_below + Counter({t | last: n for t, n in false[rank].items()})
                for others, weight in true[rank].items():
                    for at in (at for at, tied in enumerate(others) if tied & last):
                        steps, rest = (*chosen, others[at] ^ last), others[:at] + others[at + 1 :]
                        _add(terms[self._true + 1, self._false], steps, rest, losing, weight)
                for tied, columns in false[rank].items() if has_false else ():
                    ending = terms[self._true, self._false + 1]
                    for others, weight in (*true_below.items(), *true[rank].items()):
                        _add(ending, (*chosen, tied), others, losing, weight * columns)
            false_below.update(false[rank])
            for others, weight in true[rank].items():
                true_below[tuple(sorted(tied & ~last for tied in others))] += weight
            if rank == present:
                for others, weight in true_below.items():
                    _add(terms[self._true, self._false], chosen, others, false_below, weight)

    def _rank(self, features: Sequence[int]) -> int:
        return int(self._order.of(self._onto(self._counts, features))[0])

    def _onto(self, counts: Array, features: Sequence[int]) -> Array:
        dropped = tuple(1 + at for at in range(self._steps) if at not in features)
        summed: Array = counts.sum(axis=dropped).reshape(len(counts), -1, 2)
        return summed

    def _path_ties(self) -> tuple[Ties, ...] | None:
        """Each chosen feature's ties at the earlier steps. None if the search goes elsewhere."""
        found = []
        for later in range(self._steps):
            leads = [self._rank([*range(s), later]) - self._reached[s + 1] for s in range(later)]
            if self._reached[later + 1] <= self._reached[later] or max(leads, default=0) > 0:
                return None
            found.append(sum(1 << step for step, lead in enumerate(leads) if not lead))
        return tuple(found)

    def _outcomes(self, splits: Array) -> tuple[Array, Array, Array]:
        """For each split: whether it wins no earlier step, its ties there, and its rank now."""
        ones = splits.reshape(-1, *self._counts.shape[1:])
        alive, ties = np.ones(len(splits), bool), np.zeros(len(splits), np.int64)
        for step in range(self._steps + 1):
            halves = [self._onto(half, range(step)) for half in (ones, self._counts - ones)]
            ranks = self._order.of(np.concatenate(halves, axis=1))
            if step < self._steps:
                alive &= ranks <= self._reached[step + 1]
                ties |= (ranks == self._reached[step + 1]) << step
        return alive, ties, ranks

    def _true_features(
        self, weights: Sequence[tuple[int, ...]], alive: Array, ties: Array, ranks: Array
    ) -> Counter[_TrueFeatures]:
        places, together = joint_splits(self._table, weights, self._problem.truth.k - self._true)
        kept = alive[places].all(axis=1)
        places, together = places[kept], together[kept]
        best = ranks[places].max(axis=1, initial=-1)
        tied = np.sort(ties[places] | (ranks[places] == best[:, None]) << self._steps, axis=1)
        summed: defaultdict[tuple[int, ...], int] = defaultdict(int)
        for key, weight in zip(np.c_[best, tied].tolist(), together.tolist(), strict=True):
            summed[tuple(key)] += weight
        return Counter({_TrueFeatures(key[0], key[1:]): weight for key, weight in summed.items()})


def _add(
    terms: Counter[tuple[int, ...]],
    chosen: tuple[Ties, ...],
    others: tuple[Ties, ...],
    losing: Counter[Ties],
    weight: int,
) -> None:
    nodes = [
        sum(columns for tied, columns in losing.items() if not tied & ~passed)
        for passed in range(1 << len(chosen))
    ]
    for gaps, count in _column_orders(chosen, tuple(filter(None, others))):
        terms[tuple(nodes[passed] for passed in gaps)] += weight * count


@cache
def _column_orders(
    chosen: tuple[Ties, ...], others: tuple[Ties, ...]
) -> list[tuple[tuple[int, ...], int]]:
    """The steps whose choice lies before each gap, and how many allowed orders give that."""
    features = [(1 << step, tied) for step, tied in enumerate(chosen)] + [(0, t) for t in others]
    found: Counter[tuple[int, ...]] = Counter()
    for order in permutations(features):
        gaps = tuple(accumulate((step for step, _ in order), initial=0))
        if not any(tied & ~passed for (_, tied), passed in zip(order, gaps, strict=False)):
            found[gaps] += 1
    return list(found.items())


def _row_weights(truth: Model, path: Path) -> list[tuple[int, ...]]:
    """For each entry of the path's table, a row's weight by the other true features' state."""
    scaling, others = WeightScale.of(truth, 1), [at for at in range(truth.k) if at not in path]
    features = (*path, *others)

    def weight(state: int, label: int) -> int:
        bits = zip(reversed(features), range(len(features)), strict=True)
        cell = sum((state >> at & 1) << truth.k - 1 - f for f, at in bits if f is not None)
        return scaling.class_weights(truth.theta(cell))[label]

    rest = range(1 << len(others))
    return [
        tuple(weight(state << len(others) | other, label) for other in rest)
        for state in range(1 << len(path))
        for label in (0, 1)
    ]
