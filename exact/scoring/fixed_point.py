"""Merits as whole numbers of a small unit, which add exactly: Lemmas 2 and 3 of docs/method.md."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exact.errors import BudgetError
from exact.measures.terms import TERM_BITS
from exact.runtime.arrays import Integers
from exact.scoring.cells import CellMerits, CountMerit
from exact.scoring.doubles import RoundedMerits
from exact.values import Value, ball, ball_ends, working_precision

UNIT = 1 << 32  # A merit of 1.
LARGEST_SUM = 1 << 50  # Doubles add a few of this size exactly.
_LARGEST_TERM = 1 << 54  # So 256 terms cannot overflow.
_UNKNOWN = _LARGEST_TERM


class OutOfRangeError(BudgetError):
    """A merit is infinite, or too large for fixed point."""

    def __init__(self, reason: str = "the scores are too large for certified bounds") -> None:
        super().__init__(reason)


class FixedCells:
    """Lemma 2: the merits of one family's `cells` in units, each within `error` units.

    If `error` is 0, every merit so far is a multiple of `step` units.
    """

    def __init__(self, cells: CellMerits) -> None:
        self.cells = cells
        self.error = cells.context.r + 1 if cells.separable else 0
        self.step = UNIT
        self.model = self._finite(cells.of_model())
        self._known: dict[tuple[int, ...], int] = {}

    def of_cells(self, counts: NDArray[np.integer]) -> Integers:
        """The merit of each row of `counts`."""
        if self.cells.separable is None:
            return np.array([self._of_cell(tuple(each)) for each in counts.tolist()], np.int64)
        of_count, of_total = self.cells.separable
        by_class = self.of_counts(of_count, counts).sum(axis=1)
        return np.asarray(by_class - self.of_counts(of_total, counts.sum(axis=1)))

    def of_counts(self, term: CountMerit, counts: NDArray[np.integer]) -> Integers:
        """One of a separable merit's terms at each of `counts`, within one unit."""
        table = _table(term, 1 << self.cells.context.n.bit_length())
        for count in np.unique(counts[table[counts] == _UNKNOWN]).tolist():
            table[count] = _in_range(_rounded(term.ball(count)))
        return np.asarray(table[counts])

    def exact(self, counts: tuple[int, ...]) -> Value:
        """A cell's exact merit."""
        return self._finite(self.cells.of_cell(counts))

    def _of_cell(self, counts: tuple[int, ...]) -> int:
        if counts not in self._known:
            units, error = in_units(self.exact(counts))
            self._known[counts] = _in_range(units)
            self.error = max(self.error, error)
            self.step = min(self.step, units & -units or UNIT)
        return self._known[counts]

    def _finite(self, merit: Value | float) -> Value:
        if isinstance(merit, float):
            name = self.cells.measure.name
            raise OutOfRangeError(f"{name} can be 0, so it has no certified bounds")
        return merit


def in_units(value: Value) -> tuple[int, int]:
    """`value` in units, and a bound on the error: 0 or 1."""
    if isinstance(value, Fraction):
        return round(value * UNIT), int((value * UNIT).denominator > 1)
    with working_precision(TERM_BITS):
        return _rounded(ball(value)), 1


def as_doubles(units: Integers) -> NDArray[np.float64]:
    """The merits as doubles, if they are small enough to be summed exactly."""
    if np.abs(units).max(initial=0) > LARGEST_SUM:
        raise OutOfRangeError
    return units.astype(np.float64)


def in_relative_units(merits: RoundedMerits, unit: float) -> tuple[Integers, int]:
    """Lemma 3: the merits in a `unit` that is a power of 2, and a bound on their error in it."""
    whole = np.rint(merits.values / unit)
    inherited = math.ceil(Fraction(merits.error) / Fraction(unit))
    return whole.astype(np.int64), inherited + bool((whole * unit != merits.values).any())


@lru_cache(maxsize=32)
def _table(term: CountMerit, size: int) -> Integers:
    """Room for the term's values, which are filled in as they are needed."""
    return np.full(size, _UNKNOWN, np.int64)


def _rounded(merit: arb) -> int:
    with working_precision(TERM_BITS):
        units = round(ball_ends(merit)[0] * UNIT)
        if not abs(merit * UNIT - units) < 1:
            raise OutOfRangeError
    return units


def _in_range(units: int) -> int:
    if not abs(units) < _LARGEST_TERM:
        raise OutOfRangeError
    return units
