"""The modular routes and the cut-offs, against the plain series."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import Model, compare, joint
from exact.engine.helman.tables.multiplication import columns_of
from exact.engine.helman.tables.score_tables import TableQuestion, score_table
from exact.engine.helman.tables.weights import WeightScale
from tests.cases import NAMES, measure, models
from tests.engine.test_engine import crowded, lopsided
from tests.profiles import size

ON_A_LINE = [measure("er"), measure("xer"), measure("bd0"), lopsided]


def assert_routes_agree(question, route):
    groups, bound = question.cell_groups()
    expected = columns_of(groups, question.n, bound, True, "sparse")
    assert columns_of(groups, question.n, bound, True, route) == expected


@pytest.mark.parametrize("route", ["arrays", "compiled"])
@given(
    st.sampled_from(ON_A_LINE),
    models(3),
    st.integers(1, size(12, 30)),
    st.booleans(),
    st.none() | st.integers(0, 3),
)
def test_modular_routes_equal_the_series(route, scored_by, model, n, is_true, worst):
    scaling = WeightScale.of(model, n) if is_true else None
    assert_routes_agree(TableQuestion(scored_by, model, n, scaling, worst), route)


@pytest.mark.parametrize("route", ["arrays", "compiled"])
@pytest.mark.parametrize(
    ("name", "k", "n"),
    [("er", 3, 41), ("er", 6, 17), ("er", 8, 14), ("xer", 70, 20), ("bd0", 5, 50)],
)
def test_modular_routes_with_many_primes(route, name, k, n):
    model = Model.symmetric(k, "0.7919")
    assert_routes_agree(TableQuestion(measure(name), model, n, WeightScale.of(model, n)), route)


@settings(max_examples=size(120, 500))
@given(
    st.sampled_from([*map(measure, NAMES), lopsided, crowded]),
    models(3),
    st.integers(1, size(7, 10)),
    st.data(),
)
def test_a_cut_table_is_whole_up_to_its_score(scored_by, model, n, data):
    def rows(worst):
        table = score_table(TableQuestion(scored_by, model, n, WeightScale.of(model, n), worst))
        return dict(zip(table.levels, table.weights.tolist(), strict=True))

    whole = rows(None)
    best_first = sorted(whole, reverse=scored_by.better.value == "higher")
    index = data.draw(st.integers(0, len(whole) - 1))
    cut = rows(best_first[index])
    assert set(best_first[: index + 1]) <= set(cut)
    assert all(whole[level] == weights for level, weights in cut.items())


@pytest.mark.parametrize("name", ["er", "xer", "bd0", "k2", "mdl", "likelihood"])
def test_one_score_pair_equals_its_row_of_the_whole(name):
    first, second = Model.symmetric(1, "4/5"), Model.symmetric(2, "2/3")
    rows = compare(measure(name), first, second, 15).rows()
    for row in (rows[0], rows[len(rows) // 3], rows[-1]):
        assert compare(measure(name), first, second, 15).row(*row.scores) == row
        assert (
            joint(measure(name), first, second, 15).probability(*row.scores) == row.probabilities[0]
        )


@pytest.mark.parametrize(("name", "best"), [("ml", "1"), ("k2", "1/61"), ("k2", "0.0163934")])
def test_the_best_pair_is_in_reach_far_past_the_whole_table(name, best):
    both = joint(name, Model.symmetric(3, 1), Model.symmetric(1, 1), 60)
    # K2 is best with every row in one cell; ml is best with the rival's two cells pure.
    expected = Fraction(2**61 + 2**61 - 4, 4**60) if name == "ml" else Fraction(16, 16**60)
    assert both.probability(best, best) == expected
