"""The law of a sum of states' differences: a product of polynomials in the rows and in the bins.

The bins are multiplied through the proved FFT. Real polynomials are taken modulo x^n − i, which
leaves the product's low half in the real parts without any padding. Turning coefficient j by the
angle πj/2n makes that an ordinary cyclic convolution.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from exact.engine.certified import fft
from exact.engine.certified.fft import Plan, transform
from exact.engine.certified.nested import kernels
from exact.engine.certified.vectors import LANES, vectors
from exact.runtime.arrays import Complexes, Floats
from exact.runtime.compiling import UNCHECKED, compiled
from exact.runtime.workers import on_threads

_COLUMNS_PER_CALL = 4096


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
    bins = np.empty((len(masses), count))
    _in_vectors(_invert, product, bins)
    # Lemma 9: three transforms with their turns, and a sum over the rows.
    each = fft.plan_for(size).roundings + fft.ROOT_ROUNDINGS + fft.PRODUCT_ROUNDINGS
    terms = min(len(ours.masses), len(theirs.masses))
    error = 2 * (math.isqrt(size) + 1) * (3 * each + 4 * terms)
    return BinnedLaw(first, bins, masses, ours.error + theirs.error + error)


def _transformed(bins: Floats, size: int) -> Floats:
    """spectra[row, real or imaginary part, frequency], with the frequencies in the FFT's order."""
    spectra = np.empty((len(bins), 2, size))
    _in_vectors(_transform, spectra, bins)
    return spectra


def _in_vectors(kernel: Callable[..., None], spectra: Floats, bins: Floats) -> None:
    size = spectra.shape[2]
    plan, turns = fft.plan_for(size), fft.roots(np.arange(size), fft.TURN // (4 * size))

    def some_rows(start: int) -> None:
        rows = slice(start, start + LANES)
        kernel(spectra[rows], bins[rows], turns, plan, vectors(size))

    list(on_threads(some_rows, range(0, len(bins), LANES), "transforms"))


@compiled(**UNCHECKED)
def _transform(spectra: Floats, bins: Floats, turns: Complexes, plan: Plan, data: Floats) -> None:
    for at in range(len(data)):
        for lane in range(LANES):
            mass = bins[lane, at] if lane < len(bins) and at < bins.shape[1] else 0.0
            data[at, lane] = mass * turns[at].real
            data[at, LANES + lane] = mass * turns[at].imag
    transform(data, plan.radices, plan.twiddles)
    for at in range(len(data)):
        for lane in range(len(bins)):
            spectra[lane, 0, at] = data[at, lane]
            spectra[lane, 1, at] = data[at, LANES + lane]


@compiled(**UNCHECKED)
def _invert(spectra: Floats, bins: Floats, turns: Complexes, plan: Plan, data: Floats) -> None:
    """The inverse transform is the conjugate of the transform of the conjugate, over the size."""
    for at in range(len(data)):
        for lane in range(LANES):
            row = min(lane, len(bins) - 1)
            data[at, lane] = spectra[row, 0, plan.places[at]]
            data[at, LANES + lane] = -spectra[row, 1, plan.places[at]]
    transform(data, plan.radices, plan.twiddles)
    for at in range(bins.shape[1]):
        for lane in range(len(bins)):
            real, imaginary = data[plan.places[at], lane], data[plan.places[at], LANES + lane]
            mass = real * turns[at].real - imaginary * turns[at].imag
            bins[lane, at] = max(mass / len(data), 0.0)
