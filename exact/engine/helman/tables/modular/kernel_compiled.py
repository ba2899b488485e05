"""The product of the cells' series at many points, compiled by numba: for large jobs.

Every value is a whole number below 2^53, so reordering a sum cannot change it. Sums run over
whole runs of `_RUN` terms, padded with zeros, which lets them compile to vector instructions.
Each loop feeds eight sums at once, because reading memory is slower than multiplying.
"""

import numpy as np
from numpy.typing import NDArray

from exact.engine.helman.tables.modular.residues import Residues
from exact.runtime.compiling import compiled

_RUN = 4
_POINTS = 4  # Points handled together, so that one's reduction overlaps another's sum.


_compiled = compiled(fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")


@_compiled
def _reduced(value: float, prime: float, reciprocal: float) -> float:
    multiple: float = np.rint(value * reciprocal)
    return value - prime * multiple


@_compiled
def _runs(terms: int) -> np.uint64:
    return np.uint64((terms + _RUN - 1) // _RUN * _RUN)


@_compiled
def _eight_sums(left: Residues, right: Residues, start: int, terms: int, out: Residues) -> None:
    """out[p, d] = Σ_i right[p, i]·left[start − d + i], for two rows p and four shifts d."""
    at = np.uint64(start - 3)
    a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = 0.0
    for i in range(_runs(terms)):
        a, b = right[0, i], right[1, i]
        x3, x2 = left[at + i], left[at + i + np.uint64(1)]
        x1, x0 = left[at + i + np.uint64(2)], left[at + i + np.uint64(3)]
        a0, a1, a2, a3 = a0 + a * x0, a1 + a * x1, a2 + a * x2, a3 + a * x3
        b0, b1, b2, b3 = b0 + b * x0, b1 + b * x1, b2 + b * x2, b3 + b * x3
    out[0, 0], out[0, 1], out[0, 2], out[0, 3] = a0, a1, a2, a3
    out[1, 0], out[1, 1], out[1, 2], out[1, 3] = b0, b1, b2, b3


@_compiled
def _cell_series(cells: Residues, class_powers: Residues, out: Residues, prime: float) -> None:
    """out[point, j] = Σ_m cells[j, m]·class_powers[point, m], two values of j at a time."""
    for j in range(0, len(cells) - 1, 2):
        a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = 0.0
        for m in range(_runs(j + 2)):
            a, b = cells[j, m], cells[j + 1, m]
            x0, x1 = class_powers[0, m], class_powers[1, m]
            x2, x3 = class_powers[2, m], class_powers[3, m]
            a0, a1, a2, a3 = a0 + a * x0, a1 + a * x1, a2 + a * x2, a3 + a * x3
            b0, b1, b2, b3 = b0 + b * x0, b1 + b * x1, b2 + b * x2, b3 + b * x3
        out[0, j], out[1, j], out[2, j], out[3, j] = a0, a1, a2, a3
        out[0, j + 1], out[1, j + 1], out[2, j + 1], out[3, j + 1] = b0, b1, b2, b3
    for point in range(_POINTS):
        for j in range(len(cells)):
            out[point, j] = _reduced(out[point, j], prime, 1 / prime)


@_compiled
def _power(series: Residues, count: float, reciprocals: Residues, prime: float) -> None:
    """Replace each point's F by G = F^K: G_n = K·Σ F_(n−i)·G_i − (K + 1)/n·Σ F_(n−i)·i·G_i.

    This is Miller's recurrence. `known` holds G_i and i·G_i, and one pass over them serves the next
    four values of n.
    """
    length, reciprocal = len(reciprocals), 1 / prime
    top = length + 3  # flipped[top − j] = F_j, so that both factors of a sum are read forwards.
    flipped = np.zeros((_POINTS, top + _RUN + 1))
    known, sums = np.zeros((_POINTS, 2, length + _RUN)), np.zeros((_POINTS, 2, 4))
    for point in range(_POINTS):
        known[point, 0, 0] = 1.0
        for j in range(length):
            flipped[point, top - j] = series[point, j]
    for start in range(1, length, 4):
        for point in range(_POINTS):
            _eight_sums(flipped[point], known[point], top - start, start, sums[point])
        for n in range(start, min(start + 4, length)):
            factor = _reduced((count + 1) * reciprocals[n], prime, reciprocal)
            for point in range(_POINTS):
                level, rise = sums[point, 0, n - start], sums[point, 1, n - start]
                for j in range(1, n - start + 1):
                    level += series[point, j] * known[point, 0, n - j]
                    rise += series[point, j] * known[point, 1, n - j]
                level, rise = _reduced(level, prime, reciprocal), _reduced(rise, prime, reciprocal)
                value = _reduced(count * level - factor * rise, prime, reciprocal)
                known[point, 0, n] = value
                known[point, 1, n] = _reduced(n * value, prime, reciprocal)
    for point in range(_POINTS):
        for j in range(length):
            series[point, j] = known[point, 0, j]


@_compiled
def _multiply(total: Residues, factor: Residues, first: int, last: int, prime: float) -> None:
    """Replace total's coefficients from `first` to `last` by those of total·factor."""
    for point in range(_POINTS):
        for n in range(last, first - 1, -1):
            coefficient = 0.0
            for j in range(n + 1):
                coefficient += total[point, j] * factor[point, n - j]
            total[point, n] = _reduced(coefficient, prime, 1 / prime)


@_compiled
def evaluate(
    weights: Residues,
    keys: NDArray[np.int64],
    counts: Residues,
    class_powers: Residues,
    key_powers: Residues,
    widths: NDArray[np.int64],
    reciprocals: Residues,
    prime: int,
) -> Residues:
    """The same as `kernel_arrays.evaluate`."""
    groups, length, modulus = len(counts), len(reciprocals), float(prime)
    last, padded, reciprocal = length - 1, length + 2 * _RUN, 1 / prime
    values = np.zeros((len(widths), len(class_powers)))
    padded_powers = np.zeros((len(class_powers) + _POINTS, padded))
    for u in range(len(class_powers)):
        for m in range(length):
            padded_powers[u, m] = class_powers[u, m]
    cells = np.zeros((length + 1, padded))
    totals, factor = np.zeros((len(padded_powers), padded)), np.zeros((_POINTS, padded))
    for z in range(len(widths)):
        for g in range(groups):
            for j in range(length):
                for m in range(j + 1):
                    term = weights[g, j, m] * key_powers[z, np.uint64(keys[g, j, m])]
                    cells[j, m] = _reduced(term, modulus, reciprocal)
            for u in range(0, widths[z], _POINTS):
                total = totals[u : u + _POINTS]
                series = factor if g else total
                _cell_series(cells, padded_powers[u : u + _POINTS], series, modulus)
                if counts[g] != 1:
                    _power(series, counts[g], reciprocals, modulus)
                if g:
                    _multiply(total, factor, last if g == groups - 1 else 0, last, modulus)
        for u in range(widths[z]):
            values[z, u] = totals[u, last]
    return values
