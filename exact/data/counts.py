"""How often each combination of states occurs among some rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeAlias

from exact.measures import Cell, Measure
from exact.runtime.budget import Cost, require
from exact.values import Factored, Value

Row: TypeAlias = tuple[int, ...]

_COST_OF_A_COUNT = Cost(seconds=5e-8, bytes=16)


@dataclass(frozen=True)
class Counts:
    """The class counts of each occupied cell, among `q` cells of `k` parents.

    If there are `repeats`, then `repeats[i]` cells have the counts `cells[i]`.
    """

    cells: tuple[tuple[int, ...], ...]
    k: int
    q: int
    repeats: tuple[int, ...] = ()

    @property
    def distinct(self) -> Counter[tuple[int, ...]]:
        """How many cells have each tuple of class counts."""
        if not self.repeats:
            return Counter(self.cells)
        return Counter(dict(zip(self.cells, self.repeats, strict=True)))

    def histograms(self) -> tuple[Counter[int], Counter[int]]:
        """How often each number is a class's count in a cell, and how often a cell's total."""
        counts, totals = Counter[int](), Counter[int]()
        for cell, times in self.distinct.items():
            totals[sum(cell)] += times
            for count in filter(None, cell):
                counts[count] += times
        return counts, totals

    def score(self, measure: Measure) -> Value | Factored:
        """The family's exact score by `measure`. A product stays factored."""
        distinct = self.distinct
        weighted = ([count * times for count in cell] for cell, times in distinct.items())
        totals = tuple(map(sum, zip(*weighted, strict=True)))
        context = measure.context(
            self.k, self.q, len(totals), sum(totals), distinct.total(), totals
        )
        cells = Counter({Cell(counts, context): times for counts, times in distinct.items()})
        return measure.score(cells, context)


class Tally:
    """The distinct `rows` of a sample, which may also map each row to how often it occurs."""

    def __init__(self, rows: Iterable[Row] | Mapping[Row, int]) -> None:
        self.repeats = Counter(rows)

    def family(self, sizes: Sequence[int], child: int, parents: Sequence[int]) -> Counts:
        """The occupied cells of `child` given `parents`. Variable i has `sizes[i]` states."""
        r, cell_of = sizes[child], itemgetter(*parents) if parents else itemgetter(slice(0))
        keys = list(map(cell_of, self.repeats))
        size = r * len(set(keys))
        cost = Cost(_COST_OF_A_COUNT.seconds * size, _COST_OF_A_COUNT.bytes * size)
        require(cost, f"a child with {r:,} states", "is that column an identifier?")
        cells: defaultdict[object, list[int]] = defaultdict(lambda: [0] * r)
        for key, (row, times) in zip(keys, self.repeats.items(), strict=True):
            cells[key][row[child]] += times
        q = math.prod(sizes[parent] for parent in parents)
        return Counts(tuple(map(tuple, cells.values())), len(parents), q)
