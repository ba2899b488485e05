"""Section 3.2: the likelihood is coherent."""

from collections.abc import Iterator
from fractions import Fraction

import sympy

from exact import Model, compare
from proofs.checking.claims import Flaw, Verdict, claim
from proofs.checking.obligations import (
    Argued,
    AtMost,
    Equal,
    Identity,
    Less,
    Not,
    Obligation,
    Positive,
    Some,
)
from proofs.datasets import datasets, law
from proofs.lemmas import m, uncancelled
from proofs.setting import TENTHS, order, rows_of

v, v2, scale = sympy.symbols("v v′ c", positive=True)
others = sympy.Symbol("Z", nonnegative=True)  # The other models' likelihoods, added up.

UNEVEN = Model.of(["9/10", "3/10"]), Model.of(["1/5", "1", "7/10", "1/2"])
SMALL_SPACES = {"n": range(1, 5), "k2": (2, 3), "pr": TENTHS}
ER_TABLE = "exact ratio -m er -n {n} --models 1 {k2} --pr {pr}"


@claim("fact-3.1", "With equal priors, each dataset orders the posteriors as the likelihoods.")
def likelihood_orders_posteriors() -> Iterator[Obligation]:
    total = scale * (v + v2 + others)
    yield Argued("P(d | M) is c·L(M, d), with one constant c for all models.")
    gap = scale * v2 / total - scale * v / total
    yield Identity("the two gaps are proportional", gap, (v2 - v) / (v + v2 + others))
    yield Positive("and their factor is positive", 1 / (v + v2 + others))


@likelihood_orders_posteriors.cross_check({"n": (1, 2)})
def _(n: int) -> Iterator[Obligation]:
    for d in datasets(n, *UNEVEN):
        by_posterior = order(d.posterior(0), d.posterior(1))
        yield Equal("on each dataset, for uneven θ", order(*d.scores("likelihood")), by_posterior)


@claim(
    "fact-3.1-coherent",
    "The likelihood is coherent for any θ. All models' likelihoods, or one of them and P(d), fix "
    "the posterior.",
)
def likelihood_is_coherent() -> Iterator[Obligation]:
    count = m + 1
    yield Argued("Each of the m + 1 datasets that score (v, v′) has the chances c·v and c·v′.")
    yield Identity("so J/J′ is v/v′", uncancelled(count * scale * v, count * scale * v2), v / v2)
    evidence = scale * (v + v2 + others) / (m + 2)
    posterior = uncancelled(scale * v / (m + 2), evidence)
    yield Identity("among m + 2 models, Bayes' rule gives", posterior, v / (v + v2 + others))


@likelihood_is_coherent.cross_check({"n": range(1, 6)})
def _(n: int) -> Iterator[Obligation]:
    both = compare("likelihood", *UNEVEN, n)
    for row in both.rows():
        (own, other), (first, second) = row.probabilities, row.scores
        yield Equal("J·v′ = J′·v, for uneven θ", own * second, other * first)
    yield Equal("the engine finds no violation", both.coherence().coherent, True)


@likelihood_is_coherent.cross_check({"n": (1, 2)})
def _(n: int) -> Iterator[Obligation]:
    seen = law(datasets(n, *UNEVEN), 0, lambda d: (d.scores("likelihood"), d.posterior(0)))
    for (first, second), posterior in seen:
        yield Equal("the posterior on each dataset is L/ΣL", (first + second) * posterior, first)


@claim(
    "sec-3.2-strict-reversal",
    "Wherever a measure is not coherent, it has a score pair at which the strictly worse score "
    "has the strictly higher posterior.",
    expect=Verdict.FALSE,
    over=SMALL_SPACES,
    reproduce=ER_TABLE,
    correction="sec-3.2-strict-reversal-corrected",
    flaw=Flaw.BROAD_READING,
    note="The counterexample is ER in a space of two models. With more rows ER does reverse "
    "strictly (ex-4.1-reversal), so the remark is true of each measure that the paper studies.",
)
def incoherence_reverses(n: int, k2: int, pr: Fraction) -> Iterator[Obligation]:
    if not all(row.coherent for row in rows_of("er", n, 1, k2, pr).values()):
        yield Some("a strict reversal under ER", _reversals(n, k2, pr, Less), complete=True)


@claim(
    "sec-3.2-strict-reversal-corrected",
    "Wherever a measure is not coherent, the worse score has at least the better one's "
    "posterior, or a tie has unequal posteriors.",
    over=SMALL_SPACES,
    ours=True,
)
def incoherence_reverses_or_mismatches(n: int, k2: int, pr: Fraction) -> Iterator[Obligation]:
    rows = rows_of("er", n, 1, k2, pr).values()
    if not all(row.coherent for row in rows):
        ties = (row for row in rows if row.scores[0] == row.scores[1])
        mismatches = [Not("a tie", Equal("J = J′", *row.probabilities)) for row in ties]
        options = [*mismatches, *_reversals(n, k2, pr, AtMost)]
        yield Some("a mismatched tie or a weak reversal under ER", options, complete=True)


def _reversals(
    n: int, k2: int, pr: Fraction, relation: type[Less | AtMost]
) -> Iterator[Obligation]:
    for (first, second), row in rows_of("er", n, 1, k2, pr).items():
        if first != second:
            worse, better = row.probabilities if first > second else row.probabilities[::-1]
            yield relation(f"scores ({first}, {second})", better, worse)
