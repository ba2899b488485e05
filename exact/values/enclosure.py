"""Numbers known by an interval: certified enclosures and sampled estimates."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from flint import arb

from exact.values.balls import ball_ends, precisions, working_precision
from exact.values.rational import integer_text
from exact.values.rounding import DEFAULT_DIGITS, rounded_text


@dataclass(frozen=True, repr=False)
class Enclosure:
    """A number proved to lie in [lower, upper], whose ends agree to `digits` digits."""

    lower: Fraction
    upper: Fraction
    digits: int

    @property
    def midpoint(self) -> Fraction:
        return (self.lower + self.upper) / 2

    def __float__(self) -> float:
        return float(self.midpoint)

    def __repr__(self) -> str:
        lower = rounded_text(self.lower, self.digits, "down")
        return f"Enclosure[{lower}, {rounded_text(self.upper, self.digits, 'up')}]"


@dataclass(frozen=True, repr=False)
class Tiny:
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

    def __repr__(self) -> str:
        return self.text(self.mantissa.digits)


@dataclass(frozen=True)
class Estimate:
    """A sampled or numerical value with its interval. An end may be infinite."""

    value: Fraction | float
    lower: Fraction | float
    upper: Fraction | float

    def __float__(self) -> float:
        return float(self.value)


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
