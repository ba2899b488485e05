"""Our answers on greedy search among many features."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise, permutations, product

import numpy as np

from exact import Model, greedy, measures, select
from exact.engine.greedy.sampling import binary_search_rule, searched
from exact.values import Enclosure
from exact.values.symbolic import numeric
from proofs.checking.claims import claim
from proofs.checking.obligations import AtMost, Equal, Less, Obligation

PR = Fraction(4, 5)
ONE_PARENT, PARITY = Model.symmetric(1, PR), Model.symmetric(2, PR)
_COMMAND = "exact greedy -m k2 -n {n} --pr 4/5 --max-parents 2"


def _found(name: str, truth: Model, n: int, features: int, most: int = 2) -> Fraction:
    chance = greedy(name, truth, n, features, max_parents=most, method="exact").p_true
    assert isinstance(chance, Fraction)
    return chance


def _found_by_beam(truth: Model, n: int, features: int, beam: int) -> Fraction:
    """Over every multiset of rows, and every place of the true columns."""
    rows = list(product((0, 1), repeat=features + 1))
    datasets = list(combinations_with_replacement(rows, n))
    ends = searched(binary_search_rule(measures.K2, features, 2, beam), np.array(datasets))
    total = Fraction(0)
    for dataset, end in zip(datasets, ends, strict=True):
        if end.sum() == truth.k:
            orders = math.factorial(n) // math.prod(map(math.factorial, Counter(dataset).values()))
            for true in permutations(np.flatnonzero(end)):
                cells = (int("".join(str(row[at]) for at in true), 2) for row in dataset)
                thetas = zip(map(numeric, map(truth.theta, cells)), dataset, strict=True)
                total += orders * math.prod(
                    theta if row[-1] else 1 - theta for theta, row in thetas
                )
    return total / math.perm(features, truth.k) / (1 << features * n)


@claim(
    "finding-greedy-measure",
    "With one true parent, pr = 0.8 and at most two steps, greedy search among 10 features ends "
    "at the truth at least as often by AIC as by ER, XER, K2, BDJ, BDeu, BIC, MDL, fNML or qNML.",
    over={"n": (6, 7)},
    reproduce="exact greedy -m aic -n {n} --truth 1 --pr 4/5 --features 10 --max-parents 2",
    ours=True,
)
def aic_finds_the_truth_most_often(n: int) -> Iterator[Obligation]:
    best = _found("aic", ONE_PARENT, n, 10)
    for name in ("er", "xer", "k2", "bdj", "bdeu", "bic", "mdl", "fnml", "qnml"):
        yield AtMost(f"{name}'s chance ≤ AIC's", _found(name, ONE_PARENT, n, 10), best)


@claim(
    "finding-greedy-falls",
    "By K2, with one true parent, pr = 0.8 and at most two steps, the chance of ending at the "
    "truth falls along F = 2, 10, 100, 1000. At F = 10^6 it is within a millionth of itself of "
    "c/F, where c = (2^(N−1) − 1)·(pr^N + (1 − pr)^N).",
    over={"n": range(4, 8)},
    reproduce=f"{_COMMAND} --truth 1 --features 2,10,100,1000,1e6",
    ours=True,
)
def the_chance_falls_as_one_over_f(n: int) -> Iterator[Obligation]:
    for fewer, more in pairwise(_found("k2", ONE_PARENT, n, f) for f in (2, 10, 100, 1000)):
        yield Less("more features, a lower chance", more, fewer)
    chance = greedy("k2", ONE_PARENT, n, 10**6, max_parents=2).p_true
    assert isinstance(chance, Enclosure)
    limit = (2 ** (n - 1) - 1) * (PR**n + (1 - PR) ** n) / 10**6
    gap = max(chance.upper - limit, limit - chance.lower)
    yield Less("the distance from c/F, as a share of it", gap / limit, Fraction(1, 10**6))


@claim(
    "finding-greedy-beam",
    "By K2, with N = 5, three features, pr = 0.8 and at most two steps, a beam of two sets ends "
    "at a truth of one parent less often than greedy search, and at a parity of two more often.",
    reproduce="exact greedy -m k2 -n 5 --truth 1 --pr 4/5 --features 3 --max-parents 2 --beam 2",
    ours=True,
)
def a_wider_beam_can_harm() -> Iterator[Obligation]:
    narrow = _found("k2", ONE_PARENT, 5, 3)
    yield Equal("a beam of one is the greedy search", _found_by_beam(ONE_PARENT, 5, 3, 1), narrow)
    yield Less("one parent: the beam does harm", _found_by_beam(ONE_PARENT, 5, 3, 2), narrow)
    yield Less("parity: it helps", _found("k2", PARITY, 5, 3), _found_by_beam(PARITY, 5, 3, 2))


@claim(
    "finding-greedy-parity",
    "When the class follows the parity of two features, the first step of a search by K2 takes a "
    "given true one under 1% more often than a given false one, and two steps among 100 features "
    "end at the truth in under one dataset in 500.",
    over={"n": (4, 6, 8)},
    reproduce=f"{_COMMAND} --truth 2 --features 100",
    ours=True,
)
def parity_hides_its_parents(n: int) -> Iterator[Obligation]:
    first = {(t, f): p for t, f, p in greedy("k2", PARITY, n, 100, max_parents=1).outcomes}
    true, false = first[1, 0], first[0, 1]
    assert isinstance(true, Fraction) and isinstance(false, Fraction)
    yield Less(
        "a true feature is taken within 1% as often",
        abs(true / 2 / (false / 98) - 1),
        Fraction(1, 100),
    )
    yield Less("the chance of the true set", _found("k2", PARITY, n, 100), Fraction(1, 500))


@claim(
    "finding-greedy-random",
    "Two steps among F = 100 features score at most W = 2F − 1 of the Q = F(F + 1)/2 sets of one "
    "or two. With K2 and pr = 0.8 the search finds a truth of one parent more often than W/Q, "
    "which no W random sets can pass. It finds a parity of two less often than PSelect(W) among "
    "rivals on features of their own.",
    over={"n": (6, 8)},
    reproduce=f"{_COMMAND} --truth 1 --features 100",
    ours=True,
)
def greedy_against_random_models(n: int) -> Iterator[Obligation]:
    w, q = 199, 5050
    yield Less("W/Q < greedy search", Fraction(w, q), _found("k2", ONE_PARENT, n, 100))
    drawn = select("k2", PARITY, [ONE_PARENT, PARITY], n, w, q, shares=[100, 4949]).rows[0].p_select
    yield Less("parity: greedy search < PSelect", _found("k2", PARITY, n, 100), drawn)
