"""Rationals as people type them, read exactly and printed at any length."""

import numbers
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpz

from exact.errors import InputError, quoted

Number: TypeAlias = int | float | str | Fraction | Decimal

MAX_DIGITS = 100_000
_BITS_WHERE_FLINT_WINS = 500
_BITS_THAT_ALWAYS_PRINT = 14_000
_DECIMAL = re.compile(r"(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?", re.ASCII)
_POWER = re.compile(r"(\d+)\s*(?:\^|\*\*)\s*([+-]?\d+)", re.ASCII)


def as_fraction(number: Number, name: str = "a number") -> Fraction:
    """Read `number` exactly. A float counts as the decimal that it prints as.

    >>> as_fraction(0.8), as_fraction("4/5"), as_fraction("10^3"), as_fraction("-2.5e-1")
    (Fraction(4, 5), Fraction(4, 5), Fraction(1000, 1), Fraction(-1, 4))
    """
    # A Fraction of NumPy's integers keeps them, and they overflow.
    if isinstance(number, Fraction) and type(number.numerator) is type(number.denominator) is int:
        return number
    if isinstance(number, numbers.Rational) and not isinstance(number, bool):
        return Fraction(int(number.numerator), int(number.denominator))
    text = _plain(number)
    sign = -1 if text.startswith("-") else 1
    parts = [_unsigned(part.strip(), name) for part in re.sub(r"^[+-]", "", text).split("/")]
    known = [part for part in parts if part is not None]
    if len(known) != len(parts) or len(known) > 2:
        raise InputError(f"{name} must be written like 4/5, 0.8, 1e6 or 10^6, not {quoted(number)}")
    if len(known) == 2 and known[1] == 0:
        raise InputError(f"{name} divides by zero: {quoted(number)}")
    return sign * (known[0] / known[1] if len(known) == 2 else known[0])


def as_integer(number: Number, name: str, least: int = 0, most: int | None = None) -> int:
    """Read a whole number in the given range."""
    value = as_fraction(number, name)
    if value.denominator != 1 or value < least or (most is not None and value > most):
        bounds = f"of at least {least}" if most is None else f"from {least} to {_limit_text(most)}"
        raise InputError(f"{name} must be a whole number {bounds}, not {_as_typed(number)}")
    whole = value.numerator
    return whole if whole.bit_length() < _BITS_THAT_ALWAYS_PRINT else _LongInteger(whole)


class _LongInteger(int):
    """Prints in messages and reports, where Python refuses an int of over 4,300 digits."""

    def __repr__(self) -> str:
        return integer_text(self)

    def __format__(self, spec: str) -> str:
        try:
            return super().__format__(spec)
        except ValueError:
            return format(Decimal(self), spec.replace("d", ""))


def as_probability(number: Number, name: str) -> Fraction:
    value = as_fraction(number, name)
    if not 0 <= value <= 1:
        raise InputError(f"{name} must be between 0 and 1, not {_as_typed(number)}")
    return value


def decimal_step(number: Number) -> Fraction | None:
    """The place value of the last digit, if `number` is written as a decimal."""
    if not isinstance(number, str | float | Decimal):
        return None
    match = _DECIMAL.fullmatch(_plain(number).lstrip("+-"))
    if match is None:
        return None
    return _power(10, int(fmpz((match[3] or "0").lstrip("+"))) - len(match[2] or ""), "a number")


def integer_text(integer: int) -> str:
    """`str(integer)`, without the interpreter's limit of 4,300 digits."""
    return str(fmpz(integer))


def fraction_text(value: Fraction | int) -> str:
    top = integer_text(value.numerator)
    return top if value.denominator == 1 else f"{top}/{integer_text(value.denominator)}"


@dataclass(slots=True)
class _LowestTerms:
    numerator: int
    denominator: int


numbers.Rational.register(_LowestTerms)


def quotient(numerator: int | fmpz, denominator: int | fmpz) -> Fraction:
    """`Fraction(numerator, denominator)` for a positive denominator, with FLINT's faster gcd."""
    if denominator.bit_length() < _BITS_WHERE_FLINT_WINS:
        return Fraction(int(numerator), int(denominator))
    common = fmpz(numerator).gcd(denominator)
    # Fraction copies any Rational without reducing it again.
    reduced: Any = _LowestTerms(int(numerator // common), int(denominator // common))
    return Fraction(reduced)


def _plain(number: object) -> str:
    return str(number).strip().lower().replace("−", "-")


def _as_typed(number: Number) -> str:
    return quoted(fraction_text(number) if isinstance(number, int | Fraction) else number)


def _unsigned(text: str, name: str) -> Fraction | None:
    if match := _POWER.fullmatch(text):
        return _power(int(fmpz(match[1])), int(fmpz(match[2].lstrip("+"))), name)
    if match := _DECIMAL.fullmatch(text):
        decimals = match[2] or ""
        exponent = int(fmpz((match[3] or "0").lstrip("+"))) - len(decimals)
        return int(fmpz(match[1] + decimals)) * _power(10, exponent, name)
    return None


def _power(base: int, exponent: int, name: str) -> Fraction:
    if abs(exponent) * max(1, len(integer_text(base)) - 1) > MAX_DIGITS:
        raise InputError(f"{name} has too large an exponent: the limit is {MAX_DIGITS:,} digits")
    if base == 0 and exponent < 0:
        raise InputError(f"{name} divides by zero")
    return Fraction(base) ** exponent


def _limit_text(limit: int) -> str:
    digits = integer_text(limit)
    return f"1e{len(digits) - 1}" if len(digits) > 20 and digits.rstrip("0") == "1" else digits
