"""Section 5.4: how many models to evaluate."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, pairwise

import sympy
from flint import fmpq, fmpq_poly

from exact import Model
from exact.analysis.selection.select import select
from exact.values import Enclosure, ball, certify, quotient
from exact.values.algebra.polynomial_signs import POSITIVE
from proofs.checking.claims import Hypothesis, Verdict, claim
from proofs.checking.obligations import (
    Argued,
    Equal,
    Expression,
    Identity,
    Less,
    Obligation,
    Positive,
    Sign,
)
from proofs.datasets import datasets
from proofs.lemmas import (
    HALF,
    N,
    binomial_chance,
    h,
    level,
    levels_ascend,
    levels_without_noise,
    m,
    p,
    s,
)
from proofs.selecting import FIGURE_CURVES, W, a, b, chances_of_selection, fewer_hits, tie_share
from proofs.setting import NOISY, TENTHS, WITH_ENDS, value_of


def rise(rows: Expression, hits: Expression, pr: Expression) -> Expression:
    """v_h − v_(h−1), the weight of b_h^W once W·S(W) is summed by parts."""
    return level(rows, hits, pr) - level(rows, hits - 1, pr)


@claim(
    "sec-5.4-pselect",
    "Evaluating W of Q models, drawn evenly, finds the truth with chance PSelect(W) = S(W)·W/Q.",
)
def evaluated_and_selected() -> Iterator[Obligation]:
    models, space = h + 1, h + m + 1
    included = sympy.binomial(space - 1, models - 1) / sympy.binomial(space, models)
    yield Identity("the share of the subsets that hold the truth", included, models / space)
    yield Argued("The draw ignores the data, and a drawn truth is selected with chance S(W).")


@evaluated_and_selected.cross_check({"n": (1, 2), "w": (1, 2, 3), "pr": WITH_ENDS})
def _(n: int, w: int, pr: Fraction) -> Obligation:
    model, found = Model.symmetric(1, pr), Fraction(0)
    for d in datasets(n, model, model, model):
        for chosen in combinations(enumerate(d.scores("likelihood")), w):
            winners = [index for index, score in chosen if score == max(v for _, v in chosen)]
            found += d.chances[0] * Fraction(0 in winners, len(winners) * math.comb(3, w))
    (row,) = select("likelihood", model, model, n, w, q=3).rows
    return Equal("with Q = 3, row by row", row.p_select, found)


@claim(
    "thm-5.3",
    "For pr > 1/2, PSelect(W) rises strictly with W whatever the models' complexities, so there "
    "is no oversearch.",
)
def no_oversearch() -> Iterator[Obligation]:
    ratio = binomial_chance(h + m, h, p) / binomial_chance(h + m, h, HALF)
    yield Identity("B(N, h, p)/a_h is 2^N·v_h", ratio, 2 ** (h + m) * level(h + m, h, p))
    yield Argued(
        "With β_h = b_h^W, Theorem 5.2 makes Q·PSelect(W)/2^N the sum of v_h·(β_(h+1) − β_h). Up "
        "to any h that is v_h·β_(h+1) less D, the sum of (v_j − v_(j−1))·β_j over 0 < j ≤ h."
    )
    v, v_next, beta, beta_next, deducted = sympy.symbols("v v_next β β_next D")
    yield Identity("it is so at h = 0, where β_0 = 0", v * (beta - 0**N), v * beta)
    yield Identity(
        "and at each next h",
        v * beta - deducted + v_next * (beta_next - beta),
        v_next * beta_next - (deducted + (v_next - v) * beta),
    )
    yield Argued("At h = N, β_(N+1) = 1. So only D depends on W, and there 0 < b_j < 1.")
    yield Positive("each β_j falls with W", (1 + s) ** -N * (1 - 1 / (1 + s)))
    yield from levels_ascend()
    yield Argued("So for pr < 1 every weight in D is positive, and D falls with W.")
    yield from levels_without_noise()
    missed = 1 / (1 + s)  # 1 − 2^−N, a rival's chance of doing worse.
    gains = [each * tie_share(each).subs({a: 1 - missed, b: missed}) for each in (W, W + 1)]
    yield Identity(
        "so at pr = 1, with b = 1/(1 + s), W·S(W) rises by b^W", gains[1] - gains[0], missed**W
    )
    yield Positive("which is positive", missed**W)


@no_oversearch.cross_check({"n": (1, 2, 5, 10), "k2": (1, 4), "pr": TENTHS})
def _(n: int, k2: int, pr: Fraction) -> Iterator[Obligation]:
    scaled = [w * each for w, each in enumerate(chances_of_selection(n, pr, range(1, 21), k2), 1)]
    weights = {hits: _rise(n, hits, pr) for hits in range(1, n + 1)}
    for w, each in enumerate(scaled, start=1):
        deducted = sum(weight * fewer_hits(n, hits) ** w for hits, weight in weights.items())
        yield Equal("W·S(W), summed by parts", each, 2**n * (pr**n - deducted))
    yield from (Less("it rises up to W = 20", *each) for each in pairwise(scaled))


def _rise(n: int, hits: int, pr: Fraction) -> Fraction:
    return value_of(rise(N, h, p), {N: n, h: hits, p: pr})


@claim(
    "thm-5.3-terms",
    "In the proof of Theorem 5.3, every middle term is strictly negative for pr > 1/2.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=Hypothesis("pr < 1", lambda pr: pr < 1),
    note="At pr = 1 only the last is, and that is enough for the theorem.",
)
def middle_terms_are_negative() -> Iterator[Obligation]:
    yield Argued("Each middle term is v_(h−1) − v_h times a positive power of b_h.")
    yield from levels_ascend()


@middle_terms_are_negative.cross_check(
    {"n": range(1, 7), "pr": TENTHS, "hits": lambda n: range(1, n + 1)},
    "exact distribution -m likelihood -n {n} --truth 1 --rival 1 --pr {pr}",
)
def _(n: int, pr: Fraction, hits: int) -> Obligation:
    return Less("v_(h−1) − v_h < 0", -_rise(n, hits, pr), 0)


@claim(
    "sec-5.1-strength",
    "The stronger the true model, the likelier it is selected among W > 1 models.",
    over={"n": range(1, 13), "w": (2, 3, 5, 10, 30)},
    note="Our reading of the remark that the truth's strength sets how fast PSelect grows.",
)
def strength_helps(n: int, w: int) -> Obligation:
    return Sign("S(W) rises with pr", _selection_polynomial(n, w).derivative(), POSITIVE, NOISY)


@strength_helps.cross_check({"n": (1, 5, 12), "w": (2, 30), "pr": TENTHS})
def _(n: int, w: int, pr: Fraction) -> Obligation:
    value = _selection_polynomial(n, w)(fmpq(pr.numerator, pr.denominator))
    return Equal("the polynomial", quotient(value.p, value.q), *chances_of_selection(n, pr, [w]))


def _selection_polynomial(n: int, w: int) -> fmpq_poly:
    pr, total = fmpq_poly([0, 1]), fmpq_poly()
    for hits in range(n + 1):
        weight = (fewer_hits(n, hits + 1) ** w - fewer_hits(n, hits) ** w) * 2**n / w
        total += fmpq(weight.numerator, weight.denominator) * pr**hits * (1 - pr) ** (n - hits)
    return total


def _mean_slope(n: int, pr: Fraction) -> Enclosure:
    """Of log PSelect against log W, from W = 1 to 10^7."""
    (found,) = chances_of_selection(n, pr, [10**7], digits=30)
    return certify(lambda: 1 + ball(found.lower).union(ball(found.upper)).log_base(10) / 7, 6)


@claim(
    "fig-2",
    "In Figure 2, PSelect grows almost linearly for high pr and large N, and more slowly for "
    "weak models or few rows.",
    note="Judged by the mean log-log slope from W = 1 to 10^7. The drawn curves themselves were "
    "not compared; exact select redraws them.",
)
def second_figure() -> Iterator[Obligation]:
    yield Less(
        "0.999 < the slope at N = 100, pr = 0.9", Fraction(999, 1000), _mean_slope(100, TENTHS[3])
    )
    yield Less("the slope at N = 20, pr = 0.6 < 1/4", _mean_slope(20, TENTHS[0]), Fraction(1, 4))
    slopes = [[_mean_slope(n, pr) for pr in FIGURE_CURVES["pr"]] for n in FIGURE_CURVES["n"]]
    for name, lines in (("pr", slopes), ("N", zip(*slopes, strict=True))):
        for line in lines:
            yield from (Less(f"the slope rises with {name}", *each) for each in pairwise(line))


@claim(
    "sec-5.4-oversearch",
    "Coherence matters: under ER, with N = 10, pr = 0.8, a true k = 1 and rivals of k′ = 3, "
    "PSelect falls from W = 1 to W = 2, and has recovered by W = 10.",
    ours=True,
)
def oversearch_exists() -> Iterator[Obligation]:
    one, two, ten = chances_of_selection(10, Fraction(4, 5), [1, 2, 10], 3, "er")
    yield Less("2·S(2) < S(1)", 2 * two, one)
    yield Less("S(1) < 10·S(10)", one, 10 * ten)
