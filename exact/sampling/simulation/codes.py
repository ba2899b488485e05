"""Whole numbers that add as the cells' scores combine, so that numpy finds ties without floats.

A cell's score is a vector of rational coordinates: its rational part, and the coefficient of each
logarithm (for a product, the exponent of each factor). A code packs them into bit fields too wide
to overflow in any dataset. Datasets whose codes have the same sum therefore tie exactly. The
converse may fail, which only costs time: levels are merged again by their exact values.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from exact.runtime.arrays import Integers
from exact.sampling.simulation.rows import WORD_BITS, renumbered
from exact.values import Factored, LogSum, Value

Dimension: TypeAlias = tuple[str, int]
Coordinates: TypeAlias = dict[Dimension, Fraction | int]

_SPARE_BITS = 2


def difference(part: Value | Factored, empty: Value | Factored) -> Coordinates:
    """What a cell's rows add to the score that it would have without them."""
    vector = _vector(part)
    for axis, coordinate in _vector(empty).items():
        vector[axis] = vector.get(axis, 0) - coordinate
    return {axis: coordinate for axis, coordinate in vector.items() if coordinate}


def _vector(part: Value | Factored) -> Coordinates:
    if isinstance(part, Factored):
        return {("zero", 0): 1} if part.is_zero else _vector(part.log())
    if not isinstance(part, LogSum):
        return {("rational", 1): part}
    return {("rational", 1): part.rational} | {(part.logarithm, n): c for n, c in part.terms}


@dataclass(frozen=True)
class _BitField:
    offset: int
    bits: int
    scale: int


class Packing:
    """The bit fields for datasets of `n` rows. It only grows, so earlier codes stay good."""

    def __init__(self, n: int) -> None:
        self._n = n
        self._fields: dict[Dimension, _BitField] = {}
        self.bits = 0

    def codes(self, cells: Sequence[tuple[Coordinates, int]]) -> list[int]:
        """A code for each (vector, rows in the cell)."""
        by_axis: defaultdict[Dimension, list[tuple[Fraction | int, int]]] = defaultdict(list)
        for vector, rows in cells:
            for axis, coordinate in vector.items():
                by_axis[axis].append((coordinate, rows))
        for axis, coordinates in by_axis.items():
            self._make_room(axis, coordinates)
        fields = self._fields
        return [
            sum(int(c * fields[axis].scale) << fields[axis].offset for axis, c in vector.items())
            for vector, _ in cells
        ]

    def _make_room(
        self, axis: Dimension, coordinates: Sequence[tuple[Fraction | int, int]]
    ) -> None:
        field = self._fields.get(axis, _BitField(0, 0, 1))
        scale = math.lcm(field.scale, *(c.denominator for c, _ in coordinates))
        # No dataset's sum passes N times the largest coordinate per row. One bit is the sign.
        largest = max(abs(int(c * scale)) * self._n // rows + 1 for c, rows in coordinates)
        bits = largest.bit_length() + 1
        if scale != field.scale or bits > field.bits:
            self._fields[axis] = _BitField(self.bits, bits + _SPARE_BITS, scale)
            self.bits += bits + _SPARE_BITS


def equal_sums(codes: Sequence[int], bits: int, kinds: Integers, starts: Integers) -> Integers:
    """Number the datasets 0, 1, ... so that two share a number just when their codes' sums agree.

    `kinds` lists every dataset's cells as places in `codes`; dataset i begins at `starts[i]`.
    """
    size = (bits // WORD_BITS + 1) * WORD_BITS // 8
    packed = b"".join(code.to_bytes(size, "little", signed=True) for code in codes)
    words = np.frombuffer(packed, "<u4").reshape(len(codes), -1).T.astype(np.int64)
    numbers = carry = np.zeros(len(starts), np.int64)
    for word in words:
        sums = np.add.reduceat(word[kinds], starts) + carry
        carry = sums >> WORD_BITS
        numbers = renumbered(numbers << WORD_BITS | sums & (1 << WORD_BITS) - 1)[1]
    return numbers
