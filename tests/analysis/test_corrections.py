import math
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import Model, limits, measures
from exact.analysis.coherence.penalties import penalties
from tests import cases

PRIORS = st.sampled_from([Fraction(1, 2), Fraction(1, 2), Fraction(4, 5), Fraction(1, 3)])


def slow_pairs(name, first, second, n, shared, prior):
    """{scores: (P(first true, scores), P(second true, scores))}."""
    forward = cases.slow_joint(name, first, second, n, shared)
    backward = {
        pair[::-1]: p for pair, p in cases.slow_joint(name, second, first, n, shared).items()
    }
    return {
        pair: (prior * forward.get(pair, 0), (1 - prior) * backward.get(pair, 0))
        for pair in {*forward, *backward}
    }


def advantage(name, first, second):
    """The second model's; None where both score 0."""
    measure = measures.named(name)
    if not measure.is_product:
        return first - second if measure.better is measures.LOWER else second - first
    if first and second:
        return measures.ln(second / first)
    return None if first == second else math.inf if second else -math.inf


def pick(name, scores, penalty):
    """1 for the first model, −1 for the second and 0 for a coin."""
    gap = advantage(name, *scores)
    if isinstance(gap, float):
        return -1 if gap > 0 else 1
    return 0 if gap is None else (gap < penalty) - (gap > penalty)


def accuracy(name, pairs, penalty):
    picks = {scores: pick(name, scores, penalty) for scores in pairs}
    return sum((a + b + picks[scores] * (a - b)) / 2 for scores, (a, b) in pairs.items())


@settings(max_examples=80)
@given(st.sampled_from(cases.NAMES), cases.models(), cases.models(), PRIORS, st.data())
def test_every_figure_equals_a_trial_of_every_penalty(name, first, second, prior, data):
    shared = data.draw(st.integers(0, min(first.k, second.k)))
    n = cases.rows_within_reach(first, second, shared, 600)
    found = penalties(
        cases.measure(name), first, second, n, shared=shared, prior=prior, beside=["bic"]
    )
    pairs = slow_pairs(name, first, second, n, shared, prior)
    gaps = {advantage(name, *scores) for scores in pairs} - {None, math.inf, -math.inf}
    gaps = sorted(gaps | {Fraction(0)})
    trials = [gaps[0] - 1, *gaps, *((a + b) / 2 for a, b in pairwise(gaps)), gaps[-1] + 1]
    assert found.raw == accuracy(name, pairs, 0)
    assert found.penalized == max(accuracy(name, pairs, t) for t in trials)
    assert found.best_rule == sum(map(max, pairs.values()))
    for t in trials:
        assert (accuracy(name, pairs, t) == found.penalized) == any(b.allows(t) for b in found.best)
        wrong = {s for s, (a, b) in pairs.items() if pick(name, s, t) != (a > b) - (a < b)}
        assert (not wrong) == (found.coherent is not None and found.coherent.allows(t))
        assert found.coherent or wrong & set(found.obstacle)
    others = {
        each: slow_pairs(each, first, second, n, shared, prior) for each in ("bic", "likelihood")
    }
    assert found.criteria == {"bic": accuracy("bic", others["bic"], 0)}
    assert found.best_rule <= found.ceiling == sum(map(max, others["likelihood"].values()))


def test_a_measure_for_which_a_lower_product_is_better():
    @measures.product("inverse", better=measures.LOWER)
    def inverse(cell):
        return 1 / measures.K2.of_cell(cell)

    models = Model.symmetric(1, 0.8), Model.symmetric(2, 0.8)
    ours, usual = (penalties(measure, *models, 6, beside=[]) for measure in (inverse, "k2"))
    assert (ours.raw, ours.penalized, ours.best) == (usual.raw, usual.penalized, usual.best)


def test_advantages_closer_than_their_marks_are_still_told_apart():
    @measures.additive("faint", better=measures.LOWER)
    def faint(cell):
        return Fraction(min(cell.counts), 10**50)

    models = Model.symmetric(1, 0.8), Model.symmetric(3, 0.8)
    ours, usual = (penalties(measure, *models, 10, beside=[]) for measure in (faint, "er"))
    assert [end * 10**50 for end in ours.best[0]] == list(usual.best[0])


@pytest.mark.parametrize("name", ["aic", "bic"])
def test_a_criterion_past_the_budget_leaves_the_rest(name):
    with limits(seconds=20):
        found = penalties("er", Model.symmetric(1, 0.8), Model.symmetric(6, 0.8), 70, beside=[name])
    assert found.criteria == {name: None}
    assert found.raw < found.penalized < found.ceiling
    assert "past the budget" in repr(found)
