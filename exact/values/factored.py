"""Products kept as powers of integers, so that a score of a million digits stays small."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from numbers import Rational
from types import MappingProxyType
from typing import Any

from flint import fmpz

from exact.errors import InputError
from exact.values.logsum import Logarithm, LogSum, Value, log_sum
from exact.values.rational import quotient


class Factored:
    """A rational ≥ 0 as ∏ integer^exponent. Compare two through `fraction` or `log`."""

    __slots__ = ("powers",)

    def __init__(self, powers: Mapping[int, int]) -> None:
        if powers.get(0, 0) < 0:
            raise ZeroDivisionError("a product divides by zero")
        kept = {b: e for b, e in powers.items() if e} if 0 in powers.values() else dict(powers)
        kept.pop(1, None)
        self.powers = MappingProxyType({0: 1} if 0 in kept else kept)

    @staticmethod
    def of(value: "Factored | Fraction | int") -> "Factored":
        if isinstance(value, Factored):
            return value
        if not isinstance(value, Rational):
            raise InputError(_not_rational(value))
        if value < 0:
            raise InputError("a product score or the argument of a logarithm cannot be negative")
        return Factored({int(value.numerator): 1, int(value.denominator): -1})

    @property
    def is_zero(self) -> bool:
        return 0 in self.powers

    def __mul__(self, other: "Factored | Fraction | int") -> "Factored":
        return factored_product([self, other])

    __rmul__ = __mul__

    def __truediv__(self, other: "Factored | Fraction | int") -> "Factored":
        return self * Factored.of(other) ** -1

    def __rtruediv__(self, other: Fraction | int) -> "Factored":
        return self**-1 * other

    def __pow__(self, exponent: int) -> "Factored":
        if exponent == 1:
            return self
        return Factored({base: power * exponent for base, power in self.powers.items()})

    def __reduce__(self) -> tuple[type, tuple[dict[int, int]]]:
        return Factored, (dict(self.powers),)

    def __repr__(self) -> str:
        return f"Factored({dict(self.powers)})"

    def _mpmath_(self, bits: int, rounding: str) -> Any:
        from mpmath import libmp, mp

        return mp.make_mpf(libmp.from_rational(*self.fraction().as_integer_ratio(), bits, rounding))

    def fraction(self) -> Fraction:
        """The product multiplied out."""
        above = [fmpz(base) ** power for base, power in self.powers.items() if power > 0]
        below = [fmpz(base) ** -power for base, power in self.powers.items() if power < 0]
        return quotient(_balanced_product(above), _balanced_product(below))

    def log(self, logarithm: Logarithm = "ln") -> Value:
        if self.is_zero:
            raise InputError("the logarithm of 0 is not finite")
        return log_sum(0, self.powers.items(), logarithm)


def factored_product(factors: Iterable[Factored | Fraction | int]) -> Factored:
    by_size = sorted((Factored.of(factor).powers for factor in factors), key=len)
    powers = by_size.pop().copy() if by_size else {}
    for smaller in by_size:
        for base, exponent in smaller.items():
            powers[base] = powers.get(base, 0) + exponent
    return Factored(powers)


def power(base: Fraction | int, exponent: int) -> Factored:
    """base^exponent, with 0^0 = 1."""
    return Factored.of(base) ** exponent


def rising(start: Fraction | int, length: int) -> Factored:
    """The rising factorial start·(start + 1)···(start + length − 1), for start > 0.

    >>> rising(Fraction(1, 2), 3).fraction()
    Fraction(15, 8)
    """
    top, step = start.numerator, start.denominator
    powers = dict.fromkeys(range(top, top + length * step, step), 1)
    powers[step] = powers.get(step, 0) - length
    return Factored(powers)


def ln(value: Factored | Fraction | int) -> Value:
    """The exact natural logarithm of `value`, a positive rational, for use in an additive score.

    >>> ln(6) == ln(2) + ln(3), ln(Fraction(1, 2)) < 0
    (True, True)
    """
    return Factored.of(value).log("ln")


def log2(value: Factored | Fraction | int) -> Value:
    """The exact binary logarithm of `value`, a positive rational. It is a Fraction if it can be.

    >>> log2(8) == 3, round(float(log2(3)), 4)
    (True, 1.585)
    """
    return Factored.of(value).log("log2")


def _not_rational(value: object) -> str:
    if isinstance(value, LogSum):
        return "a logarithm or a power of a logarithm, such as ln(ln(n)), has no exact form here"
    return (
        f"ln, log2 and power take an int or a Fraction, not a {type(value).__name__}; "
        "write Fraction(a, b) for a / b"
    )


def _balanced_product(factors: list[fmpz]) -> fmpz:
    if len(factors) <= 1:
        return factors[0] if factors else fmpz(1)
    half = len(factors) // 2
    return _balanced_product(factors[:half]) * _balanced_product(factors[half:])
