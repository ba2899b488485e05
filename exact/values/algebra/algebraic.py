"""Real roots of rational polynomials, isolated and compared exactly."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise
from typing import Any, TypeAlias

from flint import fmpq, fmpq_poly, fmpz_poly

from exact.runtime.budget import checkpoint
from exact.values import DEFAULT_DIGITS, Enclosure, approximate_text, exact_text, rounded_text
from exact.values.reals import Order, Real

_STORED_WIDTH = Fraction(1, 2**20)  # So narrow that most comparisons need no further halving.


@dataclass(frozen=True, eq=False, repr=False)
class Algebraic(Real):
    """An irrational number: the one root of an irreducible polynomial between two rationals.

    `coefficients` are coprime integers, from the constant term up. `float(x)`, `mpmath.mpf(x)` and
    `sympy.S(x)` convert it.
    """

    coefficients: tuple[int, ...]
    lower: Fraction
    upper: Fraction

    def brackets(self) -> Iterator[tuple[Fraction, Fraction]]:
        """Ever narrower rationals on both sides of the number."""
        polynomial, lower, upper = fmpz_poly(list(self.coefficients)), self.lower, self.upper
        rises = polynomial(_rational(upper)) > 0
        while True:
            yield lower, upper
            checkpoint()
            middle = (lower + upper) / 2
            past = (polynomial(_rational(middle)) > 0) == rises
            lower, upper = (lower, middle) if past else (middle, upper)

    def enclosure(self, digits: int = DEFAULT_DIGITS) -> Enclosure:
        return next(
            Enclosure(lower, upper, digits)
            for lower, upper in self.brackets()
            if (upper - lower) * 10**digits < abs(lower)
            and rounded_text(lower, digits) == rounded_text(upper, digits)
        )

    def polynomial_text(self, symbol: str = "x") -> str:
        """The minimal polynomial, highest power first."""
        terms = []
        for degree, coefficient in reversed(list(enumerate(self.coefficients))):
            power = ["", f"*{symbol}", f"*{symbol}^{degree}"][min(degree, 2)]
            terms += [exact_text(coefficient) + power] * (coefficient != 0)
        return " + ".join(terms).replace("+ -", "- ")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Algebraic) or self.coefficients != other.coefficients:
            return False
        lower, upper = max(self.lower, other.lower), min(self.upper, other.upper)
        polynomial = fmpz_poly(list(self.coefficients))
        return lower < upper and polynomial(_rational(lower)) * polynomial(_rational(upper)) < 0

    def __hash__(self) -> int:
        return hash(self.coefficients)

    def _holds(self, order: Order, other: Any) -> bool:
        if not isinstance(other, Algebraic | Fraction | int):
            return NotImplemented  # type: ignore[no-any-return]
        if self == other:
            return order(0, 0)
        ours, theirs = _apart(self, other)
        return order(0, 1) if ours[1] < theirs[0] else order(1, 0)

    def _within(self, bits: int) -> tuple[Fraction, Fraction]:
        return next(islice(self.brackets(), bits, None))

    def __float__(self) -> float:
        return float(self.enclosure(20))

    def __repr__(self) -> str:
        return approximate_text(self.enclosure(11)) + "…"

    def _sympy_(self) -> Any:
        import sympy

        polynomial = sympy.Poly(self.coefficients[::-1], sympy.Symbol("x"))
        return sympy.rootof(polynomial, polynomial.count_roots(None, sympy.Rational(self.lower)))


Point: TypeAlias = Fraction | Algebraic


def real_roots(polynomial: fmpq_poly, lower: Fraction, upper: Fraction) -> list[Point]:
    """The distinct roots of a nonzero polynomial in [lower, upper], ascending.

    >>> real_roots(fmpq_poly([0, -2, 0, 1]), Fraction(0), Fraction(2))
    [Fraction(0, 1), 1.4142135624…]
    """
    if polynomial.is_zero():
        raise ValueError("every number is a root of the zero polynomial")
    whole = polynomial.numer()
    roots: list[Point] = [end for end in {lower, upper} if whole(_rational(end)) == 0]
    if lower < upper and _most_roots(whole, lower, upper):
        for factor, _ in whole.factor()[1]:
            if factor.degree() > 1:
                roots += _isolated(factor, lower, upper)
            elif lower < (root := Fraction(-int(factor[0]), int(factor[1]))) < upper:
                roots.append(root)
    return sorted(roots)


def sign_at(polynomial: fmpq_poly, point: Point) -> int:
    """−1, 0 or 1."""
    if isinstance(point, Algebraic):
        polynomial %= fmpq_poly(list(point.coefficients))
        if polynomial.is_zero():
            return 0
        whole = polynomial.numer()
        point = next(
            sum(ends, Fraction(0)) / 2 for ends in point.brackets() if not _most_roots(whole, *ends)
        )
    value = polynomial(_rational(point))
    return int(value > 0) - int(value < 0)


def rational_between(lower: Point, upper: Point) -> Fraction:
    """A rational of small denominator strictly between two points, the first being the lesser."""
    (_, left), (right, _) = _apart(lower, upper)
    middle, denominator = (left + right) / 2, 1
    while not left < (near := middle.limit_denominator(denominator)) < right:
        denominator *= 2
    return near


def bracket(point: Point | int) -> tuple[Fraction, Fraction]:
    """Rationals on both sides of a point; both are the point itself if it is rational."""
    if isinstance(point, Algebraic):
        return point.lower, point.upper
    return Fraction(point), Fraction(point)


def _apart(
    first: Point | int, second: Point | int
) -> tuple[tuple[Fraction, Fraction], tuple[Fraction, Fraction]]:
    """Disjoint brackets of two different points."""
    if first == second:
        raise ValueError("nothing lies between a point and itself")
    pairs = zip(_brackets(first), _brackets(second), strict=True)
    return next(
        (ours, theirs) for ours, theirs in pairs if ours[1] < theirs[0] or theirs[1] < ours[0]
    )


def _brackets(point: Point | int) -> Iterator[tuple[Fraction, Fraction]]:
    if isinstance(point, Algebraic):
        yield from point.brackets()
    while True:
        yield bracket(point)


def _isolated(irreducible: fmpz_poly, lower: Fraction, upper: Fraction) -> Iterator[Algebraic]:
    """Bisect until Descartes' rule counts 0 or 1. No rational is a root, so none is lost."""
    coefficients = tuple(map(int, irreducible.coeffs()))
    pending = [(lower, upper)]
    while pending:
        checkpoint()
        left, right = pending.pop()
        count = _most_roots(irreducible, left, right)
        if count == 1:
            narrowing = Algebraic(coefficients, left, right).brackets()
            yield Algebraic(
                coefficients, *next(b for b in narrowing if b[1] - b[0] < _STORED_WIDTH)
            )
        elif count:
            pending += [(left, (left + right) / 2), ((left + right) / 2, right)]


def _most_roots(polynomial: fmpz_poly, lower: Fraction, upper: Fraction) -> int:
    """Descartes' bound on the roots in (lower, upper). It is the true count when 0 or 1."""
    stretch = fmpq_poly([_rational(lower), _rational(upper - lower)])
    on_unit_interval = fmpq_poly(polynomial)(stretch).numer()
    on_half_line = fmpz_poly(on_unit_interval.coeffs()[::-1])(fmpz_poly([1, 1]))
    signs = [coefficient > 0 for coefficient in on_half_line.coeffs() if coefficient]
    return sum(before != after for before, after in pairwise(signs))


def _rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)
