"""What a shuffle can put in a cell. A set's law depends only on its cell and class totals."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from exact.engine.certified.tails import MOST_STATES, States
from exact.measures import Measure
from exact.rules.subsets.search import Shape
from exact.runtime import rates
from exact.runtime.arrays import Integers
from exact.runtime.budget import Cost
from exact.runtime.caching import cached_property
from exact.scoring.cells import CellMerits, is_additively_separable
from exact.scoring.fixed_point import FixedCells, OutOfRangeError
from exact.values import Value

_MOST_ROWS = 100_000


class Fillings(NamedTuple):
    """The class `counts` that a cell can have with a score above 0, and their `merits` in units."""

    counts: Integers
    merits: Integers


class ShuffledCells:
    """The cells of sets of `size` parents, when the classes have these `totals`."""

    def __init__(self, measure: Measure, size: int, totals: Sequence[int]) -> None:
        self.measure = measure
        self.totals = tuple(totals)
        self.n = sum(totals)
        self._size = size
        self._family = cache(self._make_family)
        self.fillings = cache(self._list_fillings)
        self.model = cache(self._model)

    @property
    def obstacle(self) -> str | None:
        if self.measure.divisor:
            return f"{self.measure.name} is a ratio, and no sum over cells"
        if self.n > _MOST_ROWS or math.prod(2 * c + 1 for c in self.totals[:-1]) > MOST_STATES:
            return "there are too many rows or classes"
        return None

    @cached_property
    def states(self) -> States:
        """A cell's total fixes its last class count, so the codes leave that out."""
        return States(self.totals[:-1])

    @cached_property
    def whole(self) -> int:
        """The state of all the cells together."""
        return int(self.states.of(np.array([self.totals]))[0])

    def family(self, shape: Shape) -> FixedCells:
        return self._family(shape[0], len(shape) - 1 if self.measure.uses_occupied else None)

    def count(self, total: int) -> int:
        """At least as many as the fillings of a cell with so many rows."""
        boxed = math.prod(min(total, most) + 1 for most in self.totals[:-1])
        return min(boxed, math.comb(total + len(self.totals) - 1, total))

    def cost(self, shapes: Sequence[Shape]) -> Cost:
        """Of the fillings of these shapes."""
        cells = {(shape[0], total) for shape in shapes for total in shape[1:]}
        fillings = float(sum(self.count(total) for _, total in cells))
        each = 0.02 if is_additively_separable(self.measure) else 1
        return rates.work(100 * fillings, cell_merit=each * fillings + 4 * len(cells))

    def _make_family(self, q: int, occupied: int | None) -> FixedCells:
        r = len(self.totals)
        context = self.measure.context(self._size, q, r, self.n, occupied, self.totals)
        return FixedCells(CellMerits(self.measure, context))

    def _model(self, family: FixedCells, empty_cells: int) -> Value:
        """The merit that no row contributes."""
        merit = family.cells.of_model(empty_cells)
        if isinstance(merit, float):
            raise OutOfRangeError
        return merit

    def _list_fillings(self, family: FixedCells, total: int) -> Fillings:
        counts = np.zeros((1, 0), np.int64)
        for most in self.totals[:-1]:
            rows, added = np.nonzero(counts.sum(axis=1)[:, None] + np.arange(most + 1) <= total)
            counts = np.column_stack([counts[rows], added])
        counts = np.column_stack([counts, total - counts.sum(axis=1)])
        counts = counts[counts[:, -1] <= self.totals[-1]]
        if self.measure.is_product and not family.cells.separable:
            merits = [family.cells.of_cell(tuple(each)) for each in counts.tolist()]
            counts = counts[[not (isinstance(merit, float) and merit < 0) for merit in merits]]
        return Fillings(counts, family.of_cells(counts))


def arrangements(counts: Sequence[int]) -> int:
    """The number of ways to order rows with these class `counts`."""
    ways, rows = 1, 0
    for count in counts:
        rows += count
        ways *= math.comb(rows, count)
    return ways
