"""The exact number of shuffles under which a set scores well, by meeting in the middle.

The cells are cut into two halves, and the patterns of each half are listed. Fixed point decides
a pair of patterns only outside the bound of Lemma 2, and exact merits decide the others.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.engine.certified.memory import charge
from exact.engine.planner import Allowance, Route
from exact.engine.shuffles.cells import ShuffledCells, arrangements
from exact.results import Method
from exact.rules.subsets.search import Shape
from exact.runtime import rates
from exact.runtime.arrays import Integers
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.caching import cached_property
from exact.runtime.progress import track
from exact.scoring.fixed_point import FixedCells, in_units
from exact.scoring.merits import compare
from exact.values import Value

_MOST_CELLS = 200  # More merits could overflow.
_MOST_REMEMBERED_PATTERNS = 1 << 11
_BYTES_PER_PATTERN = 400


class _Half(NamedTuple):
    """Patterns, sorted by state and then by merit. `choices[pattern]` are its cells' fillings.

    `keys` ascend likewise, as state·(len(levels) + 1) plus the merit's place among the `levels`.
    `before[i]` sums the `ways` of the patterns before i.
    """

    states: Integers
    merits: Integers
    ways: NDArray[Any]
    choices: NDArray[np.int32]
    levels: Integers
    keys: Integers
    before: NDArray[Any]


class ListedTails:
    """The expected number of the sets, counted by `shapes`, that reach each of the `merits`."""

    def __init__(
        self, cells: ShuffledCells, shapes: Mapping[Shape, int], merits: Sequence[Value]
    ) -> None:
        self._cells = cells
        self._shapes = shapes
        self._merits = merits
        self._units = cache(in_units)
        self._ways = cache(self._count_ways)
        self._small_half = lru_cache(maxsize=1 << 11)(self._list_half)
        self._reaches = cache(self._decide)

    def route(self) -> Route[list[Fraction]]:
        is_wide = max(map(len, self._shapes)) > _MOST_CELLS
        obstacle = "a set has too many cells" if is_wide else self._cells.obstacle
        what = "listing the patterns"
        return Route("listed tails", Method.EXACT, what, self._run, self._cost, obstacle)

    def _cost(self, n: int) -> Cost:
        sizes = [[self._patterns(half) for half in self._halves(shape)] for shape in self._shapes]
        listed = sum(map(sum, sizes))
        searched = sum(map(min, sizes)) * len(self._merits)
        entries = (listed + searched / 2) * (1 + n / 200)
        largest = max(map(max, sizes)) * (_BYTES_PER_PATTERN + n / 4)
        listing = rates.work(largest, half_entry=entries, array_call=30 * len(sizes))
        return listing + self._cells.cost(list(self._shapes))

    def _run(self, allowance: Allowance) -> list[Fraction]:
        found = [0] * len(self._merits)
        for shape in track(sorted(self._shapes), "cell totals"):
            checkpoint()
            for at, ways in enumerate(self._count(shape, allowance)):
                found[at] += ways * self._shapes[shape]
        return [Fraction(ways, self._shuffles) for ways in found]

    @cached_property
    def _shuffles(self) -> int:
        return arrangements(self._cells.totals)

    def _patterns(self, totals: Sequence[int]) -> float:
        return math.prod(float(self._cells.count(total)) for total in totals)

    def _halves(self, shape: Shape) -> list[tuple[int, ...]]:
        """The cell totals in two halves with about as many patterns, the smaller first."""
        halves: list[tuple[int, ...]] = [(), ()]
        for total in reversed(shape[1:]):
            halves = sorted([(*halves[0], total), halves[1]], key=self._patterns)
        return halves

    def _count(self, shape: Shape, allowance: Allowance) -> list[int]:
        family, halves = self._cells.family(shape), self._halves(shape)
        left, right = (
            self._small_half(family, totals)
            if self._patterns(totals) <= _MOST_REMEMBERED_PATTERNS
            else self._list_half(family, totals)
            for totals in halves
        )
        empty_cells = shape[0] - len(shape) + 1
        model, model_error = self._units(self._cells.model(family, empty_cells))
        origins = (self._cells.whole - left.states) * (len(right.levels) + 1)
        ends = right.before[np.searchsorted(right.keys, origins + len(right.levels))]

        def first_reaching(limit: int) -> Integers:
            places = np.searchsorted(right.levels, limit - model - left.merits)
            return np.searchsorted(right.keys, origins + places)

        found = []
        for at, merit in enumerate(self._merits):
            limit, error = self._units(merit)
            error += model_error + family.error * (len(shape) - 1)
            maybe, surely = first_reaching(limit - error), first_reaching(limit + error)
            ways = int((left.ways * (ends - right.before[surely])).sum())
            if near := int((surely - maybe).sum()):
                charge(allowance, rates.work(near_tie=near), "deciding the near ties")
                for ours in np.flatnonzero(surely > maybe).tolist():
                    first = self._counts(family, halves[0], left.choices[ours])
                    for theirs in range(maybe[ours], surely[ours]):
                        table = first + self._counts(family, halves[1], right.choices[theirs])
                        if self._reaches(family, tuple(sorted(table)), empty_cells, at):
                            ways += int(left.ways[ours]) * int(right.ways[theirs])
            found.append(ways)
        return found

    def _counts(
        self, family: FixedCells, totals: Sequence[int], choices: NDArray[np.int32]
    ) -> list[tuple[int, ...]]:
        return [
            tuple(self._cells.fillings(family, total).counts[choice].tolist())
            for total, choice in zip(totals, choices, strict=True)
        ]

    def _decide(
        self, family: FixedCells, table: Sequence[tuple[int, ...]], empty_cells: int, at: int
    ) -> bool:
        merits = [self._cells.model(family, empty_cells), *map(family.exact, table)]
        return compare(merits, [self._merits[at]]) >= 0

    def _count_ways(self, family: FixedCells, total: int) -> NDArray[Any]:
        counts = self._cells.fillings(family, total).counts.tolist()
        return self._whole_numbers(list(map(arrangements, counts)))

    def _whole_numbers(self, numbers: list[int]) -> NDArray[Any]:
        # Running sums may wrap around, but no difference that is used passes the shuffles' number.
        return np.array(numbers, np.int64 if self._shuffles < 1 << 63 else object)

    def _list_half(self, family: FixedCells, totals: Sequence[int]) -> _Half:
        states, merits = np.zeros((2, 1), np.int64)
        ways, choices = self._whole_numbers([1]), np.zeros((1, 0), np.int32)
        for total in totals:
            fillings = self._cells.fillings(family, total)
            sums = states[:, None] + self._cells.states.of(fillings.counts)
            old, new = np.nonzero(self._cells.states.is_possible[sums])
            states, merits = sums[old, new], merits[old] + fillings.merits[new]
            ways = ways[old] * self._ways(family, total)[new]
            choices = np.column_stack([choices[old], new.astype(np.int32)])
        levels, places = np.unique(merits, return_inverse=True)
        keys = states * (len(levels) + 1) + places
        order = np.argsort(keys)
        before = np.concatenate([self._whole_numbers([0]), np.cumsum(ways[order])])
        arrays = states[order], merits[order], ways[order], choices[order]
        return _Half(*arrays, levels, keys[order], before)
