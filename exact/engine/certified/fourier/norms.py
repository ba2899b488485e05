"""Bounds on the p-norm of one cell's transform, for whole intervals of the score's frequency.

A linear part of the score only shifts the transform, so it is taken out. What is left moves slowly,
and a straight line between two frequencies errs by at most gap²/8 times its second derivative.
"""

import math
from typing import NamedTuple

import numpy as np

from exact.engine.certified.fft import TURN, plan_for, root_table, wrapped
from exact.engine.certified.fourier import kernels
from exact.engine.certified.fourier.convolutions import Grid, trend_of
from exact.engine.certified.fourier.families import CellTable
from exact.engine.certified.fourier.windows import Window, aliased_differences, likeliest
from exact.engine.certified.rounding import SAFE, UNDERFLOW, gamma, power
from exact.engine.certified.vectors import LANES
from exact.runtime.arrays import Floats, Integers

_TRIMMED_MASS = 0.01


class Mesh(NamedTuple):
    """Gaps between frequencies, in radians per standard deviation. 0 keeps the window's grid."""

    score_gap: float
    count_gap: float


class Norm:
    """The `order`-norm over the grid of `window`. The order is a power of 2, from 4 up."""

    def __init__(self, table: CellTable, order: int, window: Window, mesh: Mesh) -> None:
        self.copies, self._order = table.copies, order
        rest = table.scores - trend_of([table]).at(table.rows, table.ones)
        kept = likeliest(table.weights, _TRIMMED_MASS if mesh.count_gap else 0)
        cell = table._replace(scores=rest).at(kept)
        plans = [window.row_plan, window.ones_plan]
        self._error = float(np.delete(table.weights, kept).sum())
        self._aliased, self._overlap = UNDERFLOW, 1.0
        if mesh.count_gap:
            for axis, counts in enumerate((cell.rows, cell.ones)):
                moment, fine = float(_curvatures(counts, cell.weights).sum()), plans[axis].size
                plans[axis] = plan_for(2 * math.pi * math.sqrt(moment) / mesh.count_gap)
                self._error += _interpolation_error(1 / plans[axis].size) * moment
                # At h fine points to a coarse one, their shares in it sum to h + 1/4h at most.
                self._overlap *= 1 + (plans[axis].size / fine) * (plans[axis].size / fine) / 4
        else:
            half = (order // 2 * table.means[0], order // 2 * table.means[1])
            self._aliased += aliased_differences(half, window)
        self.grid = Grid([cell], *plans)
        self._points = plans[0].size * plans[1].size
        self._error += gamma(self.grid.roundings) * math.sqrt(self._points)
        bends = _curvatures(cell.scores, cell.weights)
        self.deviation = math.sqrt(float(bends.sum()))
        self._bend = np.array(bends.sum())
        if not mesh.count_gap and self.deviation:
            # The second derivative is at most Σ bends, and Parseval's identity gives its 2-norm.
            self._bend *= self._root(np.array(np.square(bends / self._bend).sum() + UNDERFLOW))
        self._lanes: dict[int, Floats] = {}

    def at(self, vectors: Integers, phase: int) -> Floats:
        """The norm at each multiple of `phase` from 4p to 4p + 3, for each p in `vectors`."""
        grid, sums = self.grid, np.zeros(LANES * len(vectors))
        if phase not in self._lanes:
            self._lanes[phase] = grid.turned(phase)
        cell = grid.entries, self._lanes[phase], vectors * wrapped(LANES * phase), root_table()
        kernels.power_sums(*cell, *grid.plans, self._order, grid.workspace(0), sums)
        return self._root(sums * (self._overlap / self._points) + self._aliased)

    def between(self, norms: Floats, phase: int) -> Floats:
        """Bounds on the intervals, `phase` long, between neighbours among the `norms`."""
        error = self._error + _interpolation_error(phase / TURN) * self._bend
        bounds = np.minimum((np.maximum(norms[:-1], norms[1:]) + error) * SAFE, 1.0)
        return np.minimum(self._root(power(bounds, self._order) + self._aliased) * SAFE, 1.0)

    def _root(self, values: Floats) -> Floats:
        for _ in range(self._order.bit_length() - 1):
            values = np.sqrt(values)
        return values


def _curvatures(values: Integers, weights: Floats) -> Floats:
    centre = round(float(np.average(values, weights=weights)))
    gaps: Floats = (values - centre).astype(float)
    return weights * gaps * gaps


def _interpolation_error(turns: float) -> float:
    return math.pi * turns * math.pi * turns / 2
