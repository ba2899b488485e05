"""The cells of one family and state, convolved: E[exp(it·score); counts], and real moments."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exact.engine.certified.fft import (
    PRODUCT_ROUNDINGS,
    ROOT_ROUNDINGS,
    Plan,
    root_table,
    roots,
    wrapped,
)
from exact.engine.certified.fourier import kernels
from exact.engine.certified.fourier.families import CellTable
from exact.engine.certified.fourier.windows import MASS_ROUNDINGS, Window
from exact.engine.certified.rounding import SAFE, exp2, gamma, log2_above
from exact.engine.certified.vectors import LANES, vectors
from exact.runtime import rates
from exact.runtime.arrays import Complexes, Floats, Integers
from exact.runtime.budget import Cost

TILT_ERROR = 2.0**-40
# What the floor in `tilted` can add to 2^30 cells, whose weights are over 1e-61.
_FLOOR_MASS = 1e-35
_BYTES_PER_VECTOR = 16 * LANES


class Trend(NamedTuple):
    """The part of the scores that is linear in the counts, and the variance of the rest."""

    per_row: int
    per_one: int
    variance: float

    def at(self, rows: Integers, ones: Integers) -> Integers:
        return self.per_row * rows + self.per_one * ones


def trend_of(tables: Sequence[CellTable]) -> Trend:
    """By least squares. Any trend would be valid; this one keeps the rest small."""
    moments = np.zeros((3, 3))
    for table in tables:
        variables = np.array([table.rows - table.ones, table.ones, table.scores], float)
        variables -= (variables * table.weights).sum(1, keepdims=True) / table.weights.sum()
        moments += table.copies * (variables * table.weights) @ variables.T
    # The limit keeps the trend of any number of rows within 64 bits.
    limit = 2.0**54 / max(1, sum(table.copies * int(table.rows.max()) for table in tables))
    slopes = np.clip(moments[2, :2] / np.maximum(moments.diagonal()[:2], 1e-9), -limit, limit)
    rest = np.array([*-slopes, 1])
    per_zero, per_one = map(round, slopes.tolist())
    return Trend(per_zero, per_one - per_zero, max(float(rest @ moments @ rest), 0.0))


def tilted(table: CellTable, trend: Trend, tilt: float) -> tuple[CellTable, Fraction]:
    """The table without `trend`, with weights times 2^(`tilt`·score − e) that sum to 1; and e.

    Each weight is within `TILT_ERROR` of itself, but that no factor is let fall below 2^-350.
    """
    rest = table.scores - trend.at(table.rows, table.ones)
    top = int(rest.max() if tilt > 0 else rest.min())
    weights = table.weights * exp2(np.maximum((rest - top) * tilt, -350))
    scale = log2_above(float(weights.sum()))
    weights *= exp2(np.array([-float(scale)]))
    return table._replace(weights=weights, scores=rest), Fraction(tilt) * top + scale


class Grid:
    """Tables folded onto a grid, ready for the kernels."""

    def __init__(self, tables: Sequence[CellTable], row_plan: Plan, ones_plan: Plan) -> None:
        self.plans = row_plan, ones_plan
        self.tables, table_starts, run_rows, run_starts = [], [0], [], []
        self._points, done = [], 0
        for table in tables:
            order = np.argsort(table.rows % row_plan.size, kind="stable")
            ordered = table.at(order)
            rows, starts = np.unique(ordered.rows % row_plan.size, return_index=True)
            self.tables.append(ordered)
            point = ordered.rows % row_plan.size * ones_plan.size + ordered.ones % ones_plan.size
            self._points.append(np.unique(point, return_inverse=True)[1])
            table_starts.append(table_starts[-1] + len(rows))
            run_rows.append(rows)
            run_starts.append(starts + done)
            done += len(order)
        self.entries = kernels.Entries(
            np.array([table.copies for table in tables]),
            np.array(table_starts),
            np.concatenate(run_rows),
            np.concatenate([*run_starts, [done]]),
            np.concatenate([table.ones % ones_plan.size for table in self.tables]),
            np.concatenate([table.scores for table in self.tables]),
        )
        folds = max(int(np.bincount(points).max()) for points in self._points)
        weighing = MASS_ROUNDINGS + 2 * ROOT_ROUNDINGS + 1 + PRODUCT_ROUNDINGS + folds
        # Of one table's transform, relative to the 2-norm of its folded weights.
        self.roundings = weighing + row_plan.roundings + ones_plan.roundings

    def norms(self, weights: Sequence[Floats]) -> list[float]:
        """Bounds on the 2-norms of the folded weights, and so on their transforms' mean square."""
        folded = (np.bincount(*pair) for pair in zip(self._points, weights, strict=True))
        return [math.sqrt(float(np.square(each).sum())) * SAFE for each in folded]

    def turned(self, phase: int) -> Floats:
        """The weights, with lane j turned by j·phase for each unit of score."""
        weights = np.concatenate([table.weights for table in self.tables])
        lanes = vectors(len(weights))
        for lane in range(LANES):
            turns = roots(self.entries.scores, lane * phase)
            lanes[:, lane], lanes[:, LANES + lane] = weights * turns.real, weights * turns.imag
        return lanes

    def workspace(self, wanted_rows: int) -> kernels.Workspace:
        return kernels.Workspace(*map(vectors, self._workspace_sizes(wanted_rows)))

    def cost(self, wanted_rows: int) -> Cost:
        """Seconds for one frequency on one core, and bytes for one thread."""
        height, width = (plan.size for plan in self.plans)
        lines = len(self.entries.run_rows) + height * len(self.tables) + 2 * wanted_rows
        seconds = rates.seconds(fourier_point=lines * width + len(self.entries.scores))
        return Cost(seconds, sum(self._workspace_sizes(wanted_rows)) * _BYTES_PER_VECTOR)

    def _workspace_sizes(self, wanted_rows: int) -> list[int]:
        height, width = (plan.size for plan in self.plans)
        runs = int(np.diff(self.entries.table_starts).max())
        product = height * width if len(self.tables) > 1 else 0
        line = max(height, width)
        return [line, line, runs * (width + kernels.TILE), product, wanted_rows * width]


class Moments(NamedTuple):
    """E[2^(τ·(score − trend)); counts] is at most `bounds`·2^`exponent`, for each pair."""

    bounds: Floats
    exponent: Fraction


class Convolution:
    """The cells of `tables` together, at the pairs of counts in `window`."""

    def __init__(
        self, tables: Sequence[CellTable], window: Window, trend: Trend | None = None
    ) -> None:
        self.window, self.trend = window, trend or trend_of(tables)
        self.grid = Grid(tables, window.row_plan, window.ones_plan)
        self._rows, starts = np.unique(window.rows, return_index=True)
        self._starts = np.append(starts, len(window.rows))
        self._places = window.ones_plan.places[-window.ones % window.ones_plan.size]
        self.cost = self.grid.cost(len(self._rows))
        # Of the values at one frequency, in the 2-norm over the window.
        self.error = self._error([table.weights for table in self.grid.tables])

    def at(self, lanes: Floats, phases: Integers) -> Complexes:
        """A row for each of `phases` and each of the `lanes` that `grid.turned` gave."""
        out = np.empty((LANES * len(phases), len(self._places)), np.complex128)
        wanted = (self._rows, self._starts, self._places)
        workspace = self.grid.workspace(len(self._rows))
        grid = self.grid
        kernels.convolve(
            grid.entries, lanes, phases, root_table(), *grid.plans, *wanted, workspace, out
        )
        return out

    def moments(self, tilts: Sequence[float]) -> list[Moments]:
        """Upper bounds for four values of τ, aliasing and rounding only adding to them."""
        lanes, exponents, errors = vectors(len(self.grid.entries.scores)), [], []
        lanes[:] = 0
        for lane, tilt in enumerate(tilts):
            pairs = [tilted(table, self.trend, tilt) for table in self.grid.tables]
            weights = [table.weights for table, _ in pairs]
            exponent = sum(
                (t.copies * (e + Fraction(2 * TILT_ERROR)) for t, e in pairs), Fraction(0)
            )
            lanes[:, lane] = np.concatenate(weights)
            exponents.append(exponent)
            errors.append(self._error(weights))
        values = np.abs(self.at(lanes, np.array([wrapped(0)])).real)
        return list(map(Moments, values + np.array(errors)[:, None], exponents))

    def _error(self, weights: Sequence[Floats]) -> float:
        """A product of transforms no larger than 1 errs by the sum of their errors, at most."""
        tables, window, norms = self.grid.tables, self.window, self.grid.norms(weights)
        forward = gamma(self.grid.roundings + PRODUCT_ROUNDINGS)
        summing = window.row_plan.size + ROOT_ROUNDINGS + PRODUCT_ROUNDINGS + 1
        along_rows = summing if len(self._rows) == 1 else window.row_plan.roundings
        backward = gamma(along_rows + window.ones_plan.roundings + 2)
        # No computed transform passes 1 + drift, since the weights sum to 1 at most.
        drift = gamma(max(map(len, weights)) + 256) + forward * math.sqrt(window.points) * max(
            norms
        )
        growth = 1 - sum(table.copies for table in tables) * (drift + forward)
        spread = sum(table.copies * norm for table, norm in zip(tables, norms, strict=True))
        error = (forward * spread + backward * min(norms)) / growth if growth > 0 else math.inf
        return error * SAFE + _FLOOR_MASS
