"""Proved bounds on floating-point error, and the enclosures that they lead to.

Only IEEE 754 addition, multiplication, division and square root are trusted, each with a relative
error of at most `UNIT`. No function of the C library is.
"""

import math
from fractions import Fraction
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from exact.runtime.arrays import Floats

Inexact = TypeVar("Inexact", np.float64, np.complex128)

UNIT = 2.0**-53
# An error bound made of under 2^30 operations on positive floats, times this, is still a bound.
SAFE = 1 + 2.0**-20
# More than all underflows together: each loses under 1e-307.
UNDERFLOW = 1e-200
# 42 roundings on terms that sum to twice the result at most, the argument's, and the series' tail.
EXP_ERROR = 128 * UNIT
_LN2 = 0.6931471805599453
_LEAST_EXPONENT = -1000


def gamma(roundings: float) -> float:
    """The relative error after so many roundings (Higham 2002, Lemma 3.1)."""
    total = roundings * UNIT
    return SAFE * total / (1 - total) if total < 0.5 else math.inf


def exp2(exponents: Floats) -> Floats:
    """2^x within `EXP_ERROR` of itself, by Taylor's series. An x below −1000 counts as −1000."""
    clipped = np.maximum(exponents, _LEAST_EXPONENT)
    whole = np.rint(clipped)
    rest = (clipped - whole) * _LN2
    series = np.ones_like(rest)
    for degree in range(14, 0, -1):
        series = 1 + series * rest / degree
    powers: Floats = np.ldexp(series, whole.astype(np.int32))
    return powers


def power(base: NDArray[Inexact], exponent: int) -> NDArray[Inexact]:
    """By squaring, with the error of `exponent` − 1 products."""
    result = np.ones_like(base)
    for bit in f"{exponent:b}":
        result = result * result * base if bit == "1" else result * result
    return result


def log2_above(value: float) -> Fraction:
    """An upper bound on the binary logarithm: the library's guess, checked with `exp2`."""
    guess = max(math.log2(value), _LEAST_EXPONENT) + 2.0**-40
    while exp2(np.array([guess]))[0] * (1 - 2 * EXP_ERROR) < value:
        guess += 2.0**-36
    return Fraction(guess)
