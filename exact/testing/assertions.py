"""Assertions about graphs, searches, simulations and whole checks."""

from typing import Any

from exact.errors import InputError
from exact.formats.dags import read_cpdag
from exact.graphs.equivalence import differences
from exact.measures import Measure, named
from exact.oracle.checking.findings import Check
from exact.oracle.learning.learn import learn
from exact.results import readable
from exact.sampling.validation.verdicts import SimulationVerdict


def assert_optimal(graph: object, data: object, measure: Measure | str, **options: Any) -> None:
    """Assert that no DAG scores better than `graph` on the table `data`, by `measure`.

    `graph` is a DAG or a CPDAG, in any form that `learn` takes as `against`. `options` go to
    `learn`, such as `alpha`, `max_parents` or `states`.

    >>> assert_optimal("[A][B|A]", {"A": "xxxyyy", "B": "uuuvvv"}, "bic")
    """
    __tracebackhide__ = True
    (row,) = learn(data, [named(measure)], against=graph, **options).rows
    assert row.against
    if not row.against.optimal:
        gap = readable(row.against.gap, 6)
        raise AssertionError(
            f"{row.against.structure} is not optimal: {row.dag} is better by {gap}"
        )


def assert_local_optimum(
    graph: object, data: object, measure: Measure | str, **options: Any
) -> None:
    """Assert that adding, deleting or reversing one edge of `graph` cannot improve its score.

    `data`, `measure` and `options` are as in `assert_optimal`.

    >>> assert_local_optimum("[A][B|A]", {"A": "xxxyyy", "B": "uuuvvv"}, "bic")
    """
    __tracebackhide__ = True
    (row,) = learn(data, [named(measure)], search="climb", against=graph, **options).rows
    assert row.against
    dag, move = row.against.structure, row.against.move
    if move:
        better = f"{move.made_on(dag)} is better by {readable(row.against.gain, 6)}"
        raise AssertionError(f"{dag} is no local optimum: {better}")


def assert_equivalent(first: object, second: object) -> None:
    """Assert that the graphs `first` and `second` state the same independences.

    >>> assert_equivalent("[A][B|A]", {"A": ["B"], "B": []})
    """
    __tracebackhide__ = True
    if found := differences(read_cpdag(first), read_cpdag(second)):
        raise AssertionError(f"the graphs are not equivalent: the first {', '.join(found)}")


def assert_consistent(verdict: SimulationVerdict) -> None:
    """Assert that a `verdict` on counts, a probability, a ratio, S(W) or rows is an agreement.

    An inconclusive one fails too, and the first line of the message says why.

    >>> from exact import sample, validate
    >>> assert_consistent(validate(sample("example", 100), "example"))
    """
    __tracebackhide__ = True
    if not isinstance(verdict, SimulationVerdict):
        raise InputError(f"expected the result of a validation, not a {type(verdict).__name__}")
    verdict.assert_consistent()


def assert_passed(result: Check) -> None:
    """Assert that the `result` of `check` compared everything, and found no fault.

    >>> from exact import check
    >>> assert_passed(check(lambda parents: [], what="cpdag", cases=2))
    """
    __tracebackhide__ = True
    if not result.passed:
        raise AssertionError(
            f"the check of {result.title}: {result.outcome}\n\n{result.report().text()}"
        )
