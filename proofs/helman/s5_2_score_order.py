"""Section 5.2: the true model tends to score higher."""

from collections.abc import Iterator
from fractions import Fraction

import sympy

from exact import Model, distribution
from exact.values.symbolic import numeric
from proofs.checking.claims import claim
from proofs.checking.obligations import (
    Argued,
    Equal,
    Expression,
    Identity,
    Less,
    Obligation,
    Positive,
)
from proofs.lemmas import (
    HALF,
    NOISY_PR,
    N,
    binomial_chance,
    h,
    larger_power,
    level,
    levels_ascend,
    m,
    p,
    s,
)
from proofs.setting import TENTHS, value_of

BELOW_THE_TOP = {"n": range(1, 9), "k": (1, 3), "pr": TENTHS[:-1], "hits": lambda n: range(n)}


def cdf_slope(rows: Expression, hits: Expression) -> Expression:
    """The derivative in p of the chance of at most so many hits."""
    return -rows * binomial_chance(rows - 1, hits, p)


def _cdf_falls_with_pr() -> Iterator[Obligation]:
    """For H < N, by induction on H."""
    first = sympy.diff(binomial_chance(N, 0, p), p)
    yield Identity("the CDF's slope at H = 0, over its formula", first / cdf_slope(N, 0), 1)
    rows, unit = h + m + 2, level(h + m + 2, h + 1, p)
    added = sympy.diff(binomial_chance(rows, h + 1, p), p)
    yield Identity(
        "its slope at each next H (divided by that likelihood)",
        (cdf_slope(rows, h) + added) / unit,
        cdf_slope(rows, h + 1) / unit,
    )
    falling = -cdf_slope(h + m + 1, h).rewrite(sympy.factorial)
    yield Positive(
        "the slope is negative for 0 < p < 1", falling.subs(1 - p, s / (1 + s)).subs(p, 1 / (1 + s))
    )
    yield Argued(
        "By Theorem 3.2 (pr > 1/2) and Theorem 3.3 (1/2 < pr < 1), a random model's CDF is the "
        "true one's at p = 1/2."
    )


def _cdf(n: int, k: int, pr: Fraction, hits: int, true: bool) -> Fraction:
    scores = distribution(
        "likelihood", Model.symmetric(k, pr), n, truth=None if true else Model.symmetric(2, pr)
    )
    bound = value_of(level(N, h, p), {N: n, h: hits, p: pr})
    return sum((numeric(mass) for score, mass in scores.items() if score <= bound), Fraction(0))


@claim(
    "thm-5.1",
    "For pr > 1/2 the true model's likelihood has a lower CDF than a random model's, except at "
    "the top score, where both are 1.",
)
def truth_dominates() -> Iterator[Obligation]:
    yield from _cdf_falls_with_pr()
    yield from levels_ascend()
    yield Argued("At pr = 1 the CDFs below the top are 0 and 1 − 2^−N, and 1^N > (1/2)^N:")
    yield from larger_power(1, HALF)


@truth_dominates.cross_check(BELOW_THE_TOP | {"pr": TENTHS})
def _(n: int, k: int, pr: Fraction, hits: int) -> Iterator[Obligation]:
    yield Less("the true CDF is the lower", _cdf(n, k, pr, hits, True), _cdf(n, k, pr, hits, False))
    yield Equal(
        "both are 1 at the top", [_cdf(n, k, pr, n, each) for each in (True, False)], [1, 1]
    )


@claim("thm-5.1-gap", "Below the top score, the gap in Theorem 5.1 grows with pr and ignores k.")
def gap_grows() -> Iterator[Obligation]:
    yield from _cdf_falls_with_pr()
    yield Argued("So the gap at each H grows with p, and k occurs nowhere in it.")
    yield Argued("At pr = 1 it is 1 − 2^−N, which no gap below the top reaches for pr < 1.")


@gap_grows.cross_check(BELOW_THE_TOP)
def _(n: int, k: int, pr: Fraction, hits: int) -> Iterator[Obligation]:
    def gap(k: int, pr: Fraction) -> Fraction:
        return _cdf(n, k, pr, hits, False) - _cdf(n, k, pr, hits, True)

    area = sympy.Poly(-cdf_slope(n, hits), p).integrate().as_expr()
    yield Equal(
        "the gap is the slope's integral", gap(k, pr), value_of(area - area.subs(p, HALF), {p: pr})
    )
    yield Less("it grows with pr", gap(k, pr), gap(k, pr + Fraction(1, 20)))


@claim(
    "thm-5.1-crossing",
    "For pr > 1/2 the score pr^H·(1 − pr)^(N − H) starts below 2^−N and passes it once as H grows.",
)
def scores_cross_once() -> Iterator[Obligation]:
    yield from levels_ascend()
    yield Positive("1 − pr < 1/2, so the first score is below 2^−N", HALF - (1 - NOISY_PR))
    yield Positive("pr > 1/2, so the last is above it", NOISY_PR - HALF)
    yield Argued("At pr = 1 the scores are 0, …, 0, 1.")


@scores_cross_once.cross_check({"n": range(1, 13), "pr": TENTHS})
def _(n: int, pr: Fraction) -> Iterator[Obligation]:
    scores = distribution("likelihood", Model.symmetric(1, pr), n, truth=Model.of(["1/2"])).scores
    yield Less("the lowest score", scores[0], Fraction(1, 2**n))
    yield Less("the highest", Fraction(1, 2**n), scores[-1])
