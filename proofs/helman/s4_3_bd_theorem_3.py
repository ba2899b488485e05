"""Section 4.3.2: Theorem 4.3 and the first Example 4.3, on BD's bias."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import sympy
from sympy import oo

from exact.values.algebra.polynomial_signs import NEGATIVE
from proofs.checking.claims import Hypothesis, Verdict, claim
from proofs.checking.obligations import (
    Argued,
    Equal,
    Exceeds,
    Identity,
    Less,
    Limit,
    Obligation,
    Positive,
    Printed,
    Sign,
)
from proofs.lemmas import Q2, N
from proofs.occupancy import (
    CELL_FACTOR,
    denominator_tends_to_c,
    factors_rise,
    one_class,
    one_class_at,
    ratios,
)
from proofs.setting import larger, tie_advantages, value_of
from proofs.simulations import Simulation

NOISELESS = Simulation("bd0", n=10, k=3, k2=5, pr="1", runs=10**8)
NOISY = replace(NOISELESS, pr="0.8")
UNEQUAL, UNEQUAL_SCORES = replace(NOISELESS, k=1, k2=3), ("1/4", "1/8")
# R and R′ in that unequal case, for N ≥ 3.
UNEQUAL_RATIOS = 7 * (2 ** (N - 1) - 1) / (2 ** (N - 1) + 5), (2 ** (N - 1) - 1) / 3


def _tie(y: int) -> tuple[str, str]:
    return f"1/{2**y}", f"1/{2**y}"


@claim(
    "thm-4.3",
    "For pr = 1, k < k′, a common BD score 2^−y with 1 < y ≤ q/2, and N large enough, R < R′.",
    note="The printed proof has the product of Theorem 4.2, and applies that theorem with the "
    "models exchanged. thm-4.2-corrected supplies both. For k = 1 no y is in range.",
)
def ties_favour_the_complex() -> Iterator[Obligation]:
    yield from denominator_tends_to_c()
    yield Argued("So R tends to 1/c(q′, y) and, with the models exchanged, R′ to 1/c(q, y).")
    yield from factors_rise(CELL_FACTOR)
    yield Argued("As y > 1 there is at least one factor, so c(q, y) < c(q′, y).")


@ties_favour_the_complex.cross_check(
    {
        "n": (20, 30),
        "k": (2, 3),
        "k2": lambda k: larger(k, 4),
        "y": lambda k: range(2, 2 ** (k - 1) + 1),
    }
)
def _(n: int, k: int, k2: int, y: int) -> Iterator[Obligation]:
    first, second = ratios(n, k, k2, y, y)
    yield Less("R < 1/c(q′, y)", first, 1 / one_class_at(k2, y))
    yield Less("1/c(q′, y) < R′", 1 / one_class_at(k2, y), second)
    yield Less("R′ < 1/c(q, y)", second, 1 / one_class_at(k, y))


@claim(
    "thm-4.3-finite",
    "At a tied BD score 2^−y the complex model is the likelier for small N and for pr < 1 too.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    over={
        "n": range(1, 13),
        "k": range(1, 5),
        "k2": larger,
        "y": lambda n, k: range(1, min(n, 2**k) + 1),
    },
    needs=Hypothesis("1 < y < N", lambda n, y: 1 < y < n),
    reproduce="exact ratio -m bd0 -n {n} --models {k} {k2} --pr 3/4",
    note="Checked for every pr above 1/2. At y = 1 and y = N the odds are 1. That some single "
    "dataset is misjudged follows by sec-3.1-pointwise.",
)
def small_ties_favour_the_complex(n: int, k: int, k2: int, y: int) -> Obligation:
    return Sign("J − J′ < 0", tie_advantages("bd0", n, k, k2)[Fraction(1, 2**y)], NEGATIVE)


@claim(
    "ex-4.3-bd",
    "For N = 10, k = 3 and k′ = 5, estimates of R and R′ at BD ties for pr = 1 and pr = 0.8, "
    "each with R < R′.",
    expect=Verdict.WITHIN_SAMPLING_ERROR,
    note="Fourteen of the sixteen estimates; the other two are ex-4.3-bd-rare.",
)
def tied_estimates() -> Iterator[Obligation]:
    noiseless = {
        _tie(5): ("11.181197", "27.578595"),
        _tie(6): ("10.036237", "17.942872"),
        _tie(7): ("6.793580", "9.601065"),
    }
    noisy = {
        _tie(5): ("1.893928", "3.248872"),
        _tie(6): ("2.339007", "3.255562"),
        _tie(7): ("2.142916", "2.626725"),
        _tie(8): ("1.769336", "1.961687"),
    }
    for simulation, printed in ((NOISELESS, noiseless), (NOISY, noisy)):
        yield from simulation.estimates(printed)
        yield from (Less("the true odds are below 1", simulation.odds(tie), 1) for tie in printed)


@claim(
    "ex-4.3-bd-rare",
    "For N = 10, k = 3 and k′ = 5, the estimates of R and R′ at the BD tie 2^−4 for pr = 1.",
    expect=Verdict.WITHIN_SAMPLING_ERROR,
    note="They rest on about 23 and 3 datasets, so a Poisson test judges them. They suggest that "
    "M′ is 7.3 times as likely as M; the true factor is 2.44.",
)
def rare_estimates() -> Iterator[Obligation]:
    yield from NOISELESS.estimates({_tie(4): ("6.159124", "45.166910")})
    yield Less("the true odds are below 1", NOISELESS.odds(_tie(4)), 1)
    yield Equal("and 1/2.44, to the nearest hundredth", round(100 / NOISELESS.odds(_tie(4))), 244)


@claim(
    "ex-4.3-bd-range",
    "No run had a tie at a better score than those reported: y < 4 at pr = 1, y < 5 at pr = 0.8.",
    note="Judged by the expected number of such runs: below 7, finding none has a chance above "
    "1/2000.",
)
def better_ties_are_too_rare() -> Iterator[Obligation]:
    for simulation, first_reported in ((NOISELESS, 4), (NOISY, 5)):
        counted = (simulation.frequencies(_tie(y)) for y in range(1, first_reported))
        hits = sum(divisor.hits for both in counted for _, divisor in both)
        yield Less(f"such runs expected at pr = {simulation.pr}", hits, 7)


def _unequal_ratios_derived() -> Iterator[Obligation]:
    c, pure = one_class(3).subs(Q2, 8), 2 / (2**N - 2)
    yield Argued(
        "Given both classes, 2 of the 2^N − 2 fillings of M's two cells are pure. Three occupied "
        "cells of a true M′ have one class with chance c(8, 3)."
    )
    yield Identity("so R is", 1 / (c + (1 - c) * pure), UNEQUAL_RATIOS[0])
    yield Argued(
        "A true M labels the rows by its two cells. A random M′ with three occupied cells is pure "
        "if that labelling is one of the 6 that split those cells in two."
    )
    yield Identity("so R′ is", (2**N - 2) / 6, UNEQUAL_RATIOS[1])


def _unequal_ratios_are_right(n: int) -> Obligation:
    formulas = tuple(value_of(each, {N: n}) for each in UNEQUAL_RATIOS)
    return Equal("the closed forms of R and R′", ratios(n, 1, 3, 2, 3), formulas)


@claim(
    "ex-4.3-bd-limit",
    "For pr = 1, k = 1, k′ = 3, y = 2 and y′ = 3, R is about 64/6 at large N.",
    expect=Verdict.FALSE,
    reproduce="exact ratio -m bd0 -n 40 --models 1 3 --pr 1 --scores 1/4 1/8",
    correction="ex-4.3-bd-limit-corrected",
    repeats="thm-4.2",
    note="The figure comes from Theorem 4.2. The paper's own simulation, 6.93, agrees with 7.",
)
def papers_unequal_limit() -> Iterator[Obligation]:
    yield from _unequal_ratios_derived()
    yield Limit("the limit of R", UNEQUAL_RATIOS[0], N, oo, sympy.Rational(64, 6))
    yield Printed("limit of R", 1 / one_class_at(3, 3), "64/6")


@claim(
    "ex-4.3-bd-limit-corrected",
    "For pr = 1, k = 1, k′ = 3, y = 2 and y′ = 3, R tends to 7.",
    ours=True,
)
def true_unequal_limit() -> Iterator[Obligation]:
    yield from _unequal_ratios_derived()
    yield Limit("the limit of R", UNEQUAL_RATIOS[0], N, oo, 7)


@claim(
    "ex-4.3-bd-unequal",
    "For N = 10, pr = 1, k = 1, k′ = 3, y = 2 and y′ = 3, the estimates of R and R′.",
    expect=Verdict.WITHIN_SAMPLING_ERROR,
)
def unequal_estimates() -> Iterator[Obligation]:
    return UNEQUAL.estimates({UNEQUAL_SCORES: ("6.927846", "170.369936")})


@claim(
    "ex-4.3-bd-odds",
    "For pr = 1, k = 1, k′ = 3, y = 2 and y′ = 3, R′ is unbounded in N. At N = 10, M′ is over 24 "
    "times as likely as M, despite its worse score.",
)
def worse_score_is_likelier() -> Iterator[Obligation]:
    yield from _unequal_ratios_derived()
    yield Limit("R′ is unbounded", UNEQUAL_RATIOS[1], N, oo, oo)
    yield Positive("R′/R − 24 at N = 10", (UNEQUAL_RATIOS[1] / UNEQUAL_RATIOS[0]).subs(N, 10) - 24)


@worse_score_is_likelier.cross_check()
def _() -> Obligation:
    return Exceeds("R′/R at (1/4, 1/8)", 1 / UNEQUAL.odds(UNEQUAL_SCORES), "24")


papers_unequal_limit.cross_check({"n": range(3, 21)})(_unequal_ratios_are_right)
true_unequal_limit.cross_check({"n": range(3, 21)})(_unequal_ratios_are_right)
worse_score_is_likelier.cross_check({"n": range(3, 21)})(_unequal_ratios_are_right)
