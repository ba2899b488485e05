"""What every irrational or enclosed number can do: be ordered, rounded, formatted, converted."""

import decimal
import math
import numbers
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from exact.values.balls import precisions
from exact.values.rational import as_fraction

Order: TypeAlias = Callable[[Any, Any], bool]
Rounded = TypeVar("Rounded")


class Real:
    """A number that works with `<`, `round`, `format` and `mpmath.mpf`.

    A float is compared as the binary fraction that it is. Formats are those of a Decimal.

    >>> import mpmath
    >>> from exact.values import ln
    >>> f"{ln(2):.20f}", round(ln(2), 2), 0.69 < ln(2) < math.inf, mpmath.mpf(ln(2))
    ('0.69314718055994530942', Fraction(69, 100), True, mpf('0.69314718055994529'))
    """

    def _holds(self, order: Order, other: Any) -> bool:
        """`order(self, other)`, for a Fraction, an int or a Real; perhaps NotImplemented."""
        raise NotImplementedError

    def _within(self, bits: int) -> tuple[Fraction, Fraction]:
        """Bounds on the number to round, which close in on it as `bits` grows."""
        raise NotImplementedError

    def __lt__(self, other: object) -> bool:
        return self._compare(operator.lt, other)

    def __le__(self, other: object) -> bool:
        return self._compare(operator.le, other)

    def __gt__(self, other: object) -> bool:
        return self._compare(operator.gt, other)

    def __ge__(self, other: object) -> bool:
        return self._compare(operator.ge, other)

    def __round__(self, places: int | None = None) -> Fraction | int:
        return self._rounded(lambda bound: round(bound, places))

    def __format__(self, spec: str) -> str:
        if precision := re.search(r"\.(\d+)", spec):
            return self._rounded(lambda bound: _formatted(bound, spec, int(precision[1])))
        if spec.endswith(tuple("eEfFgG%")):
            return format(self, f"{spec[:-1]}.6{spec[-1]}")
        return format(str(self), spec)

    def _mpmath_(self, bits: int, rounding: str) -> Any:
        from mpmath import libmp, mp

        return mp.make_mpf(
            self._rounded(lambda b: libmp.from_rational(b.numerator, b.denominator, bits, rounding))
        )

    def _compare(self, order: Order, other: object) -> bool:
        if isinstance(other, Real | int):
            return self._holds(order, other)
        if isinstance(other, numbers.Rational):
            return self._holds(order, as_fraction(other))  # type: ignore[arg-type]
        if not hasattr(other, "as_integer_ratio"):
            return NotImplemented  # type: ignore[no-any-return]
        try:
            exact = Fraction(*other.as_integer_ratio())
        except OverflowError:
            return order(0, other)
        except ValueError:
            return order(0, math.nan)
        return self._holds(order, exact)

    def _rounded(self, rounding: Callable[[Fraction], Rounded]) -> Rounded:
        """Ziv's strategy: narrow the bounds until both round alike."""
        ladder = precisions()
        while True:
            lower, upper = map(rounding, self._within(next(ladder)))
            if lower == upper:
                return lower


def _formatted(value: Fraction, spec: str, precision: int) -> str:
    # Rounding first by ROUND_05UP, to more digits, cannot change the second rounding.
    digits = precision + int(value).bit_length() + 4
    wide = decimal.Context(digits, decimal.ROUND_05UP, decimal.MIN_EMIN, decimal.MAX_EMAX)
    with decimal.localcontext(rounding=decimal.ROUND_HALF_EVEN):
        return format(wide.divide(value.numerator, value.denominator), spec)
