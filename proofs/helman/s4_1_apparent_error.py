"""Section 4.1: the apparent error, and Theorem 4.1."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count

import sympy
from sympy import oo

from proofs.checking.claims import Verdict, claim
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
    Printed,
)
from proofs.lemmas import COLLISION, HALF, Q2, N, complex_models_are_pure, larger_power, m, p, s, t
from proofs.setting import TENTHS, TWO_ROWS, chance, chances, finite, pair, value_of

PERFECT_FITS = "exact ratio -m er -n {n} --models 1 {k2} --pr {pr} --scores 0 0"
FIXED_SIZES = {"n": range(1, 11), "k2": (2, 3, 5, 10, 20), "pr": TENTHS}
TELLING_CASE = {"n": (10,), "k2": (2,), "pr": (Fraction(3, 5),)}


def perfect_fit(rows: Expression, pr: Expression) -> Expression:
    """P(ER = 0) for a true model with one parent; at pr = 1/2, for a random one."""
    one_class = 2 ** (1 - rows)
    return one_class + (1 - one_class) * (pr**rows + (1 - pr) ** rows)


MARGINAL_RATIO = perfect_fit(N, p) / perfect_fit(N, HALF)


def _marginal_ratio_exceeds_one() -> Iterator[Obligation]:
    """And its closed form, for N ≥ 2. With p = (1 + d)/2 it is 1 + share·(spread − 1)."""
    d, u = sympy.symbols("d u", positive=True)
    yield Argued(
        "A perfect fit has one class throughout, or one class in each of the two cells. The first "
        "has chance 2·2^−N. By the binomial theorem the second has p^N + (1 − p)^N, less the "
        "datasets that leave a cell empty."
    )
    hits, misses = p**N, (1 - p) ** N
    counted = 2 * HALF**N + hits + misses - 2 * ((p / 2) ** N + HALF**N * misses)
    yield Identity("so P(ER = 0) is", counted, perfect_fit(N, p))
    yield Argued("Write u = 2^(1 − N), d = 2p − 1 and g = ((1 + d)^N + (1 − d)^N)/2.")
    g = 2 ** (N - 1) * (hits + misses)
    form = (1 + (1 - u) / (2 - u) * (g - 1)).subs(u, 2 ** (1 - N))
    yield Identity("the marginal ratio is 1 + (g − 1)·(1 − u)/(2 − u)", MARGINAL_RATIO, form)
    yield Positive(
        "the factor is positive for u < 1, or N ≥ 2", ((1 - u) / (2 - u)).subs(u, 1 / (1 + t))
    )
    yield Identity("g is 1 at N = 1", _spread(1, d), 1)
    lead = (1 + d) ** N - (1 - d) ** N
    yield Identity(
        "g rises with N by d/2 times a gap", _spread(N + 1, d) - _spread(N, d), d * lead / 2
    )
    yield Identity(
        "and with d by N/2 times one", sympy.diff(_spread(N + 1, d), d), (N + 1) * lead / 2
    )
    slack = sympy.Symbol("r", nonnegative=True)  # d = 1/(1 + r) covers 1/2 < p ≤ 1.
    yield from larger_power(1 + 1 / (1 + slack), 1 - 1 / (1 + slack))


def _spread(rows: Expression, d: Expression) -> Expression:
    return ((1 + d) ** rows + (1 - d) ** rows) / 2


@claim(
    "thm-4.1",
    "For k = 1 and ER = (0, 0), R exceeds 1 + γ, for one γ > 0 that serves every k′.",
    expect=Verdict.FALSE,
    over=FIXED_SIZES,
    needs=TWO_ROWS,
    reproduce=PERFECT_FITS,
    correction="thm-4.1-large-k",
    note="R can fall far short: it is 0.084 at N = 10, pr = 0.6 and k′ = 2. The proof argues only "
    "for large k′, which is all that the conclusion needs. The "
    "theorem's second half is thm-4.1-limit.",
)
def ratio_exceeds_one(n: int, k2: int, pr: Fraction) -> Obligation:
    return Less("1 < R", 1, pair("er", n, 1, k2, pr).ratios(0, 0)[0])


ratio_exceeds_one.also(TELLING_CASE, PERFECT_FITS)(ratio_exceeds_one.checks[0].body)


@claim(
    "thm-4.1-large-k",
    "For k = 1, ER = (0, 0) and fixed pr and N, R exceeds 1 + γ for some γ > 0 and all large k′.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=TWO_ROWS,
)
def ratio_exceeds_one_eventually() -> Iterator[Obligation]:
    yield from _marginal_ratio_exceeds_one()
    yield from complex_models_are_pure()
    yield Argued(
        "J′ is at most the chance that a random M is pure, and T′ ≥ 1 − δ. So R = T·T′/J′ is at "
        "least 1 − δ times the marginal ratio, which we write 1 + 2γ."
    )
    gamma = sympy.Symbol("γ", positive=True)
    yield Limit(
        "that bound passes 1 + γ", (1 - COLLISION) * (1 + 2 * gamma) - 1 - gamma, Q2, oo, gamma
    )


@ratio_exceeds_one_eventually.cross_check(
    {"n": range(1, 11), "pr": TENTHS, "k2": lambda n, pr: (_large_k(n, pr), 40)}, PERFECT_FITS
)
def _(n: int, pr: Fraction, k2: int) -> Iterator[Obligation]:
    ratio, marginal = pair("er", n, 1, k2, pr).ratios(0, 0)[0], _marginal(n, pr)
    yield Less("1 + γ < R", (1 + marginal) / 2, ratio)
    yield AtMost("the bound on R", (1 - _collision(n, k2)) * marginal, ratio)


def _marginal(n: int, pr: Fraction) -> Fraction:
    return value_of(MARGINAL_RATIO, {N: n, p: pr})


def _collision(n: int, k2: int) -> Fraction:
    return value_of(COLLISION, {N: n, Q2: 2**k2})


def _large_k(n: int, pr: Fraction) -> int:
    """The least k′ for which the proof gives R > 1 + γ."""
    marginal = _marginal(n, pr)
    enough = (k2 for k2 in count(2) if 2 * (1 - _collision(n, k2)) * marginal > 1 + marginal)
    return next(enough) if marginal > 1 else 2


@claim(
    "thm-4.1-limit",
    "For fixed pr and N, M′ has ER = 0 almost surely as k′ grows, true or not, so R′ tends to 1.",
)
def complex_ratio_tends_to_one() -> Iterator[Obligation]:
    yield from complex_models_are_pure()
    yield Argued("Both parts of R′ lie in [1 − δ, 1], so R′ lies in [1 − δ, 1/(1 − δ)].")
    yield Limit("the lower end", 1 - COLLISION, Q2, oo, 1)
    yield Limit("the upper end", 1 / (1 - COLLISION), Q2, oo, 1)


@complex_ratio_tends_to_one.cross_check(FIXED_SIZES | {"k2": (3, 10, 20)})
def _(n: int, k2: int, pr: Fraction) -> Iterator[Obligation]:
    found = chances("er", n, 1, k2, pr, 0, 0)
    for part in (found.alone[1], found.denominators[1]):
        yield AtMost("both parts of R′ are at least 1 − δ", 1 - _collision(n, k2), part)


@claim(
    "thm-4.1-marginal",
    "For k = 1 the marginal ratio at ER = 0 exceeds 1, and rises with pr and with N.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=TWO_ROWS,
)
def marginal_ratio_rises() -> Iterator[Obligation]:
    yield from _marginal_ratio_exceeds_one()
    u = 1 / (1 + s)
    yield Positive(
        "the factor rises too as u halves", (1 - u / 2) / (2 - u / 2) - (1 - u) / (2 - u)
    )


@marginal_ratio_rises.cross_check(
    {"n": range(1, 13), "pr": TENTHS}, "exact distribution -m er -n {n} --truth 1 --pr {pr}"
)
def _(n: int, pr: Fraction) -> Iterator[Obligation]:
    ratio = chance("er", n, 1, pr, 0) / chance("er", n, 1, pr, 0, true=False)
    yield Less("1 < the marginal ratio", 1, ratio)
    yield Equal("its closed form", ratio, _marginal(n, pr))
    yield Less("it rises with N", ratio, _marginal(n + 1, pr))
    yield Less("it rises with pr", _marginal(n, pr - Fraction(1, 20)), ratio)


# With two rows and pr = 1, a random model errs only if the classes differ and share a cell.
TWO_ROW_RATIOS = 1 / (1 - HALF / 2), 1 / (1 - HALF / Q2)


@claim("thm-4.1-instance", "At pr = 1 and N = 2, R is 1/0.75, about 1.33, while R′ tends to 1.")
def two_rows() -> Iterator[Obligation]:
    yield Argued(
        "A true model never errs. A random one errs if the two classes differ, with chance 1/2, "
        "and the rows share a cell."
    )
    yield Identity("R, for every k′", TWO_ROW_RATIOS[0], sympy.Rational(4, 3))
    yield Limit("R′", TWO_ROW_RATIOS[1], Q2, oo, 1)


@two_rows.cross_check({"k2": range(2, 12)})
def _(k2: int) -> Obligation:
    formulas = tuple(value_of(each, {Q2: 2**k2}) for each in TWO_ROW_RATIOS)
    return Equal("both formulas", pair("er", 2, 1, k2, 1).ratios(0, 0), formulas)


@two_rows.cross_check()
def _() -> Iterator[Obligation]:
    ratio, _ = finite(pair("er", 2, 1, 2, 1).ratios(0, 0))
    yield Printed("denominator of R", 1 / ratio, "0.75")
    yield Printed("R", ratio, "1.33")


@claim(
    "thm-4.1-stray-zero",
    "The denominator of R at ER = (0, 0) is 0, as one display in the proof has it.",
    expect=Verdict.MISPRINT,
    over=FIXED_SIZES,
    reproduce=PERFECT_FITS,
    misprint=True,
    correction="thm-4.1-stray-zero-corrected",
)
def denominator_vanishes(n: int, k2: int, pr: Fraction) -> Obligation:
    return Equal("the denominator is 0", chances("er", n, 1, k2, pr, 0, 0).denominators[0], 0)


@claim(
    "thm-4.1-stray-zero-corrected",
    "The denominator of R at ER = (0, 0) is at least 2^(1 − N); the “= 0” should go.",
    ours=True,
)
def denominator_is_positive() -> Iterator[Obligation]:
    yield Argued("If all N rows have one class, both models have ER = 0.")
    yield Positive("the chance of that", 2 * HALF ** (m + 1))


@denominator_is_positive.cross_check(FIXED_SIZES | {"k2": (2, 5)})
def _(n: int, k2: int, pr: Fraction) -> Obligation:
    return AtMost("the bound", Fraction(2, 2**n), chances("er", n, 1, k2, pr, 0, 0).denominators[0])
