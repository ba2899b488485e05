"""How often each combination of states occurs among some rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeAlias

from exact.measures import Measure
from exact.measures.families import family_score
from exact.runtime.budget import Cost, require
from exact.values import Factored, Value

Row: TypeAlias = tuple[int, ...]

_COST_OF_A_COUNT = Cost(seconds=5e-8, bytes=16)


@dataclass(frozen=True)
class Counts:
    """The class counts of each occupied cell, among `q` cells of `k` parents."""

    cells: tuple[tuple[int, ...], ...]
    k: int
    q: int

    def score(self, measure: Measure) -> Value | Factored:
        """The family's exact score by `measure`. A product stays factored."""
        return family_score(measure, self.cells, self.k, self.q)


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
