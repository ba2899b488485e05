from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import InputError, Model, compare
from exact.analysis.coherence.thresholds import strength, thresholds
from exact.values.algebra.polynomial_signs import STRENGTHS
from tests import cases
from tests.analysis.test_corrections import PRIORS, pick, slow_pairs

NAMES = [name for name in cases.NAMES if name != "likelihood"]


def within(point, parts):
    return any(point in part for part in parts)


@settings(max_examples=30)
@given(st.sampled_from(NAMES), st.integers(1, 2), st.integers(0, 1), PRIORS)
def test_intervals_agree_with_the_brute_force_at_single_points(name, k, shared, prior):
    n = cases.rows_within_reach(Model.symmetric(k, 1), Model.symmetric(2, 1), shared, 600)
    found = thresholds(cases.measure(name), k, 2, n, shared=shared, prior=prior)
    for pr in (Fraction(51, 100), Fraction(4, 5), Fraction(1)):
        pairs = slow_pairs(name, Model.symmetric(k, pr), Model.symmetric(2, pr), n, shared, prior)
        signs = {s: (pick(name, s, 0), (a > b) - (a < b)) for s, (a, b) in pairs.items()}
        assert set(signs) <= {row.scores for row in found.rows}
        for row in found.rows:
            by_score, by_posterior = signs.get(row.scores, (0, 0))
            assert within(pr, row.coherent) == (by_score == by_posterior)
            assert within(pr, row.unreversed) == (by_score * by_posterior >= 0)
        assert within(pr, found.coherent) == all(a == b for a, b in signs.values())
        assert within(pr, found.unreversed) == all(a * b >= 0 for a, b in signs.values())


def test_the_odds_cross_1_at_an_algebraic_end():
    (part,) = thresholds("er", 1, 5, 10, scores=(1, 0)).coherent
    near = part.lower.enclosure(30)
    before, after = (
        compare("er", Model.symmetric(1, pr), Model.symmetric(5, pr), 10).odds(1, 0)
        for pr in (near.lower, near.upper)
    )
    assert before > 1 > after
    assert (part.includes_lower, part.upper, part.includes_upper) == (False, 1, True)


def test_likelihood_is_coherent_throughout_with_equal_priors_only():
    assert thresholds("likelihood", 1, 4, 12).coherent == (STRENGTHS,)
    # One more hit outweighs prior odds of 3 once pr/(1 − pr) > 3.
    (part,) = thresholds("likelihood", 1, 4, 5, prior="3/4").unreversed
    assert (part.lower, part.upper) == (Fraction(3, 4), 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("er", Model.symmetric(1, 0.8), Model.symmetric(2, 0.8), 3), "one symbol"),
        (("er", 1, Model.symmetric(2, sympy.Symbol("x")), 3), "one symbol"),
        (("er", 1, Model.of([2 * strength(), 0]), 3), "not a probability"),
        (("likelihood", 1, Model.symmetric(2, 0.8), 3), "both models"),
        (("er", 1, 2, 3, (9, 0)), "cannot score"),
        (("er", 1, 2, 3, (0,)), "must be a pair"),
    ],
)
def test_bad_arguments(arguments, words):
    with pytest.raises(InputError, match=words):
        thresholds(*arguments)
