"""The law of a sum of states' differences: a product of polynomials in the rows and in the bins.

The bins are multiplied by a fast Fourier transform (Cooley and Tukey 1965) of our own, so that
its rounding error is known. Real polynomials are taken modulo x^n − i, which leaves the product's
low half in the real parts without any padding.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from flint import acb, arb

from exact.engine.certified.nested import kernels
from exact.engine.certified.nested.kernels import Floats
from exact.runtime.workers import on_threads
from exact.values import working_precision

_COLUMNS_PER_CALL = 4096
_FINE_ROOTS = 1024


@dataclass(frozen=True)
class BinnedLaw:
    """Masses by number of rows, from `first` on: in each bin, and in or above the bins.

    The products so far have moved the bins by at most `error`·2^−53 in all.
    """

    first: int
    bins: Floats
    masses: Floats
    error: int = 0

    def row(self, total: int) -> tuple[Floats, float]:
        return self.bins[total - self.first], self.masses[total - self.first]

    @property
    def totals(self) -> range:
        return range(self.first, self.first + len(self.masses))


def transform_size(count: int) -> int:
    return 1 << (count - 1).bit_length()


def multiplied(ours: BinnedLaw, theirs: BinnedLaw, wanted: range) -> BinnedLaw:
    """The law of the sum of two independent differences, for the `wanted` numbers of rows."""
    count, least = ours.bins.shape[1], ours.first + theirs.first
    size, first = transform_size(count), max(wanted.start, least)
    masses = np.convolve(ours.masses, theirs.masses)[first - least :][: len(wanted)]
    left, right = _transformed(ours.bins, size), _transformed(theirs.bins, size)
    product = np.empty((len(masses), 2, size))

    def convolve(start: int) -> None:
        stop = min(size, start + _COLUMNS_PER_CALL)
        kernels.convolve_rows(left, right, first - least, start, stop, product)

    list(on_threads(convolve, range(0, size, _COLUMNS_PER_CALL), "frequencies"))
    left = right = np.empty(0)
    _transform(product, inverse=True)
    bins = product[:, 0, :count] / size
    levels, terms = size.bit_length(), min(len(ours.masses), len(theirs.masses))
    error = 2 * (math.isqrt(size) + 1) * (3 * 16 * levels + 4 * terms)
    return BinnedLaw(
        first, np.maximum(bins, 0, out=bins), masses, ours.error + theirs.error + error
    )


def _transformed(bins: Floats, size: int) -> Floats:
    rows = np.zeros((len(bins), 2, size))
    rows[:, 0, : bins.shape[1]] = bins
    _transform(rows, inverse=False)
    return rows


def _transform(rows: Floats, inverse: bool) -> None:
    roots = _roots(rows.shape[2])

    def transform(start: int) -> None:
        for real, imaginary in rows[start : start + 8]:
            kernels.butterflies(real, imaginary, roots, inverse)

    list(on_threads(transform, range(0, len(rows), 8), "transforms"))


@lru_cache(maxsize=4)
def _roots(size: int) -> Floats:
    """The cosine and sine that split each block, within 8·2^−53 as a complex number.

    Block 1 is x^size − i. A block x^2h − w² splits into x^h − w and x^h + w.
    """
    turn = 4 * size  # Angles are whole numbers of 1/turn of a circle.
    levels = [np.array([0]), np.array([size // 2])]
    while 2 * len(levels[-1]) < size:
        levels.append(np.stack([levels[-1] // 2, (levels[-1] + turn // 2) // 2], axis=1).ravel())
    coarse, fine = np.divmod(np.concatenate(levels), _FINE_ROOTS)

    def points(angles: range) -> np.typing.NDArray[np.complex128]:
        with working_precision(128):
            return np.array([complex(acb(arb(2 * angle) / turn).exp_pi_i()) for angle in angles])

    roots = points(range(0, turn, _FINE_ROOTS))[coarse] * points(range(_FINE_ROOTS))[fine]
    return np.stack([roots.real, roots.imag], axis=1)
