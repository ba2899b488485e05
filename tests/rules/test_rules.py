"""Each compiled rule against its plain version, on single tables with many ties."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from exact import BudgetError, InputError, limits, measures
from exact.data.variables import Variable
from exact.graphs.dag import Dag
from exact.graphs.enumeration import all_dags
from exact.rules.best import BestOf
from exact.rules.climb import Climb
from exact.rules.rule import Datasets
from exact.runtime.budget import job
from tests import cases
from tests.rules import slow

few = settings(max_examples=6, phases=[Phase.generate])


@st.composite
def tables(draw):
    """Variables named by their places, and rows in which a column may repeat another."""
    sizes = draw(st.sampled_from([(2, 2, 2), (3, 2, 2), (2, 1, 3), (2, 3, 2, 2)]))
    row = st.tuples(*(st.integers(0, size - 1) for size in sizes))
    rows = draw(st.lists(row, min_size=1, max_size=14))
    if sizes[-1] == sizes[-2] and draw(st.booleans()):
        rows = [(*each[:-1], each[-2]) for each in rows]
    return [Variable(str(at), tuple("abc"[:size])) for at, size in enumerate(sizes)], rows


def both_forms(rows):
    """The table as drawn rows, twice over, and as a count pattern."""
    distinct = Counter(rows)
    states, counts = np.array(list(distinct), np.uint16).T, np.array([list(distinct.values())]).T
    return [
        Datasets.of_rows(np.array([rows, rows]).transpose(0, 2, 1)),
        Datasets.of_counts(np.ascontiguousarray(states), counts, len(rows)),
    ]


def first_law(decisions):
    """The outcomes of the first dataset, with their chances."""
    labels, branches, datasets = decisions
    law = Counter()
    for label in labels[:1] if datasets is None else labels[datasets == 0]:
        law[branches[label].outcome] += Fraction(1, branches[label].odds)
    return dict(law)


def numbered(dag):
    return frozenset((int(parent), int(child)) for parent, child in dag.edges)


@pytest.mark.parametrize("measure", cases.TABLE_MEASURES, ids=lambda measure: measure.name)
@few
@given(tables(), st.booleans())
def test_the_climb_follows_every_tie_or_the_first(measure, table, first_tie):
    variables, rows = table
    merit = slow.scorer(measure.name, rows, [len(each.states) for each in variables])
    expected = slow.climb(merit, len(variables), first_tie)
    rule = Climb(measure, variables, first_tie=first_tie)
    for datasets in both_forms(rows):
        law = first_law(rule.decide(datasets, None))
        assert {numbered(dag): chance for dag, chance in law.items()} == expected
        (drawn,) = first_law(rule.decide(datasets, np.random.default_rng(1)))
        assert numbered(drawn) in expected


@settings(max_examples=20, phases=[Phase.generate])
@given(tables())
def test_the_climb_keeps_to_its_constraints(table):
    def allowed(edges):
        degrees = Counter(child for _, child in edges)
        return (0, 2) in edges and (0, 1) not in edges and max(degrees.values()) <= 1

    variables, rows = table
    merit = slow.scorer("ll", rows, [len(each.states) for each in variables])
    rule = Climb(measures.LL, variables, 1, required=[("0", "2")], forbidden=[("0", "1")])
    law = first_law(rule.decide(both_forms(rows)[0], None))
    expected = slow.climb(merit, len(variables), False, allowed, frozenset({(0, 2)}))
    assert {numbered(dag): chance for dag, chance in law.items()} == expected


@pytest.mark.parametrize("measure", cases.TABLE_MEASURES, ids=lambda measure: measure.name)
@few
@given(tables())
def test_the_best_of_all_dags(measure, table):
    variables, rows = table
    merit = slow.scorer(measure.name, rows, [len(each.states) for each in variables])
    dags = all_dags("012")
    merits = [merit([(int(c), tuple(map(int, ps))) for c, ps in dag.items()]) for dag in dags]
    expected = tuple(at for at, each in enumerate(merits) if slow.at_least(each, max(merits)))
    for datasets in both_forms(rows):
        assert first_law(BestOf(measure, variables, dags).decide(datasets, None)) == {expected: 1}


@pytest.mark.parametrize("measure", [measures.BIC, measures.BDEU], ids=str)
def test_equivalent_first_moves_are_proved_to_tie_without_python(measure, monkeypatch):
    monkeypatch.setattr("exact.scoring.table.TermTable._sign", None)
    rows = np.random.default_rng(0).integers(3, size=(1, 2, 5000))
    rows[0, 1, :2000] = rows[0, 0, :2000]
    rule = Climb(measure, [Variable(name, tuple("xyz")) for name in "AB"])
    law = first_law(rule.decide(Datasets.of_rows(rows), None))
    assert {str(dag): chance for dag, chance in law.items()} == {"[A][B|A]": 0.5, "[A|B][B]": 0.5}


def test_errors_and_the_budget_pass_through_compiled_code():
    variables = [Variable(name, ("x", "y")) for name in "AB"]
    datasets = Datasets.of_rows(np.zeros((1, 2, 3)))
    inexact = measures.additive("inexact", better=measures.LOWER)(lambda cell: 0.5)
    with pytest.raises(InputError, match="gave a float"):
        Climb(inexact, variables).decide(datasets, None)
    with limits(seconds=1e-9), job(), pytest.raises(BudgetError, match="time budget"):
        Climb(measures.BIC, variables).decide(datasets, None)


def test_many_small_terms_that_a_large_one_absorbs_do_not_break_a_tie():
    @measures.additive("absorbed", better=measures.HIGHER)
    def absorbed(cell):
        return [0, Fraction(1, 2**53), 1][cell.total]

    # The two parents hold the same cells in opposite orders, so their doubles differ.
    first = np.array([0, *range(400)])
    rows = np.array([[first, 399 - first, np.zeros(401, int)]])
    states = tuple(map(str, range(400)))
    variables = [Variable("A", states), Variable("B", states), Variable("C", ("x", "y"))]
    rule = BestOf(absorbed, variables, [Dag(C=("A",)), Dag(C=("B",))])
    for datasets in both_forms(list(map(tuple, rows[0].T))):
        assert first_law(rule.decide(datasets, None)) == {(0, 1): 1}
