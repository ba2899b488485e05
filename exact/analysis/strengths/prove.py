"""Deciding a statement about rational functions of one symbol, on a whole interval."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.errors import InputError, argument
from exact.results import Result
from exact.runtime.budget import job
from exact.values import Number, as_fraction
from exact.values.algebra.algebraic import Point
from exact.values.algebra.polynomial_signs import NEGATIVE, POSITIVE, ZERO, Interval, counterexample
from exact.values.algebra.polynomials import RationalFunction, factored, rational_function
from exact.values.symbolic import Expression

SIGNS = {
    "==": ZERO,
    "!=": NEGATIVE | POSITIVE,
    "<": NEGATIVE,
    "<=": NEGATIVE | ZERO,
    ">": POSITIVE,
    ">=": POSITIVE | ZERO,
}


@dataclass(frozen=True, repr=False)
class Proof(Result):
    """Made by `prove`. It is true if the statement `holds` for every `symbol` in the `interval`.

    `difference` is the left side less the right, factored. If the statement fails, it does so at
    the `counterexample`: a simple fraction if there is one, and else an algebraic number.
    """

    symbol: Any
    relation: str
    interval: Interval
    difference: Expression
    counterexample: Point | None

    method = "symbolic, by real-root isolation"

    @property
    def holds(self) -> bool:
        return self.counterexample is None

    def __bool__(self) -> bool:
        return self.holds


@job()
def prove(statement: Any, between: Sequence[Number] = ("1/2", 1)) -> Proof:
    """Decide a `statement` for every value of its one symbol strictly `between` two numbers.

    The statement is a sympy relation, such as `a > b` or `sympy.Eq(a, b)`. Its sides are
    polynomials or rational functions, with rational coefficients. It fails wherever a side divides
    by 0. The result has `holds`, a `counterexample` if it does not, and the factored `difference`.

    Raises InputError for anything else, such as a float, a logarithm or two symbols.

    >>> import sympy
    >>> p = sympy.Symbol("p")
    >>> prove(p**2 + (1 - p) ** 2 > sympy.Rational(1, 2)).difference
    (2*p - 1)**2/2
    >>> prove(p**2 > 1 - p).counterexample
    Fraction(4, 7)
    """
    import sympy

    if isinstance(between, str) or not isinstance(between, Sequence) or len(between) != 2:
        raise InputError(f"{argument('between')} is a pair: the interval's two ends")
    lower, upper = (as_fraction(end, "an end of the interval") for end in between)
    interval = Interval(lower, upper, includes_lower=False, includes_upper=False)
    if statement is sympy.true or statement is sympy.false:  # sympy settles 1 > 0 as it is written.
        statement = sympy.Eq(int(not statement), 0, evaluate=False)
    if isinstance(statement, bool):
        raise InputError("== and != compare only the form of expressions; use sympy.Eq or sympy.Ne")
    if getattr(statement, "rel_op", None) not in SIGNS:
        raise InputError("a statement is one sympy relation, such as a > b or sympy.Eq(a, b)")
    symbol = next(iter(statement.free_symbols), sympy.Symbol("p"))
    function = difference(statement.lhs, statement.rhs)
    point = failure(function, SIGNS[statement.rel_op], interval)
    return Proof(symbol, statement.rel_op, interval, factored(function, symbol), point)


def difference(left: Any, right: Any) -> RationalFunction:
    """The sides are converted apart, so that no division by 0 cancels unseen."""
    names = {name for side in (left, right) for name in getattr(side, "free_symbols", ())}
    if len(names) > 1:
        listed = ", ".join(sorted(map(str, names)))
        raise InputError(f"only one symbol can be decided, but there are several: {listed}")
    first, second = rational_function(left), rational_function(right)
    above = first.above * second.below - second.above * first.below
    return RationalFunction(above, first.below * second.below, first.undefined * second.undefined)


def failure(function: RationalFunction, signs: Collection[int], interval: Interval) -> Point | None:
    """A point of `interval` where `function` has none of these `signs`, or is undefined."""
    points = (
        counterexample(function.above * function.below, signs, interval),
        counterexample(function.undefined, NEGATIVE | POSITIVE, interval),
    )
    found = (point for point in points if point is not None)
    return min(found, key=lambda point: not isinstance(point, Fraction), default=None)
