"""Skipping frequencies at which the characteristic function is proved to be negligible.

By Hölder's inequality, a convolution of p cells is at most the product of the p-norms of their
transforms. The meshes and forecasts here choose only what is tried, never whether a bound holds.
"""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from exact.engine.certified.fft import TURN
from exact.engine.certified.fourier.convolutions import Convolution
from exact.engine.certified.fourier.norms import Mesh, Norm
from exact.engine.certified.fourier.totals import SECONDS_PER_CALL, Total
from exact.engine.certified.memory import threads_for
from exact.engine.certified.rounding import SAFE, UNDERFLOW, power
from exact.engine.certified.vectors import LANES
from exact.runtime.arrays import Floats
from exact.runtime.caching import cached_property
from exact.runtime.workers import on_threads

# Each mesh, cheapest first, with the least number of cells for which it may pay.
_MESHES = ((Mesh(0.9, 0.7), 16), (Mesh(0.7, 0), 4), (Mesh(0.45, 0), 4))
_LEAST_SECONDS = 0.1
_NEGLIGIBLE_PER_LOSS = 8
_LAST_OCTAVE = 22


class _Sieve:
    """Bounds on the characteristic function of `total`, on intervals of `stride` frequencies."""

    def __init__(self, total: Total, phase: int, mesh: Mesh, parts: list[Convolution]) -> None:
        self._total, self._norms = total, [_norms(part, mesh) for part in parts]
        norms = [norm for each in self._norms for norm in each]
        deviation = max(1.0, *(norm.deviation for norm in norms))
        self.stride = min(int(mesh.score_gap / deviation / (2 * math.pi * phase / TURN)), 1024)
        self._phase = self.stride * phase
        self.seconds = sum(norm.grid.cost(0).seconds for norm in norms)

    def bounds(self, first: int, last: int) -> Floats:
        """For the intervals from 4·`first` to 4·`last` − 2."""
        vectors, phase = np.arange(first, last), self._phase
        factors = [np.ones(LANES * len(vectors) - 1) for _ in range(2)]
        for factor, norms in zip(factors, self._norms, strict=False):
            for norm in norms:
                factor *= power(norm.between(norm.at(vectors, phase), phase), norm.copies)
        small, large = np.minimum(*factors) + UNDERFLOW, np.maximum(*factors) + UNDERFLOW
        # At a likely class count both families are small. Elsewhere one is at most its own mass.
        window = self._total.states[0].window
        order = np.argsort(window.masses)
        masses = window.masses[order]
        cut = np.searchsorted(masses, large if len(self._norms) == 2 else large + 1)
        unlikely = np.append(0, np.cumsum(window.excess[order]))[cut]
        likely = np.append(np.cumsum(1 / masses[::-1])[::-1], 0)[cut]
        return small * (unlikely + large * likely) * (SAFE / self._total.chance)  # type: ignore[no-any-return]

    def of_blocks(self, first: int, last: int) -> Floats:
        """One bound for each block of four frequencies."""
        size = LANES * self.stride
        blocks_per_call = max(8, int(SECONDS_PER_CALL / self.seconds / LANES)) * self.stride

        def call(start: int) -> Floats:
            lowest = LANES * np.arange(start, min(start + blocks_per_call, last))
            vector = LANES * start // size
            bounds = self.bounds(vector, (int(lowest[-1]) + LANES - 1 + self.stride) // size + 1)
            ends = ((lowest + offset - vector * size) // self.stride for offset in (0, LANES - 1))
            return np.maximum(*(bounds[end] for end in ends))

        starts = range(first, last, blocks_per_call)
        threads = threads_for(self._total.cost.bytes)
        return np.concatenate(list(on_threads(call, starts, "screening frequencies", threads)))


def _norms(part: Convolution, mesh: Mesh) -> list[Norm]:
    """Those of the 2^j fullest cells. No other cell's transform passes 1."""
    order = wanted = 1 << _cells(part).bit_length() - 1
    norms = []
    for table in sorted(part.grid.tables, key=lambda table: -sum(table.means)):
        if copies := min(table.copies, wanted):
            norms.append(Norm(table._replace(copies=copies), order, part.window, mesh))
            wanted -= copies
    return norms


def _cells(part: Convolution) -> int:
    return sum(table.copies for table in part.grid.tables)


class Screen:
    """Which blocks of four frequencies the spectrum of `total` needs, planned octave by octave."""

    def __init__(self, total: Total, phase: int) -> None:
        self._total, self._phase = total, phase
        self._negligible = _NEGLIGIBLE_PER_LOSS * total.scored.loss
        self._choice = cache(self._choose)

    def forecast(self, first: int, last: int) -> tuple[float, float]:
        """The seconds that the blocks from `first` to `last` take, and how many will be needed."""
        seconds = needed = 0.0
        for start, stop in _octaves(first, last):
            _, per_block, share = self._choice(min(start.bit_length(), _LAST_OCTAVE))
            seconds, needed = seconds + per_block * (stop - start), needed + share * (stop - start)
        return seconds, needed

    def bounds(self, first: int, last: int) -> Floats:
        """For each block, a bound on the size of its values if that is negligible, or else 1."""
        bounds = np.ones(last - first)
        for start, stop in _octaves(first, last):
            if sieve := self._choice(min(start.bit_length(), _LAST_OCTAVE))[0]:
                bounds[start - first : stop - first] = sieve.of_blocks(start, stop)
        return np.where(bounds <= self._negligible, bounds, 1.0)

    def _choose(self, octave: int) -> tuple[_Sieve | None, float, float]:
        """By a probe: the best sieve, its seconds for each block, and the share that it leaves."""
        direct = LANES * self._total.cost.seconds
        best: tuple[_Sieve | None, float, float] = None, direct, 1.0
        if self._total.is_shared or direct * 2**octave < 2 * _LEAST_SECONDS:
            return best
        for sieve in self._sieves:
            if sieve.stride >= LANES and sieve.seconds * LANES / sieve.stride < best[1]:
                vector = int(0.7 * 2**octave) // sieve.stride
                share = float((sieve.bounds(vector, vector + 1) > self._negligible).mean())
                seconds = sieve.seconds * LANES / sieve.stride + share * direct
                best = (sieve, seconds, share) if seconds < best[1] else best
        return best

    @cached_property
    def _sieves(self) -> list[_Sieve]:
        parts = self._total.states[0].parts
        meshes = ((mesh, [p for p in parts if _cells(p) >= least]) for mesh, least in _MESHES)
        return [_Sieve(self._total, self._phase, mesh, fit) for mesh, fit in meshes if fit]


def _octaves(first: int, last: int) -> Iterator[tuple[int, int]]:
    while first < last:
        stop = min(last, 1 << first.bit_length())
        yield first, stop
        first = stop
