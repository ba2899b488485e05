"""Each child's parent sets that an optimal DAG may use, with their merits as doubles.

Sets of variables are walked as numbers, in ascending order. A set then comes after the set without
its lowest member, whose cells it splits, and is followed by its own extensions, which can be
skipped together.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.rules.counting import Dataset, load, more_cells, refine, score_cells
from exact.rules.rule import Datasets
from exact.rules.scorer import Scorer
from exact.runtime.arrays import Floats, Integers
from exact.runtime.compiling import UNCHECKED, compiled, subroutine
from exact.scoring.kernels import Terms, checkpoint, family_score, margin
from exact.scoring.subsets import most_cells, set_sum, summed_error

# It calls a function on each of some numbers, perhaps on threads, under a label.
Spread: TypeAlias = Callable[[Callable[[int], Any], Sequence[int], str], Iterable[Any]]

_LEAST_SETS_IN_A_TASK = 1 << 12
_MOST_TASKS = 256
_WORK_PER_CHECKPOINT = 1 << 24


class ParentSets(NamedTuple):
    """Child c has `parents` and `merits` from `starts[c]` to `starts[c + 1]`, the worst first."""

    starts: Integers
    parents: NDArray[np.uint32]
    merits: Floats

    @staticmethod
    def of(children: Sequence[tuple[NDArray[np.uint32], Floats]]) -> "ParentSets":
        parents, merits = zip(*children, strict=True)
        starts = np.cumsum([0, *map(len, parents)], dtype=np.int64)
        return ParentSets(starts, np.concatenate(parents), np.concatenate(merits))


class Limits(NamedTuple):
    """Each child's `required` and `allowed` parents as bits, and the most that any may have."""

    required: Integers
    allowed: Integers
    max_parents: int


class _Path(NamedTuple):
    """By depth, for the sets that lead to the present one: each row's cell, the cells that are
    numbered, the number q of all cells, and a merit that some parent set on the way surely has.
    """

    cells: NDArray[np.uint32]
    counts: Integers
    q: Integers
    floors: Floats

    @staticmethod
    def empty(size: int, rows: int) -> "_Path":
        depths = size + 1
        cells = np.zeros((depths, rows), np.uint32)
        return _Path(cells, np.ones(depths, np.int64), np.ones(depths, np.int64), np.empty(depths))


def parent_sets(
    scorer: Scorer, limits: Limits, sums: Floats, spread: Spread
) -> tuple[ParentSets, float]:
    """The sets, and a bound on the error of the merits of any one set for each child, together.

    A set is left out only if its merit is −∞, or is proved to be below that of an allowed subset.
    `sums` is scratch, with a place for every set of variables.
    """
    scoring, size, rows = scorer.scoring, len(limits.required), scorer.datasets.rows.shape[2]
    least = scorer.merits(list(enumerate(limits.required.tolist())))
    most = np.array(
        [
            most_cells(scoring.measure, scorer.datasets.n, r, merit - 2 * error)
            for r, (merit, error) in zip(scoring.sizes, least, strict=True)
        ]
    )
    step = max(_LEAST_SETS_IN_A_TASK, len(sums) // _MOST_TASKS)

    def summed(start: int) -> float:
        stop = min(start + step, len(sums))
        return scorer.run(_sum_sets, limits, most, _Path.empty(size, rows), start, stop, sums)

    largest = math.nan
    if scoring.is_equivalent:
        largest = max(spread(summed, range(0, len(sums), step), "counting"))
    room = sum(math.comb(size - 1, k) for k in range(limits.max_parents + 1))

    def listed(child: int) -> tuple[NDArray[np.uint32], Floats, float]:
        parents, merits = np.empty(room, np.uint32), np.empty(room)
        path = _Path.empty(size, rows)
        count, error = scorer.run(
            _list_sets, limits, most[child], path, child, sums, largest, parents, merits
        )
        order = np.argsort(merits[:count])
        return parents[order], merits[order], error

    children = list(spread(listed, range(size), "parent sets"))
    return ParentSets.of([each[:2] for each in children]), sum(each[2] for each in children)


@subroutine
def _size(members: int) -> int:
    count = 0
    while members:
        members &= members - 1
        count += 1
    return count


@subroutine
def _lowest(members: int) -> int:
    return _size((members & -members) - 1)


@subroutine
def _split(dataset: Dataset, path: _Path, depth: int, variable: int) -> None:
    """Find the cells at `depth`, and leave them in `dataset.cells` too."""
    path.counts[depth] = refine(dataset, path.cells[depth - 1], path.counts[depth - 1], variable)
    kept, cells = path.cells[depth], dataset.cells
    for row in range(len(cells)):
        kept[row] = cells[row]


@subroutine
def _is_needed(sizes: Integers, limits: Limits, most: Floats, members: int, q: int) -> bool:
    """Whether a set is some child's parents or whole family. If not, no superset is."""
    for child in range(len(sizes)):
        parents = members & ~(1 << child)
        cells = most[child] * (1 if parents == members else sizes[child])
        is_allowed = not parents & ~limits.allowed[child] and _size(parents) <= limits.max_parents
        if sizes[child] > 1 and q <= cells and is_allowed:
            return True
    return False


@compiled(**UNCHECKED)
def _sum_sets(
    terms: Terms,
    dataset: Dataset,
    datasets: Datasets,
    at: int,
    limits: Limits,
    most: Floats,
    path: _Path,
    start: int,
    stop: int,
    sums: Floats,
) -> float:
    """Fill `sums` for the needed sets from `start` to `stop`. Gives the largest of their sizes."""
    load(dataset, datasets, at)
    totals, weights, rows = dataset.counts, dataset.weights, dataset.state[0]
    members, work, largest = 0, 0, 0.0
    while members < stop:
        depth = _size(members)
        if members:
            variable, after = _lowest(members), members + (members & -members)
            q = path.q[depth] = more_cells(path.q[depth - 1], dataset.sizes[variable])
            if after <= start or not _is_needed(dataset.sizes, limits, most, members, q):
                members = after
                continue
            _split(dataset, path, depth, variable)
        if members >= start:
            cells = path.cells[depth]
            for cell in range(path.counts[depth]):
                totals[cell] = 0
            for row in range(rows):
                totals[cells[row]] += weights[row]
            sums[members], size = set_sum(terms, totals, path.counts[depth], path.q[depth])
            largest = max(largest, size)
        work += rows
        if work > _WORK_PER_CHECKPOINT:
            work = 0
            checkpoint(terms)
        members += 1
    return largest


@compiled(**UNCHECKED)
def _list_sets(
    terms: Terms,
    dataset: Dataset,
    datasets: Datasets,
    at: int,
    limits: Limits,
    most: float,
    path: _Path,
    child: int,
    sums: Floats,
    largest: float,
    parents: NDArray[np.uint32],
    merits: Floats,
) -> tuple[int, float]:
    """Fill `parents` and `merits` for one child. Gives their number, and their largest error.

    The merits come from `sums`, whose sizes are at most `largest`, unless that is NaN.
    """
    is_summed = not np.isnan(largest)
    if not is_summed:
        load(dataset, datasets, at)
        for row in range(len(dataset.cells)):
            dataset.cells[row] = 0
    r, required = dataset.sizes[child], limits.required[child]
    members, count, worst_error = 0, 0, 0.0
    while members < len(sums):
        k, floor = _size(members), -np.inf
        if members:
            variable, after = _lowest(members), members + (members & -members)
            if k > limits.max_parents or not limits.allowed[child] >> variable & 1:
                members = after
                continue
            path.q[k] = more_cells(path.q[k - 1], dataset.sizes[variable])
            if path.q[k] > most:
                members = after
                continue
            floor = path.floors[k - 1]
            if not is_summed:
                _split(dataset, path, k, variable)
        if members & required == required:
            if is_summed:
                merit, _ = family_score(terms, dataset.counts, 0, k, path.q[k], r, 0)
                error = summed_error(len(dataset.cells), merit, largest)
                if r > 1:  # Otherwise the two sums are equal, and were not needed.
                    merit += sums[members | 1 << child] - sums[members]
            else:
                merit, weight = score_cells(terms, dataset, child, path.counts[k], k, path.q[k], 0)
                error = margin(terms, weight, 1)
            # Doubling the error covers the rounding of these two sums.
            if merit > -np.inf and merit + 2 * error >= floor:
                parents[count], merits[count] = members, merit
                count += 1
                worst_error = max(worst_error, error)
                if error < np.inf:
                    floor = max(floor, merit - 2 * error)
        path.floors[k] = floor
        members += 1
    return count, worst_error
