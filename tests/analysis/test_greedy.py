import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import BudgetError, InputError, Model, greedy, measures, plot
from exact.engine.greedy.sampling import binary_search_rule, searched
from exact.values import Tiny
from tests import brute_force, cases
from tests.profiles import size

ONE = Model.symmetric(1, "4/5")
NAMES = ["er", "xer", "bd0", "bdeu", "k2", "ml", "aic", "bic", "fnml", "qnml"]


@cache
def goodness(name, rows, parents):
    value = brute_force.score(name, list(rows), [None] * 2**parents)
    if isinstance(value, tuple):
        value = value[0] + measures.ln(value[1]) / 2
    return -value if name in ("er", "xer") else value


def slow_search(name, rows, features, depth, beam=1):
    """Rows are the features' bits and then the class."""

    def score(chosen):
        cells = sorted((tuple(row[at] for at in chosen), row[-1]) for row in rows)
        return goodness(name, tuple(cells), len(chosen))

    kept = [()]
    for _ in range(depth):
        wider = {
            tuple(sorted({*old, new})) for old in kept for new in range(features) if new not in old
        }
        ranked = sorted(sorted(wider), key=lambda chosen: -score(chosen))[:beam]
        if not ranked or not score(ranked[0]) > score(kept[0]):
            break
        kept = ranked
    return set(kept[0])


def slow_outcomes(name, truth, n, features, depth):
    """Over every dataset and every place of the true columns."""
    thetas, outcomes = cases.thetas(truth), Counter()
    places = list(permutations(range(features), truth.k))
    datasets = Counter(
        tuple(sorted(rows)) for rows in product(product((0, 1), repeat=features + 1), repeat=n)
    )
    for rows, orders in datasets.items():
        found = slow_search(name, rows, features, depth)
        for true in places:
            ones = [thetas[int("0" + "".join(str(row[at]) for at in true), 2)] for row in rows]
            chance = math.prod(p if row[-1] else 1 - p for p, row in zip(ones, rows, strict=True))
            hits = len(found & set(true))
            outcomes[hits, len(found) - hits] += chance * orders / len(places) / 2 ** (features * n)
    return +outcomes


def as_dict(result):
    return {(true, false): chance for true, false, chance in result.outcomes}


@settings(max_examples=size(14, 100))
@given(
    st.sampled_from(NAMES),
    cases.models(2),
    st.sampled_from([(4, 2), (3, 3), (2, 4), (1, 3)]),
    st.integers(1, 3),
)
def test_the_exact_law_is_that_of_every_dataset_and_column_order(name, truth, shape, depth):
    n, features = shape
    result = greedy(cases.measure(name), truth, n, features, max_parents=depth, method="exact")
    assert as_dict(result) == slow_outcomes(name, truth, n, features, depth)
    assert result.p_true == as_dict(result).get((truth.k, 0), 0)


@pytest.mark.parametrize("truth", [Model.of(["9/10", "1/3", "1/2", "0"]), ONE])
def test_three_steps_with_ties_at_each(truth):
    result = greedy("ml", truth, 4, 3)
    assert as_dict(result) == slow_outcomes("ml", truth, 4, 3, 3)
    assert max(true + false for true, false, _ in result.outcomes) == 3


def test_the_documented_values(cli):
    asked = "greedy -m k2 -n 4 --truth 1 --pr 4/5 --features 3 --max-parents 2 --json"
    (found,) = cli(asked).json["rows"]
    first = found["outcomes"][0]
    assert (found["p_true"]["exact"], found["method"]) == ("385631/960000", "exact")
    assert (first["true_parents"], first["false_parents"]) == (0, 0)
    assert first["probability"]["exact"] == "1659/10000"


@pytest.mark.parametrize("name", ["k2", "bds", "mdl"])
def test_enclosures_hold_the_fractions(name):
    asked = (name, Model.of(["9/10", "1/3", "1/2", "0"]), 5, 150)
    exact, bounds = (
        as_dict(greedy(*asked, max_parents=2, method=m)) for m in ("exact", "certified")
    )
    assert sum(exact.values()) == 1 and exact.keys() == bounds.keys()
    assert all(bounds[key].lower <= value <= bounds[key].upper for key, value in exact.items())


def test_a_huge_number_of_features_is_only_an_exponent():
    result = greedy("k2", ONE, 5, 10**30, max_parents=2)
    assert result.method == "certified"
    assert any(isinstance(chance, Tiny) for *_, chance in result.outcomes)
    assert sum(float(chance) for *_, chance in result.outcomes) == pytest.approx(1, abs=1e-14)


@settings(max_examples=size(25, 200))
@given(
    st.sampled_from(NAMES),
    st.integers(1, 12),
    st.integers(1, 5),
    st.integers(1, 4),
    st.integers(0, 99),
)
def test_the_batched_search_is_the_plain_one(name, n, features, beam, seed):
    data = np.random.default_rng(seed).integers(2, size=(12, n, features + 1))
    found = searched(binary_search_rule(cases.measure(name), features, features, beam), data)
    expected = [slow_search(name, rows, features, features, beam) for rows in data.tolist()]
    assert [set(np.flatnonzero(each)) for each in found] == expected


@pytest.mark.parametrize(
    ("name", "truth"), [("k2", ONE), ("bds", Model.of(["0.9", "0.9", "0.5", "0.1"]))]
)
def test_sampling_agrees_with_the_exact_law(name, truth):
    exact = as_dict(greedy(name, truth, 6, 12, max_parents=2))
    sampled = greedy(name, truth, 6, 12, max_parents=2, method="sampled", runs=10_000)
    assert as_dict(sampled).keys() == exact.keys()
    assert all(each.lower < exact[key] < each.upper for key, each in as_dict(sampled).items())


def test_lists_give_rows_and_a_picture(cli):
    asked = (
        "greedy -m bdeu --alpha 1,10 -n 3,4 --truth 1 --pr 4/5 --features 2,1000 --max-parents 1"
    )
    rows = cli(f"{asked} --json").json["rows"]
    assert len({(row["n"], row["features"], row["alpha"]["exact"]) for row in rows}) == 8
    for axes in plot(greedy("k2", ONE, [3, 4], [2, 1000], max_parents=2)).axes:
        assert sum(np.array(line.get_ydata()) for line in axes.lines) == pytest.approx(1)


def test_refusals(cli):
    with pytest.raises(InputError, match="θ"):
        greedy("likelihood", ONE, 4, 3)
    with pytest.raises(InputError, match="number of features"):
        greedy("k2", Model.symmetric(3, Fraction(1)), 4, 2)
    with pytest.raises(BudgetError, match="would fit"):
        greedy("k2", ONE, 500, 10, max_parents=2, method="exact")
    asked = "greedy -m k2 -n 4 --truth 1 --pr 4/5 --features"
    assert cli(f"{asked} 5 --beam 2 --method exact").refused("--beam")
    assert cli(f"{asked} 1e9").refused("--max-parents")
