from fractions import Fraction
from itertools import product

import pytest

from exact import InputError, Model, measures
from exact.analysis.counterexamples import counterexample
from tests import cases
from tests.analysis import slow_selection
from tests.analysis.test_corrections import pick, slow_pairs

PR = Fraction(4, 5)


def faults(name, fault, n, ks, pr):
    """The score pairs, or the W ≤ 30, at which the brute force finds the fault."""
    first, second = (Model.symmetric(k, pr) for k in ks)
    if fault == "oversearch":
        slow = slow_selection.ranks(name, first, [second], n, [1])
        gains = [w * slow_selection.picked(slow, w) for w in range(1, 32)]
        return [w for w in range(1, 31) if gains[w] < gains[w - 1]]
    pairs = slow_pairs(name, first, second, n, 0, Fraction(1, 2))
    signs = {s: (pick(name, s, 0), (a > b) - (a < b)) for s, (a, b) in pairs.items()}
    return sorted(
        s for s, (a, b) in signs.items() if (a * b < 0 if fault == "reversal" else a != b)
    )


@pytest.mark.parametrize("fault", ["incoherence", "reversal", "oversearch"])
@pytest.mark.parametrize("name", ["er", "xer", "k2", "bic", "likelihood"])
def test_the_example_is_the_brute_forces_first(name, fault):
    sizes = [(1, 1), (1, 2), *[(2, 1)] * (fault == "oversearch"), (2, 2)]
    trials = ((n, ks, faults(name, fault, n, ks, PR)) for n, ks in product((1, 2), sizes))
    expected = next(((n, ks, where[0]) for n, ks, where in trials if where), None)
    found = counterexample(cases.measure(name), fault, max_n=2, max_k=2, pr=PR).found
    assert (found and (found.n, found.parents, found.scores or found.w)) == expected


@pytest.mark.parametrize(("name", "fault"), [("er", "incoherence"), ("xer", "reversal")])
def test_a_search_of_every_pr_names_one_that_shows_the_fault(name, fault):
    found = counterexample(name, fault, max_k=2).found
    assert found.scores == faults(name, fault, found.n, found.parents, found.pr)[0]


def test_none_within_the_range_says_what_the_range_was():
    result = counterexample("likelihood", max_n=4, max_k=2)
    assert not result
    assert result.method == "exhaustive over N ≤ 4, k ≤ 2 and every pr in (1/2, 1]"
    assert counterexample("likelihood", max_n=4, prior="2/3").found.n == 1
    assert not counterexample("likelihood", max_n=3, shared=1)


def test_a_users_measure_that_needs_theta_is_searched_on_a_grid():
    @measures.additive("surprises", better=measures.HIGHER, uses_theta=True)
    def surprises(cell):
        return cell.counts[cell.theta[1] < cell.theta[0]]

    result = counterexample(surprises, "reversal")
    assert (result.found.n, result.found.pr) == (1, Fraction(3, 5))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"fault": "bias"}, "unknown fault"),
        ({"fault": "oversearch", "prior": 0.9}, "does not depend on a prior"),
        ({"shared": 3}, "shared parents"),
        ({"pr": []}, "at least one pr"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises(InputError, match=words):
        counterexample("er", **options)
