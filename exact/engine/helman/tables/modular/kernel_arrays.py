"""The product of the cells' series at many points, in numpy: quick to start, for small jobs."""

import numpy as np
from numpy.typing import NDArray

from exact.engine.helman.tables.modular.residues import Residues, reduced

_RESIDUES_PER_BLOCK = 1 << 16  # Keeps a block's series in the processor's cache.
_SQUARED_COUNTS = (1, 2, 4, 8, 16, 32)  # Beyond these, the recurrence takes fewer products.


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
    """values[z, u]: the last coefficient of ∏_g F_g^counts[g], for u below widths[z].

    F_g has the coefficients Σ_m weights[g, j, m]·class_powers[u, m]·key_powers[z, keys[g, j, m]],
    of which the first is 1. reciprocals[j] is 1/j.
    """
    length = weights.shape[1]
    values = np.zeros((len(widths), len(class_powers)))
    start = 0
    while start < len(widths):
        stop = start + max(1, _RESIDUES_PER_BLOCK // (length * int(widths[start]) * len(counts)))
        block = range(start, min(stop, len(widths)))
        cells = reduced(key_powers[start:stop].take(keys, axis=1) * weights, prime)
        at_points = [cells[z - start] @ class_powers[: widths[z]].T for z in block]
        factors = _factors(
            reduced(np.concatenate(at_points, axis=2), prime), counts, reciprocals, prime
        )
        on_stairs = np.arange(len(class_powers)) < widths[start:stop, None]
        values[start:stop][on_stairs] = _last_coefficient(factors, prime)
        start = stop
    return values


def _factors(
    series: Residues, counts: Residues, reciprocals: Residues, prime: int
) -> list[Residues]:
    """Series whose product is that of each group's series to the power of its count."""
    count = int(counts[0])
    if count not in _SQUARED_COUNTS or (counts != count).any():
        return list(_power(series, counts, reciprocals, prime))
    # Of a lone group's last square, only the last coefficient is needed.
    copies = 2 if len(counts) == 1 and count > 1 else 1
    for _ in range((count // copies).bit_length() - 1):
        series = _squared(series, prime)
    return list(series) * copies


def _squared(series: Residues, prime: int) -> Residues:
    length = series.shape[1]
    square = np.zeros_like(series)
    for n in range(1, length):
        half = (n + 1) // 2
        np.einsum("gjp,gjp->gp", series[:, :half], series[:, n : n - half : -1], out=square[:, n])
    square *= 2
    square[:, ::2] += series[:, : (length + 1) // 2] ** 2
    return reduced(square, prime)


def _power(series: Residues, counts: Residues, reciprocals: Residues, prime: int) -> Residues:
    """G = F^K for each group, by Miller's recurrence: n·G_n = Σ_j ((K + 1)·j − n)·F_j·G_(n−j)."""
    length = series.shape[1]
    slopes = reduced((counts[:, None] + 1) * np.arange(length), prime)
    steep = reduced(series * slopes[:, :, None], prime)
    result = np.ones_like(series)
    for n in range(1, length):
        earlier = result[:, n - 1 :: -1]
        rise = reduced(np.einsum("gjp,gjp->gp", steep[:, 1 : n + 1], earlier), prime)
        level = np.einsum("gjp,gjp->gp", series[:, 1 : n + 1], earlier)
        result[:, n] = reduced(rise * reciprocals[n] - level, prime)
    return result


def _last_coefficient(factors: list[Residues], prime: int) -> Residues:
    def coefficient(left: Residues, right: Residues, n: int) -> Residues:
        return reduced(np.einsum("jp,jp->p", left[: n + 1], right[n::-1]), prime)

    total, last = factors[0], len(factors[0]) - 1
    for factor in factors[1:-1]:
        total = np.array([coefficient(total, factor, n) for n in range(last + 1)])
    return coefficient(total, factors[-1], last) if len(factors) > 1 else np.array(total[last])
