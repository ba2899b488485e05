"""BD with vanishing α at pr = 1: the formulas and steps behind Theorems 4.2 and 4.3.

M has q cells, of which y are occupied, and M′ has q′, of which y′ are. Neither need be the larger.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import sympy
from sympy import binomial, factorial, oo

from proofs.checking.obligations import (
    Argued,
    AtMost,
    Equal,
    Expression,
    Identity,
    Less,
    Limit,
    Obligation,
    Positive,
)
from proofs.lemmas import HALF, Q2, N, h, m, s, t
from proofs.setting import finite, pair, value_of

i, Y = sympy.symbols("i y", integer=True, positive=True)
CELL_FACTOR = (Q2 / 2 - i) / (Q2 - i)
PAPERS_FACTOR = (Q2 / 2 - i) / Q2
# Bounds the chance that a random M is pure, given both classes and y occupied cells.
STRAY_PURITY = 2**Y * Y**Y / factorial(Y) * ((Y - 1) / Y) ** N
# The counts behind it, of the ways to put N ≥ y rows in y given cells and leave none empty.
MOST_PURE_FILLINGS = 2**Y * (Y - 1) ** N
FEWEST_FILLINGS = factorial(Y) * Y ** (N - Y)
# R for k = 1, k′ = 2 and y = y′ = 2, the smallest case of Theorem 4.2.
SMALLEST_RATIO = 3 * (2 ** (N - 1) - 1) / (2 ** (N - 1) + 1)
SMALLEST_COMMAND = "exact ratio -m bd0 -n 40 --models 1 2 --pr 1 --scores 1/4 1/4"


def one_class(y2: int, factor: Expression = CELL_FACTOR) -> Expression:
    """c(q′, y′), the chance that y′ occupied cells of a true model all have one class."""
    return math.prod((factor.subs(i, each) for each in range(1, y2)), start=sympy.Integer(1))


def one_class_at(k2: int, y2: int, factor: Expression = CELL_FACTOR) -> Fraction:
    return value_of(one_class(y2, factor), {Q2: 2**k2})


def ratios(n: int, k: int, k2: int, y: int, y2: int) -> tuple[Fraction, Fraction]:
    """R and R′, by the engine."""
    return finite(pair("bd0", n, k, k2, 1).ratios(Fraction(1, 2**y), Fraction(1, 2**y2)))


def cells_are_drawn_without_replacement() -> Iterator[Obligation]:
    def share(cells: Expression, occupied: Expression) -> Expression:
        return 2 * binomial(cells / 2, occupied) / binomial(cells, occupied)

    yield Argued(
        "Every set of y′ cells is as likely to be the occupied one; 2·C(q′/2, y′) have one class."
    )
    cells = 2 * (i + m + 1)
    yield Identity("one cell has one class", share(cells, 1), 1)
    step = share(cells, i + 1) / share(cells, i)
    yield Identity("each further cell gives a factor of c", step, CELL_FACTOR.subs(Q2, cells))


def denominator_tends_to_c() -> Iterator[Obligation]:
    """1/R = c + (1 − c)·φ, where φ is positive and vanishes as N grows."""
    yield Argued(
        "The chance that M has y occupied cells cancels (thm-4.2-cancel), leaving 1/R as the "
        "chance that a random M is pure. That is 1 if the labels have one class, and φ otherwise."
    )
    yield from cells_are_drawn_without_replacement()
    yield Argued(
        "With both classes present, pure fillings of y given cells number at least 1 and at most "
        "2^y·(y − 1)^N, as each row is barred from a cell of the other class. All fillings number "
        "at least y!·y^(N − y), as the first y rows may take a cell each. φ is their quotient."
    )
    whole_range = {Y: m + 2, N: m + 2 + h}
    bound = STRAY_PURITY.subs(whole_range)
    yield Positive("the bound on φ is positive for all N ≥ y ≥ 2", bound)
    quotient = (MOST_PURE_FILLINGS / FEWEST_FILLINGS).subs(whole_range)
    yield Identity("it is the quotient of those two counts", bound / quotient, 1)
    step = STRAY_PURITY.subs(N, N + 1).subs(whole_range) / bound
    yield Identity("each row multiplies it by ρ = (y − 1)/y", step, (m + 1) / (m + 2))
    yield Identity(
        "ρ is 1/(1 + s) for an s > 0", ((Y - 1) / Y).subs(Y, m + 2), 1 / (1 + 1 / (m + 1))
    )
    yield Limit(
        "so ρ^N vanishes, and the bound with it", sympy.exp(-N * sympy.log(1 + s)), N, oo, 0
    )


def fillings_are_bounded(y: int, n: int) -> Iterator[Obligation]:
    """The argued counts against the true ones, for a lone row of class 1 and for an even split."""

    def onto(rows: int, cells: int) -> int:
        return sum((-1) ** j * math.comb(cells, j) * (cells - j) ** rows for j in range(cells + 1))

    point = {N: n, Y: y}
    yield AtMost("the bound on all fillings", value_of(FEWEST_FILLINGS, point), onto(n, y))
    for ones in (1, n // 2):
        pure = sum(math.comb(y, j) * onto(ones, j) * onto(n - ones, y - j) for j in range(y + 1))
        yield Less("some filling is pure", 0, pure)
        yield AtMost("the bound on pure fillings", pure, value_of(MOST_PURE_FILLINGS, point))
        yield AtMost("the bound on φ", Fraction(pure, onto(n, y)), value_of(STRAY_PURITY, point))


def factors_rise(factor: Expression) -> Iterator[Obligation]:
    """For i < q′/2, a factor is positive, rises with q′ and tends to 1/2."""
    inside = {Q2: 2 * i + t}
    yield Positive(f"{factor} is positive", factor.subs(inside))
    yield Positive("it rises with q′", sympy.diff(factor, Q2).subs(inside))
    yield Positive("it stays below 1/2", (HALF - factor).subs(inside))
    yield Limit("and tends to 1/2", factor, Q2, oo, HALF)


def smallest_ratio_is_right(n: int) -> Obligation:
    found = ratios(n, 1, 2, 2, 2)[0]
    return Equal("the closed form of R for k = 1, k′ = 2", found, value_of(SMALLEST_RATIO, {N: n}))


def smallest_ratio_derived() -> Iterator[Obligation]:
    yield Argued(
        "Take k = 1, k′ = 2 and y = y′ = 2. Two of four cells have one class with chance 1/3. "
        "Otherwise 2 of the 2^N − 2 fillings of M's two cells are pure."
    )
    third = sympy.Rational(1, 3)
    yield Identity(
        "so R is", 1 / (third + (1 - third) * 2 / (2 ** (h + 2) - 2)), SMALLEST_RATIO.subs(N, h + 2)
    )
