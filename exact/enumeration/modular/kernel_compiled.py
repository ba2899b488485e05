"""The product of the cells' series at many points, compiled by numba: for large jobs.

Every value is a whole number below 2^53, so reordering a sum cannot change it. Sums run over
whole runs of `_RUN` terms, padded with zeros, which lets them compile to vector instructions.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from exact.enumeration.modular.residues import Residues

Function = TypeVar("Function", bound=Callable[..., Any])

_RUN = 16
_POINTS = 4  # Points handled together, so that one's reduction overlaps another's sum.


def _compiled(function: Function) -> Function:
    settings = {"nogil": True, "fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **settings)(function))
    except RuntimeError:  # There is no folder in which to keep the machine code.
        return cast(Function, numba.njit(**settings)(function))


@_compiled
def _reduced(value: float, prime: float, reciprocal: float) -> float:
    multiple: float = np.rint(value * reciprocal)
    return value - prime * multiple


@_compiled
def _runs(terms: int) -> np.uint64:
    return np.uint64((terms + _RUN - 1) // _RUN * _RUN)


@_compiled
def _cell_series(cells: Residues, class_powers: Residues, out: Residues, prime: float) -> None:
    """out[point, j] = Σ_m cells[j, m]·class_powers[point, m]."""
    reciprocal = 1 / prime
    for j in range(len(cells)):
        first = second = third = fourth = 0.0
        for m in range(_runs(j + 1)):
            cell = cells[j, m]
            first += cell * class_powers[0, m]
            second += cell * class_powers[1, m]
            third += cell * class_powers[2, m]
            fourth += cell * class_powers[3, m]
        out[0, j] = _reduced(first, prime, reciprocal)
        out[1, j] = _reduced(second, prime, reciprocal)
        out[2, j] = _reduced(third, prime, reciprocal)
        out[3, j] = _reduced(fourth, prime, reciprocal)


@_compiled
def _power(
    series: Residues, count: float, reciprocals: Residues, room: Residues, prime: float
) -> None:
    """Replace each point's F by G = F^count, using n·G_n = Σ_j ((count + 1)·j − n)·F_j·G_(n−j)."""
    last, reciprocal = len(reciprocals) - 1, 1 / prime
    # flat[last − j] = F_j, so that both factors of a sum are read forwards.
    flat, steep = room[0], room[1]
    for j in range(1, last + 1):
        slope = _reduced((count + 1) * j, prime, reciprocal)
        for point in range(_POINTS):
            flat[point, last - j] = series[point, j]
            steep[point, last - j] = _reduced(slope * series[point, j], prime, reciprocal)
    for n in range(1, last + 1):
        start = np.uint64(last - n)
        for point in range(_POINTS):
            rise = level = 0.0
            for i in range(_runs(n)):
                rise += steep[point, start + i] * series[point, i]
                level += flat[point, start + i] * series[point, i]
            rise = _reduced(rise, prime, reciprocal)
            series[point, n] = _reduced(rise * reciprocals[n] - level, prime, reciprocal)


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
    last, padded, reciprocal = length - 1, length + _RUN, 1 / prime
    values = np.zeros((len(widths), len(class_powers)))
    padded_powers = np.zeros((len(class_powers) + _POINTS, padded))
    for u in range(len(class_powers)):
        for m in range(length):
            padded_powers[u, m] = class_powers[u, m]
    cells, room = np.zeros((length, padded)), np.zeros((2, _POINTS, padded))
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
                    _power(series, counts[g], reciprocals, room, modulus)
                if g:
                    _multiply(total, factor, last if g == groups - 1 else 0, last, modulus)
        for u in range(widths[z]):
            values[z, u] = totals[u, last]
    return values
