"""The two families' scores in fixed point, where sums are exact. Higher is better."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exact.engine.certified.rounding import ToleranceError
from exact.measures import HIGHER, Cell, Context, Measure
from exact.measures.terms import TERM_BITS, Term
from exact.runtime.budget import checkpoint
from exact.values import Factored, Value, ball, ball_ends, working_precision

Integers: TypeAlias = NDArray[np.int64]

UNIT = 1 << 32  # A score of 1, in fixed point.
_LARGEST = 1 << 54  # With this many units at most in a term, 256 terms cannot overflow.
_LARGEST_SCORE = 1 << 50
_UNKNOWN = _LARGEST
TOO_LARGE = "the scores are too large for certified bounds"


class CellScores:
    """One family's scores. Rounding a cell's score moves it by at most `error` units.

    If `error` is 0, every score so far is a multiple of `grain` units.
    """

    def __init__(self, measure: Measure, context: Context) -> None:
        self.measure, self.context = measure, context
        self.split = measure.split(context) if measure.split else None
        self.sign = 1 if measure.better is HIGHER else -1
        self.error = context.r + 1 if self.split else 0
        self.grain = UNIT
        self._known: dict[tuple[int, ...], int] = {}
        self.model = self._oriented(measure.of_model(context))

    def fixed(self, counts: NDArray[np.integer]) -> Integers:
        """The score of each row of `counts`, in units."""
        if self.split is None:
            return np.array([self._fixed(tuple(each)) for each in counts.tolist()], np.int64)
        of_count, of_total = self.split
        by_class = self.term(of_count, counts).sum(axis=1)
        return np.asarray(by_class - self.term(of_total, counts.sum(axis=1)))

    def term(self, term: Term, counts: NDArray[np.integer]) -> Integers:
        """One of a split score's terms at each of `counts`, within one unit."""
        table = _term_table(term, 1 << self.context.n.bit_length())
        for count in np.unique(counts[table[counts] == _UNKNOWN]).tolist():
            checkpoint()
            with working_precision(TERM_BITS):
                table[count] = _in_range(_rounded(term(count)))
        return np.asarray(self.sign * table[counts])

    def exact(self, counts: tuple[int, ...]) -> Value:
        """A cell's score by the measure's own definition."""
        return self._oriented(self.measure.of_cell(Cell(counts, self.context)))

    def _fixed(self, counts: tuple[int, ...]) -> int:
        if counts not in self._known:
            checkpoint()
            units, error = in_units(self.exact(counts))
            self._known[counts] = _in_range(units)
            self.error = max(self.error, error)
            self.grain = min(self.grain, units & -units or UNIT)
        return self._known[counts]

    def _oriented(self, score: Value | Factored) -> Value:
        if isinstance(score, Factored):
            if score.is_zero:
                raise ToleranceError(f"{self.measure.name} can be 0, so it has no certified bounds")
            score = score.log()
        return score * self.sign


@dataclass(frozen=True)
class Lead:
    """The score of the `larger` family less that of the `smaller`, over `states` shared states."""

    larger: CellScores
    smaller: CellScores
    states: int
    extras: int

    def offset(self, occupied: int) -> Value:
        """The part of the lead that is there whatever rows fall in the `occupied` states."""
        offset = self.larger.model - self.smaller.model
        if self.larger.split is None:
            empty = (0,) * self.larger.context.r
            each = self.larger.exact(empty) * self.extras - self.smaller.exact(empty)
            offset += each * (self.states - occupied)
        if abs(offset) > _LARGEST_SCORE // UNIT:
            raise ToleranceError(TOO_LARGE)
        return offset

    def slack(self, occupied: int) -> int:
        """The most by which rounding moves the whole lead, in units."""
        cells = self.extras * self.larger.error + self.smaller.error
        return occupied * cells + in_units(self.offset(occupied))[1]


def in_units(value: Value) -> tuple[int, int]:
    """`value` in units, and a bound on the error: 0 or 1."""
    if isinstance(value, Fraction):
        return round(value * UNIT), int((value * UNIT).denominator > 1)
    with working_precision(TERM_BITS):
        return _rounded(ball(value)), 1


def as_floats(units: Integers) -> NDArray[np.float64]:
    """The scores as floats, if they are small enough for a lead to be summed exactly."""
    if np.abs(units).max(initial=0) > _LARGEST_SCORE:
        raise ToleranceError(TOO_LARGE)
    return units.astype(np.float64)


@lru_cache(maxsize=32)
def _term_table(term: Term, size: int) -> Integers:
    """Room for the term's values, which are filled in as they are needed."""
    return np.full(size, _UNKNOWN, np.int64)


def _rounded(score: arb) -> int:
    units = round(ball_ends(score)[0] * UNIT)
    if not abs(score * UNIT - units) < 1:
        raise ToleranceError(TOO_LARGE)
    return units


def _in_range(units: int) -> int:
    if not abs(units) < _LARGEST:
        raise ToleranceError(TOO_LARGE)
    return units
