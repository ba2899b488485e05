"""Section 5.3: the chance S(W) of selecting the true model."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product

import sympy
from flint import arb
from sympy import binomial, oo

from exact import Model, compare, distribution
from exact.values import Enclosure, ball, certify
from proofs.checking.claims import Verdict, claim
from proofs.checking.obligations import (
    Argued,
    AtMost,
    Equal,
    Identity,
    Less,
    Limit,
    Obligation,
    Positive,
    Printed,
)
from proofs.datasets import datasets, score_law
from proofs.lemmas import HALF, N, binomial_chance, binomial_law, h, levels_without_noise, m, s, t
from proofs.selecting import FIGURE_CURVES, W, a, b, chances_of_selection, papers_sum, tie_share
from proofs.setting import TENTHS, WITH_ENDS

QUOTED_POINT = "exact select -m likelihood -n 60 --truth 1 --rival 1 --pr 7/10 -w 1e6"


@claim(
    "thm-5.2",
    "S(W) = (1/W)·Σ (B(N, h, pr)/a_h)·(b_(h+1)^W − b_h^W), where a random model has h hits with "
    "chance a_h and fewer with chance b_h.",
)
def selection_formula() -> Iterator[Obligation]:
    yield Argued(
        "For 1/2 < pr < 1, by Theorem 3.4, each rival ties with the truth with chance a and does "
        "worse with chance b, independently. If r of W − 1 tie and the rest do worse, the truth "
        "wins 1 time in r + 1."
    )
    ties, models = h, h + m + 1
    won = binomial(models - 1, ties) * a**ties * b**m / (ties + 1)
    term = binomial(models, ties + 1) * a ** (ties + 1) * b**m
    yield Identity("each r gives a term of (a + b)^W over W·a", won, term / (models * a))
    yield from binomial_law()
    yield Argued("Those chances add up to 1, which at p = a/(a + b) is the binomial theorem.")
    missing = binomial(W, 0) * b**W
    yield Identity(
        "only its first term is missing", ((a + b) ** W - missing) / (W * a), tie_share(W)
    )
    yield from levels_without_noise()
    yield Identity(
        "that is the formula's one term at pr = 1, h = N",
        binomial_chance(N, N, 1) * (1 - (1 - HALF**N) ** W) / (W * binomial_chance(N, N, HALF)),
        tie_share(W).subs({a: HALF**N, b: 1 - HALF**N}),
    )
    yield Argued(
        "At pr = 1/2 all models tie, so S(W) = 1/W. There B(N, h, pr) = a_h, and the sum "
        "telescopes to 1."
    )


@selection_formula.cross_check({"n": (1, 2), "w": (2, 3), "pr": WITH_ENDS})
def _(n: int, w: int, pr: Fraction) -> Obligation:
    by_scores = score_law("likelihood", datasets(n, *[Model.symmetric(1, pr)] * w), 0)
    won = sum(
        chance / scores.count(scores[0])
        for scores, chance in by_scores.items()
        if scores[0] == max(scores)
    )
    return Equal("the formula, row by row, assuming no independence", papers_sum(n, pr, w), won)


@selection_formula.cross_check({"n": range(1, 4), "w": range(1, 5), "pr": WITH_ENDS})
def _(n: int, w: int, pr: Fraction) -> Obligation:
    model = Model.symmetric(1, pr)
    laws = [distribution("likelihood", model, n, truth=model if i else None) for i in range(w)]
    won = sum(
        math.prod(law[score] for law, score in zip(laws, scores, strict=True))
        / scores.count(scores[0])
        for scores in product(*laws)
        if scores[0] == max(scores)
    )
    return Equal("the formula, against every tuple of scores", papers_sum(n, pr, w), won)


@selection_formula.cross_check({"n": (5, 20), "w": (2, 7, 30), "pr": TENTHS})
def _(n: int, w: int, pr: Fraction) -> Obligation:
    return Equal(
        "and against exact select", papers_sum(n, pr, w), *chances_of_selection(n, pr, [w])
    )


@claim("thm-5.2-decreasing", "S(W) falls as W grows and, with N fixed, tends to 0.")
def selection_chance_falls() -> Iterator[Obligation]:
    u = sympy.Symbol("u", positive=True)
    yield Argued("By Theorem 5.2, S(W) is a mean of terms ((a + b)^W − b^W)/(W·a).")
    primitive = (b + a * u) ** W / (W * a)
    yield Identity(
        "(b + a·u)^(W − 1) has a primitive", sympy.diff(primitive, u), (b + a * u) ** (W - 1)
    )
    yield Identity(
        "so each term of S is its integral from 0 to 1",
        primitive.subs(u, 1) - primitive.subs(u, 0),
        tie_share(W),
    )
    base = 1 / (1 + s)
    yield Positive("as 0 < b + a·u < 1 inside, the integrand falls with W", base**m * (1 - base))
    yield Argued("Each term is also at most 1/(W·a), and a ≥ 2^−N.")
    yield Limit("so S(W) ≤ 2^N/W vanishes", 2**N / W, W, oo, 0)


@selection_chance_falls.cross_check({"n": (1, 2, 5, 10), "pr": TENTHS})
def _(n: int, pr: Fraction) -> Iterator[Obligation]:
    found = chances_of_selection(n, pr, range(1, 31))
    for w, (before, after) in enumerate(pairwise(found), start=2):
        yield Less("S falls up to W = 30", after, before)
        yield AtMost("and is at most 2^N/W", after, Fraction(2**n, w))


@claim(
    "sec-5.3-best-rule",
    "No rule picks the true model more often than taking the highest likelihood, and models that "
    "tie are equally likely.",
)
def highest_likelihood_is_best() -> Iterator[Obligation]:
    lead, weight = sympy.symbols("lead weight", nonnegative=True)
    yield Argued(
        "On a dataset, a rule is right with the posterior of its pick, in the order of Fact 3.1."
    )
    mixed = (t + lead + weight * t) / (1 + weight)
    yield Positive("any weight on another model gains nothing", t + lead - mixed, or_zero=True)


@highest_likelihood_is_best.cross_check({"n": range(1, 9), "pr": TENTHS})
def _(n: int, pr: Fraction) -> Obligation:
    both = compare("likelihood", Model.symmetric(1, pr), Model.symmetric(3, pr), n)
    return Equal("the regret against the best rule", both.coherence().regret, 0)


def _quoted_point() -> tuple[Enclosure, Enclosure]:
    """S(10^6) at N = 60 and pr = 0.7, and its logarithm."""
    (found,) = chances_of_selection(60, Fraction(7, 10), [10**6])
    return found, certify(lambda: ball(found.lower).union(ball(found.upper)).log_base(10), 12)


@claim(
    "fig-1",
    "The curves of Figure 1 fall with W. At pr = 0.7, N = 60 and W = 10^6, S is 0.0387 and its "
    "logarithm −1.412362.",
    note="The drawn curves themselves were not compared; exact select redraws them.",
)
def first_figure() -> Iterator[Obligation]:
    found, logarithm = _quoted_point()
    yield Printed("S(10^6)", found, "0.0387")
    yield Printed("log10 S(10^6)", logarithm, "-1.412362")


@first_figure.also(FIGURE_CURVES)
def _(n: int, pr: Fraction) -> Iterator[Obligation]:
    found = chances_of_selection(n, pr, [10**power for power in range(8)], digits=30)
    yield from (
        Less("S falls at each power of 10 up to 10^7", *each[::-1]) for each in pairwise(found)
    )


@claim(
    "fig-1-log",
    "The quoted point of Figure 1 satisfies 0.0387 = log10(−1.412362).",
    expect=Verdict.MISPRINT,
    reproduce=QUOTED_POINT,
    misprint=True,
    correction="fig-1",
    note="The relation is the wrong way round: log10 S = −1.412362.",
)
def inverted_logarithm() -> Obligation:
    found, _ = _quoted_point()
    power = certify(lambda: arb(10) ** ball(found.lower).union(ball(found.upper)), 12)
    return Printed("10^S, as that relation would have it", power, "-1.412362")
