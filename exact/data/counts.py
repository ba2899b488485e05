"""How often each combination of states occurs among some rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.measures import Measure
from exact.measures.families import family_score
from exact.runtime.budget import Cost, require
from exact.values import Factored, Value

Row: TypeAlias = tuple[int, ...]

_COST_OF_A_COUNT = Cost(seconds=5e-8, bytes=16)


class Shape(Protocol):
    """What counting needs of a structure: each variable's parents and number of states."""

    @property
    def parents(self) -> Sequence[tuple[int, ...]]: ...

    @property
    def sizes(self) -> Sequence[int]: ...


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
        self._tables: dict[tuple[int, Row], tuple[Row, ...]] = {}

    @cached_property
    def columns(self) -> NDArray[np.int64]:
        """`columns[i]` is variable i's state in each distinct row."""
        return np.array(list(self.repeats)).T

    @cached_property
    def times(self) -> NDArray[np.int64]:
        """How often each distinct row occurs."""
        return np.array(list(self.repeats.values()))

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

    def counts(self, structure: Shape, child: int) -> tuple[Row, ...]:
        """The rows on each entry of the table of `child` in `structure`, empty cells included."""
        parents, sizes = structure.parents[child], structure.sizes
        if (child, parents) not in self._tables:
            axes = [at for at in parents if sizes[at] > 1] + [child]
            counts = np.zeros([sizes[at] for at in axes], np.int64)
            np.add.at(counts, tuple(self.columns[axes]), self.times)
            rows = counts.reshape(-1, sizes[child]).tolist()
            self._tables[child, parents] = tuple(map(tuple, rows))
        return self._tables[child, parents]

    def under_each_class(self, target: int, classes: int) -> NDArray[np.int64]:
        """States by variable, class and row, with `target` set to each of its `classes` in turn."""
        states = self.columns[:, np.newaxis, :].repeat(classes, axis=1)
        states[target] = np.arange(classes)[:, np.newaxis]
        return states
