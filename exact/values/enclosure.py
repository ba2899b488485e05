"""Numbers known by an interval: certified enclosures and sampled estimates."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from flint import arb

from exact.errors import InputError
from exact.values.balls import ball_ends, precisions, working_precision
from exact.values.rational import as_fraction, integer_text
from exact.values.reals import Order, Real
from exact.values.rounding import DEFAULT_DIGITS, rounded_text

_LEAST_EXPONENT = -999


@dataclass(frozen=True, repr=False)
class Enclosure(Real):
    """A number proved to lie in [lower, upper], whose ends are shown to `digits` digits.

    `float`, `round`, `format` and `mpmath.mpf` take its midpoint. `<` and its kin give a proved
    answer, or raise an InputError if the bounds leave it open.

    >>> third = Enclosure(Fraction(3333, 10000), Fraction(3334, 10000), 3)
    >>> f"{third:.1%}", third < 0.5
    ('33.3%', True)
    """

    lower: Fraction
    upper: Fraction
    digits: int

    @property
    def midpoint(self) -> Fraction:
        return (self.lower + self.upper) / 2

    def __float__(self) -> float:
        return float(self.midpoint)

    def __mul__(self, factor: Fraction | int) -> "Enclosure":
        ends = sorted((self.lower * as_fraction(factor), self.upper * as_fraction(factor)))
        return Enclosure(ends[0], ends[1], self.digits)

    __rmul__ = __mul__

    def __truediv__(self, divisor: int) -> "Enclosure":
        return self * Fraction(1, divisor)

    def __add__(self, other: "Fraction | int | Enclosure") -> "Enclosure":
        lower, upper = bounds(other)
        return enclose(self.lower + Fraction(lower), self.upper + Fraction(upper))

    __radd__ = __add__

    def __sub__(self, other: "Fraction | int | Enclosure") -> "Enclosure":
        return self + other * -1

    def __rsub__(self, other: Fraction | int) -> "Enclosure":
        return self * -1 + other

    def _holds(self, order: Order, other: Any) -> bool:
        if order(self.lower, other) != order(self.upper, other):
            raise InputError(f"{self} is too wide to decide this comparison")
        return order(self.lower, other)

    def _within(self, bits: int) -> tuple[Fraction, Fraction]:
        return self.midpoint, self.midpoint

    def __repr__(self) -> str:
        lower = rounded_text(self.lower, self.digits, "down")
        return f"Enclosure[{lower}, {rounded_text(self.upper, self.digits, 'up')}]"


@dataclass(frozen=True, repr=False)
class Tiny(Real):
    """`mantissa`·10^`exponent`: a certified number too small for a Fraction to hold."""

    mantissa: Enclosure
    exponent: int

    def text(self, digits: int, mode: Literal["even", "down", "up"] = "even") -> str:
        """The number rounded to nearest, or a bound on it."""
        known = self.mantissa
        value = {"even": known.midpoint, "down": known.lower, "up": known.upper}[mode]
        figures = rounded_text(value, min(digits, known.digits), mode)
        carry = figures == "10"
        return f"{'1' if carry else figures}e{integer_text(self.exponent + carry)}"

    def __float__(self) -> float:
        return 0.0

    @property
    def lower(self) -> Fraction:
        """With `upper`, the closest bounds that are short enough to be Fractions."""
        return Fraction(0)

    @property
    def upper(self) -> Fraction:
        return Fraction(10) ** max(self.exponent + 1, _LEAST_EXPONENT)

    def __rsub__(self, other: Fraction | int) -> Enclosure:
        return Enclosure(other - self.upper, Fraction(other), self.mantissa.digits)

    def _holds(self, order: Order, other: Any) -> bool:
        if isinstance(other, Enclosure):
            return NotImplemented  # type: ignore[no-any-return]
        if isinstance(other, Tiny):
            gap = max(-2, min(2, other.exponent - self.exponent))  # Mantissas are from 1 to 10.
            return order(self.mantissa, other._scaled(gap))
        if other <= 0:
            return order(1, 0)
        if isinstance(other, Real):
            return other._rounded(lambda bound: order(self, bound))
        return order(self._scaled(max(self.exponent, -other.denominator.bit_length() - 2)), other)

    def _scaled(self, exponent: int) -> Enclosure:
        known, scale = self.mantissa, Fraction(10) ** exponent
        return Enclosure(known.lower * scale, known.upper * scale, known.digits)

    def _within(self, bits: int) -> tuple[Fraction, Fraction]:
        return Fraction(0), Fraction(0)

    def __format__(self, spec: str) -> str:
        if found := re.fullmatch(r"(.*)\.(\d+)([eEgG]?)", spec):
            return format(self.text(max(1, int(found[2]) + (found[3] in ("e", "E")))), found[1])
        return super().__format__(spec)

    def _mpmath_(self, bits: int, rounding: str) -> Any:
        from mpmath import libmp, mp

        mantissa = self.mantissa._mpmath_(bits + 32, rounding)._mpf_
        scale = libmp.mpf_pow_int(libmp.from_int(10), self.exponent, bits + 32, rounding)
        return mp.make_mpf(libmp.mpf_mul(mantissa, scale, bits, rounding))

    def __repr__(self) -> str:
        return self.text(self.mantissa.digits)


@dataclass(frozen=True)
class Estimate:
    """A sampled or numerical value with its interval. An end may be infinite.

    `float`, `round`, `<` and its kin take the value, so their answers are estimates too.

    >>> chance = Estimate(Fraction(1, 4), 0.125, 0.5)
    >>> 1 - chance, chance < 0.5, round(chance, 1)
    (Estimate(value=Fraction(3, 4), lower=0.5, upper=0.875), True, Fraction(1, 5))
    """

    value: Fraction | float
    lower: Fraction | float
    upper: Fraction | float

    def __float__(self) -> float:
        return float(self.value)

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)

    def __round__(self, places: int | None = None) -> Fraction | float:
        return round(self.value, places)

    def __mul__(self, factor: Fraction | int) -> "Estimate":
        return Estimate(self.value * factor, *sorted((self.lower * factor, self.upper * factor)))

    __rmul__ = __mul__

    def __truediv__(self, divisor: int) -> "Estimate":
        return Estimate(self.value / divisor, *sorted((self.lower / divisor, self.upper / divisor)))

    def __rsub__(self, other: Fraction | int) -> "Estimate":
        return Estimate(other - self.value, other - self.upper, other - self.lower)

    def __lt__(self, other: Any) -> bool:
        return bool(self.value < other)

    def __le__(self, other: Any) -> bool:
        return bool(self.value <= other)

    def __gt__(self, other: Any) -> bool:
        return bool(self.value > other)

    def __ge__(self, other: Any) -> bool:
        return bool(self.value >= other)


Chance: TypeAlias = Fraction | Enclosure | Estimate


def bounds(number: Any) -> tuple[Any, Any]:
    """The least and the most that `number` may be, however it was obtained.

    An exact number is both its own ends. Those of an Enclosure are proved, and those of an
    Estimate are its interval's.

    >>> bounds(Fraction(1, 3)), bounds(Estimate(0.5, 0.25, 0.75))
    ((Fraction(1, 3), Fraction(1, 3)), (0.25, 0.75))
    """
    if isinstance(number, Enclosure | Estimate | Tiny):
        return number.lower, number.upper
    return number, number


def enclose(lower: Fraction | float, upper: Fraction | float) -> Enclosure:
    """The interval, with enough digits to show two of its width.

    >>> enclose(0.123451, 0.123462)
    Enclosure[0.123451, 0.1234621]
    """
    low, high = Fraction(lower), Fraction(upper)
    assert low <= high
    sizes = max(abs(low), abs(high)) / (high - low) if low < high else 10**15
    return Enclosure(low, high, len(str(int(sizes))) + 2)


def certify(evaluate: Callable[[], arb], digits: int = DEFAULT_DIGITS) -> Enclosure:
    """Run `evaluate` at rising precision until its ball fixes `digits` rounded digits.

    The value must not be exactly 0 or a rounding boundary, unless the ball is a point.

    >>> certify(lambda: arb(2).sqrt(), 5)
    Enclosure[1.4142, 1.4143]
    """
    ladder = precisions(4 * digits + 64)
    while True:
        with working_precision(next(ladder)):
            ball = evaluate()
            if not ball.is_finite():
                continue
            lower, upper = ball_ends(ball)
        if rounded_text(lower, digits) == rounded_text(upper, digits):
            return Enclosure(lower, upper, digits)
