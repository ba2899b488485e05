from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import BudgetError, InputError, Model, joint, measures
from exact.analysis.selection.model_counts import as_model_counts
from exact.analysis.selection.select import select
from exact.engine.helman import ranks_of
from exact.engine.helman.needs import Ranks
from exact.problems import ModelProblem
from exact.reports.json_values import value_json
from exact.values import Enclosure, rounded_text
from tests import cases
from tests.analysis import slow_selection


def model(k, pr="4/5"):
    return Model.symmetric(k, pr)


def least_rows(measure, truth, rival, w, target, **options):
    return select(measure, truth, rival, w=w, target=target, **options)


def s(*arguments, **options):
    return select(*arguments, **options).rows[0].s


@settings(max_examples=60)
@given(st.sampled_from(cases.NAMES), cases.models(), st.data())
def test_small_w_equals_the_list_of_all_datasets(name, truth, data):
    rivals = data.draw(st.lists(cases.models(), min_size=1, max_size=2))
    shared = data.draw(st.integers(0, min(each.k for each in (truth, *rivals))))
    shares = [1, 2][: len(rivals)]
    n = 3 if truth.k + max(rival.k for rival in rivals) - shared < 4 else 2
    slow = slow_selection.ranks(name, truth, rivals, n, shares, shared)
    found = select(cases.measure(name), truth, rivals, n, "1,2,7", 9, shares=shares, shared=shared)
    for row in found.rows:
        assert row.s == slow_selection.picked(slow, row.w) == row.p_select * 9 / row.w


@pytest.mark.parametrize("name", ["er", "bd0", "k2", "likelihood"])
@pytest.mark.parametrize("shared", [1, 2])
def test_two_models_with_shared_parents_agree_with_their_joint_law(name, shared):
    pairs, sign = joint(name, model(2), model(3), 7, shared=shared), -1 if name == "er" else 1
    wins = sum(p * ((sign * a > sign * b) + Fraction(a == b, 2)) for a, b, p in pairs)
    assert s(name, model(2), model(3), 7, 2, shared=shared) == wins


@given(
    st.sampled_from(cases.NAMES),
    cases.models(),
    cases.models(),
    st.integers(1, 5),
    st.integers(101, 3000),
    st.integers(1, 30),
)
def test_certified_digits_are_those_of_the_exact_fraction(name, truth, rival, n, w, digits):
    exact = ranks_of(ModelProblem.of(cases.measure(name), truth, rival, n), Ranks()).exact(w)
    row = select(cases.measure(name), truth, rival, n, w, 5000, digits).rows[0]
    for value, expected in ((row.s, exact), (row.p_select, exact * w / 5000)):
        if isinstance(value, Enclosure):
            assert value.lower < expected < value.upper
        for shown in {1, digits}:
            text = (
                value.text(shown) if hasattr(value, "text") else value_json(value, shown)["approx"]
            )
            assert Fraction(text) == Fraction(rounded_text(expected, shown))


@pytest.mark.parametrize(
    ("n", "pr", "w", "digits"),
    [(60, "7/10", 10**6, 40), pytest.param(1000, "7/10", 10**100, 50, marks=pytest.mark.slow)],
)
def test_large_w_equals_the_papers_formula_in_mpmath(n, pr, w, digits):
    value = s("likelihood", model(1, pr), model(4, pr), n, w, digits=digits)
    expected = slow_selection.by_hits(n, Fraction(pr), w, digits)
    assert value_json(value, digits)["approx"] == rounded_text(expected, digits)


def test_the_point_quoted_from_figure_1():
    value = s("likelihood", model(1, 0.7), model(1, 0.7), 60, "1e6")
    assert value_json(value, 12)["approx"] == "0.0386934746369"


@pytest.mark.parametrize("w", [300, 10**100])
def test_trivial_values_stay_exact(w):
    assert s("bic", model(1), model(5), 10, w) == 1
    assert s("bic", model(5), model(1), 10, w) == 0
    assert s("likelihood", model(1, "1/2"), model(1, "1/2"), 20, w) == Fraction(1, w)
    assert s("er", model(1, "1/2"), model(1, "1/2"), 9, w) == Fraction(1, w)


def test_a_value_a_hair_below_a_rounding_boundary_rounds_down():
    # W·S(W) rises to (2·pr)^N = 1.75, which half-even alone would round to 1.8.
    value = s("likelihood", model(1, "7/8"), model(1, "7/8"), 1, 10**100)
    assert value_json(value, 2)["approx"] == "1.7e-100"
    assert value_json(value)["lower"] == "1.7499999999999999e-100"
    assert value_json(value)["upper"] == "1.75e-100"


def test_a_value_a_hair_below_1_is_not_called_1():
    value = s("likelihood", model(1, 0.9), model(1, 0.9), 900, 1000)
    assert value.lower < value.upper <= 1
    assert value_json(value)["approx"] == "1"


def test_values_too_small_for_a_fraction():
    # The truth always loses to the small rival, and always beats the large one.
    rivals = [model(1), model(7)]
    assert repr(s("bic", model(5), rivals, 10, 10**30 + 1, shares=[9, 1])) == f"1e-{10**30}"
    with localcontext(prec=17, Emin=-(10**17)):
        expected = Decimal("0.75") ** 10**12
    assert Decimal(repr(s("bic", model(5), rivals, 10, 10**12 + 1, shares=[1, 3]))) == expected


def test_least_rows_by_bisection():
    (row,) = least_rows("likelihood", model(1, 0.7), model(2, 0.7), 10**6, "0.95").rows
    before, at = (slow_selection.by_hits(n, Fraction(7, 10), 10**6, 20) for n in (row.n - 1, row.n))
    assert before < Fraction(95, 100) <= at


def test_a_size_that_more_rows_undo_is_passed_over():
    values = {n: s("er", model(1), model(3), n, 2) for n in range(1, 17)}
    assert values[1] > values[2]
    (row,) = least_rows("er", model(1), model(3), 2, values[1]).rows
    assert values[row.n - 1] < values[1] <= values[row.n]
    assert row.n > 2 and row.ladder[:2] == (row.n + 1, 2 * row.n)


def test_a_list_of_sizes_gives_what_each_gives_alone():
    asked = {"measure": "bdeu", "truth": model(1), "rival": model(2), "w": [5, 2], "alpha": 3}
    both = select(n="2,4", **asked)
    assert both.rows == select(n=2, **asked).rows + select(n=4, **asked).rows
    assert both.rows[-1].s == s(measures.BDEU.using(alpha=3), model(1), model(2), 4, 2)
    assert [(row.measure, row.n, row.w) for row in both.rows[1:3]] == [
        ("bdeu", 2, 2),
        ("bdeu", 4, 5),
    ]


@pytest.mark.parametrize("name", ["likelihood", "xer"])
def test_several_w_give_what_each_gives_alone(name):
    ws, setting = [9, 2, 10**6, 3, 2], (name, model(1), model(2))
    alone = [least_rows(*setting, w, "0.7", max_n=25).rows[0] for w in ws]
    assert list(least_rows(*setting, ws, "0.7", max_n=25).rows) == alone
    assert alone[2].n is None and alone[1].n < alone[0].n


def test_a_target_that_is_met_exactly_or_never():
    flat = model(1, "1/2")
    assert least_rows("likelihood", flat, flat, 10**9, "1e-9").rows[0].n == 1
    assert least_rows("likelihood", flat, flat, 2, "0.6", max_n=37).rows[0].n is None
    assert least_rows("likelihood", model(1), model(1), 500, 1, max_n=300).rows[0].n is None


def test_ranges_of_w():
    assert as_model_counts("7..300,2") == [7, 10, 20, 50, 100, 200, 300, 2]
    assert as_model_counts(range(1, 3)) == [1, 2]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"w": 0}, "W must be"),
        ({"w": []}, "at least one W"),
        ({"w": "9..2"}, "must ascend"),
        ({"q": 1}, "Q must be at least W"),
        ({"rival": []}, "at least one rival"),
        ({"rival": 3}, "must be a Model"),
        ({"shares": [1, 2]}, "one share for each rival"),
        ({"shares": [0]}, "above 0"),
        ({"truth": model(1, sympy.Symbol("p")), "w": 101}, "at most 100"),
    ],
)
def test_bad_arguments(change, words):
    usual = {"measure": "er", "truth": model(1), "rival": model(2), "n": 3, "w": 2}
    with pytest.raises(InputError, match=words):
        select(**usual | change)


@pytest.mark.parametrize(("name", "shared"), [("ml", 0), ("likelihood", 0), ("er", 3)])
def test_a_huge_job_is_refused(name, shared):
    with pytest.raises(BudgetError, match="would fit"):
        select(name, model(4), model(5), 10**7, 2, shared=shared)


@pytest.mark.parametrize(("truth", "rival", "shared"), [(2, 1, 1), (1, 2, 1), (2, 1, 0)])
def test_the_certified_method_holds_the_exact_value(truth, rival, shared):
    asked = ("bic", Model.symmetric(truth, "0.7"), Model.symmetric(rival, "0.7"), 12, 2, 10)
    (exact,) = select(*asked, shared=shared).rows
    (bounds,) = select(*asked, shared=shared, method="certified", tolerance="0.05").rows
    assert bounds.s.lower <= exact.s <= bounds.s.upper <= bounds.s.lower + Fraction(1, 20)
    assert bounds.p_select.lower <= exact.p_select <= bounds.p_select.upper
    assert (exact.method, bounds.method) == ("exact", "certified")


def test_past_the_budget_selection_is_certified_and_never_sampled(cli):
    asked = "select -m bic -n 200 --truth 2 --rival 1 --shared 1 --pr 0.6 -w 2"
    assert cli(f"{asked} --json").json["method"] == "certified"
    assert cli(f"{asked} --method exact").refused("would fit")
    assert cli(f"{asked} --method sampled").refused("shared parents")
    drawn = cli("select -m er -n 5 --truth 1 --rival 1 --pr 1 -w 2 --method sampled --json").json
    exact = select("er", Model.symmetric(1, 1), Model.symmetric(1, 1), 5, 2).rows[0].s
    assert drawn["method"] == "sampled"
    assert (
        Fraction(drawn["rows"][0]["s"]["lower"]) < exact < Fraction(drawn["rows"][0]["s"]["upper"])
    )


def test_a_certified_target_is_a_crossing():
    models = ("bic", Model.symmetric(2, "0.8"), Model.symmetric(1, "0.8"))
    found = least_rows(*models, 2, "0.8", shared=1, method="certified")
    (row,) = found.rows
    before = select(*models, row.n - 1, 2, shared=1, method="certified").rows[0].s
    assert before.lower < Fraction(4, 5) <= row.s.lower
    assert found.method == "bisection for a crossing over N ≤ 10000; certified"


def test_a_tiny_miss_is_bounded_in_proportion(cli):
    model = Model.symmetric(1, "0.95")
    exact, huge = select("er", model, model, 60, [2, 1000], miss=True).rows
    (bounds,) = select("er", model, model, 60, 2, miss=True, method="certified").rows
    assert exact.miss == 1 - exact.s < Fraction(1, 10**7)
    assert bounds.miss.lower <= exact.miss <= bounds.miss.upper <= bounds.miss.lower * 1.06
    assert exact.miss < huge.miss.lower < huge.miss.upper < 999 * exact.miss


def test_a_wide_enclosure_keeps_its_bounds_in_text_and_csv(cli):
    asked = "select -m bic -n 12 --truth 1 --rival 2 --pr 0.7 -w 2"
    exact = Fraction(cli(f"{asked} --json").json["rows"][0]["s"]["exact"])
    asked += " --method certified --tolerance 0.1"
    header, row = (line.split(",") for line in cli(f"{asked} --csv -").out.splitlines())
    assert header[-2:] == ["s_w_lower", "s_w_upper"]
    assert Fraction(row[-2]) <= exact <= Fraction(row[-1])
    lower, upper = map(Fraction, cli(asked).out.partition("[")[2].partition("]")[0].split(","))
    assert lower <= Fraction(row[-2]) and Fraction(row[-1]) <= upper < lower + Fraction(1, 10)
