"""Section 3.1: coherence."""

from collections.abc import Iterator
from fractions import Fraction

import sympy

from exact import Model, compare
from exact.values import Value
from exact.values.symbolic import numeric
from proofs.checking.claims import Hypothesis, Verdict, claim
from proofs.checking.obligations import Argued, Equal, Identity, Less, Obligation, Positive, Some
from proofs.datasets import datasets, score_law
from proofs.lemmas import uncancelled
from proofs.setting import ONE, RATIO_COMMAND, chance, finite, larger, order, pair, rows_of

Scores = tuple[Value, Value]

T, T2, J, J2, prior, prior2 = sympy.symbols("T T′ J J′ π π′", positive=True)
elsewhere = sympy.Symbol("Z", nonnegative=True)  # The score pair's chance under all other models.
R, R2 = T / (J2 / T2), T2 / (J / T)
POSTERIOR, POSTERIOR2 = (each / (J + J2 + elsewhere) for each in (J, J2))
BAYES = Argued("By Bayes' rule the posteriors are J and J′ over the pair's total chance.")

SCORE_PAIRS = {
    "n": range(1, 5),
    "measure": ("er", "xer", "bd0"),
    "k": (1, 2),
    "k2": lambda k: larger(k, 3),
    "pr": (Fraction(4, 5), ONE),
    "scores": lambda measure, n, k, k2, pr: rows_of(measure, n, k, k2, pr),
}
FEW_SCORE_PAIRS = SCORE_PAIRS | {"n": (1, 2), "k": (1,), "k2": (2,)}


BOTH_POSSIBLE = Hypothesis(
    "the score pair is possible under both truths, as it is whenever pr < 1",
    lambda measure, n, k, k2, pr, scores: all(rows_of(measure, n, k, k2, pr)[scores].probabilities),
)


@claim(
    "def-3.1",
    "At scores that can occur together, neither evaluation ratio has a zero denominator.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=Hypothesis("pr < 1, or more generally J, J′ > 0", lambda pr: pr < 1),
    note="Comparing J with J′, which is always possible, defines coherence at every pair.",
)
def denominators_are_positive() -> Iterator[Obligation]:
    yield Positive("the denominator of R", J2 / T2)
    yield Positive("the denominator of R′", J / T)
    yield Argued("For pr < 1 every dataset is possible under every truth, so J and J′ are above 0.")


@denominators_are_positive.cross_check(SCORE_PAIRS, RATIO_COMMAND)
def _(measure: str, n: int, k: int, k2: int, pr: Fraction, scores: Scores) -> Obligation:
    row = rows_of(measure, n, k, k2, pr)[scores]
    return Less("the smaller of J and J′ is above 0", 0, min(row.probabilities))


@claim(
    "thm-3.1",
    "With equal priors, both scores give M the lower posterior exactly when R < R′.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=BOTH_POSSIBLE,
)
def ratios_order_posteriors() -> Iterator[Obligation]:
    factor = J * J2 / (T * T2 * (J + J2 + elsewhere))
    yield BAYES
    yield Identity("the two gaps are proportional", POSTERIOR2 - POSTERIOR, factor * (R2 - R))
    yield Positive("and their factor is positive", factor)


@ratios_order_posteriors.cross_check(FEW_SCORE_PAIRS, RATIO_COMMAND)
def _(measure: str, n: int, k: int, k2: int, pr: Fraction, scores: Scores) -> Obligation:
    by_ratios = order(*rows_of(measure, n, k, k2, pr)[scores].ratios)
    by_rows = order(*_row_by_row(measure, n, k, k2, pr, scores))
    return Equal("the ratios' order is the posteriors', found row by row", by_ratios, by_rows)


@claim(
    "cor-3.1",
    "R/R′ equals J/J′, which with equal priors is the posterior odds.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=BOTH_POSSIBLE,
)
def quotient_is_the_odds() -> Iterator[Obligation]:
    yield Identity("T and T′ cancel", uncancelled(R, R2), J / J2)
    yield BAYES
    yield Identity("that total cancels too", uncancelled(POSTERIOR, POSTERIOR2), J / J2)


@quotient_is_the_odds.cross_check(FEW_SCORE_PAIRS, RATIO_COMMAND)
def _(measure: str, n: int, k: int, k2: int, pr: Fraction, scores: Scores) -> Obligation:
    first, second = rows_of(measure, n, k, k2, pr)[scores].ratios
    own, other = _row_by_row(measure, n, k, k2, pr, scores)
    quotient = None
    if isinstance(first, Fraction) and isinstance(second, Fraction) and second:
        quotient = first / second
    return Equal("R/R′ is J/J′, found row by row", quotient, own / other if other else None)


@claim(
    "sec-3.1-priors",
    "With unequal priors, R/R′ is the Bayes factor: it turns prior odds into posterior odds.",
    given=[BOTH_POSSIBLE],
)
def quotient_is_the_bayes_factor() -> Iterator[Obligation]:
    yield Argued("By Bayes' rule the posteriors are π·J and π′·J′ over the pair's total chance.")
    total = prior * J + prior2 * J2 + elsewhere
    odds = uncancelled(prior * J / total, prior2 * J2 / total)
    yield Identity("the posterior odds", odds, prior / prior2 * R / R2)


@quotient_is_the_bayes_factor.cross_check(FEW_SCORE_PAIRS)
def _(measure: str, n: int, k: int, k2: int, pr: Fraction, scores: Scores) -> Obligation:
    models = Model.symmetric(k, pr), Model.symmetric(k2, pr)
    row = compare(measure, *models, n, prior="3/4").row(*scores)
    posterior, (first, second) = numeric(row.posterior), finite(row.ratios)
    return Equal("at prior odds of 3", posterior / (1 - posterior), 3 * first / second)


@claim(
    "sec-3.1-marginal",
    "The marginal ratios, T over a score's chance under other truths, can order two models "
    "wrongly where R and R′ do not, and rightly where R and R′ do not.",
    note="Each witness is one score pair.",
)
def marginal_ratios_mislead() -> Iterator[Obligation]:
    common, reverse = Model.of([1, 1, 1, 0]), Model.of([0, 0, 0, 1])
    space = datasets(1, common, reverse, common)

    def perfect(model: int, truth: int) -> Fraction:
        law = score_law("likelihood", space, truth)
        return sum((mass for scores, mass in law.items() if scores[model] == 1), Fraction(0))

    first = perfect(0, 0) / ((perfect(0, 1) + perfect(0, 2)) / 2)
    second = perfect(1, 1) / ((perfect(1, 0) + perfect(1, 2)) / 2)
    yield Less("Example 3.1 with three models: the marginal ratios differ at a tie", first, second)
    yield Equal("yet R = R′ there", *compare("likelihood", common, reverse, 1).ratios(1, 1))
    first, second = (
        chance("xer", 3, k, "4/5", "1/2") / chance("xer", 3, k, "4/5", "1/2", true=False)
        for k in (1, 2)
    )
    yield Equal("XER ties at 1/2, N = 3, k = 1, k′ = 2: the marginal ratios agree", first, second)
    yield Less("yet R < R′ there", *pair("xer", 3, 1, 2, "4/5").ratios("1/2", "1/2"))


@claim(
    "sec-3.1-pointwise",
    "Where R < R′ at a score pair, tied or not, some one dataset with those scores gives M′ the "
    "higher posterior.",
)
def some_dataset_misleads() -> Iterator[Obligation]:
    so_far, gap = sympy.symbols("so_far gap", nonnegative=True)
    yield Positive("R′ − R has the sign of J′ − J", sympy.cancel((R2 - R) / (J2 - J)))
    yield Argued("J − J′ adds up P(d | M) − P(d | M′) over the datasets d with those scores.")
    yield Positive("if no term were negative, no partial sum would be", so_far + gap, or_zero=True)


@some_dataset_misleads.cross_check(FEW_SCORE_PAIRS | {"n": (2, 3), "pr": (Fraction(4, 5),)})
def _(measure: str, n: int, k: int, k2: int, pr: Fraction, scores: Scores) -> Iterator[Obligation]:
    if order(rows_of(measure, n, k, k2, pr)[scores].odds, 1) == -1:
        every = datasets(n, Model.symmetric(k, pr), Model.symmetric(k2, pr))
        options = (Less("a dataset", *d.chances) for d in every if d.scores(measure) == scores)
        yield Some("such a dataset exists", options, complete=True)


@claim(
    "sec-3.1-converse",
    "A measure can be coherent for a pair of models and still misjudge a single dataset.",
)
def coherence_is_weaker() -> Iterator[Obligation]:
    yield Equal("ER is coherent at N = 1", pair("er", 1, 1, 2, "4/5").coherence().coherent, True)
    every = datasets(1, Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5"))
    tied = (d for d in every if len(set(d.scores("er"))) == 1)
    options = (Less(f"cells {d.cells}, labels {d.labels}", *d.chances) for d in tied)
    yield Some("a dataset has tied scores and unequal posteriors", options, complete=True)


def _row_by_row(
    measure: str, n: int, k: int, k2: int, pr: Fraction, scores: Scores
) -> tuple[Fraction, Fraction]:
    every = datasets(n, Model.symmetric(k, pr), Model.symmetric(k2, pr))
    own, other = (score_law(measure, every, truth).get(scores, Fraction(0)) for truth in (0, 1))
    return own, other
