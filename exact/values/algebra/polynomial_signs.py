"""The sign of a rational polynomial over a whole interval, decided exactly.

>>> x = fmpq_poly([0, 1])
>>> where(2 * x**2 - 1, POSITIVE, STRENGTHS)
[(0.70710678119…, 1]]
>>> signs_on(x * (1 - x), STRENGTHS) == {0, 1}
True
>>> counterexample(2 * x**2 - 1, POSITIVE, STRENGTHS)
Fraction(2, 3)
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise

from flint import fmpq_poly

from exact.errors import InputError
from exact.values import exact_text
from exact.values.algebra.algebraic import Point, bracket, rational_between, real_roots, sign_at

NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})


@dataclass(frozen=True, repr=False)
class Interval:
    """A nonempty interval with rational or algebraic ends, each included unless said otherwise."""

    lower: Point
    upper: Point
    includes_lower: bool = True
    includes_upper: bool = True

    def __post_init__(self) -> None:
        closed = self.includes_lower and self.includes_upper
        if not (self.lower < self.upper or (closed and self.is_point)):
            raise InputError(f"the interval {self} is empty")

    @property
    def is_point(self) -> bool:
        return self.lower == self.upper

    def sample(self) -> Point:
        """A simple rational inside, or the interval's only point."""
        return self.lower if self.is_point else rational_between(self.lower, self.upper)

    def __contains__(self, point: Point) -> bool:
        if point == self.lower:
            return self.includes_lower
        return self.includes_upper if point == self.upper else self.lower < point < self.upper

    def __repr__(self) -> str:
        lower, upper = (
            exact_text(end) if isinstance(end, Fraction) else repr(end)
            for end in (self.lower, self.upper)
        )
        if self.is_point and self.includes_lower and self.includes_upper:
            return f"{{{lower}}}"
        return f"{'(['[self.includes_lower]}{lower}, {upper}{')]'[self.includes_upper]}"


# The paper's range of pr.
STRENGTHS = Interval(Fraction(1, 2), Fraction(1), includes_lower=False)
# A symbolic strength leaves out 1 too, where likelihoods of 0 make new ties.
OPEN_STRENGTHS = Interval(Fraction(1, 2), Fraction(1), False, False)


def roots_in(polynomial: fmpq_poly, interval: Interval) -> list[Point]:
    """The distinct roots of a nonzero polynomial, ascending."""
    roots = real_roots(polynomial, bracket(interval.lower)[0], bracket(interval.upper)[1])
    return [root for root in roots if root in interval]


def pieces(interval: Interval, cuts: Iterable[Point]) -> list[Interval]:
    """`interval` as single points, at the cuts and its included ends, and the gaps between."""
    points = sorted({interval.lower, interval.upper, *(cut for cut in cuts if cut in interval)})
    parts = [Interval(points[0], points[0])]
    for left, right in pairwise(points):
        parts += [Interval(left, right, False, False), Interval(right, right)]
    return [part for part in parts if not part.is_point or part.lower in interval]


def joined(parts: Iterable[Interval]) -> list[Interval]:
    """Ascending, disjoint intervals with those that touch made one."""
    whole: list[Interval] = []
    for part in parts:
        last = whole[-1] if whole else None
        if last and last.upper == part.lower and (last.includes_upper or part.includes_lower):
            whole[-1] = Interval(last.lower, part.upper, last.includes_lower, part.includes_upper)
        else:
            whole.append(part)
    return whole


def intersection(first: Sequence[Interval], second: Sequence[Interval]) -> list[Interval]:
    """The points in both of two lists of ascending, disjoint intervals."""
    cuts = [end for part in second for end in (part.lower, part.upper)]
    parts = (piece for part in first for piece in pieces(part, cuts))
    return joined(piece for piece in parts if any(piece.sample() in part for part in second))


def sign_chart(polynomial: fmpq_poly, interval: Interval) -> list[tuple[Interval, int]]:
    """`interval` cut into the longest parts of one sign, ascending, each with −1, 0 or 1."""
    if polynomial.is_zero():
        return [(interval, 0)]
    parts = pieces(interval, roots_in(polynomial, interval))
    runs = groupby(parts, lambda part: sign_at(polynomial, part.sample()))
    return [(joined(run)[0], sign) for sign, run in runs]


def signs_on(polynomial: fmpq_poly, interval: Interval) -> frozenset[int]:
    """Every sign that the polynomial takes."""
    return frozenset(sign for _, sign in sign_chart(polynomial, interval))


def where(polynomial: fmpq_poly, signs: Collection[int], interval: Interval) -> list[Interval]:
    """The parts of `interval` on which the sign is one of `signs`, such as `POSITIVE | ZERO`."""
    return joined(part for part, sign in sign_chart(polynomial, interval) if sign in signs)


def counterexample(
    polynomial: fmpq_poly, signs: Collection[int], interval: Interval
) -> Point | None:
    """A point at which the sign is none of `signs`, rational if any is; None if there is none."""
    points = [part.sample() for part, sign in sign_chart(polynomial, interval) if sign not in signs]
    return min(points, key=lambda point: not isinstance(point, Fraction), default=None)
