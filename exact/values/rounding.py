"""Correct rounding of rationals to significant decimal digits."""

from fractions import Fraction
from typing import Literal

from flint import fmpz

DEFAULT_DIGITS = 17
MAX_PRINTED_DIGITS = 10_000
_TEN = fmpz(10)


def rounded_text(
    value: Fraction | int, digits: int, mode: Literal["even", "down", "up"] = "even"
) -> str:
    """`value` to `digits` significant digits: half-even, towards −∞ or towards +∞.

    >>> rounded_text(Fraction(2, 3), 4), rounded_text(Fraction(1, 8 * 10**9), 2)
    ('0.6667', '1.2e-10')
    """
    if value == 0:
        return "0"
    negative = value.numerator < 0
    top, bottom = fmpz(abs(value.numerator)), fmpz(value.denominator)
    # The bit lengths give a decimal exponent that is never too large; the loop raises it.
    exponent = (top.bit_length() - bottom.bit_length() - 1) * 30102999566 // 10**11 - 1
    shift = digits - 1 - exponent
    top, bottom = (top * _TEN**shift, bottom) if shift >= 0 else (top, bottom * _TEN**-shift)
    ceiling = _TEN**digits
    while top >= ceiling * bottom:
        bottom *= 10
        exponent += 1
    mantissa, rest = divmod(top, bottom)
    if mode == "even":
        away = 2 * rest > bottom or (2 * rest == bottom and mantissa % 2 == 1)
    else:
        away = rest != 0 and (mode == "down") == negative
    figures = str(mantissa + 1 if away else mantissa)
    exponent += len(figures) - digits
    return ("-" if negative else "") + _place_point(figures.rstrip("0"), exponent, digits)


def _place_point(figures: str, exponent: int, digits: int) -> str:
    if not -5 <= exponent < max(digits, 6):
        return f"{figures[0]}.{figures[1:]}".rstrip(".") + f"e{exponent:+d}"
    if exponent < 0:
        return "0." + "0" * (-exponent - 1) + figures
    whole = figures[: exponent + 1].ljust(exponent + 1, "0")
    return f"{whole}.{figures[exponent + 1 :]}".rstrip(".")
