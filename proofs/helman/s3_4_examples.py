"""Section 3.3: Examples 3.1 to 3.3, on how a coherent measure behaves."""

from collections.abc import Iterator
from fractions import Fraction

import sympy
from sympy import oo

from exact import Model, compare, distribution
from exact.values import Value, ln
from exact.values.symbolic import numeric
from proofs.checking.claims import Verdict, claim
from proofs.checking.obligations import (
    Argued,
    Equal,
    Identity,
    Less,
    Limit,
    Obligation,
    Positive,
    Printed,
)
from proofs.datasets import datasets, law
from proofs.lemmas import HALF, N, binomial_chance, h, level, m, p
from proofs.setting import TENTHS, chance, finite, larger, rows_of, value_of

COMMON, REVERSED = Model.of([1, 1, 1, 0]), Model.of([0, 0, 0, 1])
Q = sympy.Symbol("Q", integer=True, positive=True)
# A common model's chance of L = 1 when one of the Q − 1 others, or the reversed one, is true.
COMMON_BY_CHANCE = ((Q - 1) * sympy.Rational(10, 16) + sympy.Rational(6, 16)) / Q

ROWS = 100
STRONG, WEAK = Fraction(99, 100), Fraction(3, 5)


@claim(
    "ex-3.1",
    "With one row, Q models with θ = (1, 1, 1, 0) and one with θ = (0, 0, 0, 1) have marginal "
    "ratios near 16/10 and of 16/6 at L = 1, yet equal evaluation ratios.",
)
def marginal_ratios_differ() -> Iterator[Obligation]:
    def perfect(model: Model, truth: Model | None) -> Fraction:
        return numeric(distribution("likelihood", model, 1, truth=truth)[1])

    for model in (COMMON, REVERSED):
        yield Printed(f"P(L = 1 | true), {model}", perfect(model, None), "1.0")
    yield Printed("P(L = 1 | not true), reversed model", perfect(REVERSED, COMMON), "6/16")
    yield Printed("P(L = 1 | not true), common model, large Q", perfect(COMMON, COMMON), "10/16")
    yield Printed("marginal ratio, reversed model", 1 / perfect(REVERSED, COMMON), "16/6")
    yield Printed("marginal ratio, common model, large Q", 1 / perfect(COMMON, COMMON), "16/10")
    first, second = finite(compare("likelihood", COMMON, REVERSED, 1).ratios(1, 1))
    yield Printed("denominator of R", 1 / first, "6/16")
    yield Printed("denominator of R′", 1 / second, "6/16")


@marginal_ratios_differ.also()
def _() -> Iterator[Obligation]:
    yield Argued("A common model that is not true has Q − 1 common rivals and the reversed one.")
    yield Limit("the approximation for large Q", COMMON_BY_CHANCE, Q, oo, sympy.Rational(10, 16))
    gap = COMMON_BY_CHANCE.subs(Q, m + 2) - sympy.Rational(6, 16)
    yield Positive("the marginal ratios differ for every Q ≥ 2", gap)


@marginal_ratios_differ.cross_check({"q": (1, 2, 3)})
def _(q: int) -> Obligation:
    every = datasets(1, *[COMMON] * q, REVERSED)
    chances = [
        law(every, truth, lambda d: d.scores("likelihood")[0])[Fraction(1)]
        for truth in range(1, q + 1)
    ]
    return Equal(
        "the formula in Q, row by row", sum(chances) / q, value_of(COMMON_BY_CHANCE, {Q: q})
    )


@claim(
    "ex-3.2",
    "Symmetric models of one pr have the same likelihood distribution when true, the same when "
    "random, and the same denominator at a tie, whatever their complexities.",
)
def complexity_is_irrelevant() -> Iterator[Obligation]:
    cells = 2 * (m + 1)
    half = (m + 1) / cells
    yield Identity("a true model's row hits with chance p", half * p + (1 - half) * p, p)
    yield Identity("a random model's with chance 1/2", half * p + half * (1 - p), HALF)
    yield Argued(
        "A score depends only on the hits, and their law on nothing else of a model, so the number "
        "of cells drops out."
    )


@complexity_is_irrelevant.cross_check(
    {"n": (1, 2, 5), "k": (1, 2), "k2": lambda k: larger(k, 3), "pr": TENTHS}
)
def _(n: int, k: int, k2: int, pr: Fraction) -> Iterator[Obligation]:
    for (first, second), row in rows_of("likelihood", n, k, k2, pr).items():
        if first == second:
            yield Equal("R = R′ at each tie", *row.ratios)
            for true in (True, False):
                found = (chance("likelihood", n, each, pr, first, true) for each in (k, k2))
                yield Equal("and the score is as likely for both", *found)


def _logarithms(pr: Fraction, hits: int) -> tuple[Value, Value, Value, Value]:
    """Of the score, of its chances when true and when random, and of their ratio."""
    score = value_of(level(N, h, p), {N: ROWS, h: hits, p: pr})
    true, random = (chance("likelihood", ROWS, 1, pr, score, each) for each in (True, False))
    return ln(score), ln(true), ln(random), ln(true / random)


@claim(
    "ex-3.3",
    "At N = 100, 89 hits at pr = 0.99 are far likelier, true or random, than 98 or 99 hits at "
    "pr = 0.6, yet the three ratios are ordered as the three scores.",
    note="The paper cuts 17.763366 to 17.76336. The twelfth figure is ex-3.3-digit.",
)
def ratios_follow_scores() -> Iterator[Obligation]:
    printed = {
        (WEAK, 98): ("-51.893493", "-43.386350", "-60.807575"),
        (STRONG, 89): ("-51.551352", "-18.967114", "-36.730480", "17.76336"),
        (WEAK, 99): ("-51.488027", "-46.882857", "-64.709548", "17.826691"),
    }
    names = "ln v", "ln P(v | true)", "ln P(v | random)", "ln R"
    for (pr, hits), figures in printed.items():
        for name, value, figure in zip(names, _logarithms(pr, hits), figures, strict=False):
            yield Printed(f"{name}, pr = {pr}, H = {hits}", value, figure)
    low, middle, high = (_logarithms(*each) for each in printed)
    for index in (0, 3):
        yield Less("scores and ratios have one order", low[index], middle[index])
        yield Less("scores and ratios have one order", middle[index], high[index])
    for index in (1, 2):
        yield Less("the middle score is the likeliest", max(low[index], high[index]), middle[index])


@claim(
    "ex-3.3-order",
    "For symmetric θ the likelihood's ratio is 2^N times the score, so ratios follow scores "
    "even between models of different pr.",
)
def ratio_is_a_multiple_of_the_score() -> Iterator[Obligation]:
    yield Argued(
        "By Theorem 3.4, for 1/2 < pr < 1, the other model's score tells nothing, so R is "
        "B(N, h, pr)/B(N, h, 1/2)."
    )
    ratio = binomial_chance(h + m, h, p) / binomial_chance(h + m, h, HALF)
    yield Identity("the binomial coefficient cancels", ratio, 2 ** (h + m) * level(h + m, h, p))


@ratio_is_a_multiple_of_the_score.cross_check({"n": range(1, 7)})
def _(n: int) -> Iterator[Obligation]:
    models = Model.symmetric(1, STRONG), Model.symmetric(3, WEAK)
    for row in compare("likelihood", *models, n).rows():
        yield Equal("both ratios", row.ratios, tuple(score * 2**n for score in row.scores))


@claim("ex-3.3-no-tie", "At N = 100 the models with pr = 0.99 and pr = 0.6 never score alike.")
def no_common_score() -> Obligation:
    first, second = (
        distribution("likelihood", Model.symmetric(1, pr), ROWS) for pr in (STRONG, WEAK)
    )
    return Equal("the scores that both can have", set(first) & set(second), set())


@claim(
    "ex-3.3-digit",
    "At N = 100, ln R for 98 hits at pr = 0.6 is 17.42125.",
    expect=Verdict.MISPRINT,
    misprint=True,
    reproduce="exact ratio -m likelihood -n 100 --models 1 1 --pr 3/5 "
    "--scores 2.9036383e-23 2.9036383e-23",
    correction="ex-3.3-digit-corrected",
)
def printed_logarithm() -> Obligation:
    return Printed("ln R, pr = 3/5, H = 98", _logarithms(WEAK, 98)[3], "17.42125")


@claim(
    "ex-3.3-digit-corrected",
    "In Example 3.3, ln R for 98 hits is 17.421225, as the two logarithms above it imply.",
    ours=True,
)
def mended_logarithm() -> Obligation:
    return Printed("ln R, pr = 3/5, H = 98", _logarithms(WEAK, 98)[3], "17.421225")
