"""Bounds from the rivals' tails hold the exact S(W), at any W and however rare a miss is."""

import math
from fractions import Fraction

import pytest

from exact import BudgetError, Model, bounds, select
from exact.engine.certified import contests, selection
from exact.engine.certified.fourier.partitions import partitions
from exact.engine.planner import Accuracy, Allowance, answer
from exact.problems import ModelProblem
from tests import cases

WS = [1, 2, 7, 100, 12345, 10**12]


def problem_of(name, truth, rivals, n):
    models = [Model.parse(text, "0.7") for text in (truth, *rivals)]
    return ModelProblem.among(
        cases.measure(name), models[0], models[1:], n, 0, [2, 1][: len(rivals)]
    )


def miss_bounds(problem, ws):
    return answer(selection.miss_routes(problem, ws), problem.n, Accuracy())


def exact_misses(problem, ws):
    asked = problem.measure, problem.truth, problem.rivals, problem.n, ws
    rows = select(*asked, shares=problem.shares, miss=True, method="exact").rows
    return [bounds(row.miss) for row in rows]


@pytest.mark.parametrize(
    ("name", "truth", "rivals", "n", "widest"),
    [
        ("er", "0.9,0.2", ["1", "2"], 14, 1e-9),
        ("xer", "2", ["3"], 9, 1e-9),
        ("bdeu", "0.9,0.2", ["2"], 11, 0.02),
        ("bic", "0.1,0.5,0.5,0.9", ["1", "0.5,"], 10, 0.02),
        ("likelihood", "0.6,0.3", ["0.9,0.2"], 12, 0.02),
        ("k2", "1,0", ["1"], 10, 1),
        ("bdeu", "0.8,0.3", ["1", "2"], 13, 0.03),
        ("mdl", "0,", ["1"], 5, 1),
    ],
)
@pytest.mark.parametrize(("width", "loss"), [(1e-4, 1e-15), (0.7, 1e-15), (1e-4, 3)])
def test_a_contest_holds_the_exact_miss(name, truth, rivals, n, widest, width, loss):
    problem = problem_of(name, truth, rivals, n)
    families = partitions(problem.truth, problem.rivals)
    contest = contests.Contest(problem.measure, *families, problem.shares, n, WS, loss, Allowance())
    found, _ = contest.misses(width)
    for (lower, upper), (least, most) in zip(found, exact_misses(problem, WS), strict=True):
        assert lower <= most and least <= upper
        assert upper - lower <= widest or width > 0.1 or loss > 1


@pytest.mark.parametrize(("name", "n"), [("xer", 24), ("bic", 16)])
def test_a_rare_miss_is_bounded_in_proportion(name, n):
    problem, ws = problem_of(name, "0.95,0.02", ["2"], n), [2, 1, 10]
    found = miss_bounds(problem, ws)
    for each, (exact, _) in zip(found, exact_misses(problem, ws), strict=True):
        assert each.lower <= exact <= each.upper <= each.lower * 1.05


def test_a_miss_near_the_least_chance_against_binomial_sums():
    """With θ of 1 and 0 the truth makes no error, so only a rival without one can tie with it."""
    n, once, twice = 96, Fraction(0), Fraction(0)
    for ones in range(n + 1):
        flawless = Fraction(2, 2**n) if 0 < ones < n else 1
        once += Fraction(math.comb(n, ones), 2**n) * flawless / 2
        twice += Fraction(math.comb(n, ones), 2**n) * (flawless - flawless**2 / 3)
    found = miss_bounds(problem_of("er", "1,0", ["1,0"], n), [2, 3])
    for each, exact in zip(found, [once, twice], strict=True):
        assert each.lower <= exact <= each.upper <= each.lower * 1.05 < 1e-27


def test_sampling_draws_no_rivals():
    problem, ws = problem_of("er", "0.95,0.1", ["1", "2"], 40), [3, 10**6, 10**9, 10**200]
    drawn = selection.sampled_selection(problem, ws, Accuracy(runs=20_000), Allowance())
    for each, (miss, _) in zip(drawn, exact_misses(problem, ws), strict=True):
        assert each.lower <= 1 - miss <= each.upper < each.lower + 0.025
    asked = "er", problem.truth, problem.rival, 40, 10**9
    assert select(*asked, method="sampled").method == "sampled"


def test_ties_among_rivals_of_one_parent_are_shared_and_a_typed_tolerance_is_binding():
    asked = "bdeu", Model.symmetric(1, "0.75"), Model.symmetric(1, "0.75"), 97, 3000
    s = select(*asked, method="certified").s
    assert s.lower < Fraction("0.90322245166") < s.upper < s.lower + Fraction(1, 1000)
    with pytest.raises(BudgetError, match="ties"):
        select(*asked[:3], 12, 10**10, method="certified", tolerance="1e-15")


@pytest.mark.slow
def test_the_pairs_of_three_thousand_features():
    s = select("bdeu", Model.parse("0.1,0.5,0.5,0.9"), Model.symmetric(2, "0.8"), 60, 4498500).s
    assert 0.1008 < s.lower < s.upper < 0.1011
