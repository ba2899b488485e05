"""Polynomials in one symbol, between sympy, which users write, and FLINT, which computes."""

import sys
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_poly

from exact.errors import InputError, quoted
from exact.runtime.budget import checkpoint
from exact.values.symbolic import Expression
from exact.values.text import exact_text

Polynomial: TypeAlias = fmpq_poly

MOST_DEGREE = 5000
_MOST_BITS = 10**6


class RationalFunction(NamedTuple):
    """`above`/`below`, where it is defined: that is, away from the roots of `undefined`."""

    above: Polynomial
    below: Polynomial
    undefined: Polynomial


def is_expression(value: object) -> bool:
    sympy = sys.modules.get("sympy")  # Without sympy loaded, no value can be symbolic.
    return sympy is not None and isinstance(value, sympy.Expr)


def constant(value: Fraction | int) -> Polynomial:
    return fmpq_poly([fmpq(*value.as_integer_ratio())])


def value_at(polynomial: Polynomial, point: Fraction) -> Fraction:
    value = polynomial(fmpq(*point.as_integer_ratio()))
    return Fraction(int(value.p), int(value.q))


def to_expression(polynomial: Polynomial, symbol: Any) -> Expression:
    import sympy

    rationals = (sympy.Rational(int(c.p), int(c.q)) for c in polynomial.coeffs())
    total: Expression = sympy.Add(*(c * symbol**at for at, c in enumerate(rationals)))
    return total


def to_polynomial(value: Any) -> Polynomial:
    above, below, undefined = rational_function(value)
    if undefined.degree() > 0:
        raise InputError(f"{quoted(expression_text(value), 60)} is no polynomial")
    return above / below[0]


def rational_function(value: Any) -> RationalFunction:
    """A fraction, or an expression in one symbol. Anything but a rational function is refused."""
    checkpoint()
    one = constant(1)
    if isinstance(value, Fraction | int | fmpq_poly):
        return RationalFunction(
            value if isinstance(value, fmpq_poly) else constant(value), one, one
        )
    if isinstance(value, float) or getattr(value, "is_Float", False):
        raise InputError(
            f"a float such as {float(value):g} decides nothing; write a sympy.Rational"
        )
    if not is_expression(value):
        raise InputError(f"a {type(value).__name__} is no polynomial or rational function")
    if value.is_Rational:
        return RationalFunction(fmpq_poly([fmpq(value.p, value.q)]), one, one)
    if value.is_Symbol:
        return RationalFunction(fmpq_poly([0, 1]), one, one)
    if value.is_Pow and value.exp.is_Integer:
        return _power(rational_function(value.base), int(value.exp))
    if not (value.is_Add or value.is_Mul):
        shown = quoted(expression_text(value), 60)
        raise InputError(
            f"{shown} is no polynomial or rational function with rational coefficients"
        )
    above, below, undefined = rational_function(value.args[0])
    for top, bottom, more in map(rational_function, value.args[1:]):
        above = above * bottom + top * below if value.is_Add else above * top
        below, undefined = below * bottom, undefined * more
        if max(above.degree(), below.degree()) > MOST_DEGREE:
            raise _too_large()
    return RationalFunction(above, below, undefined)


def _power(base: RationalFunction, exponent: int) -> RationalFunction:
    above, below, undefined = base
    for part in above, below:
        bits = part.numer().height_bits() + part.denom().bit_length()
        if part.degree() * abs(exponent) > MOST_DEGREE or bits * abs(exponent) > _MOST_BITS:
            raise _too_large()
    if exponent >= 0:
        return RationalFunction(above**exponent, below**exponent, undefined)
    if above.is_zero():
        raise InputError("the expression divides by 0")
    return RationalFunction(below**-exponent, above**-exponent, undefined * above)


def _too_large() -> InputError:
    return InputError(f"the limits are a degree of {MOST_DEGREE:,}, and powers of a million bits")


def interpolated(points: Sequence[Fraction], values: Sequence[Fraction]) -> Polynomial:
    """The polynomial of least degree with these `values`, by Newton's divided differences.

    >>> interpolated([Fraction(0), Fraction(1), Fraction(2)], [1, 2, 5])
    x^2 + 1
    """
    nodes = [fmpq(*point.as_integer_ratio()) for point in points]
    differences = [fmpq(*value.as_integer_ratio()) for value in values]
    for width in range(1, len(nodes)):
        checkpoint()
        for at in reversed(range(width, len(nodes))):
            gap = nodes[at] - nodes[at - width]
            differences[at] = (differences[at] - differences[at - 1]) / gap
    total = fmpq_poly([])
    for node, difference in zip(reversed(nodes), reversed(differences), strict=True):
        total = total * fmpq_poly([-node, 1]) + difference
    return total


def factored(function: RationalFunction, symbol: Any) -> Expression:
    """The function as a product of irreducible factors, with nothing multiplied out."""
    import sympy

    number, factors = fmpq(1), []
    common = function.above.gcd(function.below)
    for part, sign in ((function.above // common, 1), (function.below // common, -1)):
        content, parts = part.factor()
        number = number * content if sign > 0 else number / content
        factors += [to_expression(each, symbol) ** (sign * times) for each, times in parts]
    lead = [sympy.Rational(int(number.p), int(number.q))] * (number != 1 or not factors)
    product: Expression = sympy.Mul(*lead, *factors, evaluate=False)
    return product


def expression_text(expression: Any) -> str:
    """Text that sympy reads, however long its integers. A sum stands over one denominator.

    >>> import sympy
    >>> expression_text(sympy.Symbol("p") ** 2 / 8 - sympy.Rational(1, 2))
    '(p**2 - 4)/8'
    """
    above, below = expression.as_numer_denom()
    if not expression.is_Add or below == 1 or not below.is_Integer:
        return str(_printer().doprint(expression))
    return f"({_printer().doprint(above)})/{exact_text(int(below))}"


@cache
def _printer() -> Any:
    from sympy.printing.str import StrPrinter

    def number(_: object, rational: Any) -> str:
        return exact_text(Fraction(rational.p, rational.q))

    return type("Printer", (StrPrinter,), {"_print_Integer": number, "_print_Rational": number})()
