"""The truth against many rivals, from each one's distribution function given the class count."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from exact.engine.certified.fft import roots
from exact.engine.certified.fourier.convolutions import trend_of
from exact.engine.certified.fourier.families import ScoredFamilies
from exact.engine.certified.fourier.refinement import Bounds
from exact.engine.certified.fourier.totals import Total
from exact.engine.certified.fourier.vaaler import Bracket, Circle
from exact.engine.certified.memory import on_all_threads, threads_for
from exact.engine.certified.rounding import SAFE, UNDERFLOW, gamma
from exact.engine.certified.vectors import LANES
from exact.runtime import rates
from exact.runtime.arrays import Floats
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.compiling import compiled
from exact.runtime.workers import on_threads

# Past this W, rounding would swamp a power. S(W) only falls as W grows.
MOST_MODELS = 1 << 40
_LEAST_ARCS_PER_FREQUENCY = 3
_BYTES_PER_ARC = 120 * LANES


class _Conditional:
    """One family's distribution functions, one for each class count."""

    def __init__(self, total: Total, circle: Circle) -> None:
        self._total, self._circle = total, circle
        self._spectrum = total.spectrum_by_class_count(circle.phase)
        self._values = np.zeros((0, len(total.states[0].window.masses)), np.complex128)
        self._aliased, self._error = total.errors_by_class_count()

    def extend(self, degree: int) -> None:
        blocks = np.arange(len(self._values) // LANES, degree // LANES + 1)
        if len(blocks):
            origin = self._circle.phase * self._total.constant - self._circle.seam
            values = self._spectrum(blocks)
            values *= roots(len(self._values) + np.arange(len(values)), origin)[:, None]
            self._values = np.concatenate([self._values, values])

    def bound(self, bracket: Bracket, counts: slice, arcs: int, side: int) -> Floats:
        """Lower (`side` −1) or upper (1) bounds at the ends of the arcs, a row for each count."""
        mass, values = self._values[0, counts].real, self._values[1:, counts].T
        shift = side * self._total.rounding_bound * self._circle.phase
        error = self._aliased[counts] + (bracket.gain + 1) * self._error[counts] + gamma(8)
        if side > 0:
            error += np.maximum(1 - mass, 0)
        bounds = bracket.of_grid(mass, values, arcs, side, shift) + side * SAFE * error[:, None]
        np.clip(bounds, 0, 1, out=bounds)
        if side < 0:
            return np.maximum.accumulate(bounds, axis=1)
        return np.minimum.accumulate(bounds[:, ::-1], axis=1)[:, ::-1]


class ManyRivals:
    """The first family of `scored` against rivals drawn from the others by `shares`."""

    def __init__(
        self, scored: ScoredFamilies, shares: Sequence[Fraction], ws: Sequence[int]
    ) -> None:
        self._shares, self._ws, self._loss = shares, ws, scored.loss
        # Taking one multiple of the class count from every score shortens the circle.
        slope = round(trend_of(scored.families[1].states[0]).per_one / scored.step) * scored.step
        self._totals = [Total(scored, [each.mapped(1, slope)]) for each in scored.families]
        lowest, highest = zip(*(total.limits() for total in self._totals), strict=True)
        rounding_bound = max(total.rounding_bound for total in self._totals)
        self._circle = Circle.around(min(lowest), max(highest), scored.step, rounding_bound)
        self._laws = [_Conditional(total, self._circle) for total in self._totals]
        self._chances = self._totals[0].states[0].window.masses / self._totals[0].chance
        self._done = 0
        self.last_degree = self._circle.points // 2 or math.inf

    def cost(self, degree: int) -> Cost:
        """What `bounds` would take."""
        degree = int(min(degree, self.last_degree))
        arcs, counts, laws = self._arcs(degree), len(self._chances), len(self._laws)
        spectra = sum(total.cost.seconds for total in self._totals) * max(degree - self._done, 0)
        powers = sum(min(w, MOST_MODELS).bit_length() for w in self._ws)
        room = max(total.cost.bytes for total in self._totals)
        summing = on_all_threads(
            rates.seconds(arc=arcs * counts * laws, arc_power=arcs * counts * powers),
            arcs * _BYTES_PER_ARC,
        )
        working = on_all_threads(spectra, room)
        stored = degree * counts * 16 * (laws + 2)
        return Cost(summing.seconds + working.seconds, max(summing.bytes, working.bytes) + stored)

    def bounds(self, degree: int) -> list[Bounds]:
        """Bounds on S(W) for each W."""
        self._done = degree = int(min(degree, self.last_degree))
        for law in self._laws:
            law.extend(degree)
        bracket = Bracket(self._circle, degree, np.arange(1, (degree | 3) + 1))
        arcs, chances = self._arcs(degree), self._chances
        batches = [slice(first, first + LANES) for first in range(0, len(chances), LANES)]
        threads = threads_for(arcs * _BYTES_PER_ARC)
        wins = on_threads(partial(self._wins, bracket, arcs), batches, "class counts", threads)
        lower, upper = (np.concatenate(list(wins), axis=2) * chances).sum(axis=2).tolist()
        unseen = max(1 - float(chances.sum()), 0) + gamma(len(chances) + 20)
        found = []
        for w, low, high in zip(self._ws, lower, upper, strict=True):
            models = min(w, MOST_MODELS)
            rounding = gamma(arcs + len(chances) + (len(self._shares) + 12) * models + 20)
            # Any of the models may fall off the circle, at either end.
            outside = Fraction((2 * models * self._loss + UNDERFLOW) * SAFE)
            least = Fraction(low) * (1 - Fraction(rounding)) - outside if w == models else 0
            most = Fraction(high) * (1 + Fraction(rounding)) + outside + Fraction(unseen * SAFE)
            found.append((max(Fraction(least), Fraction(0)), min(most, Fraction(1))))
        return found

    def _arcs(self, degree: int) -> int:
        if self._circle.is_exact(degree):
            return self._circle.points
        return 1 << (_LEAST_ARCS_PER_FREQUENCY * degree).bit_length()

    def _wins(self, bracket: Bracket, arcs: int, counts: slice) -> Floats:
        """[lower or upper, W, class count]. The lower bound puts the truth low and rivals high."""
        truth, *rivals = self._laws
        wins = []
        for side in (-1, 1):
            ours = truth.bound(bracket, counts, arcs, -side)
            masses, beyond = np.diff(ours), (ours[:, 0] + (1 - ours[:, -1])) * (side > 0)
            beaten = np.zeros((len(masses), arcs + 1))
            for share, rival in zip(self._shares, rivals, strict=True):
                beaten += float(share) * rival.bound(bracket, counts, arcs, side)
            # On a lattice an arc holds one score, and a rival in the truth's arc ties with it.
            first, last = (0, 1) if self._circle.is_exact(bracket.degree) else [int(side > 0)] * 2
            for w in self._ws:
                checkpoint()
                wins.append(beyond + _picked(masses, beaten, first, last, min(w, MOST_MODELS)))
        return np.array(wins).reshape(2, len(self._ws), -1)


@compiled()
def _picked(masses: Floats, beaten: Floats, first: int, last: int, w: int) -> Floats:
    """For each row, Σ_j masses[j]·(the mean of u^(w−1) from beaten[j + first] to beaten[j + last]).

    The mean is Σ x^i·y^(w−1−i)/w, built by doubling, so that nothing is subtracted.
    """
    top, totals = 1, np.zeros(len(masses))
    while 2 * top <= w:
        top *= 2
    for row in range(len(masses)):
        for arc in range(masses.shape[1]):
            x, y = beaten[row, arc + first], beaten[row, arc + last]
            if masses[row, arc] > 0 and y > 0:
                total, x_power, y_power, bit = 1.0, x, y, top // 2
                while bit:
                    total *= x_power + y_power
                    x_power, y_power = x_power * x_power, y_power * y_power
                    if w & bit:
                        total = x * total + y_power
                        x_power, y_power = x_power * x, y_power * y
                    bit //= 2
                totals[row] += masses[row, arc] * total / w
    return totals
