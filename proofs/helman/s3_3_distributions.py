"""Section 3.3: the distribution of likelihood scores."""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import sympy

from exact import Model, distribution, joint, patterns
from exact.values import Value
from exact.values.symbolic import numeric
from proofs.checking.claims import Hypothesis, Verdict, claim
from proofs.checking.obligations import Argued, Equal, Expression, Identity, Not, Obligation
from proofs.datasets import datasets, law, score_law
from proofs.lemmas import HALF, N, binomial_chance, binomial_law, h, level, levels_ascend, m, p, x
from proofs.setting import WITH_ENDS, value_of

share, p2, y = sympy.symbols("share p′ y")

INFORMATIVE = Hypothesis("pr > 1/2", lambda pr: 2 * pr > 1)
NOISY_AND_INFORMATIVE = Hypothesis("1/2 < pr < 1", lambda pr: 1 < 2 * pr < 2)
HIT_COUNTS = {"n": range(1, 6), "k": (1, 2), "pr": WITH_ENDS, "hits": lambda n: range(n + 1)}
AS_TRUTH = "exact distribution -m likelihood -n {n} --truth {k} --pr {pr}"
AS_RIVAL = "exact distribution -m likelihood -n {n} --truth 1 --rival {k} --pr {pr}"
COUNTED_HITS = "Said of the number of hits instead of the score, it holds for 1/2 ≤ pr ≤ 1."


def _level(n: int, hits: int, pr: Fraction) -> Fraction:
    return value_of(level(N, h, p), {N: n, h: hits, p: pr})


def _binomial(n: int, hits: int, pr: Fraction) -> Fraction:
    return value_of(binomial_chance(N, h, p), {N: n, h: hits, p: pr})


def _row(cell: int, pr: Expression, label: int, mark: Expression) -> Expression:
    """`mark` if the label is a hit, in a cell whose θ is pr (cell 0) or 1 − pr (cell 1)."""
    return mark if _label_chance(cell, pr, label) == pr else 1


def _label_chance(cell: int, pr: Expression, label: int) -> Expression:
    theta = 1 - pr if cell else pr
    return theta if label else 1 - theta


def _own_row(cell: int) -> Expression:
    """The generating function of a true model's hit, in one cell."""
    return sum(_label_chance(cell, p, label) * _row(cell, p, label, x) for label in (0, 1))


def _rival_row(label: int) -> Expression:
    """The generating function of a symmetric rival's hit, given the label."""
    return sum(HALF * _row(cell, p2, label, y) for cell in (0, 1))


def _by_patterns(model: Model, n: int, truth: Model | None) -> dict[Value, Fraction]:
    """Unlike `distribution`, this does not use the closed form that is being checked."""
    chances: defaultdict[Value, Fraction] = defaultdict(Fraction)
    for pattern in patterns(model, n, truth=truth):
        chances[pattern.score("likelihood")] += numeric(pattern.probability)
    return chances


@claim(
    "sec-3.3-score-form",
    "Up to a constant, the likelihood multiplies the rows' class probabilities. With θ in "
    "{pr, 1 − pr} it is pr^H·(1 − pr)^(N − H) for H hits. A symmetric θ gives each class 1/2.",
)
def likelihood_counts_hits() -> Iterator[Obligation]:
    features = sympy.Symbol("F", positive=True, integer=True)
    rows = (p / 2**features) ** h * ((1 - p) / 2**features) ** m
    yield Argued("A row's chance is 2^−F for its F features, times that of its class in its cell.")
    yield Identity("h hits and m misses", rows * 2 ** (features * (h + m)), level(h + m, h, p))
    yield Identity(
        "the chance of class 1", sum(HALF * _label_chance(c, p, 1) for c in (0, 1)), HALF
    )


@likelihood_counts_hits.cross_check({"n": (1, 2, 3), "pr": WITH_ENDS})
def _(n: int, pr: Fraction) -> Iterator[Obligation]:
    for d in datasets(n, Model.symmetric(1, pr)):
        hits = sum(cell != label for cell, label in zip(d.cells[0], d.labels, strict=True))
        yield Equal("each dataset's score", d.scores("likelihood")[0], _level(n, hits, pr))
        yield Equal("and its chance", d.chances[0] * 2**n, _level(n, hits, pr))


@claim(
    "thm-3.2",
    "A true model with θ in {pr, 1 − pr}, in any proportion, scores pr^H·(1 − pr)^(N − H) with "
    "chance B(N, H, pr), and has no other score.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=INFORMATIVE,
    note=f"At pr = 1/2 all scores coincide. {COUNTED_HITS}",
)
def true_hits_are_binomial() -> Iterator[Obligation]:
    one_row = share * _own_row(0) + (1 - share) * _own_row(1)
    yield Identity("a row hits with chance p, whatever the proportion", one_row, p * x + 1 - p)
    yield from binomial_law()
    yield from levels_ascend()
    yield Argued("At pr = 1 only H = N occurs, and B(N, H, 1) is 0 for every other H.")


@true_hits_are_binomial.cross_check(HIT_COUNTS, AS_TRUTH)
def _(n: int, k: int, pr: Fraction, hits: int) -> Iterator[Obligation]:
    score, expected = _level(n, hits, pr), _binomial(n, hits, pr)
    found = distribution("likelihood", Model.symmetric(k, pr), n).probability(score)
    yield Equal("the score's chance is B(N, H, pr)", found, expected)
    lopsided = Model.of([pr] * (2**k - 1) + [1 - pr])
    yield Equal(
        "also by patterns, for a lopsided θ", _by_patterns(lopsided, n, None)[score], expected
    )


@claim(
    "thm-3.3",
    "A random model with a symmetric θ scores pr^H·(1 − pr)^(N − H) with chance C(N, H)/2^N.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=NOISY_AND_INFORMATIVE,
    note=f"At pr = 1/2 all scores coincide, and at pr = 1 all but one do. {COUNTED_HITS}",
)
def random_hits_are_fair() -> Iterator[Obligation]:
    for label in (0, 1):
        yield Identity(
            f"a row of class {label} hits with chance 1/2", _rival_row(label), (1 + y) / 2
        )
    yield from binomial_law()
    yield from levels_ascend()


@random_hits_are_fair.cross_check(HIT_COUNTS, AS_RIVAL)
def _(n: int, k: int, pr: Fraction, hits: int) -> Iterator[Obligation]:
    score, expected = _level(n, hits, pr), _binomial(n, hits, Fraction(1, 2))
    model, lopsided = Model.symmetric(k, pr), Model.of(["9/10", "3/5"])
    found = distribution("likelihood", model, n, truth=Model.symmetric(1, pr)).probability(score)
    yield Equal("the score's chance is C(N, H)/2^N", found, expected)
    yield Equal(
        "also by patterns, for any truth", _by_patterns(model, n, lopsided)[score], expected
    )


@claim(
    "thm-3.3-remark",
    "The chance in Theorem 3.3 is C(N, H)·P(d | M random), for any dataset d with H hits.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    over={"n": (1, 2, 3), "pr": WITH_ENDS[1:3], "columns": ("M's", "all")},
    needs=Hypothesis("d is only M's parents and the labels", lambda columns: columns != "all"),
    note="With the truth's parents in d, P(d | M random) is the truth's likelihood, not 2^−N.",
)
def random_datasets_are_alike(n: int, pr: Fraction, columns: str) -> Iterator[Obligation]:
    every, shown = datasets(n, *[Model.symmetric(1, pr)] * 2), 2 if columns == "all" else 1
    by_score = law(every, 1, lambda d: d.scores("likelihood")[0])
    seen = law(every, 1, lambda d: (d.scores("likelihood")[0], d.labels, d.cells[:shown]))
    for (score, _, _), chance in seen.items():
        hits = next(each for each in range(n + 1) if _level(n, each, pr) == score)
        scaled = math.comb(n, hits) * chance * 2 ** (n * shown)
        yield Equal("without the features' constant", by_score[score], scaled)


@claim(
    "thm-3.4",
    "If every θ is symmetric, the models' likelihoods are independent given the truth, with "
    "B(N, H, pr) for the true model and B(N, H, 1/2) for each other.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=NOISY_AND_INFORMATIVE,
    note=f"Independence holds at both ends too; only the binomial values fail. {COUNTED_HITS}",
)
def scores_are_independent() -> Iterator[Obligation]:
    yield Argued("Given a row's class, the rivals' cells are independent of all else in the row.")
    one_row = sum(
        HALF * _label_chance(cell, p, label) * _row(cell, p, label, x) * _rival_row(label)
        for cell, label in product((0, 1), repeat=2)
    )
    yield Identity("one row's generating function factors", one_row, (p * x + 1 - p) * (1 + y) / 2)
    yield Identity("a further rival's factor ignores the class", _rival_row(0), _rival_row(1))
    yield Argued("N rows raise this product to the power N, which keeps the models' factors apart.")
    yield from binomial_law()
    yield from levels_ascend()


@scores_are_independent.cross_check(
    {"n": (1, 2), "pr": WITH_ENDS}, "exact joint -m likelihood -n {n} --truth 1 --rival 1 --pr {pr}"
)
def _(n: int, pr: Fraction) -> Iterator[Obligation]:
    strengths, fair = (pr, pr, Fraction(9, 10)), Fraction(1, 2)
    models = [Model.symmetric(k, each) for k, each in zip((1, 1, 2), strengths, strict=True)]
    found = score_law("likelihood", datasets(n, *models), 0)
    for hits in product(range(n + 1), repeat=3):
        scores = tuple(map(_level, [n] * 3, hits, strengths))
        expected = math.prod(map(_binomial, [n] * 3, hits, (pr, fair, fair)))
        yield Equal("three models' scores, row by row", found.get(scores, 0), expected)


@claim(
    "thm-3.4-footnote",
    "The true model's likelihood keeps its distribution given everything but its parents, or "
    "given its parents but not the labels.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    needs=INFORMATIVE,
)
def conditioning_changes_nothing() -> Iterator[Obligation]:
    for each in (0, 1):
        yield Identity(f"a row in a cell of kind {each}", _own_row(each), p * x + 1 - p)
        weights = [_label_chance(cell, p, each) for cell in (0, 1)]
        marked = sum(weight * _row(cell, p, each, x) for cell, weight in enumerate(weights))
        yield Identity(f"a row of class {each}", marked / sum(weights), p * x + 1 - p)
    yield from binomial_law()
    yield from levels_ascend()


@conditioning_changes_nothing.cross_check({"n": (1, 2), "k": (1,), "pr": WITH_ENDS}, AS_TRUTH)
def _(n: int, k: int, pr: Fraction) -> Iterator[Obligation]:
    every = datasets(n, Model.symmetric(k, pr), Model.symmetric(1, pr))
    for known in (lambda d: (d.labels, d.cells[1]), lambda d: d.cells):
        for value, total in law(every, 0, known).items():
            found = law(
                (d for d in every if known(d) == value), 0, lambda d: d.scores("likelihood")[0]
            )
            for hits in range(n + 1):
                conditional = found.get(_level(n, hits, pr), 0) / total
                yield Equal(
                    "the conditional chance, row by row", conditional, _binomial(n, hits, pr)
                )


@claim(
    "thm-3.4-scope",
    "The scores are not independent under ER, under BD, or under the likelihood without symmetry.",
)
def other_scores_are_dependent() -> Iterator[Obligation]:
    lopsided = Model.of(["9/10", "9/10", "9/10", "1/10"])
    for measure, truth, rival, n, score in (
        ("er", Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5"), 2, "0"),
        ("bd0", Model.symmetric(1, 1), Model.symmetric(2, 1), 2, "1/2"),
        ("likelihood", lopsided, lopsided, 1, "9/10"),
    ):
        both = joint(measure, truth, rival, n)
        own, other = (marginal.probability(score) for marginal in both.marginals())
        independent = Equal("independent", both.probability(score, score) / own, other)
        yield Not(
            f"{measure}, N = {n}: the truth's {score} moves the rival's chance of it", independent
        )


@claim(
    "thm-3.4-identity",
    "Without symmetry, a random model's likelihood also depends on which model is true.",
)
def truth_identity_matters() -> Obligation:
    common, reverse = Model.of([1, 1, 1, 0]), Model.of([0, 0, 0, 1])
    first, second = (distribution("likelihood", common, 1, truth=t)[1] for t in (common, reverse))
    return Not("in Example 3.1, two truths give L = 1 two chances", Equal("equal", first, second))
