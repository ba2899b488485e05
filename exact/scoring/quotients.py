"""Ratios of exact values, such as the gain ratio, and the exact sign of a sum of them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from exact.values import LogSum, Value, ball, precisions
from exact.values.balls import working_precision
from exact.values.coprime import coprime_base, exponents_over


class Quotient(NamedTuple):
    """`above` / `below`, where `below` is not 0. Two ways to write one number differ under ==."""

    above: Value
    below: Value

    def ball(self) -> arb:
        """A ball around the quotient at the working precision."""
        return ball(self.above) / ball(self.below)


def sign_of_sum(quotients: Sequence[Quotient]) -> int:
    """−1, 0 or 1, each proved.

    The sum is 0 if it vanishes as a rational function of the logarithms. Any other sum is
    enclosed until its sign shows. Schanuel's conjecture says that it will; were it not to, the
    limit on precision raises BudgetError.

    >>> from exact.values import ln
    >>> sign_of_sum([Quotient(ln(4), ln(9)), Quotient(-ln(2), ln(3))])
    0
    """
    ladder = precisions()
    sign = _sign_at(quotients, next(ladder))
    if sign or _vanishes(quotients):
        return sign
    while not sign:
        sign = _sign_at(quotients, next(ladder))
    return sign


def _sign_at(quotients: Sequence[Quotient], bits: int) -> int:
    with working_precision(bits):
        total = sum((quotient.ball() for quotient in quotients), arb(0))
        return int(total > 0) - int(total < 0)


def _vanishes(quotients: Sequence[Quotient]) -> bool:
    sums = [value for quotient in quotients for value in quotient if isinstance(value, LogSum)]
    base = coprime_base([2, *(integer for value in sums for integer, _ in value.terms)])
    ring = fmpq_mpoly_ctx.get(("ln", len(base)), "lex")
    logs = dict(zip(base, ring.gens(), strict=True))

    def times_ln_2(value: Value) -> fmpq_mpoly:
        if not isinstance(value, LogSum):
            return _rational(value) * logs[2]
        total = ring.constant(0)
        for integer, coefficient in value.terms:
            for member, exponent in exponents_over(integer, base).items():
                total += _rational(coefficient * exponent) * logs[member]
        return times_ln_2(value.rational) + (total * logs[2] if value.logarithm == "ln" else total)

    above, below = ring.constant(0), ring.constant(1)
    for quotient in quotients:
        top, bottom = times_ln_2(quotient.above), times_ln_2(quotient.below)
        above, below = above * bottom + top * below, below * bottom
    return bool(above.is_zero())


def _rational(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)
