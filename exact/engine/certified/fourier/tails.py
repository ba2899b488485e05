"""The tiny chance that a rival beats the truth, by exponential tilting (Keich and Nagarajan 2006).

Truncation and aliasing are made smaller than that chance before any tilt. The tilt then only keeps
rounding and Vaaler's radius in proportion to it. Each band of class counts has a tilt of its own.
"""

import math
from fractions import Fraction

import numpy as np

from exact.engine.certified.chernoff import Moment, limit_of
from exact.engine.certified.fft import TURN, roots
from exact.engine.certified.fourier import windows
from exact.engine.certified.fourier.convolutions import TILT_ERROR, Convolution, Trend, tilted
from exact.engine.certified.fourier.families import ScoredFamilies, ScoredFamily
from exact.engine.certified.fourier.refinement import Bounds
from exact.engine.certified.fourier.saddles import saddle
from exact.engine.certified.fourier.totals import in_calls
from exact.engine.certified.fourier.vaaler import Bracket, Circle
from exact.engine.certified.fourier.windows import Window
from exact.engine.certified.memory import charge, on_all_threads
from exact.engine.certified.rounding import SAFE, UNDERFLOW, exp2, gamma, log2_above
from exact.engine.certified.vectors import LANES
from exact.engine.planner import Allowance
from exact.engine.poisson import FAR_MASS, chance_of_rows
from exact.runtime.arrays import Complexes, Integers
from exact.runtime.budget import Cost

# Truncations aim this far below the tolerance, since Chernoff's bound can be 1000 times too high.
CEILING_MARGIN = 30_000
_DEVIATIONS_PER_BAND = 10
# Further tilts for Chernoff's bound, over the band's own.
_NUDGES = (0.02, 0.06, 0.2, 0.6)
_NO_TREND = Trend(0, 0, 0.0)


class _Band:
    """The truth's merit less that of each of so many `rivals`, tilted, within `window`.

    The differences have the chance 2^(`exponent` − `tilt`·Σ differences) times their tilted mass.
    """

    def __init__(
        self, window: Window, truth: ScoredFamily, rival: ScoredFamily, rivals: int = 1
    ) -> None:
        n, ones = int(window.rows[0]), int(window.ones[len(window.ones) // 2])
        self.tilt, trends = saddle(truth, rival, rivals, n, ones)
        self._rivals = rivals
        self.rounding_bound = truth.rounding_bound + rival.rounding_bound
        self._parts = []
        self._differences = np.sum([t.at(window.rows, window.ones) for t in trends], axis=0)
        self._differences += truth.constant + rival.constant
        least, cells = int(self._differences.min()), 0
        self.exponent = rivals * Fraction(self.tilt) * least
        for family, trend, times in zip((truth, rival), trends, (1, rivals), strict=True):
            pairs = [tilted(t, trend, rivals // times * self.tilt) for t in family.states[0]]
            self._parts.append(Convolution([table for table, _ in pairs], window, _NO_TREND))
            self.exponent += times * sum(table.copies * each for table, each in pairs)
            cells += times * sum(table.copies for table, _ in pairs)
        # The factor within which the tilted weights, and so all masses, are known.
        self._doubt = Fraction(SAFE * (1 + 2 * cells * TILT_ERROR))
        self.seconds = sum(part.cost.seconds for part in self._parts)
        self.bytes = max(part.cost.bytes for part in self._parts)
        charge(Allowance(), Cost(100 * self.seconds, self.bytes), "tilting the scores")
        self._factors = exp2((self._differences - least) * (rivals * self.tilt))
        self._factors /= window.masses if rivals == 1 else np.square(window.masses)
        at_zero = np.zeros(1, np.int64)
        self._masses = [
            np.abs(part.at(part.grid.turned(0), at_zero)[0].real) + part.error
            for part in self._parts
        ]
        ours, theirs = self._masses
        self._mass = float(
            (self._factors * ours * (theirs if rivals == 1 else theirs * theirs)).sum()
        )
        self.ceiling = self._untilted(self._mass * SAFE + UNDERFLOW, self.rounding_bound)[1]

    def _untilted(self, mass: float, difference: int) -> Bounds:
        """Bounds on the chance that has this tilted `mass`, if all of it were at `difference`."""
        exponent = self.exponent - self._rivals * Fraction(self.tilt) * difference
        whole = math.floor(exponent)
        if not -1000 < whole < 1000:
            return Fraction(0), Fraction(mass) / 2**998 if whole < 0 else Fraction(2)
        chance = (
            Fraction(mass * exp2(np.array([float(exponent - whole)]))[0]) * Fraction(2) ** whole
        )
        return chance / self._doubt, chance * self._doubt

    def wind(self, step: int, share: float) -> None:
        """Choose a circle so long that at most 3·`share` of the tilted mass winds onto a miss."""
        bits, reaches = log2_above(SAFE / (share * self._mass)), []
        for sign in (-1, 1):
            tilts, moments = [sign * -self.tilt * nudge for nudge in _NUDGES], []
            top = int(self._differences.max() if sign > 0 else self._differences.min())
            for tilt, ours, theirs in zip(
                tilts, *(p.moments(tilts) for p in self._parts), strict=True
            ):
                terms = (
                    self._factors
                    * exp2((self._differences - top) * tilt)
                    * ours.bounds
                    * theirs.bounds
                )
                log = (
                    log2_above(float(terms.sum()) * SAFE + UNDERFLOW)
                    + ours.exponent
                    + theirs.exponent
                )
                moments.append(Moment(Fraction(tilt), log + Fraction(tilt) * top))
            reaches.append(sign * limit_of(moments, bits))
        # A difference that wins winds to where the untilting factor is `share` at most.
        damped = reaches[1] + log2_above(1 / share) / Fraction(-self.tilt)
        length = (
            math.ceil(max(reaches[0], Fraction(damped), Fraction(0)))
            + self.rounding_bound
            + 2 * step
        )
        self._circle = Circle.around(-length, 0, step, self.rounding_bound)
        self._wound = 3 * share * self._mass
        self.last_degree = self._circle.points // 2 or math.inf
        phase, (ours, theirs) = self._circle.phase, self._parts
        lanes = ours.grid.turned(phase), theirs.grid.turned(phase)

        def values(phases: Integers) -> Complexes:
            each = np.add.outer(phases, np.arange(LANES) * phase).ravel()
            turns = roots(np.outer(each, self._differences).ravel(), 1).reshape(len(each), -1)
            terms = ours.at(lanes[0], phases) * theirs.at(lanes[1], phases) * turns
            return (terms * self._factors).sum(axis=1)  # type: ignore[no-any-return]

        self._spectrum = in_calls(
            values, phase, Cost(self.seconds, self.bytes), len(self._differences)
        )
        self.values = np.zeros(0, np.complex128)
        errors = ours.error * (self._masses[1] + theirs.error) + theirs.error * self._masses[0]
        inherited = float((self._factors * errors).sum())
        self._error = (inherited + gamma(len(errors) + 32) * (self._mass + inherited)) * SAFE

    def at_most(self, difference: int, degree: int, side: int) -> Fraction:
        """A lower (`side` −1) or upper (1) bound on the chance of `difference` or less."""
        circle = self._circle
        blocks = np.arange(len(self.values) // LANES, degree // LANES + 1)
        if len(blocks):
            self.values = np.concatenate([self.values, self._spectrum(blocks)])
        # The circle is cut just above the difference, so its last arc is untilted by a factor of 1.
        difference, k = difference // circle.step * circle.step, np.arange(1, len(self.values))
        seam = circle.phase * (2 * difference + circle.step) // 2
        bracket, mass = Bracket(circle, degree, k), self.values[:1].real
        exact = circle.is_exact(degree)
        arcs = circle.points if exact else 1 << (32 * degree).bit_length()
        below = bracket.of_grid(mass, (self.values[1:] * roots(k, -seam))[None], arcs, -side, 0)[0]
        gaps = np.arange(arcs - 1, -1, -1) + (side < 0 and not exact)
        # Off a lattice, an arc's upper end lies half a step above the differences that it holds.
        lengths = gaps * (TURN / circle.phase / arcs) - (0 if exact else circle.step / 2)
        factors = np.maximum.accumulate(exp2(np.maximum(lengths, 0) * self.tilt))
        found = factors[-1] * mass[0] - (np.diff(factors) * below[1:-1]).sum()
        error = (bracket.gain + 1) * self._error + gamma(arcs + 8) * (self._mass + abs(below).max())
        error += UNDERFLOW * (1 + self._mass) + (self._wound if side < 0 else 0)
        return self._untilted(max(found + side * error * SAFE, 0), difference)[side > 0]


class Tail:
    """1 − S(2) for `truth` and `rival`, whose scores add up to the truth's difference."""

    def __init__(self, scored: ScoredFamilies, truth: ScoredFamily, rival: ScoredFamily) -> None:
        self._step, self._families = scored.step, (truth, rival)
        self.chance = chance_of_rows(scored.n)
        self._scale = 1 / Fraction(self.chance)
        window = windows.line_window(scored.means[0], scored.n, scored.loss)
        self._aliased = Fraction(float((window.aliased * (1 + window.excess)).sum()) * SAFE)
        # The window and each of three families drop 9/8 of the loss at most, and the far masses.
        cells = sum(table.copies for family in (truth, rival) for table in family.states[0])
        self._lost = Fraction(5 * scored.loss + (4 * cells + 4) * FAR_MASS)
        deviation = math.sqrt(math.prod(scored.means[0]) / scored.n)
        count = math.ceil(len(window.ones) / (_DEVIATIONS_PER_BAND * deviation + 1)) | 1
        parts = np.array_split(np.arange(len(window.ones)), min(count, len(window.ones)))
        self._windows = [window.at(part) for part in parts]
        self._bands = [_Band(each, truth, rival) for each in self._windows]
        self.ceiling = self._scale * sum(band.ceiling for band in self._bands)

    def wind(self, tolerance: float) -> None:
        """Prepare `bounds` and `cost` for a relative width of `tolerance`."""
        share = tolerance / CEILING_MARGIN
        least = Fraction(share) * self.ceiling / self._scale
        self._lost_bands = sum(band.ceiling for band in self._bands if band.ceiling < least)
        self._bands = [band for band in self._bands if band.ceiling >= least]
        for band in self._bands:
            band.wind(self._step, share)
        self.last_degree = max(band.last_degree for band in self._bands)

    def twice(self) -> Fraction:
        """A bound on the chance that two rivals both reach the truth (Chernoff 1952)."""
        bands = (_Band(window, *self._families, rivals=2) for window in self._windows)
        return self._scale * (sum(band.ceiling for band in bands) + self._lost)

    def _degree(self, band: _Band, degree: int) -> int:
        """A band that holds little of the chance needs fewer frequencies."""
        if band.last_degree <= degree:
            return int(band.last_degree)
        share = band.ceiling / max(each.ceiling for each in self._bands)
        return int(degree * math.sqrt(share)) | 15

    def cost(self, degree: int) -> Cost:
        seconds = sum(
            band.seconds * max(self._degree(band, degree) - len(band.values), 0)
            for band in self._bands
        )
        room = max(band.bytes for band in self._bands)
        return on_all_threads(seconds, room) + Cost(0, min(degree, self.last_degree) * 16_000)

    def bounds(self, degree: int) -> Bounds:
        """A tie counts half, so the chances of falling below 0 and of at most 0 are averaged."""
        lower, upper = (
            sum(
                band.at_most(
                    difference + side * band.rounding_bound, self._degree(band, degree), side
                )
                for band in self._bands
                for difference in (-1, 0)
            )
            / Fraction(2)
            for side in (-1, 1)
        )
        lower, upper = lower - self._aliased, upper + self._lost + self._lost_bands
        return max(lower * self._scale, Fraction(0)), min(upper * self._scale, Fraction(1))
