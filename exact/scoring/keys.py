"""Exact merits as integer keys, for values that are not known beforehand.

A key packs the coefficients of ln 2, ln 3 and so on into one integer. Keys add as merits do, and
equal keys prove a tie. `lattice` has shorter keys that also sort, but needs all values at once.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache

from exact.measures.terms import LogRising
from exact.runtime.budget import checkpoint
from exact.scoring.fixed_point import FixedCells
from exact.scoring.merits import sign
from exact.values import LogSum, Value, ln

_SLOT_BITS = 48
_LARGEST_COEFFICIENT = 1 << 22  # A sum has fewer than 2^25 of these, so no slot overflows.
_STRIDE = 64


class Keys:
    """Each slot of a key counts copies of one exact value, such as ln 3."""

    def __init__(self) -> None:
        self._slots: dict[Value, int] = {}
        self._marks: dict[LogRising, list[int]] = defaultdict(lambda: [0])
        self._of_term = cache(self._term)
        self._of_step = cache(self._step)
        self.of_cell = cache(self._cell)

    def of_value(self, value: Value) -> int:
        parts: list[tuple[Value, Fraction | int]] = []
        if isinstance(value, LogSum):
            parts = [(LogSum(Fraction(0), ((b, 1),), value.logarithm), c) for b, c in value.terms]
        parts.append((Fraction(1), value.rational if isinstance(value, LogSum) else value))
        key = 0
        for unit, times in parts:
            if abs(times.numerator) >= _LARGEST_COEFFICIENT:
                unit, times = unit * abs(Fraction(times)), 1 if times > 0 else -1
            elif times.denominator > 1:
                unit /= times.denominator
            if times:
                slot = self._slots.setdefault(unit, len(self._slots))
                key += times.numerator << _SLOT_BITS * slot
        return key

    def sign(self, key: int) -> int:
        """The exact sign of the value that has this key."""
        terms, half = [], 1 << _SLOT_BITS - 1
        for unit in self._slots if key else ():
            key, times = divmod(key + half, 2 * half)
            terms.append((unit, times - half))
        return sign(terms)

    def _cell(self, family: FixedCells, counts: tuple[int, ...]) -> int:
        terms = family.cells.separable or ()
        rising = [term.function for term in terms if isinstance(term.function, LogRising)]
        if len(terms) != 2 or len(rising) != 2:
            return self.of_value(family.exact(counts))
        # Rising factorials are long, and those of different counts share most of their factors.
        by_class = sum(self._of_term(rising[0], count) for count in counts)
        return terms[0].sign * (by_class - self._of_term(rising[1], sum(counts)))

    def _term(self, term: LogRising, count: int) -> int:
        marks = self._marks[term]  # The term's key at every _STRIDE-th count.
        while len(marks) <= count // _STRIDE:
            checkpoint()
            marks.append(marks[-1] + self._steps(term, _STRIDE * (len(marks) - 1), _STRIDE))
        return marks[count // _STRIDE] + self._steps(term, count - count % _STRIDE, count % _STRIDE)

    def _steps(self, term: LogRising, first: int, count: int) -> int:
        return sum(self._of_step(term, at) for at in range(first, first + count))

    def _step(self, term: LogRising, count: int) -> int:
        return self.of_value(ln(term.start + count))
