"""The three ways to multiply out a table, what each costs, and the choice among them."""

import math
import sys
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from exact.engine.helman.tables.cell_groups import CellGroup, Columns, row_weights
from exact.engine.helman.tables.series import sparse_columns
from exact.runtime import rates

Way: TypeAlias = Literal["sparse", "arrays", "compiled"]

# Past this, the points of the key axis and the primes that suit them run out.
_LARGEST_GRID_DEGREE = 4000
_BITS_PER_PRIME = 22


@dataclass(frozen=True)
class GridJob:
    """The size of a table whose keys lie on a line: all that its cost depends on."""

    n: int
    degree: float
    groups: int
    cells: int
    bits: float
    mirrored: bool

    def seconds(self, loaded: Container[str] = ()) -> dict[Way, float]:
        """The forecast for each way, if the modules called `loaded` need no importing."""
        n, keys = self.n + 1, self.degree + 1
        products = n**3 * (self.groups * keys * (1 + n / 100) if self.cells > 2 else 1)
        sparse = rates.seconds(line_product=products, line_product_bit=products * self.bits)
        if self.degree > _LARGEST_GRID_DEGREE:
            return {"sparse": sparse}
        primes = math.ceil((self.bits + 1) / _BITS_PER_PRIME)
        sweeps = primes * self.groups
        steps = sweeps * (keys + 1) * n * n * (0.3 if self.mirrored else 0.6)
        upkeep = rates.seconds(
            interpolation_line=primes * (n + keys),
            interpolation_entry=primes * (2 * n * n + keys * keys),
        )
        arrays = rates.seconds(
            numpy_import="numpy" not in loaded, array_call=sweeps * n, array_entry=steps * (n + 20)
        )
        compiled = rates.seconds(
            numba_import="numba" not in loaded,
            modular_product=steps * (n + 150) / min(rates.CORES, primes),
        )
        return {"sparse": sparse, "arrays": upkeep + arrays, "compiled": upkeep + compiled}


def columns_of(
    groups: Sequence[CellGroup],
    n: int,
    bound: int | None,
    on_grid: bool,
    way: Way | None = None,
) -> Columns:
    """The weights of all datasets by total key and class count, by the cheapest way."""
    if way is None:
        way = _cheapest(groups, n) if on_grid else "sparse"
    if way == "sparse":
        return sparse_columns(groups, n, bound)
    from exact.engine.helman.tables.modular.columns import modular_columns

    return modular_columns(groups, n, bound, compiled=way == "compiled")


def grid_job(groups: Sequence[CellGroup], n: int) -> GridJob:
    """The job's size, with the largest total key estimated from single cells."""
    by_rows = [[max(filter(None, keys), default=0) for keys in group.keys] for group in groups]
    per_row = max(key * n // rows for keys in by_rows for rows, key in enumerate(keys) if rows)
    cells = sum(group.count for group in groups)
    degree = min(per_row, cells * max(map(max, by_rows)), 10**100)
    zero, one = row_weights(groups)
    return GridJob(n, degree, len(groups), cells, n * math.log2(max(zero, one)), zero == one)


def _cheapest(groups: Sequence[CellGroup], n: int) -> Way:
    if any(group.keys[0][0] is None for group in groups):
        return "sparse"  # The modular kernels need the empty cell's factor to be 1.
    # All the ways give the same integers, so this choice may look at what is loaded.
    seconds = grid_job(groups, n).seconds(sys.modules)
    return min(seconds, key=seconds.__getitem__)
