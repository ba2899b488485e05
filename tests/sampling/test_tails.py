import itertools
import math
from fractions import Fraction

import pytest
from flint import ctx
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from exact.sampling.validation.ratio_counts import RatioChances
from exact.sampling.validation.tails import (
    at_least,
    at_most,
    mean_tail,
    rough_at_least,
    rough_at_most,
)
from exact.values import ball, ball_ends


def chance(hits, runs, p):
    return math.comb(runs, hits) * p**hits * (1 - p) ** (runs - hits)


@given(st.integers(1, 300), st.fractions(0, 1, max_denominator=50), st.data())
def test_tails_enclose_the_plain_sum(runs, p, data):
    hits = data.draw(st.integers(-1, runs + 1))
    upper = sum((chance(k, runs, p) for k in range(max(hits, 0), runs + 1)), Fraction(0))
    with ctx.workprec(192):
        low, high = ball_ends(at_least(hits, runs, p))
        assert at_most(hits - 1, runs, p).overlaps(ball(1 - upper))
        if 0 < p < 1 and runs * p <= hits <= runs:
            assert not mean_tail(Fraction(hits, runs), runs, p) < ball(upper)
    assert low <= upper <= high and high - low <= upper / 10**19
    assert rough_at_least(hits, runs, float(p)) == pytest.approx(float(upper), abs=1e-12)
    assert rough_at_most(hits - 1, runs, float(p)) == pytest.approx(float(1 - upper), abs=1e-12)


@pytest.mark.parametrize(("hits", "p"), [(3, "7e-8"), (30_020_000, "0.3")])
def test_tails_of_a_hundred_million_runs(hits, p):
    with ctx.workprec(192):
        tail = float(at_most(hits, 10**8, Fraction(p)))
    assert tail == pytest.approx(binom.cdf(hits, 10**8, float(p)), rel=1e-8)  # SciPy's accuracy.


@pytest.mark.parametrize("chances", [("1/2", "1/3", "1/12"), ("9/10", "4/5", "3/4")])
def test_a_ratio_is_never_rejected_too_often(chances):
    """Over every outcome of 8 runs, the chance of a p-value of x or less is at most x."""
    runs, counts = 8, RatioChances(*map(Fraction, chances))
    outcomes = {}
    for own, other, joint in itertools.product(range(runs + 1), repeat=3):
        if joint <= other and other and (own or joint):
            estimate = Fraction(own * other, runs * joint) if joint else math.inf
            weight = chance(own, runs, counts.own) * chance(other, runs, counts.other)
            weight *= chance(joint, other, counts.joint / counts.other)
            outcomes[estimate] = outcomes.get(estimate, 0) + weight
    p_values = {each: float(counts.p_value(each, each, runs)) for each in outcomes}
    assert min(p_values.values()) < 0.01
    for level in p_values.values():
        assert sum(outcomes[each] for each, p in p_values.items() if p <= level) <= level
