"""BD with vanishing α at pr = 1: the formulas and steps behind Theorems 4.2 and 4.3.

M has q cells, of which y are occupied, and M′ has q′, of which y′ are. Neither need be the larger.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import sympy
from sympy import binomial, oo

from proofs.checking.obligations import (
    Argued,
    Equal,
    Expression,
    Identity,
    Limit,
    Obligation,
    Positive,
)
from proofs.lemmas import HALF, Q2, N, h, m, s, t
from proofs.setting import pair, value_of

i, Y = sympy.symbols("i y", integer=True, positive=True)
CELL_FACTOR = (Q2 / 2 - i) / (Q2 - i)
PAPERS_FACTOR = (Q2 / 2 - i) / Q2
# Bounds the chance that a random M is pure, given both classes and y occupied cells.
_SPARE = ((Y - 1) / Y) ** N
STRAY_PURITY = 2**Y * _SPARE / (1 - Y * _SPARE)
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
    return pair("bd0", n, k, k2, 1).ratios(Fraction(1, 2**y), Fraction(1, 2**y2))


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
        "at least y^N − y·(y − 1)^N. So 0 < φ ≤ 2^y·ρ^N/(1 − y·ρ^N), with ρ = (y − 1)/y."
    )
    yield Identity(
        "ρ is 1/(1 + s) for an s > 0", ((Y - 1) / Y).subs(Y, m + 2), 1 / (1 + 1 / (m + 1))
    )
    yield Limit("so ρ^N vanishes", sympy.exp(-N * sympy.log(1 + s)), N, oo, 0)
    yield Limit("and the bound on φ with it", STRAY_PURITY.subs(_SPARE, t), t, 0, 0)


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
