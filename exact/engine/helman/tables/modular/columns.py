"""A table from its values modulo primes."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from exact.engine.helman.tables.cell_groups import CellGroup, Columns, row_weights
from exact.engine.helman.tables.modular.interpolation import palindromic_axis, plain_axis
from exact.engine.helman.tables.modular.residues import (
    Residues,
    inverses,
    powers,
    primes_past,
    rebuilt,
    reduced,
    residues,
)
from exact.runtime.budget import checkpoint
from exact.runtime.progress import track
from exact.runtime.workers import on_threads

_SPARE_TERMS = 2  # A kernel adds one more product to a finished sum before reducing it.


def modular_columns(
    groups: Sequence[CellGroup], n: int, bound: int | None, compiled: bool
) -> Columns:
    """The same result as `sparse_columns`, for small keys and weights that are not negative."""
    if compiled:
        from exact.engine.helman.tables.modular.kernel_compiled import evaluate
    else:
        from exact.engine.helman.tables.modular.kernel_arrays import evaluate
    grid = _Grid(groups, n, bound, evaluate)
    # Given the labels, a dataset's weight is at most that of all ways to place its rows.
    primes = primes_past(max(row_weights(groups)) ** n, max(n, grid.degree) + 1 + _SPARE_TERMS)
    tables = np.array(list(on_threads(grid.modulo, primes, "primes", None if compiled else 1)))
    columns: Columns = {}
    for ones in track(range(tables.shape[2]), "rebuilding"):
        checkpoint()
        label_vectors = math.comb(n, ones)
        keys = np.flatnonzero(tables[:, :, ones].any(axis=0)).tolist()
        for key, weight in zip(keys, rebuilt(tables[:, keys, ones], primes), strict=True):
            column = columns.setdefault(key, {})
            column[ones] = column[n - ones if grid.mirrored else ones] = weight * label_vectors
    return columns


class _Grid:
    """The points at which the table is evaluated: one axis for keys, one for class counts."""

    def __init__(
        self,
        groups: Sequence[CellGroup],
        n: int,
        bound: int | None,
        evaluate: Callable[..., Residues],
    ) -> None:
        self._groups, self._n, self._evaluate = groups, n, evaluate
        keys = np.full((len(groups), n + 1, n + 1), -1)
        for index, group in enumerate(groups):
            for rows, row in enumerate(group.keys):
                keys[index, rows, : rows + 1] = [-1 if key is None else key for key in row]
        self._present, self._keys = keys >= 0, np.maximum(keys, 0)
        self._zeros = np.maximum(np.subtract.outer(np.arange(n + 1), np.arange(n + 1)), 0)
        self.mirrored = Counter(groups) == Counter(group.mirrored() for group in groups)
        heights = self._heights(min(n, sum(group.count for group in groups)))
        self.degree = heights[0]
        self._widths = (np.array(heights) >= np.arange(self.degree + 1)[:, None]).sum(axis=1)
        self._kept_keys = 1 + (self.degree if bound is None else min(bound, self.degree))

    def _heights(self, cells: int) -> list[int]:
        """Bounds on the total key, for numbers of class-0 rows that fall from their most to 0."""
        largest = self._keys.max(axis=(0, 2))
        best = np.zeros(self._n + 1, dtype=np.int64)
        for rows in range(1, self._n + 1):
            best[rows] = (largest[1 : rows + 1] + best[rows - 1 :: -1]).max()
        overall = min(int(best[-1]), cells * int(largest.max()))
        # Every cell has key ≤ pure + slope·zeros, and that bound adds up over the cells.
        by_zeros = [int(self._keys.diagonal(-z, 1, 2).max()) for z in range(self._n + 1)]
        pure = by_zeros[0]
        slope = max(Fraction(0), *(Fraction(key - pure, z) for z, key in enumerate(by_zeros) if z))
        most = self._n // 2 if self.mirrored else self._n
        return [min(overall, pure * cells + math.floor(slope * z)) for z in range(most, -1, -1)]

    def modulo(self, prime: int) -> Residues:
        """table[key, ones]: the weight of the datasets that have one given vector of labels."""
        n, widths = self._n, self._widths
        class_axis = (palindromic_axis if self.mirrored else plain_axis)(n, prime)
        key_axis = plain_axis(self.degree, prime)
        factorials = residues(
            accumulate(range(1, n + 1), lambda a, b: a * b % prime, initial=1), prime
        )
        values = self._evaluate(
            self._weights(inverses(factorials, prime), prime),
            self._keys,
            residues((group.count for group in self._groups), prime),
            powers(class_axis.points, n + 1, prime),
            powers(key_axis.points, int(self._keys.max()) + 1, prime),
            widths,
            inverses(np.maximum(np.arange(n + 1.0), 1), prime),
            prime,
        )
        newton = _sandwich(key_axis.differences, values, class_axis.differences.T, prime)
        newton *= np.arange(len(class_axis.points)) < widths[:, None]
        table = _sandwich(key_axis.basis.T[: self._kept_keys], newton, class_axis.basis, prime)
        table = reduced(table * reduced(factorials * factorials[::-1], prime), prime)
        return table[:, : len(class_axis.points)]

    def _weights(self, inverse_factorials: Residues, prime: int) -> Residues:
        """weights[g, rows, ones] = zero^zeros/zeros! · one^ones/ones!."""

        def series(class_weights: list[int]) -> Residues:
            table = powers(residues(class_weights, prime), self._n + 1, prime)
            return reduced(table * inverse_factorials, prime)

        zeros = series([group.zero for group in self._groups])[:, self._zeros]
        ones = series([group.one for group in self._groups])[:, None, :]
        return np.ascontiguousarray(reduced(zeros * ones, prime) * self._present)


def _sandwich(left: Residues, middle: Residues, right: Residues, prime: int) -> NDArray[np.float64]:
    return reduced(reduced(left @ middle, prime) @ right, prime)
