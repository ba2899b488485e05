"""Some columns of a table as arrays of states, in which any family can be counted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.data.columns import Column, Columns
from exact.data.counts import Counts, count_family
from exact.data.table import Integers
from exact.runtime.caching import cached_property


@dataclass(frozen=True, eq=False)
class Observations:
    """Checked `columns` by name. Row i was seen `times[i]` times, or once if that is None."""

    columns: Mapping[str, Column]
    times: NDArray[Any] | None

    @staticmethod
    def of(table: Columns, names: Sequence[str]) -> "Observations":
        return Observations(dict(zip(names, table.read(names), strict=True)), table.times)

    @cached_property
    def size(self) -> int:
        """N, the number of rows."""
        if self.times is not None:
            return int(self.times.sum())
        return len(next(iter(self.columns.values())).codes)

    def counts(self, child: str, parents: Sequence[str], any_order: bool = False) -> Counts:
        """The counts of `child` in each occupied cell of its `parents`, as in `count_family`."""
        given = list(map(self._coded, parents))
        return count_family(self._coded(child), given, self.times, any_order)

    def agrees_with(self, other: "Observations", names: Iterable[str]) -> bool:
        """Whether `other` has the same states and rows in the columns called `names`."""
        if self is other:
            return True
        if self.times is None or other.times is None:
            has_same_times = self.times is other.times
        else:
            has_same_times = np.array_equal(self.times, other.times)
        pairs = ((self.columns[name], other.columns[name]) for name in names)
        return has_same_times and all(
            one.variable == two.variable and np.array_equal(one.codes, two.codes)
            for one, two in pairs
        )

    def _coded(self, name: str) -> tuple[Integers, int]:
        variable, codes = self.columns[name]
        return codes, len(variable.states)
