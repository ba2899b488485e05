"""Floating point with proved errors. Only +, −, × and ÷ are trusted, as IEEE 754 defines them."""

import numpy as np

from exact.runtime.arrays import Array

_ROOT_HALF, _LN_2 = 0.7071067811865476, 0.6931471805599453


def logarithm(values: Array) -> Array:
    """ln x within 2^-40·(1 + |ln x|), for positive normal floats.

    With x = f·2^e and z = (f − √½)/(f + √½), ln x = (e − ½)·ln 2 + 2·artanh z. As |z| < 0.172,
    the series of artanh leaves under 4.9e-13 after seven terms, and rounding adds under 1e-14.
    """
    fraction, exponent = np.frexp(values)
    z = (fraction - _ROOT_HALF) / (fraction + _ROOT_HALF)
    square, series = z * z, np.full(z.shape, 2 / 13)
    for odd in range(11, 0, -2):
        series *= square
        series += 2 / odd
    return np.asarray((exponent - 0.5) * _LN_2 + z * series)


def precision(variables: int, classes: int, slots: int) -> float:
    """A bound on the error of a criterion, as a share of the magnitude that it states.

    Let u = 2^-53. Barring underflow, a probability θ has the relative error u, and a posterior μ
    has δ = (4·variables + classes + 1)·u. A logarithm of either is then off by at most
    2δ + 2^-40·(1 + |ln|). BV's (t − μ)² is off by 3δ, and its σ² by 6δ times the largest sum of
    spreads. Summing terms ≥ 0 over slots, tables and folds adds (slots + variables + 16)·u of the
    sum. What is left of the bound covers second-order terms and the rounding of the bound itself.
    """
    return 2.0**-39 + 2.0**-47 * (variables + classes + slots)
