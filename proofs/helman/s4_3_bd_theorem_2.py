"""Section 4.3.2: Theorem 4.2 and Lemma 4.2, on BD's ratio at large N."""

import math
from collections.abc import Iterator
from fractions import Fraction

from sympy import oo
from sympy.functions.combinatorial.numbers import stirling

from exact import Model, patterns
from exact.values.symbolic import numeric
from proofs.checking.claims import Flaw, Verdict, claim
from proofs.checking.obligations import (
    Argued,
    AtMost,
    Equal,
    Identity,
    Less,
    Limit,
    Obligation,
    Positive,
)
from proofs.lemmas import HALF, Q2, N, s, t, uncancelled
from proofs.occupancy import (
    CELL_FACTOR,
    PAPERS_FACTOR,
    SMALLEST_COMMAND,
    SMALLEST_RATIO,
    STRAY_PURITY,
    Y,
    cells_are_drawn_without_replacement,
    denominator_tends_to_c,
    factors_rise,
    fillings_are_bounded,
    one_class,
    one_class_at,
    ratios,
    smallest_ratio_derived,
    smallest_ratio_is_right,
)
from proofs.setting import chance, value_of

SMALLEST = {"n": range(2, 21)}
# Every y and y′ that the theorem allows for these models, down to N = y.
OCCUPANCIES = {
    "n": (2, 3, 4, 5, 8, 20),
    "k": (1, 2, 3),
    "k2": lambda n: (2, 3, 4) if n <= 8 else (2, 3),
    "y": lambda n, k: range(2, min(n, 2**k) + 1),
    "y2": lambda n, k2: range(2, min(n, 2 ** (k2 - 1)) + 1),
}
FILLINGS = {"y": range(2, 17), "n": lambda y: (y, y + 1, 2 * y, 4 * y * y)}
TOUCHED = {"n": (2, 4, 5), "k2": (2, 3), "y2": lambda n, k2: range(2, min(n, 2 ** (k2 - 1)) + 1)}


def _within_bounds(n: int, k: int, k2: int, y: int, y2: int) -> Iterator[Obligation]:
    c, denominator = one_class_at(k2, y2), 1 / ratios(n, k, k2, y, y2)[0]
    yield Less("c < 1/R", c, denominator)
    bound = c + (1 - c) * value_of(STRAY_PURITY, {N: n, Y: y})
    yield AtMost("1/R is within the proof's bound of c", denominator, bound)


@claim(
    "thm-4.2",
    "For pr = 1, 1 < y ≤ q and 1 < y′ ≤ q′/2, R tends to 1/Π (q′/2 − i)/q′ as N grows, the "
    "product running over 0 < i < y′.",
    expect=Verdict.FALSE,
    reproduce=SMALLEST_COMMAND,
    correction="thm-4.2-corrected",
    note="The proof draws the occupied cells with replacement (thm-4.2-product). Theorem 4.3, "
    "which rests on this one, survives.",
)
def papers_limit() -> Iterator[Obligation]:
    yield from smallest_ratio_derived()
    stated = 1 / one_class(2, PAPERS_FACTOR).subs(Q2, 4)
    yield Limit(
        "R at k = 1, k′ = 2, y = y′ = 2 has the stated limit", SMALLEST_RATIO, N, oo, stated
    )


@claim(
    "thm-4.2-corrected",
    "For pr = 1, 1 < y ≤ q and 1 < y′ ≤ q′/2, R tends to 1/c(q′, y′), where c(q′, y′) is the "
    "product of (q′/2 − i)/(q′ − i) over 0 < i < y′. Either model may be the larger.",
    ours=True,
)
def true_limit() -> Iterator[Obligation]:
    yield from denominator_tends_to_c()


@claim(
    "thm-4.2-product",
    "At pr = 1 the y′ occupied cells of a true M′ have one class with chance Π (q′/2 − i)/q′.",
    expect=Verdict.FALSE,
    over=TOUCHED,
    reproduce="exact patterns -m bd0 -n {n} --truth {k2} --pr 1",
    correction="thm-4.2-product-corrected",
    repeats="thm-4.2",
)
def papers_product(n: int, k2: int, y2: int) -> Obligation:
    stated = one_class_at(k2, y2, PAPERS_FACTOR)
    return Equal("the chance of one class", _one_class_by_patterns(n, k2, y2), stated)


@claim(
    "thm-4.2-product-corrected",
    "Being distinct, the y′ occupied cells of a true M′ have one class with chance c(q′, y′).",
    ours=True,
)
def true_product() -> Iterator[Obligation]:
    yield from cells_are_drawn_without_replacement()


@true_product.cross_check(TOUCHED)
def _(n: int, k2: int, y2: int) -> Obligation:
    return Equal("by patterns", _one_class_by_patterns(n, k2, y2), one_class_at(k2, y2))


def _one_class_by_patterns(n: int, k2: int, y2: int) -> Fraction:
    touched = [each for each in patterns(Model.symmetric(k2, 1), n) if len(each.cells) == y2]
    alike = (each for each in touched if len({cell.theta for cell in each.cells}) == 1)
    part, whole = (sum(numeric(each.probability) for each in some) for some in (alike, touched))
    return Fraction(part, whole)


@claim(
    "thm-4.2-epsilon",
    "In Theorem 4.2, R exceeds its limit by a positive ε.",
    expect=Verdict.FALSE,
    reproduce="exact ratio -m bd0 -n 2 --models 1 2 --pr 1 --scores 1/4 1/4",
    correction="thm-4.2-epsilon-corrected",
    flaw=Flaw.SLIP,
    note="R is below the true limit, and so below the larger stated one. The proof and Lemma 4.2 "
    "add ε to the denominator, where it is indeed positive.",
)
def ratio_exceeds_its_limit() -> Iterator[Obligation]:
    yield from smallest_ratio_derived()
    excess = SMALLEST_RATIO.subs(N, 2) - 1 / one_class(2).subs(Q2, 4)
    yield Positive("ε at N = 2, k = 1, k′ = 2, y = y′ = 2 is positive", excess)


@claim(
    "thm-4.2-epsilon-corrected",
    "In Theorem 4.2, R is below its limit at every N: 1/R is c(q′, y′) plus a positive ε.",
    ours=True,
)
def ratio_is_below_its_limit() -> Iterator[Obligation]:
    yield from denominator_tends_to_c()
    c = 1 / (1 + s)
    yield Positive("for c < 1 and φ > 0, R is below 1/c", 1 / c - 1 / (c + (1 - c) * t))


@claim(
    "thm-4.2-cancel",
    "At pr = 1 the chance that M has y occupied cells cancels from R, leaving a numerator of 1.",
)
def occupancy_cancels() -> Iterator[Obligation]:
    yield Argued(
        "M's cells are uniform and independent of those of M′, and a true M′ has its score by its "
        "cells alone. So M has y occupied cells with one chance t under both conditions."
    )
    yield Argued("A true M at pr = 1 is pure; a random one is pure with some chance 1/(1 + s).")
    yield Identity("so t cancels from R", uncancelled(t, t / (1 + s)), 1 + s)


@occupancy_cancels.cross_check(
    {"n": range(1, 9), "k": (1, 2, 3), "y": lambda n, k: range(1, min(n, 2**k) + 1)}
)
def _(n: int, k: int, y: int) -> Obligation:
    fillings = math.perm(2**k, y) * int(stirling(n, y))
    found = chance("bd0", n, k, 1, Fraction(1, 2**y))
    return Equal("T is the chance of y occupied cells", found, Fraction(fillings, 2 ** (k * n)))


@claim(
    "thm-4.2-y2",
    "For y′ = 2 the denominator 1/R tends to (q′/2 − 1)/q′.",
    expect=Verdict.FALSE,
    reproduce=SMALLEST_COMMAND,
    correction="thm-4.2-y2-corrected",
    repeats="thm-4.2",
)
def papers_two_cells() -> Iterator[Obligation]:
    yield from smallest_ratio_derived()
    stated = one_class(2, PAPERS_FACTOR).subs(Q2, 4)
    yield Limit("1/R at q′ = 4 has the stated limit", 1 / SMALLEST_RATIO, N, oo, stated)


@claim(
    "thm-4.2-y2-corrected",
    "For y′ = 2, 1/R tends to (q′/2 − 1)/(q′ − 1). As the paper says of its own formula, that is "
    "0 at q′ = 2, rises with q′ and stays below 1/2.",
    ours=True,
)
def true_two_cells() -> Iterator[Obligation]:
    yield from denominator_tends_to_c()
    yield Identity("c(q′, 2)", one_class(2), (Q2 / 2 - 1) / (Q2 - 1))
    yield Identity("it is 0 at q′ = 2", one_class(2).subs(Q2, 2), 0)
    yield from factors_rise(CELL_FACTOR)


@claim(
    "lem-4.2",
    "For 1 < y′ ≤ q′/2, the denominator of Theorem 4.2 rises with q′ towards 2^−(y − 1).",
    expect=Verdict.FALSE,
    reproduce="exact ratio -m bd0 -n 30 --models 1 20 --pr 1 --scores 1/4 1/8",
    correction="lem-4.2-monotone",
    flaw=Flaw.SLIP,
    note="Most likely y is a slip for y′, and only y = y′ is used later. The lemma also inherits "
    "the product of Theorem 4.2, and its q′ = 2 lies outside its own range.",
)
def papers_bound() -> Iterator[Obligation]:
    yield Argued("The lemma's denominator is the printed product, in which y does not occur.")
    yield Limit("the limit at y = 2, y′ = 3", one_class(3, PAPERS_FACTOR), Q2, oo, HALF)


@claim(
    "lem-4.2-monotone",
    "The paper's product and c(q′, y′) both rise with q′, and tend to 2^−(y′ − 1).",
)
def products_rise() -> Iterator[Obligation]:
    yield from factors_rise(PAPERS_FACTOR)
    yield from factors_rise(CELL_FACTOR)
    yield Argued("Each product has y′ − 1 such factors.")


@products_rise.cross_check({"y2": (2, 3, 4), "k2": (3, 4, 5, 20)})
def _(y2: int, k2: int) -> Iterator[Obligation]:
    yield from _within_bounds(30, 1, k2, 2, y2)
    here, further = (1 / ratios(30, 1, each, 2, y2)[0] for each in (k2, k2 + 1))
    yield Less("1/R rises with k′ at N = 30", here, further)
    yield Less("and stays below 2^−(y′ − 1)", further, Fraction(2, 2**y2))


for _each in (papers_limit, ratio_exceeds_its_limit, papers_two_cells):
    _each.cross_check(SMALLEST)(smallest_ratio_is_right)
for _each in (true_limit, ratio_is_below_its_limit):
    _each.cross_check(OCCUPANCIES)(_within_bounds)
true_limit.cross_check(FILLINGS)(fillings_are_bounded)
true_two_cells.cross_check(OCCUPANCIES | {"y2": (2,)})(_within_bounds)
papers_bound.cross_check({"n": (30,), "k": (1,), "k2": (20,), "y": (2,), "y2": (3,)})(
    _within_bounds
)
del _each
