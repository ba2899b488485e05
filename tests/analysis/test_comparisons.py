"""Ratios, odds, coherence and regret, against their definitions on the brute force."""

import math
import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import InputError, Model, compare, measures
from exact.engine.helman import score_pairs
from exact.engine.helman.joint.sign_filter import scan_factors
from exact.engine.helman.joint.violations import scan_expanded
from exact.engine.helman.needs import Odds
from exact.problems import ModelProblem
from tests.cases import NAMES, measure, models, rows_within_reach, slow_joint

priors = st.sampled_from([Fraction(1, 2), Fraction(1, 2), Fraction(9, 10), Fraction(1, 3)])


def divided(top, bottom):
    return top / bottom if bottom else math.inf if top else None


def evaluation_ratio(own, other, score, given_score):
    """P(score | own true)/P(score | other true, given_score); both laws list their truth first."""
    condition = sum(chance for (truth, _), chance in other.items() if truth == given_score)
    if condition == 0:
        return None
    when_true = sum(chance for (truth, _), chance in own.items() if truth == score)
    return divided(when_true, other.get((given_score, score), 0) / condition)


@settings(max_examples=120)
@given(st.sampled_from(NAMES), models(), models(), st.integers(0, 1), priors)
def test_everything_follows_its_definition(name, first, second, shared, prior):
    shared = min(shared, first.k, second.k)
    n = rows_within_reach(first, second, shared, datasets=1100)
    forward = slow_joint(name, first, second, n, shared)
    backward = slow_joint(name, second, first, n, shared)
    pair = compare(measure(name), first, second, n, shared=shared, prior=prior)
    rows = pair.rows()
    assert [row.scores for row in rows] == sorted({*forward, *(key[::-1] for key in backward)})
    regret, violating = Fraction(0), []
    for row in rows:
        v, w = row.scores
        own, other = forward.get((v, w), Fraction(0)), backward.get((w, v), Fraction(0))
        assert row.odds == divided(own, other)
        assert row.ratios == (
            evaluation_ratio(forward, backward, v, w),
            evaluation_ratio(backward, forward, w, v),
        )
        ours, theirs = prior * own, (1 - prior) * other
        assert row.posterior == ours / (ours + theirs)
        wins = v != w and (v < w) == (measure(name).better is measures.LOWER)
        regret += max(ours, theirs) - ((ours + theirs) / 2 if v == w else ours if wins else theirs)
        agrees = ours == theirs if v == w else ours > theirs if wins else ours < theirs
        assert row.coherent == agrees
        violating += [row] * (not agrees)
    verdict = pair.coherence()
    assert (verdict.coherent, verdict.regret) == (not violating, regret)
    assert verdict.witness == next(iter(violating), None)


@given(st.sampled_from(NAMES), models(), models(), st.integers(1, 5))
def test_swapping_the_models_mirrors_every_row(name, first, second, n):
    mirrored = {row.scores[::-1]: row for row in compare(measure(name), second, first, n).rows()}
    for row in compare(measure(name), first, second, n).rows():
        assert mirrored.pop(row.scores).ratios == row.ratios[::-1]
        if all(row.probabilities):
            assert row.odds == row.ratios[0] / row.ratios[1]
    assert not mirrored


@given(models(3), models(3), st.integers(1, 5))
def test_likelihood_is_coherent_for_any_theta(first, second, n):
    verdict = compare("likelihood", first, second, n).coherence()
    assert verdict.coherent and verdict.regret == 0


@settings(max_examples=150)
@given(
    st.sampled_from(NAMES),
    models(3),
    models(3),
    st.integers(1, 7),
    priors,
    st.sampled_from([1, -1]),
)
def test_scanning_the_factors_equals_scanning_every_pair(name, first, second, n, prior, direction):
    problem = ModelProblem.of(measure(name), first, second, n)
    pairs = score_pairs(problem, Odds.FEW)
    arguments = (pairs, *pairs.posterior_scales(prior)[:2], direction)
    assert scan_factors(*arguments) == scan_expanded(*arguments)


@pytest.mark.parametrize(
    ("name", "pr", "n"),
    [("k2", "4/5", 12), ("er", 1 - Fraction(1, 10**30), 30), ("xer", "0.500000000001", 20)],
)
def test_scanning_the_factors_with_extreme_weights(name, pr, n):
    problem = ModelProblem.of(name, Model.symmetric(2, pr), Model.symmetric(4, pr), n)
    pairs = score_pairs(problem, Odds.FEW)
    arguments = (pairs, *pairs.posterior_scales(Fraction(1, 2))[:2], 1)
    assert scan_factors(*arguments) == scan_expanded(*arguments)


def test_impossible_scores_are_named():
    pair = compare("er", Model.symmetric(1, 1), Model.symmetric(2, 1), 4)
    with pytest.raises(InputError, match="second model cannot score '7'"):
        pair.odds(0, 7)
    with pytest.raises(InputError, match="cannot occur together"):
        pair.odds(1, 1)


@pytest.mark.parametrize("name", ["bic", "k2", "mdl"])
def test_a_returned_score_is_recognized_as_a_float_and_from_sympy(name):
    pair = compare(measure(name), Model.symmetric(1, 0.8), Model.symmetric(2, 0.8), 5)
    for row in pair.rows():
        assert pair.row(*map(float, row.scores)) == row == pair.row(*map(sympy.S, row.scores))


def test_results_pickle_and_print_at_any_length():
    verdict = compare("er", Model.symmetric(1, "1e-900"), Model.symmetric(2, 0.8), 6).coherence()
    assert "probabilities=(≈" in repr(verdict.witness)
    assert pickle.loads(pickle.dumps(verdict)).comparison.coherence().regret == verdict.regret
