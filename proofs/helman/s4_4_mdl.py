"""Section 4.4: MDL, and the second Example 4.3."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import sympy
from sympy import binomial, oo

from exact import measures
from exact.measures import Measure
from exact.measures.definition import multiplied_out
from exact.values import Value, log2
from proofs.checking.claims import Hypothesis, Verdict, claim
from proofs.checking.obligations import (
    Argued,
    AtMost,
    Equal,
    Exceeds,
    Less,
    Limit,
    Obligation,
    Positive,
    Printed,
    Sampled,
)
from proofs.datasets import score_of_counts
from proofs.lemmas import COLLISION, Q2, N, complex_models_are_pure, h, m
from proofs.setting import chance, finite, pair, value_of
from proofs.simulations import Simulation

MDL, LAM_BACCHUS = (each.using(features=1000) for each in (measures.MDL, measures.MDL_LB))
EXAMPLE = Simulation(MDL, n=10, k=1, k2=2, pr="0.7", runs=10**7)
SCORES = "32.963003", "35.539765"
# DL_data is −log2 of the measure ml, so a perfect fit has ml = 1.
DATA_TERM, PERFECT = replace(EXAMPLE, measure="ml"), ("1", "1")
DATA_TERM_FIGURES = {PERFECT: ("254.926454", "72.113131")}
EVEN_SPLIT, PURE = ((3, 2), (2, 3)), ((10, 0),)


def _penalty(measure: Measure, k: int, n: int) -> Value:
    """DL_graph + DL_table. At N = 1 the second is 0."""
    return multiplied_out(measure.of_model(measure.binary_context(k, n)))


@claim(
    "ex-4.3-mdl-lengths",
    "With F = 1000 and N = 10, the printed code lengths for k = 1 and 2; the counts (3, 2), "
    "(2, 3) at k = 1 score better than a perfect fit at k = 2.",
    note="Other counts, such as (6, 4), (0, 0), have that DL_data too; the event includes them.",
)
def code_lengths() -> Iterator[Obligation]:
    for k, printed in (
        (1, ("19.931569", "3.321928", "23.253497")),
        (2, ("28.895909", "6.643856", "35.539765")),
    ):
        graph, both = _penalty(MDL, k, 1), _penalty(MDL, k, 10)
        yield Printed(f"DL_graph, k = {k}", graph, printed[0])
        yield Printed(f"DL_table, k = {k}", both - graph, printed[1])
        yield Printed(f"DL_graph + DL_table, k = {k}", both, printed[2])
    even, perfect = score_of_counts(MDL, *EVEN_SPLIT), score_of_counts(MDL, *PURE, k=2)
    yield Printed("DL_data of (3, 2), (2, 3)", even - _penalty(MDL, 1, 10), "9.709506")
    yield Printed("MDL of (3, 2), (2, 3)", even, SCORES[0])
    yield Printed("DL_data of a perfect fit", perfect - _penalty(MDL, 2, 10), "0")
    yield Printed("MDL of a perfect fit, k = 2", perfect, SCORES[1])
    yield Less("the even split scores better", even, perfect)


@claim(
    "ex-4.3-mdl",
    "At MDL = (32.963003, 35.539765) and pr = 0.7, the estimates of R, R′ and their parts.",
    expect=Verdict.WITHIN_SAMPLING_ERROR,
)
def estimates() -> Iterator[Obligation]:
    first, second = EXAMPLE.frequencies(SCORES)
    yield Sampled("numerator of R", "0.04827380", first[0])
    yield Sampled("denominator of R", "0.07393976", first[1])
    yield Sampled("numerator of R′", "0.05013270", second[0])
    yield Sampled("denominator of R′", "0.007449175", second[1])
    yield from EXAMPLE.estimates({SCORES: ("0.652880", "6.729966")})


@claim(
    "ex-4.3-mdl-odds",
    "In the MDL example M′ is over 10 times as likely as M despite its worse score, with the "
    "graph term of Lam and Bacchus too.",
)
def worse_score_is_likelier() -> Iterator[Obligation]:
    yield Exceeds("R′/R", 1 / EXAMPLE.odds(SCORES), "10")
    even = score_of_counts(LAM_BACCHUS, *EVEN_SPLIT)
    perfect = score_of_counts(LAM_BACCHUS, *PURE, k=2)
    yield Less("with that term M still scores better", even, perfect)
    odds = pair(LAM_BACCHUS, 10, 1, 2, "0.7").odds(even, perfect)
    yield Equal("and the odds are the same", odds, EXAMPLE.odds(SCORES))


@claim(
    "sec-4.4-growth",
    "DL_graph grows with F and with k, and both it and DL_table are unbounded in k.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=Hypothesis(
        "k ≤ F/2, with F free to grow, and N ≥ 2", lambda features, k: 2 * k <= features
    ),
    note="C(F, k) falls again beyond k = F/2.",
)
def penalties_grow() -> Iterator[Obligation]:
    k, features = h + 1, 2 * (h + 1) + m
    yield Positive(
        "C(F, k) rises with k up to F/2", binomial(features, k) / binomial(features, h) - 1
    )
    yield Positive("and with F", binomial(features + 1, k) / binomial(features, k) - 1)
    yield Argued("DL_graph is at least log2 F, and F is at least 2k.")
    yield Limit("so it is unbounded", sympy.log(2 * N, 2), N, oo, oo)
    yield Limit("as is DL_table", Q2 / 2 * sympy.log(m + 2, 2), Q2, oo, oo)


@penalties_grow.cross_check(
    {"features": range(2, 17), "k": lambda features: range(2, features + 1)},
    "exact joint -m mdl --features {features} -n 1 --truth 1 --rival {k} --pr 1",
)
def _(features: int, k: int) -> Iterator[Obligation]:
    here, wider = (measures.MDL.using(features=each) for each in (features, features + 1))
    yield Less("DL_graph rises from k − 1 to k", _penalty(here, k - 1, 1), _penalty(here, k, 1))
    yield Less("and from F to F + 1", _penalty(here, k, 1), _penalty(wider, k, 1))
    yield Equal("DL_table", _penalty(here, k, 10) - _penalty(here, k, 1), 2 ** (k - 1) * log2(10))


@claim(
    "sec-4.4-dl-data",
    "With the example's pr = 0.7 and DL_data = (0, 0), R is about 254.9 and R′ about 72.1, a "
    "factor above 3.",
    expect=Verdict.FALSE,
    reproduce=DATA_TERM.command(PERFECT),
    correction="sec-4.4-dl-data-corrected",
    note="DL_data = 0 is the score 1 of the measure ml. DL_data is not coherent at either pr, so "
    "the conclusion stands.",
)
def data_term_figures() -> Iterator[Obligation]:
    yield from DATA_TERM.estimates(DATA_TERM_FIGURES)
    yield Exceeds("odds at DL_data = (0, 0)", DATA_TERM.odds(PERFECT), "3")


@claim(
    "sec-4.4-dl-data-corrected",
    "The figures for DL_data = (0, 0) belong to pr = 1. At pr = 0.7 the odds are still above 1.",
    expect=Verdict.WITHIN_SAMPLING_ERROR,
    ours=True,
)
def noiseless_data_term_figures() -> Iterator[Obligation]:
    noiseless = replace(DATA_TERM, pr="1")
    yield from noiseless.estimates(DATA_TERM_FIGURES)
    yield Less("3 < the odds at pr = 1", 3, noiseless.odds(PERFECT))
    yield Less("1 < the odds at pr = 0.7", 1, DATA_TERM.odds(PERFECT))


def _even_split_chances() -> tuple[Fraction, Fraction]:
    """T and U: the chances of that DL_data for k = 1, when true and when random."""
    score = score_of_counts("ml", *EVEN_SPLIT)
    return chance("ml", 10, 1, "0.7", score), chance("ml", 10, 1, "0.7", score, true=False)


def _even_against_perfect(k2: int) -> tuple[Fraction, Fraction]:
    return finite(pair("ml", 10, 1, k2, "0.7").ratios(score_of_counts("ml", *EVEN_SPLIT), 1))


@claim(
    "sec-4.4-no-penalty",
    "No score pen(k) + DL_data with a rising, unbounded pen is coherent: against the even split, "
    "a perfect fit of large k′ scores worse and is the likelier.",
)
def no_penalty_is_coherent() -> Iterator[Obligation]:
    yield from complex_models_are_pure()
    true, random = map(sympy.Rational, _even_split_chances())
    yield Argued(
        "Let T and U be the even split's chances when M is true and random, from the engine. Then "
        "J ≤ T and J′ ≥ U − δ, so the odds are at most T/(U − δ)."
    )
    yield Limit("that bound's limit", true / (random - COLLISION), Q2, oo, true / random)
    yield Positive("is below 1", 1 - true / random)
    yield Argued("An unbounded pen(k′) at last exceeds M's fixed score.")


@no_penalty_is_coherent.cross_check({"k2": (10, 14, 20, 30)})
def _(k2: int) -> Iterator[Obligation]:
    (true, random), (first, second) = _even_split_chances(), _even_against_perfect(k2)
    bound = true / (random - value_of(COLLISION, {N: 10, Q2: 2**k2}))
    yield AtMost("the bound on the odds", first / second, bound)
    yield Less("which is below 1", bound, 1)


@claim(
    "sec-4.4-decrease",
    "For an even split against a perfect fit, R and R′ fall as k′ grows, and R′ stays above 1.",
    over={"k2": range(2, 15)},
    note="That R′ tends to 1 follows as in thm-4.1-limit.",
)
def ratios_fall(k2: int) -> Iterator[Obligation]:
    here, further = _even_against_perfect(k2), _even_against_perfect(k2 + 1)
    yield Less("R falls", further[0], here[0])
    yield Less("R′ falls", further[1], here[1])
    yield Less("R′ stays above 1", 1, further[1])
