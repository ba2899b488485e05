"""S(W) for the claims of Section 5: the paper's formula, and the engine's values."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import sympy

from exact import Model
from exact.analysis.selection.select import select
from exact.values import DEFAULT_DIGITS
from proofs.checking.cases import Grid
from proofs.checking.obligations import Expression
from proofs.lemmas import N, binomial_chance, h, p
from proofs.setting import TENTHS, value_of

a, b = sympy.symbols("a b", positive=True)
W = sympy.Symbol("W", integer=True, positive=True)
FIGURE_CURVES: Grid = {"n": (20, 60, 100), "pr": TENTHS[:-1]}


def tie_share(models: Expression) -> Expression:
    """The truth's chance of winning, if each rival ties with chance a and loses with chance b."""
    return ((a + b) ** models - b**models) / (models * a)


def fewer_hits(n: int, hits: int) -> Fraction:
    """b_h, a random model's chance of fewer hits."""
    return Fraction(sum(math.comb(n, each) for each in range(hits)), 2**n)


def papers_sum(n: int, pr: Fraction, w: int) -> Fraction:
    """S(W) by Theorem 5.2."""
    terms = (
        value_of(binomial_chance(N, h, p), {N: n, h: hits, p: pr})
        * value_of(tie_share(w), {a: Fraction(math.comb(n, hits), 2**n), b: fewer_hits(n, hits)})
        for hits in range(n + 1)
    )
    return sum(terms, Fraction(0))


def chances_of_selection(
    n: int,
    pr: Fraction,
    ws: Iterable[int],
    k2: int = 1,
    measure: str = "likelihood",
    digits: int = DEFAULT_DIGITS,
) -> list[Any]:
    """S(W) by the engine, with a true k = 1: Fractions up to W = 100, and Enclosures beyond."""
    models = Model.symmetric(1, pr), Model.symmetric(k2, pr)
    return [row.s for row in select(measure, *models, n, ws, digits=digits).rows]
