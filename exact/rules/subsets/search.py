"""The exhaustive search among the parent sets of one size, and its forecast."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from exact.data.variables import Variable
from exact.measures import Measure
from exact.rules.counting import Workspaces, scoring_cost
from exact.rules.ranked_sets import Sets
from exact.rules.rule import Branch, Datasets
from exact.rules.subsets import bit_filter, kernels
from exact.rules.subsets.bit_filter import BitSets, Tables
from exact.runtime import rates
from exact.runtime.arrays import Integers
from exact.runtime.budget import Cost
from exact.runtime.workers import on_threads

# A set's number of cells, and then the ascending totals of its occupied cells.
Shape: TypeAlias = tuple[int, ...]

_MOST_SETS = 10**18
_LEAST_SETS_PER_FEATURE = 4  # With fewer, packing the bits costs more than it saves.
_QUICK_TABLE_SECONDS = 0.2
_SECONDS_PER_PART = 0.05
_WORDS_PER_BLOCK = 1 << 15
_BLOCK_SIZES = 128, 4096


class Found(NamedTuple):
    """Each dataset's winner and its `tied` sets, and the `leaders` of the last dataset."""

    winners: Sets
    tied: Integers
    leaders: kernels.Leaders


class SubsetSearch:
    """Scores every set of `size` of the other `variables` as the parents of the last."""

    def __init__(self, measure: Measure, variables: Sequence[Variable], size: int) -> None:
        self.measure = measure
        self.size = size
        self.sizes = [len(variable.states) for variable in variables]
        self.sets = math.comb(len(variables) - 1, size)
        self._features = np.argsort(self.sizes[:-1], kind="stable")
        ascending = np.sort(self.sizes[:-1])
        self._ends = np.searchsorted(ascending, ascending, side="right")
        self._workspaces = Workspaces(measure, self.sizes, 2, _branch, 1)
        self._kinds = cache(self._count_kinds)
        self._tables = cache(self._make_tables)

    def cost(self, n: int, rows: int, datasets: float = 1) -> Cost:
        """The forecast for so many `datasets` of `n` rows, of which `rows` are listed."""
        if self.sets > _MOST_SETS:
            return Cost(math.inf)
        r, filtered = self.sizes[-1], self._filtered(n, rows)
        entries, distinct = len(self.sizes) * rows, 0.0
        seconds = rates.seconds(counted_row=entries * (3 if filtered else 1), family=10)
        for (q, last), sets in self._kinds().items():
            if q in filtered and last <= bit_filter.MOST_STATES:
                seconds += sets * bit_filter.filter_cost(self.measure, n, r, q, last).seconds
                seconds += rates.seconds(family=sets * self.size / len(self.sizes))
            else:
                seconds += sets * self._row_seconds(n, rows, q)
                distinct += self._distinct_terms(n, q, sets * datasets)
        tables = sum((bit_filter.table_cost(self.measure, n, r) for _ in filtered), Cost())
        rounding = scoring_cost(self.measure, n, 0, distinct)
        return Cost(seconds * datasets, 8.0 * entries) + tables + rounding

    def parts(self, seconds: float) -> list[range]:
        """Ranges of first places that cut a job of so many `seconds` into parts of like length."""
        features, parts = len(self._features), []
        start, left = 0, self.sets
        most = self.sets * max(_SECONDS_PER_PART / seconds, 1 / 256)
        for place in range(1, features - self.size + 2):
            later = math.comb(features - place, self.size)
            if left - later >= most or not later:
                parts.append(range(start, place))
                start, left = place, later
        return parts

    def run(
        self,
        datasets: Datasets,
        part: range | None = None,
        top: int = 1,
        held: Sequence[int] | None = None,
        with_shares: bool = False,
    ) -> Found:
        """Search each of `datasets`, as `kernels.search_each` says. Threads may share this."""
        n, rows = datasets.n, datasets.rows.shape[2]
        tables = self._tables(n, rows)
        block = int(np.clip(_WORDS_PER_BLOCK * 64 // n, *_BLOCK_SIZES))
        block = min(block, len(self._features))
        defended = Sets.empty(0, 0)
        if held is not None:
            defended = Sets.empty(1, len(held))
            defended.members[0] = held
        leaders = kernels.Leaders(
            best=Sets.empty(top + 1, self.size),
            held=defended,
            state=np.zeros(3, np.int64),
            rough=np.empty(block),
            shares=np.zeros(block * with_shares),
            scale=np.zeros(2),
        )
        found = Found(Sets.empty(datasets.size, self.size), np.empty(datasets.size, int), leaders)
        bits = BitSets.empty(tables, self.sizes, n, block)
        with self._workspaces.borrowed(datasets) as space:
            walk = self._walk(part, rows)
            space.run(kernels.search_each, walk, tables, bits, leaders, datasets, *found[:2])
        return found

    def prepare(self, datasets: Datasets) -> None:
        """Make the filter's tables now, or each thread would make its own."""
        self._tables(datasets.n, datasets.rows.shape[2])

    def shapes_cost(self, rows: int) -> Cost:
        """The forecast for `shapes`."""
        return rates.work(family=self.sets, counted_row=3 * self.sets * rows)

    def shapes(self, table: Datasets, most: int) -> Counter[Shape] | None:
        """How many sets have each shape on one `table`, or None if there are over `most` shapes."""
        rows = table.rows.shape[2]
        workspaces = Workspaces(self.measure, self.sizes, 1, _branch, rows + 2)

        def counted(part: range) -> dict[Shape, int] | None:
            sets = np.zeros(most, np.int64)
            with workspaces.borrowed(table) as space:
                if not space.run(kernels.count_shapes, self._walk(part, rows), table, sets):
                    return None
                return {space.branches[at].outcome: int(sets[at]) for at in np.flatnonzero(sets)}

        shapes: Counter[Shape] = Counter()
        for more in on_threads(counted, self.parts(self.shapes_cost(rows).seconds), "cell totals"):
            shapes.update(more)
            if more is None or len(shapes) > most:
                return None
        return shapes

    def _walk(self, part: range | None, rows: int) -> kernels.Walk:
        part = part or range(len(self._features))
        prefix, parents = np.empty((2, max(self.size - 1, 0)), np.int64)
        cells = np.empty(rows, np.uint32)
        return kernels.Walk(
            self._features, self._ends, part.start, part.stop, prefix, parents, cells
        )

    def _count_kinds(self) -> Counter[tuple[int, int]]:
        """How many sets have each number of cells, and of states in their last member."""
        found = Counter({(0, 1, 1): 1})
        for states, features in sorted(Counter(self.sizes[:-1]).items()):
            for (members, q, _), sets in list(found.items()):
                for more in range(1, min(features, self.size - members) + 1):
                    cells = min(q * states**more, _MOST_SETS)
                    if cells > bit_filter.MOST_CELLS:  # Rounding keeps the kinds few.
                        cells = 1 << (cells - 1).bit_length()
                    found[members + more, cells, states] += sets * math.comb(features, more)
        return Counter({kind[1:]: sets for kind, sets in found.items() if kind[0] == self.size})

    def _row_seconds(self, n: int, rows: int, q: int) -> float:
        """Of scoring one set row by row."""
        cells = min(q, rows) * self.sizes[-1] / 2
        counting = rates.work(family=1, counted_row=2 * rows)
        return (counting + scoring_cost(self.measure, n, cells, 0)).seconds

    def _distinct_terms(self, n: int, q: int, sets: float) -> float:
        r = self.sizes[-1]
        if self.measure.divisor:
            return sets * min(q, n)
        # Under shuffling, a class count stays near its share of the cell.
        near = n * (9 * math.sqrt(n / q / r) + 2) ** min(r - 1, 30)
        return min(sets * min(q, n), math.comb(n + r, r), near)

    def _filtered(self, n: int, rows: int) -> list[int]:
        """The numbers of cells for which the filter is quicker than scoring row by row."""
        if self.size < 2 or self.sets < _LEAST_SETS_PER_FEATURE * len(self._features):
            return []
        r, saved = self.sizes[-1], dict[int, float]()
        for (q, last), sets in self._kinds().items():
            if q <= bit_filter.MOST_CELLS and last <= bit_filter.MOST_STATES:
                each = bit_filter.filter_cost(self.measure, n, r, q, last).seconds
                saved[q] = saved.get(q, 0) + sets * (self._row_seconds(n, rows, q) - each)
        table = bit_filter.table_cost(self.measure, n, r).seconds
        spare = _QUICK_TABLE_SECONDS / max(len(saved), 1)
        return sorted(q for q, seconds in saved.items() if seconds > max(table - spare, 0))

    def _make_tables(self, n: int, rows: int) -> Tables:
        qs = self._filtered(n, rows)
        return bit_filter.tables_for(self.measure, n, self.sizes[-1], self.size, qs)


def _branch(shape: list[int]) -> Branch[Shape]:
    return Branch(tuple(shape))
