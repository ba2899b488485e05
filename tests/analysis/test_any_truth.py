"""Distributions and odds under networks, against every dataset row by row."""

import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise, product

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import InputError, Model, compare, distribution, measures, score
from exact.classifiers import parse_bif
from tests import cases
from tests.profiles import size

NAMES = ["er", "xer", "k2", "bdeu", "bd0", "bds", "bic", "mdl", "fnml", "qnml"]
SETS = [(), ("A",), ("B",), ("A", "B")]
SIZES = {"A": 3, "B": 2, "C": 2}


def network(weights, c_parents=("A",)):
    """A -> B, and C given these parents."""
    numbers, text = iter(weights), ""
    for name, parents in {"A": (), "B": ("A",), "C": c_parents}.items():
        states = ", ".join("xyz"[: SIZES[name]])
        text += f"variable {name} {{ type discrete [{SIZES[name]}] {{ {states} }}; }}\n"
        body = ""
        for labels in product(*("xyz"[: SIZES[parent]] for parent in parents)):
            cuts = sorted([0, 10, *(next(numbers) for _ in range(SIZES[name] - 1))])
            row = ", ".join(str((b - a) / 10) for a, b in pairwise(cuts))
            body += f"({', '.join(labels)}) {row}; " if parents else f"table {row};"
        text += f"probability ({name}{' | ' * bool(parents)}{', '.join(parents)}) {{ {body} }}\n"
    return parse_bif(text)


def slow_law(truth, n, scorer):
    rows = [dict(zip(SIZES, row, strict=True)) for row in product("xyz", "xy", "xy")]
    chances = {tuple(row.values()): truth.probability(row) for row in rows}
    by_rows, law = Counter(), Counter()
    for dataset in product([row for row in chances if chances[row]], repeat=n):
        by_rows[tuple(sorted(dataset))] += math.prod(map(chances.get, dataset))
    for dataset, chance in by_rows.items():
        law[scorer(dict(zip(SIZES, zip(*dataset, strict=True), strict=True)))] += chance
    return dict(law)


def scored(data, name, **structure):
    states = {variable: list("xyz"[:count]) for variable, count in SIZES.items()}
    return score(data, name, states=states, **structure).value


tenths = st.lists(st.sampled_from([0, 2, 5, 7, 10]), min_size=11, max_size=11)


@settings(max_examples=size(20, 200))
@given(st.sampled_from(NAMES), tenths, st.sampled_from(SETS), st.integers(1, 3))
def test_a_family_and_its_moments(name, weights, parents, n):
    truth = network(weights)
    found = distribution(name, truth, n, child="C", parents=parents)
    slow = slow_law(truth, n, lambda data: scored(data, name, child="C", parents=parents))
    assert dict(found) == slow and list(found) == sorted(slow)
    assert found.mean == sum(v * p for v, p in slow.items())
    spread = sum(float(p) * (float(v) - float(found.mean)) ** 2 for v, p in slow.items())
    assert float(found.variance) == pytest.approx(spread, abs=1e-12)
    for level in found:
        below = sum(p for v, p in slow.items() if v <= level)
        assert found.cdf(level) == below and found.quantile(below) == level


@settings(max_examples=size(8, 100))
@given(st.sampled_from(["er", "k2", "bic", "bds"]), tenths, st.permutations(SETS))
def test_a_difference(name, weights, sets):
    def lead(data):
        first, second = (scored(data, name, child="C", parents=each) for each in sets[:2])
        return measures.ln(first / second) if name in ("k2", "bds") else first - second

    truth = network(weights)
    found = distribution(name, truth, 3, child="C", parents=sets[0], against=sets[1])
    assert dict(found) == slow_law(truth, 3, lead)


def test_whole_dags_and_a_table_as_truth():
    truth = network([2, 7, 5, 0, 7, 2, 5, 10])
    dags = {"dag": "[A][B|A][C|B]", "against": "[A|B][B][C|B]"}
    assert dict(distribution("bdeu", truth, 3, **dags)) == {0: 1}
    slow = slow_law(truth, 2, lambda data: scored(data, "k2", dag=dags["dag"]))
    assert dict(distribution("k2", truth, 2, dag=dags["dag"])) == slow
    assert dict(distribution("er", {"C": "aab"}, 2, child="C")) == {
        0: Fraction(5, 9),
        1: Fraction(4, 9),
    }


@settings(max_examples=size(10, 100))
@given(st.sampled_from(["er", "bd0", "k2", "likelihood"]), tenths, tenths, st.permutations(SETS))
def test_the_odds_of_two_networks(name, ours, theirs, sets):
    networks = network(ours, sets[0]), network(theirs, sets[1])

    def likelihood(data, own, parents):
        cells = (tuple(data[p][row] for p in parents) for row in range(2))
        return math.prod(
            own.table("C")[c]["xy".index(y)] for c, y in zip(cells, data["C"], strict=True)
        )

    def both(data):
        if name == "likelihood":
            return tuple(likelihood(data, *each) for each in zip(networks, sets, strict=False))
        return tuple(scored(data, name, child="C", parents=each) for each in sets[:2])

    first, second = (slow_law(each, 2, both) for each in networks)
    found = {row.scores: row.probabilities for row in compare(name, *networks, 2, child="C").rows()}
    assert found == {pair: (first.get(pair, 0), second.get(pair, 0)) for pair in first | second}


def test_the_commands(cli, monkeypatch, request):
    monkeypatch.chdir(request.config.rootpath / "docs" / "examples")
    found = cli("distribution chain.bif -m er -n 2 --child C --at 0 --quantiles 0.9 --json").json
    assert (found["mean"]["exact"], found["variance"]["exact"]) == ("12/25", "156/625")
    assert found["cumulative"][0]["probability"]["exact"] == "13/25"
    assert found["quantiles"][0]["score"]["exact"] == "1"
    same = cli("coherence chain.bif chain.bif --child C -m k2 -n 3 --json").json
    assert (same["coherent"], same["regret"]["exact"]) == (True, "0")
    assert cli("distribution chain.bif -m er -n 2 --child Z").refused("'Z'")
    assert cli("distribution chain.bif -m bic -n 500 --child C --parents A,B").refused("would fit")
    assert cli("ratio chain.bif example --child C -m er -n 2").refused("same variables")
    assert cli("ratio chain.bif -m er -n 2").refused("two network files")


def test_a_rival_without_parents_needs_no_theta(cli):
    asked = "joint -n 3 --truth 1 --pr 0.8 --json --rival"
    assert cli(f"{asked} 0 -m k2").json == cli(f"{asked} 0.3, -m k2").json
    assert cli(f"{asked} 0 -m likelihood").refused("needs its θ")


def test_a_data_frame_keeps_the_probabilities():
    found = distribution(cases.measure("er"), Model.symmetric(1, "4/5"), 2)
    assert pd.DataFrame(found).values.tolist() == [[0, Fraction(21, 25)], [1, Fraction(4, 25)]]
    with pytest.raises(InputError, match="its own parents"):
        distribution("er", Model.symmetric(1, "4/5"), 2, child="C")


@pytest.mark.parametrize(("name", "against"), [("k2", None), ("bic", ()), ("bic", ("A", "B"))])
def test_bounds_hold_the_exact_distribution_function(name, against):
    asked = (name, network([2, 7, 5, 0, 7, 2, 5, 10]), 7)
    named = {"child": "C", "parents": ("A",), "against": against}
    exact = distribution(*asked, **named)
    bounds = distribution(*asked, **named, method="certified", tolerance="0.02")
    median = exact.quantile("1/2")
    between = Fraction(float(median) * (1 + 1e-3) + 1e-3 * (name == "bic"))
    assert bounds.cdf(between).lower <= exact.cdf(between) <= bounds.cdf(between).upper
    found = bounds.quantile("1/2")
    assert found.lower <= (measures.ln(median) if name == "k2" else median) <= found.upper
