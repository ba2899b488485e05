"""The three ways to multiply out a table, what each costs, and the choice among them."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from exact.engine.helman.tables.cell_groups import CellGroup, Columns, row_weights
from exact.engine.helman.tables.series import sparse_columns
from exact.runtime.budget import usable_cores

Route: TypeAlias = Literal["sparse", "arrays", "compiled"]

# Past this, the points of the key axis and the primes that suit them run out.
_LARGEST_GRID_DEGREE = 4000
_BITS_PER_PRIME = 22
_SECONDS_WORTH_COUNTING_CORES = 0.1  # Counting them imports the process pool.


@dataclass(frozen=True)
class GridJob:
    """The size of a table whose keys lie on a line: all that its cost depends on."""

    n: int
    degree: float
    groups: int
    cells: int
    bits: float
    mirrored: bool

    def seconds(self) -> dict[Route, float]:
        """Forecasts, calibrated by tests/benchmarks/bench_forecast.py."""
        n, keys = self.n + 1, self.degree + 1
        products = n**3 * (self.groups * keys * (1 + n / 100) if self.cells > 2 else 1)
        seconds: dict[Route, float] = {"sparse": products * (2.5e-8 + self.bits * 4e-11)}
        if self.degree <= _LARGEST_GRID_DEGREE:
            primes = math.ceil((self.bits + 1) / _BITS_PER_PRIME)
            points = (keys + 1) * n * (0.3 if self.mirrored else 0.6)
            sweeps = primes * self.groups
            upkeep = primes * ((n + keys) * 3e-5 + n * n * 8e-8 + keys * keys * 4e-8)
            arrays = sweeps * (n * 1e-5 + points * n * (n + 20) * 1e-9)
            compiled = sweeps * points * n * (n + 150) * 8e-11
            if compiled > _SECONDS_WORTH_COUNTING_CORES:
                compiled /= min(usable_cores(), primes)
            seconds["arrays"] = _start_up("numpy", 0.08) + upkeep + arrays
            seconds["compiled"] = _start_up("numba", 2.0) + upkeep + compiled
        return seconds


def _start_up(module: str, seconds: float) -> float:
    return 0 if module in sys.modules else seconds


def columns_of(
    groups: Sequence[CellGroup],
    n: int,
    bound: int | None,
    on_grid: bool,
    route: Route | None = None,
) -> Columns:
    """The weights of all datasets by total key and class count, by the cheapest route."""
    if route is None:
        route = _cheapest(groups, n) if on_grid else "sparse"
    if route == "sparse":
        return sparse_columns(groups, n, bound)
    from exact.engine.helman.tables.modular.columns import modular_columns

    return modular_columns(groups, n, bound, compiled=route == "compiled")


def grid_job(groups: Sequence[CellGroup], n: int) -> GridJob:
    """The job's size, with the largest total key estimated from single cells."""
    by_rows = [[max(filter(None, keys), default=0) for keys in group.keys] for group in groups]
    per_row = max(key * n // rows for keys in by_rows for rows, key in enumerate(keys) if rows)
    cells = sum(group.count for group in groups)
    degree = min(per_row, cells * max(map(max, by_rows)), 10**100)
    zero, one = row_weights(groups)
    return GridJob(n, degree, len(groups), cells, n * math.log2(max(zero, one)), zero == one)


def _cheapest(groups: Sequence[CellGroup], n: int) -> Route:
    if any(group.keys[0][0] is None for group in groups):
        return "sparse"  # The modular kernels need the empty cell's factor to be 1.
    seconds = grid_job(groups, n).seconds()
    return min(seconds, key=seconds.__getitem__)
