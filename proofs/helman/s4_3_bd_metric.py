"""Section 4.3: the BD metric and its prior."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import sympy
from flint import fmpq_poly
from sympy import gamma, rf

from exact import Model, distribution, measures, patterns
from exact.analysis.signs import POSITIVE, ZERO, Interval
from exact.measures import Measure
from exact.values import Value, quotient
from proofs.checking.claims import Hypothesis, Verdict, claim
from proofs.checking.obligations import (
    Argued,
    Equal,
    Expression,
    Identity,
    Less,
    Limit,
    Not,
    Obligation,
    Positive,
    Sign,
    Some,
)
from proofs.datasets import score_of_counts
from proofs.lemmas import HALF, N, h, m, s, t, x
from proofs.setting import (
    NOISY,
    ONE,
    RATIO_COMMAND,
    TWO_ROWS,
    chance,
    larger,
    polynomials,
    rows_of,
    value_of,
)

a, alpha = sympy.symbols("a α", positive=True)
Scores = tuple[Value, Value]
LOWER_RATIOS = {
    "n": range(1, 6),
    "measure": ("bd0",),
    "k": (1,),
    "k2": (2, 3),
    "pr": (Fraction(4, 5),),
    "scores": lambda n, k, k2, pr: [
        scores for scores, row in rows_of("bd0", n, k, k2, pr).items() if row.odds < 1
    ],
}


def cell_factor(zeros: Expression, ones: Expression) -> Expression:
    """BD's factor for one cell, where each class has the prior count a."""
    return rf(a, zeros) * rf(a, ones) / rf(2 * a, zeros + ones)


def next_label(same: Expression, other: Expression) -> Expression:
    """What a further row multiplies that factor by, after `same` rows of its class."""
    return (a + same) / (2 * a + same + other)


def _row_by_row() -> Iterator[Obligation]:
    yield Identity("an empty cell's factor is 1", cell_factor(0, 0), 1)
    yield Identity(
        "each row multiplies it", cell_factor(h + 1, m) / cell_factor(h, m), next_label(h, m)
    )


def _bdeu(prior_count: Fraction | int, k: int = 1) -> Measure:
    return measures.BDEU.using(alpha=prior_count * 2 ** (k + 1))


@claim(
    "sec-4.3-bd-coherent",
    "If θ is really drawn from the Dirichlet prior, BD is the likelihood, so it is coherent and "
    "orders the posteriors on each dataset.",
)
def bd_is_a_likelihood() -> Iterator[Obligation]:
    def beta(first: Expression, second: Expression) -> Expression:
        return gamma(first) * gamma(second) / gamma(first + second)

    yield Argued("By Euler's integral, θ^h·(1 − θ)^m has the prior mean B(a + h, a + m)/B(a, a).")
    yield Identity(
        "that is BD's factor for a cell", beta(a + h, a + m) / beta(a, a), cell_factor(h, m)
    )
    yield Argued("The cells' θ are independent, so BD is P(labels | cells), and Fact 3.1 applies.")


@bd_is_a_likelihood.cross_check({"count": (1, 2, 3), "zeros": range(5), "ones": range(5)})
def _(count: int, zeros: int, ones: int) -> Iterator[Obligation]:
    theta = fmpq_poly([0, 1])
    density = (theta * (1 - theta)) ** (count - 1)
    mean = (density * theta**ones * (1 - theta) ** zeros).integral()(1) / density.integral()(1)
    found = score_of_counts(_bdeu(count), (zeros, ones))
    yield Equal("the engine's score is the integral", found, quotient(mean.p, mean.q))
    yield Equal("and the formula", found, value_of(cell_factor(zeros, ones), {a: count}))


@claim(
    "sec-4.3-misorder",
    "For BD, R < R′ with v ≤ v′ is a misordering.",
    expect=Verdict.MISPRINT,
    over=LOWER_RATIOS,
    given=[Hypothesis("v ≤ v′", lambda scores: scores[0] <= scores[1])],
    reproduce=RATIO_COMMAND,
    slip=True,
    correction="sec-4.3-misorder-corrected",
    note="A higher BD is better, so v < v′ with R < R′ is the right order.",
)
def misordered(n: int, k2: int, pr: Fraction, scores: Scores) -> Obligation:
    return Equal("is the pair misordered?", not rows_of("bd0", n, 1, k2, pr)[scores].coherent, True)


mended_misordered = claim(
    "sec-4.3-misorder-corrected",
    "For BD, R < R′ with v ≥ v′ is a misordering.",
    over=LOWER_RATIOS,
    given=[Hypothesis("v ≥ v′", lambda scores: scores[0] >= scores[1])],
    ours=True,
)(misordered.checks[0].body)


@claim(
    "sec-4.3-dirichlet",
    "As α vanishes the prior on a cell's θ moves to 0 and 1, and its density is least at 1/2.",
)
def prior_moves_to_the_ends() -> Iterator[Obligation]:
    slope = sympy.diff((a - 1) * sympy.log(x * (1 - x)), x).subs(a, 1 / (1 + t))
    yield Positive("for a < 1 the log density falls below 1/2", -slope.subs(x, HALF / (1 + s)))
    yield Positive("and rises above it", slope.subs(x, 1 - HALF / (1 + s)))
    yield Identity("the mean of θ", cell_factor(0, 1), HALF)
    yield Limit("the mean of θ·(1 − θ)", cell_factor(1, 1), a, 0, 0)
    yield Argued("By Markov's inequality the mass of any closed interval inside (0, 1) vanishes.")


@prior_moves_to_the_ends.cross_check({"count": [Fraction(1, 10**power) for power in range(7)]})
def _(count: Fraction) -> Obligation:
    formula = value_of(cell_factor(1, 1), {a: count})
    return Equal("the mean of θ·(1 − θ)", score_of_counts(_bdeu(count), (1, 1)), formula)


@claim(
    "lem-4.1",
    "As α vanishes, BD tends to 2^−y if y cells are occupied and all are pure, and otherwise to "
    "0. Each y from 1 to min(q, N) occurs.",
)
def vanishing_prior() -> Iterator[Obligation]:
    yield from _row_by_row()
    yield Limit("a cell's first row gives 1/2", next_label(0, 0), a, 0, HALF)
    yield Limit("a row of a pure cell's class gives 1", next_label(N, 0), a, 0, 1)
    yield Limit("the first row of the other class gives 0", next_label(0, N), a, 0, 0)
    yield Positive("and no row gives more than 1", 1 - next_label(h, m))
    yield Argued("BD is a product of N such factors, so its limit is the product of theirs.")


@vanishing_prior.cross_check({"n": range(1, 6), "k": (1, 2)})
def _(n: int, k: int) -> Iterator[Obligation]:
    model, count = Model.symmetric(k, "1/2"), Fraction(1, 1000)
    for pattern in patterns(model, n):
        formula = math.prod(cell_factor(cell.zeros, cell.ones) for cell in pattern.cells)
        yield Equal(
            "each pattern's BD", pattern.score(_bdeu(count, k)), value_of(formula, {a: count})
        )
        yield Equal("and its limit", pattern.score("bd0"), value_of(sympy.cancel(formula), {a: 0}))
    levels = {Fraction(1, 2**y) for y in range(1, min(2**k, n) + 1)}
    yield Equal("the scores that occur", set(distribution("bd0", model, n)) - {0}, levels)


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
    yield from _row_by_row()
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
