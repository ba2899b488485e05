"""Probabilities as integer weights over one denominator, symbolic ones included."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq, fmpq_poly, fmpz

from exact.errors import InputError
from exact.models import Model
from exact.values import quotient
from exact.values.algebra.polynomials import to_expression
from exact.values.symbolic import Probability, Theta

Weight: TypeAlias = int | fmpz


@dataclass(frozen=True)
class WeightScale:
    """Turns a truth's θ into integers, and the integers that result back into probabilities.

    A symbol is replaced by 2^bits. That power is so large that the digits of any resulting
    weight, in base 2^bits, are the coefficients of its polynomial (Kronecker substitution).
    """

    scale: int
    symbol: Any = None
    bits: int = 0

    @staticmethod
    def of(truth: Model, n: int, other_cells: int = 1) -> "WeightScale":
        """For n rows of `truth`, each also falling in one of `other_cells` cells of a rival."""
        polynomials = [_coefficients(theta) for theta, _ in truth.groups]
        scale = math.lcm(*(c.denominator for polynomial in polynomials for c in polynomial))
        if not truth.is_symbolic:
            return WeightScale(scale)
        symbols = {s for theta, _ in truth.groups for s in getattr(theta, "free_symbols", ())}
        if len(symbols) > 1:
            raise InputError("the θ of one model may use only one symbol")
        # No coefficient of any event's weight exceeds the sum of all absolute coefficients.
        per_cell = scale * (1 + 2 * max(sum(map(abs, polynomial)) for polynomial in polynomials))
        per_row = math.ceil(per_cell) * truth.cells * other_cells
        return WeightScale(scale, symbols.pop(), n * per_row.bit_length() + 2)

    def class_weights(self, theta: Theta) -> tuple[int, int]:
        """The weights of class 0 and class 1 in a cell; they add up to `scale`."""
        scaled = (int(c * self.scale) for c in _coefficients(theta))
        one = sum(c << (degree * self.bits) for degree, c in enumerate(scaled))
        return self.scale - one, one

    def polynomial(self, weight: Weight, denominator: int) -> fmpq_poly:
        """weight/denominator as a polynomial in the symbol."""
        if self.symbol is None:
            return fmpq_poly([fmpq(weight, denominator)])
        digits, rest, half = [], int(weight), 1 << (self.bits - 1)
        while rest:
            digits.append(((rest + half) & (2 * half - 1)) - half)
            rest = (rest + half) >> self.bits
        return fmpq_poly(digits) / denominator

    def probability(self, weight: Weight, denominator: int) -> Probability:
        if self.symbol is None:
            return quotient(weight, denominator)
        return to_expression(self.polynomial(weight, denominator), self.symbol)


def _coefficients(theta: Theta) -> list[Fraction]:
    """θ's coefficients, from the constant term up."""
    if isinstance(theta, Fraction):
        return [theta]
    polynomial = theta.as_poly(*theta.free_symbols)
    return [Fraction(int(c.p), int(c.q)) for c in reversed(polynomial.all_coeffs())]
