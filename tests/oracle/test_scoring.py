import math
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.classifiers import example_network
from exact.errors import BudgetError, InputError
from exact.measures import LOWER, additive
from exact.oracle import score
from exact.oracle.cases import SCORES, Case
from exact.runtime import budget
from exact.testing.strategies import tables
from exact.values import Enclosure, ln
from tests.oracle import reference


def columns(names, words):
    return dict(zip(names, zip(*words.split(), strict=True), strict=True))


COOPER = columns(["x1", "x2", "x3"], "100 111 001 111 000 011 111 000 111 000")
CHAIN, FORK = "[x1][x2|x1][x3|x2]", "[x1][x2|x1][x3|x1]"


@pytest.mark.parametrize("name", SCORES)
@settings(max_examples=25)
@given(case=tables(max_rows=15))
def test_every_score_agrees_with_its_first_definition(name, case):
    alpha = Fraction(7, 3) if name in ("bdeu", "bds") else None
    data = dict(enumerate(zip(*case.rows, strict=True)))
    states = dict(enumerate(map(range, case.cardinalities)))
    found = score(data, name, child=case.child, parents=case.parents, states=states, alpha=alpha)
    expected = reference.score(name, case.cardinalities, case.rows, case.parents, alpha)
    if isinstance(expected, float):
        assert float(found.value) == pytest.approx(expected, abs=1e-9)
    else:
        assert found.value == expected
    assert case.expected(name, alpha) == (found.value if found.log is None else found.log)


def test_cooper_and_herskovits():
    chain, fork = (score(COOPER, "k2", dag=dag) for dag in (CHAIN, FORK))
    assert f"{float(chain.value):.3g}" == "2.23e-09"
    assert chain.value == 10 * fork.value == math.prod(f.value for f in chain.families)
    assert (chain.compare(fork).verdict, fork.compare(chain).verdict) == ("better", "worse")
    assert chain.compare(fork).difference == ln(10)


@pytest.mark.parametrize("name", ["ll", "aic", "bic", "bdeu", "qnml"])
def test_equivalent_graphs_tie_exactly(name):
    reverse = {"x3": [], "x2": ["x3"], "x1": "x2"}
    comparison = score(COOPER, name, dag=CHAIN).compare(score(COOPER, name, dag=reverse))
    assert (comparison.verdict, comparison.difference) == ("tied", 0)


def test_a_tie_that_rounding_breaks():
    data = columns("AB", "00 00 00 01 11")
    one, other = (score(data, "bdeu", alpha=10, dag=dag) for dag in ("[A][B|A]", "[B][A|B]"))
    assert one.value == other.value == Fraction(75, 73216)


def test_a_lead_too_small_for_a_double_still_decides():
    data = columns("AC", "00 00 11 11")
    edge, none = (score(data, "bdeu", alpha="1e30", child="C", parents=p) for p in ("A", ()))
    assert float(edge.log) == float(none.log)
    assert edge.compare(none).verdict == "better"


def test_lower_is_better_for_errors_and_zero_is_worst_for_products():
    data = columns("AC", "00 11")
    for name in ("er", "bd0"):
        edge, none = (score(data, name, child="C", parents=p) for p in ("A", ()))
        verdicts = [a.compare(b).verdict for a, b in ((edge, none), (none, edge), (none, none))]
        assert verdicts == ["better", "worse", "tied"]
    assert (none.value, none.log) == (0, -math.inf)


def test_unobserved_parent_states_are_never_listed():
    data = dict.fromkeys(range(201), "01")
    for name in ("bdeu", "k2", "fnml"):
        assert score(data, name, child=200, parents=range(200)).value == Fraction(1, 4)
    assert score(data, "aic", child=200, parents=range(200)).value == -(2**200)


@pytest.mark.parametrize(("rows", "is_exact"), [(9_999, True), (10_000, False)])
def test_past_ten_thousand_digits_the_value_is_enclosed(rows, is_exact):
    data = {"id": range(rows), "C": [0] * rows}
    found = score(data, "k2", child="C", parents="id", states={"C": range(10)})
    assert found.log == -rows * ln(10)
    if is_exact:
        assert found.value == Fraction(1, 10**rows)
    else:
        assert isinstance(found.value, Enclosure)
        assert found.value.lower <= Fraction(1, 10**rows) <= found.value.upper


def test_a_result_names_its_unit_prior_and_direction():
    bdeu, mdl = (score(COOPER, name, child="x1") for name in ("bdeu", "mdl"))
    assert (bdeu.unit, bdeu.better, mdl.unit, mdl.better) == (
        "probability",
        "higher",
        "bits",
        "lower",
    )
    assert "α = 1" in bdeu.prior
    assert "2 features" in mdl.prior


def test_a_measure_of_the_users_own():
    @additive("mixed", better=LOWER)
    def mixed(cell):
        return int(max(cell.counts) < cell.total)

    assert score(COOPER, mixed, child="x3", parents=["x2"]).value == 1


def test_a_data_frame_and_its_categories():
    frame = pd.DataFrame({"A": [0, 0, 1], "C": ["NA", "None", "NA"], "unused": [None, 1, 2]})
    assert score(frame, "k2", child="C", parents=["A"], literal=True).value == Fraction(1, 12)
    frame["C"] = pd.Categorical(frame["C"], ["NA", "None", "other"])
    assert score(frame, "k2", child="C", parents=["A"]).value == Fraction(1, 36)


@pytest.mark.parametrize("gap", [None, math.nan, pd.NA, pd.NaT, "", " "])
def test_a_missing_value_is_refused(gap):
    for kind in (dict, pd.DataFrame):
        with pytest.raises(InputError, match="row 2: column 'C' has a missing value"):
            score(kind({"C": ["a", gap]}), "k2", child="C")


@pytest.mark.parametrize(
    "pair", [("yes", "Yes"), ("a b", "a  b"), ("ill", "ill."), ("a", "a\u200b"), ("a", "a ")]
)
def test_labels_that_look_alike_must_be_declared(pair):
    with pytest.raises(InputError, match="differ only in case"):
        score({"C": pair}, "k2", child="C")
    assert score({"C": pair}, "k2", child="C", states={"C": pair}).value == Fraction(1, 6)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"dag": "[x1|x3][x2|x1][x3|x2]"}, "cycle"),
        ({"dag": "[x1|x1]"}, "cycle"),
        ({"dag": "[x1][x1]"}, "twice"),
        ({"dag": "[x2|x1]"}, "no node"),
        ({"dag": "x1 -> x2"}, "written like"),
        ({"dag": "[x1][x2|]"}, "written like"),
        ({"dag": CHAIN, "parents": ["x1"]}, "parents goes with child"),
        ({"dag": CHAIN, "child": "x1"}, "either"),
        ({}, "either"),
        ({"child": "x1", "parents": ["x2", "x2"]}, "twice"),
        ({"child": "x9"}, "no column 'x9'"),
        ({"child": "x1", "states": {"x9": "01"}}, "no column 'x9'"),
        ({"child": "x1", "states": {"x1": ["1", "2"]}}, "row 3: '0' is not among"),
        ({"child": "x1", "states": {"x1": ["0", "1", "1"]}}, "twice"),
        ({"child": "x1", "states": {"x1": "01"}}, "list of labels"),
        ({"child": "x1", "alpha": 2}, "takes no -*alpha"),
    ],
)
def test_bad_requests(options, words):
    with pytest.raises(InputError, match=words):
        score(COOPER, "k2", **options)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"C": []}, "no rows"),
        ({"C": [1], "D": [1, 2]}, "length"),
        ([[1]], "not a list"),
        (pd.DataFrame([[1, 2]], columns=["C", "C"]), "2 columns called"),
    ],
)
def test_bad_data(data, words):
    with pytest.raises(InputError, match=words):
        score(data, "k2", child="C")


def test_the_two_unicode_spellings_of_a_letter_are_one_label():
    assert score({"C": ["\xe9", "e\u0301"]}, "k2", child="C").value == 1


def test_ordinary_labels_get_no_caution():
    for labels in (["A+", "A-"], ["-1", "1", "0"], ["1", "2", "3+", "3+"], ["<5", ">5"]):
        assert score({"C": labels}, "k2", child="C").cautions == ()


def test_a_networks_rows_and_structure_are_scored_like_any_others(tmp_path):
    network = example_network()
    sample, text = network.sample(20), str(network.structure)
    (tmp_path / "rows.csv").write_text(sample.report().csv())
    states = {variable.name: variable.states for variable in network.variables}
    expected = score(tmp_path / "rows.csv", "bdeu", dag=text, states=states)
    for dag in (network, network.structure, expected.structure):
        assert score(sample, "bdeu", dag=dag).compare(expected).verdict == "tied"
    assert network.structure.with_parents(text) == network.structure
    assert expected.method == "exact"


def test_a_declared_state_may_be_spelled_in_another_case():
    states = {"C": ["true", "false"]}
    assert score({"C": ["TRUE", "true"]}, "k2", child="C", states=states).value == Fraction(1, 3)


def test_only_like_scores_compare():
    base = score(COOPER, "k2", child="x1")
    others = [
        score(COOPER, "bdj", child="x1"),
        score(COOPER, "k2", child="x2"),
        score(COOPER, "k2", child="x1", states={"x1": ["0", "1", "2"]}),
    ]
    for other in others:
        with pytest.raises(InputError, match="compared"):
            base.compare(other)


@pytest.mark.parametrize("name", SCORES)
@settings(max_examples=10)
@given(rows=st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1, max_size=12))
def test_many_unseen_states_are_counted_sparsely_to_the_same_score(name, rows):
    sizes = (4, 4, 150)
    states = dict(enumerate(map(range, sizes)))
    found = score(np.array(rows), name, child=2, parents=(0, 1), states=states)
    expected = Case(sizes, rows, (0, 1)).expected(name)
    assert expected == (found.value if found.log is None else found.log)


def test_two_columns_of_distinct_labels_need_no_square_table():
    data = dict(product("AC", [range(20_000)]))
    with budget.limits(gigabytes=1):
        assert score(data, "k2", child="C", parents="A").log == -20_000 * ln(20_000)


def test_a_measure_of_the_users_own_sees_each_class_in_its_place():
    @additive("firsts", better=LOWER)
    def firsts(cell):
        return cell.counts[0]

    for unseen in (0, 500):
        states = {"C": ["a", "b", *range(unseen)]}
        found = score({"A": "xxxy", "C": "aabb"}, firsts, child="C", parents="A", states=states)
        assert found.value == 2
    data = dict(product("AC", [range(20_000)]))
    with budget.limits(gigabytes=1), pytest.raises(BudgetError, match="identifier"):
        score(data, firsts, child="C", parents="A")
