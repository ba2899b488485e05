"""Section 4.3.1: the BD scores of random models."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import sympy

from exact import Model, distribution, measures
from exact.measures import Measure
from exact.values.algebra.polynomial_signs import POSITIVE, ZERO, Interval
from proofs.checking.claims import Flaw, Hypothesis, Verdict, claim
from proofs.checking.obligations import (
    Argued,
    Equal,
    Expression,
    Identity,
    Less,
    Not,
    Obligation,
    Sign,
    Some,
)
from proofs.helman.s4_3_bd_metric import a, alpha, factors_by_row, next_label
from proofs.lemmas import HALF, N, h, m
from proofs.setting import NOISY, ONE, TWO_ROWS, chance, larger, polynomials, value_of


@claim(
    "sec-4.3-purity",
    "A complex model is likelier than a simple one to have only pure cells, random or true.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    over={"n": range(1, 13), "k": range(1, 5)},
    needs=Hypothesis("N ≥ 2, and pr < 1 for true models", TWO_ROWS.test),
    reproduce="exact distribution -m er -n {n} --truth {k} --pr 3/4",
    note="A random model is a true one at pr = 1/2. At pr = 1 every true model is pure.",
)
def complex_models_are_purer(n: int, k: int) -> Iterator[Obligation]:
    gain = polynomials("er", n, k + 1)[Fraction(0)] - polynomials("er", n, k)[Fraction(0)]
    yield Sign("a further parent adds purity", gain, POSITIVE, replace(NOISY, includes_lower=True))
    yield Sign("except at pr = 1", gain, ZERO, Interval(ONE, ONE))


def _random(n: int, k: int, y: int) -> Fraction:
    return chance("bd0", n, k, "1/2", Fraction(1, 2**y))


@claim(
    "sec-4.3-crossover",
    "A random simple model scores 2^−y for small y more often than a random complex one. For "
    "larger y, which of them does so more often changes with y, N, k and k′.",
    over={"n": range(3, 13), "k": range(1, 5), "k2": larger, "y": (1, 2)},
    note="“Small” is read as y ≤ 2, from three rows on. Purity itself is sec-4.3-purity.",
)
def simple_models_score_high(n: int, k: int, k2: int, y: int) -> Obligation:
    return Less("the complex model's chance is the lower", _random(n, k2, y), _random(n, k, y))


@simple_models_score_high.also()
def _() -> Iterator[Obligation]:
    yield Less("N = 4, y = 4: k = 3 leads k = 2", _random(4, 2, 4), _random(4, 3, 4))
    yield Some(
        "it trails at another y",
        (Less(f"y = {y}", _random(4, 3, y), _random(4, 2, y)) for y in (3, 2)),
    )
    yield Some(
        "at another N", (Less(f"N = {n}", _random(n, 3, 4), _random(n, 2, 4)) for n in range(5, 13))
    )
    yield Some(
        "and at another k′",
        (Less(f"k′ = {k}", _random(4, k, 3), _random(4, 2, 3)) for k in range(3, 7)),
    )


def _mean_score(prior_count: Expression) -> Expression:
    """Of a random model, whose labels are fair coins whatever its cells."""
    return sympy.cancel((next_label(h, m) + next_label(m, h)).subs(a, prior_count) / 2) ** N


def _mean_of_a_row() -> Iterator[Obligation]:
    yield from factors_by_row()
    yield Argued("A random model's labels are fair coins, so each row averages its two factors.")


def _engine_means(n: int, k: int, measure: Measure) -> Obligation:
    scores = distribution(measure, Model.symmetric(k, 1), n, truth=Model.symmetric(1, "4/5"))
    mean = sum(score * mass for score, mass in scores.items())
    return Equal("the engine's mean score", mean, value_of(_mean_score(alpha), {N: n}))


MEANS = {"n": range(1, 9), "k": (1, 2, 5), "measure": (measures.BD0, measures.BDEU)}


@claim(
    "sec-4.3-expected-bd",
    "The mean BD scores of simple and complex random models cross as N, k and k′ vary.",
    expect=Verdict.FALSE,
    reproduce="exact distribution -m bd0 -n 2 --truth 1 --rival 3 --pr 4/5",
    correction="sec-4.3-expected-bd-corrected",
    flaw=Flaw.BROAD_READING,
    note="The passage also mentions a particular score, which supports the charitable reading "
    "sec-4.3-crossover.",
)
def means_cross() -> Iterator[Obligation]:
    yield from _mean_of_a_row()
    cells, cells2 = sympy.symbols("q q′", positive=True)
    same = Identity("equal", _mean_score(alpha / (2 * cells)), _mean_score(alpha / (2 * cells2)))
    yield Not("the two means differ somewhere", same)


@claim(
    "sec-4.3-expected-bd-corrected",
    "A random model's mean BD score is 2^−N, for every k and every α.",
    ours=True,
)
def mean_is_constant() -> Iterator[Obligation]:
    yield from _mean_of_a_row()
    yield Identity("the mean score", _mean_score(a), HALF**N)


means_cross.cross_check(MEANS)(_engine_means)
mean_is_constant.cross_check(MEANS)(_engine_means)
