"""Conditional probability tables, kept as integer weights."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from exact.networks.structure import Structure

Table: TypeAlias = tuple[tuple[int, ...], ...]
"""One row per combination of the parents' states. A probability is a weight over its row's sum."""


def row_index(structure: Structure, child: int, states: Any) -> Any:
    """The row of the child's table that applies when variable i is in state `states[i]`.

    The states may be integers, or arrays of them.
    """
    index = 0
    for parent in structure.parents[child]:
        index = index * structure.sizes[parent] + states[parent]
    return index


def as_weights(row: Sequence[Fraction]) -> tuple[int, ...]:
    """Integers in the same proportions.

    >>> as_weights([Fraction(1, 4), Fraction(3, 4)]), as_weights([Fraction(333, 1000)] * 3)
    ((1, 3), (1, 1, 1))
    """
    weights, _ = over_one_denominator(row)
    common = math.gcd(*weights)
    return tuple(weight // common for weight in weights)


def over_one_denominator(row: Sequence[Fraction]) -> tuple[list[int], int]:
    """The numerators of `row` over its least common denominator, and that denominator."""
    ratios = [value.as_integer_ratio() for value in row]
    scale = math.lcm(*{below for _, below in ratios})
    return [above * (scale // below) for above, below in ratios], scale
