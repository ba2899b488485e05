"""How many patterns a model has, without listing them."""

import math
from collections import Counter
from functools import lru_cache

from flint import fmpz_poly

from exact.models import Groups

_COUNTED_ROWS = 64


def pattern_count(groups: Groups, n: int) -> float:
    """The number of patterns of n rows: exact up to 64 rows, and a power law's estimate beyond."""
    counts = _counts(tuple(sorted(min(cells, _COUNTED_ROWS) for _, cells in groups)))
    if n <= _COUNTED_ROWS:
        return float(counts[n])
    slope = math.log(counts[-1] / counts[-2]) / math.log(_COUNTED_ROWS / (_COUNTED_ROWS - 1))
    return counts[-1] * math.pow(n / _COUNTED_ROWS, slope)


@lru_cache(maxsize=32)
def _counts(group_sizes: tuple[int, ...]) -> list[int]:
    total = fmpz_poly([1])
    for size, repeats in Counter(group_sizes).items():
        total = total.mul_low(
            _multisets(size).pow_trunc(repeats, _COUNTED_ROWS + 1), _COUNTED_ROWS + 1
        )
    return [int(count) for count in total.coeffs()]


def _multisets(cells: int) -> fmpz_poly:
    """Multisets of `cells` cells by total rows, from the cycle index of the symmetric group."""
    length = _COUNTED_ROWS + 1
    # A cell of j rows has j + 1 class counts; copies[i] counts it i times over.
    copies = {
        i: fmpz_poly([0 if rows % i else rows // i + 1 for rows in range(length)])
        for i in range(1, cells + 1)
    }
    by_size = [fmpz_poly([1])]
    for size in range(1, cells + 1):
        cycles = (copies[i].mul_low(by_size[size - i], length) for i in range(1, size + 1))
        by_size.append(sum(cycles, fmpz_poly([])) // size)
    return by_size[-1]
