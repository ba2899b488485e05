"""How often each combination of states occurs among some rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.data.table import Integers
from exact.measures import Cell, Measure
from exact.runtime.budget import require
from exact.runtime.rates import work
from exact.values import Factored, Value

Row: TypeAlias = tuple[int, ...]

# A contingency table is kept whole if it has at most so many entries for each row.
_DENSE_ENTRIES_PER_ROW = 8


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
        _require_counts(len(set(keys)), r)
        cells: defaultdict[object, list[int]] = defaultdict(lambda: [0] * r)
        for key, (row, times) in zip(keys, self.repeats.items(), strict=True):
            cells[key][row[child]] += times
        q = math.prod(sizes[parent] for parent in parents)
        return Counts(tuple(map(tuple, cells.values())), len(parents), q)


def combined(columns: Iterable[tuple[Integers, int]], rows: int) -> tuple[Integers, int]:
    """A number for each row's combination of codes, and a bound on them, of at most `rows`.

    Each of the `columns` gives its codes, and a bound on those.
    """
    keys, bound = np.zeros(rows, np.int64), 1
    for codes, size in columns:
        keys, bound = keys * size + codes, bound * size
        if bound > rows:
            distinct, keys = np.unique(keys, return_inverse=True)
            bound = len(distinct)
            if bound == rows:  # Every row stands alone, whatever the other columns hold.
                break
    return keys, bound


def count_family(
    child: tuple[Integers, int],
    parents: Sequence[tuple[Integers, int]],
    times: NDArray[Any] | None,
    any_order: bool,
) -> Counts:
    """The occupied cells of a family. Each variable gives its codes and its number of states.

    Row i counts `times[i]` times, or once. With `any_order` the counts in a cell may be sorted,
    which makes many cells alike, and suits a measure that treats all classes alike.
    """
    classes, r = child
    cells, bound = combined(parents, len(classes))
    keys = cells * r + classes
    if bound * r <= _DENSE_ENTRIES_PER_ROW * len(classes):
        table = _sums(keys, times, bound * r).reshape(bound, r)
        table = table[table.any(axis=1)]
        distinct = Counter(map(tuple, (np.sort(table) if any_order else table).tolist()))
    else:
        distinct = _sparse_cells(keys, times, r, any_order)
    q = math.prod(size for _, size in parents)
    return Counts(tuple(distinct), len(parents), q, tuple(distinct.values()))


def _sums(keys: Integers, times: NDArray[Any] | None, size: int) -> Integers:
    if times is None:
        return np.bincount(keys, minlength=size)
    sums = np.zeros(size, np.int64)
    np.add.at(sums, keys, times)
    return sums


def _sparse_cells(
    keys: Integers, times: NDArray[Any] | None, r: int, any_order: bool
) -> Counter[tuple[int, ...]]:
    """Only the distinct cells are ever written out with their zeros."""
    keys, places = np.unique(keys, return_inverse=True)
    entries = defaultdict(list)
    for key, count in zip(keys.tolist(), _sums(places, times, len(keys)).tolist(), strict=True):
        if count:
            entries[key // r].append((key % r, count))
    if any_order:
        shapes = Counter(tuple(enumerate(sorted(n for _, n in own))) for own in entries.values())
    else:
        shapes = Counter(map(tuple, entries.values()))
    _require_counts(len(shapes), r)
    found = Counter[tuple[int, ...]]()
    for shape, repeats in shapes.items():
        counts = [0] * r
        for state, count in shape:
            counts[state] = count
        found[tuple(counts)] = repeats
    return found


def _require_counts(cells: int, r: int) -> None:
    cost = work(16 * cells * r, table_entry=cells * r)
    require(cost, f"a child with {r:,} states", "is that column an identifier?")
