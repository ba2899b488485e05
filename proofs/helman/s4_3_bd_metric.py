"""Section 4.3: the BD metric and its prior."""

import math
from collections.abc import Iterator
from fractions import Fraction

import sympy
from flint import fmpq_poly
from sympy import gamma, rf

from exact import Model, distribution, measures, patterns
from exact.measures import Measure
from exact.values import Value, quotient
from proofs.checking.claims import Hypothesis, Verdict, claim
from proofs.checking.obligations import (
    Argued,
    Equal,
    Expression,
    Identity,
    Limit,
    Obligation,
    Positive,
)
from proofs.datasets import score_of_counts
from proofs.lemmas import HALF, N, h, m, s, t, x
from proofs.setting import RATIO_COMMAND, order, rows_of, value_of

a, alpha = sympy.symbols("a α", positive=True)
Scores = tuple[Value, Value]
LOWER_RATIOS = {
    "n": range(1, 6),
    "measure": ("bd0",),
    "k": (1,),
    "k2": (2, 3),
    "pr": (Fraction(4, 5),),
    "scores": lambda n, k, k2, pr: [
        scores for scores, row in rows_of("bd0", n, k, k2, pr).items() if order(row.odds, 1) == -1
    ],
}


def cell_factor(zeros: Expression, ones: Expression) -> Expression:
    """BD's factor for one cell, where each class has the prior count a."""
    return rf(a, zeros) * rf(a, ones) / rf(2 * a, zeros + ones)


def next_label(same: Expression, other: Expression) -> Expression:
    """What a further row multiplies that factor by, after `same` rows of its class."""
    return (a + same) / (2 * a + same + other)


def factors_by_row() -> Iterator[Obligation]:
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
    misprint=True,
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
    yield from factors_by_row()
    yield Limit("a cell's first row gives 1/2", next_label(0, 0), a, 0, HALF)
    yield Limit("a row of a pure cell's class gives 1", next_label(N, 0), a, 0, 1)
    yield Limit("the first row of the other class gives 0", next_label(0, N), a, 0, 0)
    yield Positive("and no row gives more than 1", 1 - next_label(h, m))
    yield Argued("BD is a product of N such factors, so its limit is the product of theirs.")
    yield Argued("Rows of one class may fill any number of cells from 1 to min(q, N).")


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
