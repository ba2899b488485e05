"""Functions of a strength that are polynomial on each of a few intervals."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from exact.errors import InputError
from exact.runtime.budget import checkpoint
from exact.values.algebra.algebraic import Algebraic, Point, real_roots
from exact.values.algebra.polynomial_signs import OPEN_STRENGTHS, Interval, roots_in, sign_chart
from exact.values.algebra.polynomials import (
    Polynomial,
    constant,
    expression_text,
    to_expression,
    to_polynomial,
    value_at,
)
from exact.values.rational import Number, as_fraction
from exact.values.symbolic import Expression
from exact.values.text import exact_text


@dataclass(frozen=True, repr=False)
class Piecewise:
    """A continuous function of `symbol`, between 1/2 and 1. Its `polynomials` change at the `cuts`.

    Call it with a number for its exact value. `sympy.S` converts it.
    """

    symbol: Any
    cuts: tuple[Point, ...]
    polynomials: tuple[Polynomial, ...]

    @staticmethod
    def of(symbol: Any, parts: Iterable[tuple[Point, Polynomial]]) -> "Piecewise":
        """From each piece's lower end and its polynomial, ascending."""
        kept: list[tuple[Point, Polynomial]] = []
        for lower, polynomial in parts:
            if not kept or polynomial != kept[-1][1]:
                kept.append((lower, polynomial))
        lowers, polynomials = zip(*kept, strict=True)
        return Piecewise(symbol, lowers[1:], polynomials)

    @property
    def pieces(self) -> list[tuple[Interval, Expression]]:
        """Each open interval, with the function's expression there."""
        ends = pairwise([OPEN_STRENGTHS.lower, *self.cuts, OPEN_STRENGTHS.upper])
        return [
            (Interval(lower, upper, False, False), to_expression(polynomial, self.symbol))
            for (lower, upper), polynomial in zip(ends, self.polynomials, strict=True)
        ]

    def __call__(self, strength: Number) -> Fraction:
        point = as_fraction(strength, "the strength")
        if point not in OPEN_STRENGTHS:
            raise InputError("the strength must be above 1/2 and below 1")
        return value_at(self.polynomials[bisect_left(self.cuts, point)], point)

    def __repr__(self) -> str:
        return "; ".join(f"{expression_text(each)} on {where}" for where, each in self.pieces)

    def __reduce__(self) -> tuple[Any, ...]:  # FLINT's polynomials do not pickle.
        return _rebuilt, (self.symbol, self.cuts, [each for _, each in self.pieces])

    def text(self) -> str:
        """Text that sympy reads."""
        texts = [expression_text(each) for _, each in self.pieces]
        conditions = [*(f"{self.symbol} < {_point_text(cut)}" for cut in self.cuts), "True"]
        pairs = (f"({text}, {when})" for text, when in zip(texts, conditions, strict=True))
        return f"Piecewise({', '.join(pairs)})" if self.cuts else texts[0]

    def _sympy_(self) -> Any:
        import sympy

        conditions = [*(self.symbol < sympy.S(cut) for cut in self.cuts), True]
        return sympy.Piecewise(*zip((each for _, each in self.pieces), conditions, strict=True))


def _rebuilt(symbol: Any, cuts: tuple[Point, ...], expressions: Sequence[Expression]) -> Piecewise:
    return Piecewise(symbol, cuts, tuple(map(to_polynomial, expressions)))


def _point_text(point: Point) -> str:
    if not isinstance(point, Algebraic):
        return f"Rational({exact_text(point.numerator)}, {exact_text(point.denominator)})"
    beyond = Fraction(1 + max(map(abs, point.coefficients)))  # This is Cauchy's bound on the roots.
    below = real_roots(Polynomial(list(point.coefficients)), -beyond, point.lower)
    return f"CRootOf({point.polynomial_text().replace('^', '**')}, {len(below)})"


def sum_of_sizes(symbol: Any, start: Polynomial, terms: Iterable[Polynomial]) -> Piecewise:
    """`start` plus the absolute value of each of `terms`."""
    changes: defaultdict[Point, Polynomial] = defaultdict(lambda: constant(0))
    for term in terms:
        checkpoint()
        before = 0
        for part, sign in sign_chart(term, OPEN_STRENGTHS):
            if not part.is_point:
                changes[part.lower] += (sign - before) * term
                before = sign
    changes[OPEN_STRENGTHS.lower] += start
    cuts = sorted(changes)
    return Piecewise.of(symbol, zip(cuts, accumulate(changes[cut] for cut in cuts), strict=True))


def upper_envelope(polynomials: Sequence[Polynomial]) -> Iterator[tuple[Interval, list[int]]]:
    """The open intervals of strength, ascending, each with the polynomials that are highest on it.

    >>> list(upper_envelope([constant(Fraction(3, 4)), Polynomial([0, 1]), Polynomial([0, 1])]))
    [((1/2, 3/4), [0]), ((3/4, 1), [1, 2])]
    """
    pending: list[tuple[Interval, list[int]]] = [(OPEN_STRENGTHS, [])]
    while pending:
        checkpoint()
        interval, leaders = pending.pop()
        if leaders:
            yield interval, leaders
            continue
        sample = interval.sample()
        assert isinstance(sample, Fraction)
        values = [value_at(each, sample) for each in polynomials]
        highest = polynomials[values.index(max(values))]
        leaders = [at for at, each in enumerate(polynomials) if each == highest]
        # The lead lasts until the nearest point, on either side, where another catches up.
        lower, upper = interval.lower, interval.upper
        for other in polynomials:
            if other != highest and lower != upper:
                for root in roots_in(highest - other, Interval(lower, upper, False, False)):
                    lower = max(lower, root) if root <= sample else lower
                    upper = min(upper, root) if root >= sample else upper
        unknown: list[int] = []
        parts = [(upper, interval.upper, unknown), (lower, upper, leaders)]
        parts.append((interval.lower, lower, unknown))
        pending += [(Interval(a, b, False, False), own) for a, b, own in parts if a != b]
