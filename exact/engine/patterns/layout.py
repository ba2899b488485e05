"""Where the parts of the candidates' scores are, in one flat table, for any count pattern.

A family's parts are its cells and its model term. Families of one shape share a run of the table,
with a block for each context: the class totals and the occupied cells, if the measure uses them.
In a block a cell stands at its rank in the combinatorial number system, and the model term last.
A ratio of sums has no parts, so its whole table of counts is ranked as one cell.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from exact.engine.patterns.kernels import Array, find_places
from exact.graphs.dag import Dag
from exact.measures import Cell, Context, Measure
from exact.measures.families import Comparable, comparable_score
from exact.networks.joints import JointStates
from exact.runtime.caching import cached_property

MOST_PLACES = 1 << 31


@dataclass(frozen=True)
class Shape:
    """A family with k parents, q cells and r classes, of whose cells `cells` can have rows."""

    k: int
    q: int
    r: int
    cells: int


class Layout:
    """The arrays by which the kernels find each part, and the meaning of each place."""

    def __init__(
        self, joint: JointStates, candidates: Sequence[Dag], measure: Measure, n: int
    ) -> None:
        self.measure, self.n = measure, n
        families = list(dict.fromkeys(f for each in candidates for f in each.families))
        numbers = {family: number for number, family in enumerate(families)}
        longest = max(len(each.families) for each in candidates)
        self.candidates = np.full((len(candidates), longest), len(families), np.int64)
        for row, each in zip(self.candidates, candidates, strict=True):
            row[: len(each.families)] = [numbers[family] for family in each.families]
        self.shapes: list[Shape] = []
        self._groups: list[Array] = []
        for family in families:
            cells, classes = joint.cells(family.parents), joint.cells([family.child])
            used, cells = np.unique(cells, return_inverse=True)
            q, r = joint.size(family.parents), joint.size([family.child])
            self.shapes.append(Shape(len(family.parents), q, r, len(used)))
            self._groups += _members(cells * r + classes, len(used) * r)
            if self._totals(self.shapes[-1]):
                self._groups += _members(classes, r)[:-1]
        self._runs = list(dict.fromkeys(self.shapes))
        self._bases = [0, *accumulate(map(self.run_length, self._runs))]
        self.size = self._bases[-1]
        self.first_parts = np.cumsum([0, *(self._cells(shape) + 1 for shape in self.shapes), 0])
        self.additions = sum(map(len, self._groups))

    def run_length(self, shape: Shape) -> int:
        contexts = math.comb(self.n + self._totals(shape), self.n) * self._stride(shape)
        return contexts * self._block(shape)

    @cached_property
    def arrays(self) -> tuple[Array, Array, Array, Array]:
        """`families`, `bounds`, `members` and `ranks`, as `find_places` takes them."""
        bases = dict(zip(self._runs, self._bases, strict=False))
        sizes = (self._block, self._cells, self._width, self._totals)
        families = [(bases[s], *(of(s) for of in sizes), self._stride(s) > 1) for s in self.shapes]
        ranks = [np.arange(self.n + 1)]
        while len(ranks) < max(map(self._width, self.shapes)):
            ranks.append(np.cumsum(ranks[-1]))  # ranks[j][s] = C(s + j, j + 1)
        bounds = np.cumsum([0, *map(len, self._groups)])
        return np.array(families, np.int64), bounds, np.concatenate(self._groups), np.array(ranks)

    def places(self, counts: Array) -> Array:
        """places[part, pattern], for counts[state, pattern]."""
        places = np.empty((self.first_parts[-1], counts.shape[1]), np.uint32)
        find_places(counts, 0, counts.shape[1], *self.arrays, places)
        return places

    def parts(self, candidate: int) -> Array:
        spans = (self.first_parts[f : f + 2] for f in self.candidates[candidate])
        return np.concatenate([np.arange(*span) for span in spans])

    def cell(self, place: int) -> Cell | None:
        """The cell at a place, unless it holds a model term or a whole table."""
        _, context, counts = self._meaning(place)
        return Cell(counts, context) if context and counts else None

    def value(self, place: int) -> Comparable:
        """The exact part at a place."""
        shape, context, counts = self._meaning(place)
        measure, r = self.measure, shape.r
        if context is None:
            if not counts:
                return measure.combine([])
            table = [counts[at : at + r] for at in range(0, len(counts), r)]
            return comparable_score(measure, table, shape.k, shape.q)
        if counts:
            return measure.of_cell(Cell(counts, context))
        parts = [(measure.of_model(context), 1)]
        if shape.q > shape.cells:
            parts.append((measure.of_cell(Cell((0,) * r, context)), shape.q - shape.cells))
        return measure.combine(parts)

    def _meaning(self, place: int) -> tuple[Shape, Context | None, tuple[int, ...]]:
        run = bisect_right(self._bases, place) - 1
        shape = self._runs[run]
        block, rank = divmod(place - self._bases[run], self._block(shape))
        is_cell = rank < self._block(shape) - 1
        counts = self._unranked(rank, self._width(shape)) if is_cell else ()
        if self.measure.divisor:
            return shape, None, counts
        totals_rank, occupied = divmod(block, self._stride(shape))
        totals = self._unranked(totals_rank, self._totals(shape))
        totals += (self.n - sum(totals),)
        context = self.measure.context(shape.k, shape.q, shape.r, self.n, occupied or None, totals)
        return shape, context, counts

    def _unranked(self, rank: int, width: int) -> tuple[int, ...]:
        running = []
        for steps in self._steps[:width][::-1]:
            running.append(bisect_right(steps, rank) - 1)
            rank -= steps[running[-1]]
        return tuple(later - earlier for earlier, later in pairwise([0, *running[::-1]]))

    @cached_property
    def _steps(self) -> list[list[int]]:
        return list(self.arrays[3].tolist())

    def _cells(self, shape: Shape) -> int:
        return 1 if self.measure.divisor else shape.cells

    def _width(self, shape: Shape) -> int:
        return shape.cells * shape.r if self.measure.divisor else shape.r

    def _block(self, shape: Shape) -> int:
        return math.comb(self.n + self._width(shape), self.n) + 1

    def _totals(self, shape: Shape) -> int:
        return shape.r - 1 if self.measure.uses_class_totals and not self.measure.divisor else 0

    def _stride(self, shape: Shape) -> int:
        return shape.cells + 1 if self.measure.uses_occupied and not self.measure.divisor else 1


def _members(groups: Array, count: int) -> list[Array]:
    """The states in each group."""
    ends = np.cumsum(np.bincount(groups, minlength=count))
    return np.split(np.argsort(groups, kind="stable"), ends[:-1])
