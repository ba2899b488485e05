"""Certified chances of nested families, against brute force and the exact engine."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest

import exact
from exact import measures
from exact.engine.certified.nested import products
from exact.engine.certified.nested.chance import Nested
from exact.engine.certified.nested.one_sided import one_sided
from exact.engine.certified.pairs import Pair, pair_routes
from exact.engine.planner import Accuracy, Allowance, answer, required
from tests.engine.slow_nested import won_and_tied

TINY = 10**40
TABLES = {
    "one state": ([[[3, 1], [2, 5]]], 16),
    "one row": ([[[3, 1], [2, 5]]], 1),
    "theta of 0 and 1": ([[[4, 0], [0, 1]], [[0, 2], [3, 3]]], 9),
    "a lone cell": ([[[0, 1], [2, 2]], [[2, 0], [0, 0]]], 6),
    "tiny cells": ([[[TINY, 2 * TINY], [1, TINY // 1000]], [[1, 1], [0, 1]]], 5),
    "an empty state": ([[[1, 2], [3, 1]], [[0, 0], [0, 0]]], 8),
    "three states": ([[[1, 2], [3, 0]], [[2, 0], [1, 4]], [[0, 1], [2, 0]]], 5),
    "five states": (
        [[[1, 0], [0, 2]], [[2, 1], [0, 1]], [[0, 3], [1, 0]]] + [[[1, 1], [0, 0]]] * 2,
        4,
    ),
    "three extra states": ([[[3, 1], [1, 1], [0, 4]]], 8),
    "three classes": ([[[3, 1, 1], [1, 0, 4]]], 8),
}


class Found(NamedTuple):
    probability: object
    alone: object
    tie: object
    lost: object


def chance(
    weights,
    measure,
    n,
    tolerance=1e-6,
    seconds=None,
    parents=(1, 2),
    by=("one-sided", "nested tables"),
):
    weights = np.array(weights, object)[:, :, None]
    pair = Pair(measures.named(measure), n, parents[::-1], (True, False), weights)
    routes = [route for route in pair_routes(pair, Fraction(tolerance)) if route.name in by]
    law = required(answer(routes, n, Accuracy.of("certified", None), Allowance(seconds)))
    kept = law.by_lot(lambda winners: dict.fromkeys(winners, 1)).chance(0)
    return Found(kept, *map(law.chance, [(0,), (0, 1), (1,)]))


def holds(bounds, value, tolerance=1e-6):
    return bounds.lower <= value <= bounds.upper <= bounds.lower + Fraction(tolerance)


@pytest.mark.parametrize("name", ["bic", "bdeu", "k2", "ll", "er"])
@pytest.mark.parametrize("case", TABLES)
def test_the_bounds_hold_what_brute_force_finds(case, name):
    weights, n = TABLES[case]
    won, tied = won_and_tied(weights, name, n)
    found = chance(weights, name, n)
    assert holds(found.probability, won + tied / 2)
    assert holds(found.alone, won)
    assert holds(found.tie, tied)
    assert holds(found.lost, 1 - won - tied)


@pytest.mark.parametrize("tolerance", [0.3, 0.01])
def test_coarse_bounds_hold_though_much_is_skipped(tolerance):
    for weights, n in TABLES["theta of 0 and 1"], TABLES["three states"]:
        won, tied = won_and_tied(weights, "k2", n)
        assert holds(chance(weights, "k2", n, tolerance).probability, won + tied / 2, tolerance)


@pytest.mark.parametrize("case", ["one state", "theta of 0 and 1"])
def test_leads_far_below_the_rounding_of_scores_get_exact_verdicts(case):
    weights, alpha = TABLES[case][0], 10**15
    won, _ = won_and_tied(weights, "bdeu", 7, alpha)
    assert 0.2 < won < 0.999
    assert holds(chance(weights, measures.BDEU.using(alpha=alpha), 7).alone, won)


@pytest.mark.parametrize(
    ("measure", "k", "n"),
    [("k2", 2, 16), ("aic", 2, 12), ("xer", 2, 30), ("mdl", 2, 12), ("fnml", 2, 8), ("bdj", 3, 7)],
)
def test_the_bounds_hold_what_the_exact_engine_finds(measure, k, n):
    measure = measures.MDL.using(features=5) if measure == "mdl" else measures.named(measure)
    truth, rival = exact.Model.symmetric(k, "4/5"), exact.Model.symmetric(k - 1, "4/5")
    value = exact.select(measure, truth, rival, n, 2, shared=k - 1).rows[0].s
    weights = np.array([[[1, 4], [4, 1]]] * 2 ** (k - 1), object)
    assert holds(chance(weights, measure, n, 1e-5, parents=(k - 1, k)).probability, value, 1e-5)


@pytest.mark.parametrize(
    ("measure", "n", "figure"),
    [
        ("bic", 1000, "0.0694993"),
        ("bic", 10_000, "0.4096100"),
        ("bdeu", 1000, "0.2591670"),
        ("bdeu", 10_000, "0.6952834"),
    ],
)
def test_the_edge_from_asia_to_tub(measure, n, figure):
    bounds = chance([[[5, 95], [99, 9801]]], measure, n, 1e-9).probability
    assert round(bounds.lower, 7) == round(bounds.upper, 7) == Fraction(figure)


@pytest.mark.parametrize("name", ["bic", "bdeu", "mdl"])
@pytest.mark.parametrize("state", [[[9, 1], [2, 8]], [[3, 2], [6, 4]]])
def test_a_chernoff_bound_is_below_the_chance_and_of_some_use(name, state):
    weights, n = np.array([state] * 8), 300
    measure = measures.MDL.using(features=5) if name == "mdl" else measures.named(name)
    nested = Nested(weights.astype(object), measure, n, (1, 2))
    won, _, lost = one_sided(nested.means, nested.difference, n, 1e-9)
    bounds = chance(weights, measure, n, 0.05, by=["nested tables"]).alone
    assert max(won, lost) > 0.1
    assert won <= bounds.upper
    assert lost <= 1 - bounds.lower


def test_a_chernoff_bound_claims_nothing_about_what_it_skips():
    nested = Nested(np.array([[[9, 1], [1, 9]]], object), measures.BIC, 100, (1, 2))
    assert one_sided(nested.means, nested.difference, 100, 1e-6).won > 0.99
    # This tolerance keeps only the few likeliest counts, which most datasets do not have.
    assert one_sided(nested.means, nested.difference, 100, 1e5).won < 0.5


@pytest.mark.parametrize("name", ["bic", "er"])
def test_the_spectrum_agrees_with_the_tables(name):
    table = [[[5, 1], [2, 4], [0, 3]], [[3, 3], [1, 8], [0, 0]], [[0, 0]] * 3]
    rough, fine = (
        chance(table, name, 30, 0.02, by=["characteristic function"]),
        chance(table, name, 30, 1e-3),
    )
    for ours, theirs in zip(rough, fine, strict=True):
        assert ours.lower <= theirs.upper and theirs.lower <= ours.upper <= ours.lower + 0.02


def test_products_of_laws_stay_within_their_error_bound():
    random = np.random.default_rng(1)
    left, right = random.integers(0, 1000, (3, 1500)), random.integers(0, 1000, (2, 1500))
    laws = [products.BinnedLaw(4, each / 2**22, each.sum(axis=1) / 2**22) for each in (left, right)]
    found = products.multiplied(*laws, range(9, 11))
    pairs = [[(0, 1), (1, 0)], [(1, 1), (2, 0)]]
    true = [sum(np.convolve(left[i], right[j])[:1500] for i, j in each) for each in pairs]
    assert 0 < np.abs(found.bins - np.array(true) / 2**44).sum() < found.error * 2**-53 < 1e-11


@pytest.mark.parametrize(
    ("measure", "n", "tolerance", "words"),
    [
        ("bd0", 5, 1e-4, "can be 0"),
        ("bds", 5, 1e-4, "no certified bounds"),
        ("bic", 10**6, 1e-4, "N = 100,000"),
        ("bic", 10, 1e-14, "try tolerance"),
        ("aic", 20_000, 1e-8, "too many"),
    ],
)
def test_what_is_out_of_reach_is_refused(measure, n, tolerance, words):
    with pytest.raises(exact.ExactError, match=words):
        chance([[[50, 51], [51, 50]]] * 2, measure, n, tolerance, seconds=1)
