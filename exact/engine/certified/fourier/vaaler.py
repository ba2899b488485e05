"""From a characteristic function to bounds on a distribution function.

Vaaler (1985, Theorem 18) gives a trigonometric polynomial of degree K whose distance from the
sawtooth is at most a Fejér kernel. The indicator of an arc is its length plus two sawtooths.
On a lattice of 2K points the sawtooth is itself such a polynomial, and nothing is lost.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact.engine.certified.fft import TURN, plan_for, roots, transformed
from exact.engine.certified.rounding import SAFE, gamma
from exact.runtime.arrays import Complexes, Floats, Integers

# Of one term, relative to its weight: two series at 250 roundings each, a quotient, three roots.
_TERM_ROUNDINGS = 2048
_MOST_LATTICE_POINTS = 1 << 22


@dataclass(frozen=True)
class Circle:
    """Scores wound round a circle, `phase` to the unit, from just below the score `lowest`.

    All scores are multiples of `step`. If `points` is not 0, so many multiples fill the circle.
    """

    lowest: int
    phase: int
    step: int
    points: int

    @staticmethod
    def around(lowest: int, highest: int, step: int, rounding_bound: int) -> "Circle":
        """The circle that holds these scores, with a margin that keeps their mass off the seam."""
        first, last = lowest // step, max(lowest, highest) // step + 1
        points = 1 << (last - first).bit_length()
        if step > 1 and points <= _MOST_LATTICE_POINTS:
            return Circle(first * step, TURN // (points * step), step, points)
        margin = (last - first) // 64 + 16 * rounding_bound + 1
        length = (last - first + 1 + 2 * margin) * step
        assert length < TURN // 4
        return Circle((first - margin) * step, TURN // length // 2 * 2, step, 0)

    @property
    def seam(self) -> int:
        return self.phase * (2 * self.lowest - self.step) // 2

    def arc(self, score: int) -> int:
        """The arc from the seam that holds the scores up to `score`. It ends between two."""
        return min(max(self.phase * self.step * ((score - self.lowest) // self.step + 1), 0), TURN)

    def is_exact(self, degree: int) -> bool:
        return 0 < self.points <= 2 * degree


class Bracket:
    """Vaaler's polynomials of `degree`, at those `frequencies` from 1 up that were computed."""

    def __init__(self, circle: Circle, degree: int, frequencies: Integers) -> None:
        self._exact = circle.is_exact(degree)
        self.degree = degree = circle.points // 2 if self._exact else degree
        self._used = frequencies <= degree
        self._frequencies = k = frequencies[self._used]
        if self._exact:
            self._sines = np.where(k == degree, 0.5, 1) / (np.pi * k * _sinc(k / circle.points))
            self._cosines, self._constant = np.zeros(len(k)), 0.0
        else:
            s = np.minimum(k, degree + 1 - k) / (degree + 1)
            damping = (1 - s) * _cosine(s) / _sinc(s) + s
            self._sines = np.where(2 * k <= degree + 1, damping, 1 - damping) / (np.pi * k)
            self._cosines = (degree + 1 - k) / (degree + 1) / (degree + 1)
            self._constant = 0.5 / (degree + 1)
        # Bounds the sum of all coefficients, by 1/(2k) + 1/(K + 1) each, at the two ends of an arc.
        self.gain = 4 + 0.7 * degree.bit_length()

    def of_arc(self, mass: float, values: Complexes, arc: int) -> tuple[float, float]:
        """Bounds on the measure of `arc`, from the total `mass` and the `values` of the spectrum.

        Phases count from the seam. An error in every value adds at most `gain` times itself.
        """
        if arc in (0, TURN):
            return (mass, mass) if arc else (0.0, 0.0)
        start = values[self._used]
        end = start * roots(self._frequencies, -arc)
        centre = mass * float(Fraction(arc, TURN)) + (self._sines * (start - end).imag).sum()
        radius = 2 * mass * self._constant + (self._cosines * (start + end).real).sum()
        rounding = gamma(_TERM_ROUNDINGS + len(start)) * self._size(np.array(mass), start)
        return float(centre - radius - rounding), float(centre + radius + rounding)

    def of_grid(self, mass: Floats, values: Complexes, arcs: int, side: int, shift: int) -> Floats:
        """Lower (`side` −1) or upper (1) bounds on the arcs j/`arcs` + `shift`, for j up to `arcs`.

        Each row of `values` has its own row of bounds. `arcs` is a power of 2 above the degree.
        """
        plan, start = plan_for(arcs), values[:, self._used]
        terms = np.zeros((len(start), self.degree + 1), np.complex128)
        ends = start * roots(self._frequencies, -shift)
        terms[:, self._frequencies] = ends * (side * self._cosines + 1j * self._sines)
        fixed = (self._sines * start.imag + side * self._cosines * start.real).sum(axis=1)
        fixed += mass * (float(Fraction(shift, TURN)) + 2 * side * self._constant)
        roundings = _TERM_ROUNDINGS + self.degree + plan.roundings * math.sqrt(arcs)
        fixed += side * gamma(roundings) * self._size(mass, start)
        waves = transformed(terms, plan).real
        lengths = np.outer(mass, np.arange(arcs + 1) / arcs)
        bounds: Floats = np.hstack([waves, waves[:, :1]]) + lengths + fixed[:, None]
        return bounds

    def _size(self, mass: Floats, values: Complexes) -> Floats:
        """A bound on the sum of the sizes of all terms."""
        weights = 1 / self._frequencies + 2 / (self.degree + 1)
        sizes = (weights * (np.abs(values.real) + np.abs(values.imag))).sum(axis=-1)
        return (sizes + 2 * np.abs(mass)) * SAFE  # type: ignore[no-any-return]


def _cosine(s: Floats) -> Floats:
    return _series(s, 0)


def _sinc(s: Floats) -> Floats:
    return _series(s, 1)


def _series(s: Floats, odd: int) -> Floats:
    """Taylor's series of cos πs, or of sin πs/πs, for s up to 1/2."""
    square, total = np.square(np.pi * s), np.ones(len(s))
    for power in range(22 + odd, 1, -2):
        total = 1 - total * square / (power * (power - 1))
    return total
