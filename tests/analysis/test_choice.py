"""`choose`: its published figures, its shortcuts against the brute force, and its refusals."""

from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from exact import BudgetError, Caution, InputError, limits, measures, plot
from exact.analysis.choice.choose import choose
from exact.data.variables import Variable
from exact.engine import routes
from exact.engine.question import Question
from exact.graphs.dag import Dag, Family
from exact.graphs.enumeration import all_dags
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.networks.truths import as_truth
from exact.problems import Problem
from tests import brute_force, cases
from tests.classifiers.networks import chain, networks_over
from tests.engine import by_route

CHAIN = Path(__file__).parents[2] / "docs" / "examples" / "chain.bif"
ABC = tuple(Variable(name, ("0", "1")) for name in "ABC")


def test_figures_on_the_chain():
    (row,) = choose("k2", CHAIN, 6, child="B", parents=["", "A", "C", ["A", "C"]]).rows
    assert [each.true for each in row.candidates] == [False, False, True, False]
    assert row.p_true == Fraction(482333845593583, 976562500000000)
    small, large = choose("bic", CHAIN, "20,5", all_structures=True).rows
    assert small.p_true == Fraction(2711495841, 12500000000)
    assert (large.method, round(large.p_true, 7)) == ("exact", Fraction("0.5007872"))
    (row,) = choose("bdeu", CHAIN, 5, all_structures=True).rows
    assert row.p_true == Fraction(9079961571, 62500000000)
    assert (len(row.candidates), sum(each.true for each in row.candidates)) == (25, 3)


@pytest.mark.parametrize(
    "name", [each.name for each in measures.ALL if each.name not in ("likelihood", "ml", "bdj")]
)
@settings(max_examples=2, phases=[Phase.generate])
@given(networks_over(ABC), st.sampled_from([slice(None), slice(19, 21), slice(1, None, 3)]))
def test_grouped_and_cancelled_dags_agree_with_the_brute_force(name, network, some):
    dags = all_dags("ABC")[some]
    listed = [[("ABC".index(c), tuple(map("ABC".index, ps))) for c, ps in d.items()] for d in dags]
    law = brute_force.winners(network, listed, name, 2)
    (row,) = choose(cases.measure(name), network, 2, dags=list(map(dict, dags))).rows
    for at, each in enumerate(row.candidates):
        assert each.probability == sum(chance / len(w) for w, chance in law.items() if at in w)
        assert each.alone == law.get((at,), 0)


@pytest.mark.parametrize("name", ["er", "bds", "bd0", "mdl"])
def test_a_separator_changes_no_chance(name):
    variables = (Variable("C", ("0", "1")), Variable("S", ("0", "1")), *ABC[:2])
    tables = (((1, 2),), ((1, 1), (0, 1)), ((3, 1), (1, 1), (1, 0), (1, 2)), ((1, 4), (2, 1)))
    network = Network(Structure(variables, ((), (0,), (0, 1), (0,))), tables)
    sets = [(1, 2), (1,), (1, 3)]
    listed = [Family("C", tuple("CSAB"[at] for at in each)) for each in sets]
    candidates = tuple(Dag([family]) for family in listed)
    problem = Problem(as_truth(network), candidates, cases.measure(name), 3)
    assert by_route.winners("separation", problem).chances == brute_force.winners(
        network, [[(0, s)] for s in sets], name, 3
    )


def test_dependent_parents_have_no_separator():
    candidates = tuple(Dag(B=(parent,)) for parent in "AC")
    question = Question.of_winners(Problem(as_truth(chain()), candidates, measures.K2, 3))
    assert "no separator" in by_route.route("separation", question).obstacle


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("bic", {"all_structures": True}),
        ("k2", {"child": "C", "parents": ["A", ""]}),
        ("er", {"child": "C", "parents": [["A"], ["B"]]}),
        ("bic", {"dags": ["[A][C][B|C]", "[A][C|A][B|C]", "[A|C][C][B|C]"]}),
    ],
)
def test_bounds_and_intervals_hold_the_exact_chances(name, asked, monkeypatch):
    (known,) = choose(name, CHAIN, 13, method="exact", **asked).rows
    # Leave only the routes for large N.
    barred = {"enumeration", "separation"}
    if "all_structures" not in asked:
        barred.add("likely patterns")
    every = routes.routes_to
    monkeypatch.setattr(
        routes, "routes_to", lambda *given: [r for r in every(*given) if r.name not in barred]
    )
    for method, width in (("certified", 0.02), ("sampled", 0.04)):
        (row,) = choose(name, CHAIN, 13, method=method, tolerance=0.02, runs=1e4, **asked).rows
        pairs = [(row.p_true, known.p_true)]
        for ours, exact in zip(row.candidates, known.candidates, strict=True):
            pairs += [(ours.probability, exact.probability), (ours.alone, exact.alone)]
        assert row.method == method
        assert all(a.lower <= b <= a.upper <= a.lower + width for a, b in pairs)


def test_the_strongest_quick_method_is_taken():
    rows = choose("fnml", CHAIN, [4, 10_000], all_structures=True, runs=200).rows
    assert [row.method for row in rows] == ["exact", "sampled"]
    assert rows[1].p_true.value > 0.9


def test_a_table_has_no_true_candidate():
    table = {"A": "xxyy", "B": "uvuv", "C": "ppqq"}
    (row,) = choose("mdl", table, 2, child="C", all_structures=True).rows
    assert [each.structure for each in row.candidates] == ["[C]", "[C|A]", "[C|B]", "[C|A:B]"]
    assert row.p_true is None


def test_stored_rows_are_read_back_as_they_were_computed(tmp_path, monkeypatch):
    asked = {"child": "B", "all_structures": True, "alpha": "1,8", "runs": 50}
    direct = choose("bdeu", CHAIN, [2, 5000], **asked)
    stored = {"store": tmp_path / "rows.sweep", "workers": 1, **asked}
    assert choose("bdeu", CHAIN, [2, 5000], **stored).rows == direct.rows
    monkeypatch.setattr("exact.sweeps.runner._executor", None)
    assert choose("bdeu", CHAIN, [2, 5000], **stored).rows == direct.rows
    other = Network(chain().structure, (((1, 1),), *chain().tables[1:]))
    with pytest.raises(TypeError, match="NoneType"):  # Another truth is not in the store.
        choose("bdeu", other, [2, 5000], **stored)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"child": "C", "parents": [["A"], ["Z"]]}, "'Z'"),
        ({"child": "C", "parents": ["C"]}, "cycle"),
        ({"dags": ["[A|B][B|A]"]}, "cycle"),
        ({"child": "C", "parents": [["A", "B"], ["B", "A"]]}, "listed twice"),
        ({"dags": ["[A][B]", "[A][C]"]}, "same variables"),
        ({"parents": ["A"]}, "needs it"),
        ({"child": "C"}, "name the candidates"),
        ({"all_structures": True, "alpha": 2}, "takes no alpha"),
    ],
)
def test_bad_candidates_are_refused(asked, words):
    with pytest.raises(InputError, match=words):
        choose("k2", CHAIN, 3, **asked)


def test_too_many_dags_are_refused():
    with pytest.raises(InputError, match="too many DAGs"):
        choose("k2", dict.fromkeys("ABCDEF", "xy"), 3, all_structures=True)


def test_a_method_out_of_reach_names_an_n_that_fits():
    with limits(seconds=5), pytest.raises(BudgetError, match=r"N = \d\d would fit"):
        choose("bic", CHAIN, 1000, all_structures=True, method="exact")


@pytest.mark.parametrize("is_stored", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_typed_tolerance_is_met_or_the_row_is_a_gap(is_stored, tmp_path):
    stored = {"store": tmp_path / "rows.sweep", "workers": 1} if is_stored else {}
    with pytest.warns(Caution, match="N = 5000"):
        found = choose(
            "bic", CHAIN, [3, 5000], all_structures=True, tolerance="1e-4", runs=50, **stored
        )
    assert [row.method for row in found.rows] == ["exact", "out of reach"]
    assert found.method == "out of reach" and found.rows[1].p_true is None
    assert "out of reach" in repr(found)
    assert plot(found).axes


def test_one_row_answers_for_the_result():
    found = choose("bic", CHAIN, 5, all_structures=True)
    assert (found.p_true, found.method) == (found.rows[0].p_true, "exact")
    with pytest.raises(InputError, match="2 rows"):
        _ = choose("bic", CHAIN, [2, 3], all_structures=True).p_true


def test_a_table_as_the_truth_is_called_a_bootstrap():
    assert "bootstrap" in repr(choose("k2", {"A": "xxy", "C": "uvv"}, 2, all_structures=True))
    assert "bootstrap" not in repr(choose("k2", CHAIN, 2, all_structures=True))
