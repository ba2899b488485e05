"""The three methods against a row-by-row brute force, on random networks."""

from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from exact import measures
from exact.data.variables import Variable
from exact.engine.planner import Accuracy
from exact.engine.question import Question
from exact.engine.routes import law_of
from exact.graphs.dag import Dag
from exact.graphs.equivalence import cpdag
from exact.networks.truths import as_truth
from exact.problems import Problem
from exact.rules.climb import Climb
from tests import brute_force, cases
from tests.classifiers.networks import networks_over, structures_over
from tests.engine import by_route

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@st.composite
def questions(draw):
    """A network with zeros, candidates as lists of (child, parents), and an N."""
    sizes = draw(st.sampled_from([(2, 2, 2), (3, 2), (2, 4), (2, 3, 2), (4, 1, 3), (2, 2, 2, 2)]))
    variables = tuple(Variable(f"V{at}", tuple("abcd"[:size])) for at, size in enumerate(sizes))
    network = draw(networks_over(variables))
    dags = draw(st.lists(structures_over(variables), min_size=2, max_size=4))
    children = draw(st.sampled_from([range(len(sizes)), [0], [1]]))
    families = (tuple((c, tuple(sorted(dag.parents[c]))) for c in children) for dag in dags)
    rows = len(brute_force.row_chances(network))
    return network, list(families), max(n for n in range(1, 7) if rows**n <= 800)


def assert_plausible(wins, expected):
    assert set(wins) <= set(expected)
    for winners, chance in expected.items():
        low, high = binom.interval(1 - 1e-9, wins.total(), float(chance))
        assert low <= wins[winners] <= high


@pytest.mark.parametrize("measure", cases.TABLE_MEASURES, ids=lambda measure: measure.name)
@settings(max_examples=4, phases=[Phase.generate])
@given(questions())
def test_all_methods_agree_with_the_brute_force(measure, question):
    network, listed, n = question
    expected = brute_force.winners(network, listed, measure.name, n)
    candidates = tuple(
        Dag((f"V{c}", tuple(f"V{p}" for p in parents)) for c, parents in each) for each in listed
    )
    problem = Problem(as_truth(network), candidates, measure, n)
    assert by_route.winners("enumeration", problem).chances == expected
    bounds = by_route.winners("likely patterns", problem, tolerance=Fraction(1, 50))
    assert bounds.missing <= Fraction(1, 50)
    assert all(0 < lower <= expected[winners] for winners, lower in bounds.chances.items())
    for name in "sampled counts", "sampled rows":
        assert_plausible(by_route.winners(name, problem, runs=1900, seed=1).hits, expected)


@pytest.mark.parametrize("size", [Fraction(1, 10**30), Fraction(1, 10**400), Fraction(10**400)])
def test_differences_that_doubles_cannot_hold_still_decide(size):
    @measures.additive("faint", better=measures.LOWER, model_term=lambda _: measures.ln(3))
    def faint(cell):
        return size * (cell.total - max(cell.counts))

    truth = as_truth(EXAMPLES / "chain.bif")
    candidates = tuple(Dag(C=(parent,)) for parent in "AB")
    plain, scaled = (Problem(truth, candidates, measure, 4) for measure in (measures.ER, faint))
    assert (
        by_route.winners("enumeration", scaled).chances
        == by_route.winners("enumeration", plain).chances
    )
    assert by_route.winners("sampled counts", scaled, runs=300) == by_route.winners(
        "sampled counts", plain, runs=300
    )


@pytest.mark.parametrize(
    ("first_tie", "chance"), [(False, "685890159/3125000000"), (True, "177873813/1953125000")]
)
def test_the_climb_needs_no_route_of_its_own(first_tie, chance):
    truth = as_truth(EXAMPLES / "chain.bif")
    rule = Climb(measures.BIC, list(map(truth.variable, truth.names)), first_tie=first_tie)
    question = Question.of(truth, rule, 5)

    def is_true(dag):
        return cpdag(dag) == cpdag(truth.dag)

    assert law_of(question, Accuracy()).probability(is_true) == Fraction(chance)
    for name in "likely patterns", "sampled counts", "sampled rows":
        found = by_route.law(name, question, tolerance="1e-3", runs=20_000).probability(is_true)
        assert found.lower <= Fraction(chance) <= found.upper < found.lower + 0.02


def test_a_mean_is_exact_bounded_or_estimated():
    truth = as_truth(EXAMPLES / "chain.bif")
    question = Question.of(truth, Climb(measures.K2, list(map(truth.variable, "ABC"))), 6)
    exact, *others = (
        by_route.law(name, question, tolerance="1e-2", runs=5000).mean(
            lambda dag: len(dag.edges), (0, 3)
        )
        for name in ("enumeration", "likely patterns", "sampled counts")
    )
    assert all(each.lower < exact < each.upper < each.lower + 0.1 for each in others)
