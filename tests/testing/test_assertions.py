"""What other people's test suites get: assertions that can fail, and strategies."""

import pytest
from hypothesis import find, given, settings

from exact import Model, check, sample, validate
from exact.graphs import cpdag
from exact.sampling import validate_ratio, validate_selection
from exact.testing import (
    assert_consistent,
    assert_equivalent,
    assert_local_optimum,
    assert_optimal,
    assert_passed,
)
from exact.testing.strategies import dags, networks

PARITY = {"A": "0011" * 4, "B": "0101" * 4, "C": "0110" * 4}
ONE, TWO = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")


def test_a_local_optimum_need_not_be_optimal():
    assert_local_optimum("[A][B][C]", PARITY, "bic")
    assert_optimal("[A][B][C|A:B]", PARITY, "bic")
    assert_optimal("[A][B][C]", PARITY, "bic", max_parents=1)
    with pytest.raises(AssertionError, match=r"not optimal: .* is better by 6\.93147"):
        assert_optimal("[A][B][C]", PARITY, "bic")
    with pytest.raises(AssertionError, match="no local optimum"):
        assert_local_optimum("[A][B][C|A]", PARITY, "bic")


def test_graphs_that_differ_say_where():
    with pytest.raises(AssertionError, match="the first has A→C in place of A–C, has B→C"):
        assert_equivalent("[A][B][C|A:B]", "[A][C|A][B|C]")


def test_one_assertion_takes_any_verdict_and_explains_an_inconclusive_one():
    few = validate_selection("1/2", "er", ONE, TWO, 2, w=2, runs=4)
    wrong = validate_ratio(2, "er", ONE, TWO, 2, scores=(0, 0), runs=10_000)
    for verdict, first_line in (few, "inconclusive. Too few runs to tell"), (wrong, "rejected: p"):
        with pytest.raises(AssertionError, match=f"^{first_line}"):
            assert_consistent(verdict)


def test_a_failed_check_shows_its_smallest_case():
    with pytest.raises(AssertionError, match=r"Smallest case: the DAG \[A\]\[B\|A\]"):
        assert_passed(check(lambda parents: [], what="cpdag", cases=5))


def test_the_strategy_of_dags_shrinks_to_a_collider():
    assert len(find(dags(), lambda dag: bool(cpdag(dag).directed)).edges) == 2


@settings(max_examples=15)
@given(networks())
def test_rows_of_any_network_agree_with_it(network):
    assert_consistent(validate(sample(network, 200), network, false_alarm="1e-9"))
