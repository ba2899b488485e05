"""Sums of exact values as sums of integers.

A value is a vector of rational coefficients over 1 and the logarithms of coprime integers, which
are linearly independent. Packing the vector into one integer key is linear, so keys add as values
do, and equal keys mean equal values. A key's leading digits approximate its value, within
`rounding_bound`, so keys also sort and can be cut off at a bound.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from exact.errors import InputError
from exact.values import LogSum, Value, ball, ball_ends, working_precision
from exact.values.coprime import FACTORED_BELOW, coprime_base, exponents_over
from exact.values.logsum import Logarithm, Term

_Vector: TypeAlias = dict[int, Fraction | int]
_RATIONAL = 1  # The axis of the rational part; every other axis is an integer's logarithm.
_SORTING_BITS = 40


class Lattice:
    """Keys for the sums of `values` whose `sizes` add up to at most `n`."""

    def __init__(self, values: Sequence[Value], sizes: Sequence[int], n: int) -> None:
        self.logarithm = common_logarithm(values)
        vectors = _over_coprime_axes([_vector(value) for value in values])
        coefficients = {c for vector in vectors for c in vector.values()}
        scale = math.lcm(*(c.denominator for c in coefficients))
        divisor = math.gcd(*(int(c * scale) for c in coefficients)) or 1
        self._step = Fraction(divisor, scale)
        steps_of = {c: int(c * scale) // divisor for c in coefficients}
        self._largest: dict[int, int] = {}
        for vector, size in zip(vectors, sizes, strict=True):
            for axis, c in vector.items():
                self._largest[axis] = max(self._largest.get(axis, 0), abs(steps_of[c]) * n // size)
        self._largest = dict(sorted(self._largest.items()))
        self.is_line = len(self._largest) <= 1
        self._span = math.prod(2 * largest + 1 for largest in self._largest.values())
        self.rounding_bound = 0 if self.is_line else (sum(self._largest.values()) + 1) * self._span
        units = self._units()
        self.keys = [sum(steps_of[c] * units[a] for a, c in vector.items()) for vector in vectors]

    def terms(self, key: int) -> tuple[Fraction | int, list[Term]]:
        """The rational part and the logarithmic terms of the value with this key."""
        step = self._step.numerator if self._step.denominator == 1 else self._step
        terms: list[Term] = []
        rest = key if self.is_line else (key + self._span // 2) % self._span - self._span // 2
        for axis, largest in self._largest.items():
            rest, digit = divmod(rest + largest, 2 * largest + 1)
            if digit != largest:
                terms.append((axis, (digit - largest) * step))
        return (terms[0][1], terms[1:]) if terms and terms[0][0] == _RATIONAL else (0, terms)

    def key_bound(self, limit: arb) -> int:
        """A key that no value up to `limit` exceeds."""
        if self.is_line:
            per_unit = 1 / self._length(next(iter(self._largest), _RATIONAL))
        else:
            per_unit = arb(self._span << _SORTING_BITS)
        return math.floor(ball_ends(limit * per_unit / ball(self._step))[1]) + self.rounding_bound

    def _units(self) -> dict[int, int]:
        if self.is_line:
            return dict.fromkeys(self._largest, 1)
        units, place = {}, 1
        with working_precision(4 * _SORTING_BITS):
            for axis, largest in self._largest.items():
                leading = round(ball_ends(self._length(axis))[0] * 2**_SORTING_BITS)
                units[axis] = leading * self._span + place
                place *= 2 * largest + 1
        return units

    def _length(self, axis: int) -> arb:
        if axis == _RATIONAL:
            return arb(1)
        return ball(LogSum(Fraction(0), ((axis, 1),), self.logarithm))


def common_logarithm(values: Iterable[object]) -> Logarithm:
    logarithms = {value.logarithm for value in values if isinstance(value, LogSum)}
    if len(logarithms) > 1:
        raise InputError("a measure must use ln or log2, not both")
    return logarithms.pop() if logarithms else "ln"


def _vector(value: Value) -> _Vector:
    rational, terms = (value.rational, value.terms) if isinstance(value, LogSum) else (value, ())
    whole = rational.numerator if rational.denominator == 1 else rational
    return {_RATIONAL: whole, **dict(terms)} if whole else dict(terms)


def _over_coprime_axes(vectors: list[_Vector]) -> list[_Vector]:
    axes = {axis for vector in vectors for axis in vector} - {_RATIONAL}
    if max(axes, default=0) < FACTORED_BELOW:  # Then every axis is a prime.
        return vectors
    base = coprime_base(axes)
    parts = {axis: exponents_over(axis, base) for axis in axes} | {_RATIONAL: {_RATIONAL: 1}}
    refined = []
    for vector in vectors:
        total: _Vector = {}
        for axis, coefficient in vector.items():
            for member, exponent in parts[axis].items():
                total[member] = total.get(member, 0) + coefficient * exponent
        refined.append({axis: c for axis, c in total.items() if c})
    return refined
