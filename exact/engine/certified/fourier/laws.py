"""The distribution function of a total of scores, bounded ever more closely."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from exact.engine.certified.fft import TURN, roots
from exact.engine.certified.fourier.refinement import Bounds, Reached, refined
from exact.engine.certified.fourier.screening import Screen
from exact.engine.certified.fourier.totals import Total
from exact.engine.certified.fourier.vaaler import Bracket, Circle
from exact.engine.certified.memory import on_all_threads
from exact.engine.certified.rounding import SAFE
from exact.engine.certified.vectors import LANES
from exact.errors import BudgetError
from exact.runtime.budget import Cost, checkpoint

_BYTES_PER_FREQUENCY = 160


class TotalLaw:
    """The law of `total`. Call `extend`, then read bounds from `at_most`."""

    def __init__(self, total: Total) -> None:
        self.total = total
        self.circle = Circle.around(*total.limits(), total.scored.step, total.rounding_bound)
        self._spectrum = total.spectrum(self.circle.phase)
        self._screen = Screen(total, self.circle.phase)
        self._blocks, self._mass = 0, 0.0
        # Over the skipped frequencies k: Σ size/k, and Σ size.
        self._skipped = np.zeros(2)
        self._frequencies, self._values = np.zeros(0, np.int64), np.zeros(0, np.complex128)

    @property
    def last_degree(self) -> float:
        return self.circle.points // 2 or math.inf

    def cost(self, degree: int) -> Cost:
        """What `extend` would take."""
        blocks = int(min(degree, self.last_degree)) // LANES + 1
        seconds, needed = self._screen.forecast(self._blocks, blocks)
        kept = len(self._values) + LANES * needed
        stored = Cost(0, kept * _BYTES_PER_FREQUENCY + blocks * 48)
        return on_all_threads(seconds, self.total.cost.bytes) + stored

    def extend(self, degree: int) -> None:
        """Compute the frequencies up to `degree`, but for those that are proved negligible."""
        last = max(int(min(degree, self.last_degree)) // LANES + 1, self._blocks)
        sizes, blocks = self._screen.bounds(self._blocks, last), np.arange(self._blocks, last)
        skip = sizes < 1
        self._skipped += (sizes[skip] / blocks[skip]).sum(), LANES * sizes[skip].sum()
        blocks = blocks[~skip]
        if len(blocks):
            frequencies = np.add.outer(LANES * blocks, np.arange(LANES)).ravel()
            origin = self.circle.phase * self.total.constant - self.circle.seam
            values = self._spectrum(blocks) * roots(frequencies, origin)
            if not self._blocks:
                self._mass, frequencies, values = values[0].real, frequencies[1:], values[1:]
            self._frequencies = np.concatenate([self._frequencies, frequencies])
            self._values = np.concatenate([self._values, values])
        self._blocks = last
        self._bracket = Bracket(self.circle, degree, self._frequencies)

    def refined(self, bounds: Callable[[], Sequence[Bounds]], tolerance: float) -> Reached:
        """Extend the law until the `bounds` that are read from it are narrow enough."""

        def bounds_at(degree: int) -> Sequence[Bounds]:
            self.extend(degree)
            return bounds()

        allowance = self.total.scored.allowance
        return refined(bounds_at, self.cost, tolerance, allowance, self.last_degree)

    def at_most(self, low: int, high: int) -> Bounds:
        """Bounds on the chance of a total of at most x, for any x with a floor from low to high."""
        total, bracket = self.total, self._bracket
        shortest = self.circle.arc(low - total.rounding_bound)
        longest = self.circle.arc(high + total.rounding_bound)
        lower, _ = bracket.of_arc(self._mass, self._values, shortest)
        _, upper = bracket.of_arc(self._mass, self._values, longest)
        # This is Lemma 8 of docs/bounds.md.
        skipped = float(self._skipped[0] + 2 * self._skipped[1] / bracket.degree)
        error = bracket.gain * total.error + skipped + 2 * total.scored.loss
        lost = max(1 - self._mass, 0) + total.error + total.aliased
        below, above = min((total.aliased + error) * SAFE, 2), min((lost + error) * SAFE, 2)
        return (
            max(Fraction(lower) - Fraction(below), Fraction(0)),
            min(Fraction(upper) + Fraction(above), Fraction(1)),
        )

    def quantile(self, level: Fraction, resolution: float) -> Bounds:
        """Bounds on the least total whose chance of at most itself reaches `level`."""
        circle = self.circle
        rounding_bound = self.total.rounding_bound
        unit = self.total.scored.unit
        first = (circle.lowest - rounding_bound) // circle.step - 1
        last = (circle.lowest + TURN // circle.phase + rounding_bound) // circle.step + 2
        gap = 1 if circle.points else max(1, resolution / (unit * circle.step))

        def bounds(steps: int) -> Bounds:
            checkpoint()
            return self.at_most(steps * circle.step, steps * circle.step)

        def crossing(side: int) -> tuple[int, int]:
            """Steps at which that side's bound is below the level, and at which it is not."""
            below, reaching = first, last
            while reaching - below > gap:
                middle = (below + reaching) // 2
                below, reaching = (
                    (middle, reaching) if bounds(middle)[side] < level else (below, middle)
                )
            return below, reaching

        if not bounds(first)[1] < level <= bounds(last)[0]:
            raise BudgetError(f"rounding hides the quantile at the level {float(level):g}")
        # Without rounding, the total is a whole number of steps, so it passes `below` by one.
        lowest = crossing(1)[0] + (not rounding_bound)
        return lowest * circle.step * unit, crossing(0)[1] * circle.step * unit
