import pytest
from hypothesis import find, given, settings

from exact.errors import InputError
from exact.oracle import Case
from exact.testing.strategies import models, tables

SEARCH = settings(max_examples=500, derandomize=True, database=None)


@given(tables(max_parents=2, max_states=3, max_rows=6, unseen_states=False))
def test_tables_keep_to_their_limits(case):
    assert len(case.parents) <= 2 and len(case.rows) <= 6 and max(case.cardinalities) <= 3
    assert tuple(len(set(column)) for column in zip(*case.rows, strict=True)) == case.cardinalities


def test_tables_shrink_to_the_smallest_sparse_one():
    found = find(
        tables(), lambda case: case.parents and case.cardinalities[-1] > 2, settings=SEARCH
    )
    assert found == Case((2, 3), [(0, 0)], [0])


@given(models(max_parents=2, max_denominator=5))
def test_models_keep_to_their_limits(model):
    assert model.k <= 2
    assert all(0 <= theta <= 1 and theta.denominator <= 5 for theta, _ in model.groups)


def test_models_include_symmetric_ones_and_those_without_parents():
    assert find(models(), lambda model: model.pr is not None, settings=SEARCH).k == 1
    assert find(models(), lambda model: model.pr is None, settings=SEARCH).k == 0


def test_impossible_limits_are_refused_at_once():
    with pytest.raises(InputError, match="max_rows"):
        tables(max_rows=2, unseen_states=False)
