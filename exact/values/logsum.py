"""A rational plus rational multiples of logarithms: the values of MDL, AIC and BIC."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from flint import arb

from exact.runtime.caching import cached_property
from exact.values.balls import ball_ends, precisions, rational_ball, working_precision
from exact.values.coprime import (
    FACTORED_BELOW,
    SMALL_PRIME_BOUND,
    coprime_base,
    easy_factors,
    exponents_over,
)
from exact.values.rational import fraction_text, integer_text
from exact.values.reals import Order, Real

Logarithm: TypeAlias = Literal["ln", "log2"]
Term: TypeAlias = tuple[int, Fraction | int]


@dataclass(frozen=True, eq=False, repr=False)
class LogSum(Real):
    """An irrational number `rational + Σ coefficient · logarithm(integer)`, compared exactly.

    Build one with `ln` or `log2`. Arithmetic gives a Fraction whenever the logarithms cancel.
    `float(x)`, `mpmath.mpf(x)` and `sympy.S(x)` convert it.

    >>> from exact.values import ln, log2
    >>> log2(12) + 1
    3 + 1*log2(3)
    >>> ln(6) - ln(2) - ln(3), ln(3) > 1
    (Fraction(0, 1), True)
    """

    rational: Fraction
    terms: tuple[Term, ...]
    logarithm: Logarithm

    def __add__(self, other: "Value | int") -> "Value":
        if isinstance(other, Fraction | int):
            return LogSum(self.rational + other, self.terms, self.logarithm)
        return exact_sum([self, other]) if isinstance(other, LogSum) else NotImplemented

    __radd__ = __add__

    def __neg__(self) -> "Value":
        return self * -1

    def __sub__(self, other: "Value | int") -> "Value":
        return self + -other

    def __rsub__(self, other: Fraction | int) -> "Value":
        return -self + other

    def __mul__(self, factor: Fraction | int) -> "Value":
        if not isinstance(factor, Fraction | int):
            return NotImplemented
        if factor == 0:
            return Fraction(0)
        terms = tuple((integer, coefficient * factor) for integer, coefficient in self.terms)
        return LogSum(self.rational * factor, terms, self.logarithm)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Fraction | int) -> "Value":
        return self * Fraction(1, divisor)

    def __abs__(self) -> "Value":
        return -self if self < 0 else self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LogSum):
            return False
        if hash(self) != hash(other) or self.logarithm != other.logarithm:
            return False
        if self.terms == other.terms:
            return self.rational == other.rational
        all_prime = max(self.terms[-1][0], other.terms[-1][0]) < FACTORED_BELOW
        return not all_prime and self - other == 0

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        # Only the small primes' coefficients are the same in every way of writing a value.
        return hash((self.rational, *(term for term in self.terms if term[0] < SMALL_PRIME_BOUND)))

    def _holds(self, order: Order, other: Any) -> bool:
        if not isinstance(other, LogSum | Fraction | int):
            return NotImplemented  # type: ignore[no-any-return]
        low, high = other._bounds if isinstance(other, LogSum) else (other, other)
        if self._bounds[1] < low:
            return order(0, 1)
        if self._bounds[0] > high:
            return order(1, 0)
        difference = self - other
        if not isinstance(difference, LogSum):
            return order(difference, 0)
        # An irrational difference is not zero, so some precision shows its sign.
        return order(difference._rounded(lambda bound: (bound > 0) - (bound < 0)), 0)

    def _within(self, bits: int) -> tuple[Fraction, Fraction]:
        with working_precision(bits):
            return ball_ends(ball(self))

    @cached_property
    def _bounds(self) -> tuple[Fraction, Fraction]:
        """A certified enclosure, which settles nearly every comparison of a sort."""
        return self._within(64)

    def __float__(self) -> float:
        ladder = precisions()
        while True:
            with working_precision(next(ladder)):
                enclosure = ball(self)
                if enclosure.rel_accuracy_bits() > 56:
                    return float(enclosure)

    def __repr__(self) -> str:
        parts = [fraction_text(self.rational)] if self.rational else []
        parts += [f"{fraction_text(c)}*{self.logarithm}({integer_text(n)})" for n, c in self.terms]
        return " + ".join(parts).replace("+ -", "- ")

    def _sympy_(self) -> Any:
        import sympy

        logs = sympy.Add(*(sympy.Rational(c) * sympy.log(n) for n, c in self.terms))
        return self.rational + (logs / sympy.log(2) if self.logarithm == "log2" else logs)


Value: TypeAlias = Fraction | LogSum


def log_sum(rational: Fraction | int, terms: Iterable[Term], logarithm: Logarithm) -> Value:
    """`rational + Σ c · logarithm(n)` over the (n, c) in `terms`, as a Fraction if it is one."""
    coefficients: defaultdict[int, Fraction | int] = defaultdict(int)
    for integer, coefficient in terms:
        for factor, exponent in easy_factors(integer):
            coefficients[factor] += coefficient * exponent
    if logarithm == "log2":
        rational += coefficients.pop(2, 0)
    remaining = _nonzero(coefficients)
    if remaining and remaining[-1][0] >= FACTORED_BELOW and _may_vanish(remaining):
        remaining = _over_coprime_base(remaining)
    return LogSum(Fraction(rational), remaining, logarithm) if remaining else Fraction(rational)


def exact_sum(values: Iterable[Value | int]) -> Value:
    """The sum of many values, in time linear in their number of terms."""
    rational = Fraction(0)
    terms: list[Term] = []
    logarithms: set[Logarithm] = set()
    for value in values:
        if isinstance(value, LogSum):
            rational += value.rational
            terms += value.terms
            logarithms.add(value.logarithm)
        else:
            rational += value
    if len(logarithms) > 1:
        raise TypeError("a value in ln and a value in log2 cannot be added or ordered exactly")
    return log_sum(rational, terms, logarithms.pop()) if logarithms else rational


def ball(value: Value | int) -> arb:
    """A ball around `value` at the working precision."""
    if not isinstance(value, LogSum):
        return rational_ball(value)
    logs = _natural_logs(value.terms)
    unit = arb.const_log2() if value.logarithm == "log2" else arb(1)
    return rational_ball(value.rational) + logs / unit


def _natural_logs(terms: Iterable[Term]) -> arb:
    return sum((rational_ball(c) * arb(n).log() for n, c in terms), arb(0))


def _nonzero(coefficients: dict[int, Fraction | int]) -> tuple[Term, ...]:
    return tuple(sorted(term for term in coefficients.items() if term[1]))


def _may_vanish(terms: tuple[Term, ...]) -> bool:
    """A cheap filter that spares most sums the quadratic search for a coprime base."""
    with working_precision(128):
        return bool(_natural_logs(terms).contains(0))


def _over_coprime_base(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    base = coprime_base(integer for integer, _ in terms)
    coefficients: defaultdict[int, Fraction | int] = defaultdict(int)
    for integer, coefficient in terms:
        for member, power in exponents_over(integer, base).items():
            for factor, exponent in easy_factors(member):
                coefficients[factor] += coefficient * power * exponent
    return _nonzero(coefficients)
