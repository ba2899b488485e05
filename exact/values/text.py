"""Exact values to and from text."""

import math
import re
from fractions import Fraction
from typing import Any, TypeAlias

from exact.errors import InputError, quoted
from exact.values.enclosure import Enclosure, Estimate, Tiny, certify
from exact.values.logsum import Logarithm, LogSum, Term, Value, ball, exact_sum, log_sum
from exact.values.rational import Number, as_fraction, as_integer, fraction_text
from exact.values.rounding import DEFAULT_DIGITS, rounded_text

Quantity: TypeAlias = Fraction | int | float | LogSum | Enclosure | Tiny | Estimate

_BEFORE_SIGN = re.compile(r"(?<=[^e^*])(?=[+-])")
_LOG_TERM = re.compile(r"([+-]?)(?:(.+)\*)?(ln|log2)\((\d+)\)", re.ASCII)


def as_value(number: Number | LogSum, name: str = "a score") -> Value:
    """Read a rational, or a sum of a rational and terms r*ln(n) or r*log2(n).

    >>> as_value("1/2 - 3*log2(6)")
    -5/2 - 3*log2(3)
    """
    if isinstance(number, LogSum):
        return number
    if type(number).__module__.startswith("sympy."):
        return _from_sympy(number, name)
    if not isinstance(number, str) or "(" not in number:
        return as_fraction(number, name)
    rational = Fraction(0)
    terms: list[Term] = []
    logarithms: set[Logarithm] = set()
    joined = re.sub(r"\s*([-+*()/])\s*", r"\1", number.strip().replace("−", "-"))
    for part in _BEFORE_SIGN.split(joined.replace("+-", "-")):
        if match := _LOG_TERM.fullmatch(part):
            coefficient = as_fraction(match[1] + (match[2] or "1"), name)
            terms.append((as_integer(match[4], "a logarithm's argument", 1), coefficient))
            logarithms.add("ln" if match[3] == "ln" else "log2")
        else:
            rational += as_fraction(part, name)
    if len(logarithms) != 1:
        raise InputError(f"{name} cannot mix ln and log2: {quoted(number)}")
    return log_sum(rational, terms, logarithms.pop())


def _from_sympy(expression: Any, name: str) -> Value:
    """The inverse of `sympy.S` on a LogSum."""
    import sympy

    parts: list[Value] = []
    for factor, coefficient in sympy.expand(expression).as_coefficients_dict().items():
        logarithm: Logarithm = "log2" if factor.has(1 / sympy.log(2)) else "ln"
        bare = factor * sympy.log(2) if logarithm == "log2" else factor
        times = as_fraction(coefficient, name)
        if factor == 1:
            parts.append(times)
        elif isinstance(bare, sympy.log) and bare.args[0].is_Integer:
            parts.append(log_sum(0, [(int(bare.args[0]), times)], logarithm))
        else:
            raise InputError(f"{name} must be a sum of a rational and logarithms of integers")
    try:
        return exact_sum(parts)
    except TypeError:
        raise InputError(f"{name} cannot mix ln and log2") from None


def exact_text(value: Value | int) -> str:
    """The text that `as_value` reads back."""
    return repr(value) if isinstance(value, LogSum) else fraction_text(value)


def approximate_text(quantity: Quantity, digits: int = DEFAULT_DIGITS) -> str:
    """`quantity` rounded half-even; an enclosure shows its midpoint, to its `digits` at most."""
    if isinstance(quantity, LogSum):
        value = quantity
        quantity = certify(lambda: ball(value), digits)
    if isinstance(quantity, Enclosure):
        return rounded_text(quantity.midpoint, min(digits, quantity.digits))
    if isinstance(quantity, Tiny):
        return quantity.text(digits)
    if isinstance(quantity, Estimate):
        quantity = quantity.value
    if isinstance(quantity, float):
        if not math.isfinite(quantity):
            return str(quantity)
        quantity = as_fraction(quantity)
    return rounded_text(quantity, digits)
