import math
from fractions import Fraction
from itertools import pairwise

import pytest
from flint import fmpq, fmpz
from hypothesis import given
from hypothesis import strategies as st

from exact import Model
from exact.analysis.selection.oversearch import oversearch
from exact.analysis.selection.select import select
from exact.engine.helman.ranks.power_sums import PowerSum
from exact.engine.helman.ranks.sign_runs import sign_changes
from tests import cases

TRENDS = {1: "rises", 0: "is level", -1: "falls"}


def model(k, pr="4/5"):
    return Model.symmetric(k, pr)


def sign(value):
    return (value > 0) - (value < 0)


def power_sum(terms, denominator):
    return PowerSum.of([(fmpz(b), fmpq(c), fmpq(s)) for b, c, s in terms], fmpz(denominator))


coefficients = st.integers(-50, 50) | st.just(0)


@given(st.dictionaries(st.integers(70, 100), st.tuples(coefficients, coefficients), max_size=6))
def test_sign_changes_equal_a_scan_of_every_w(parts):
    terms = [(base, 40 * constant, slope) for base, (constant, slope) in parts.items()]
    signs = [sign(sum((c + s * w) * b**w for b, c, s in terms)) for w in range(2, 700)]
    expected = [(w, now) for w, (was, now) in enumerate(pairwise([None, *signs]), 2) if was != now]
    assert list(sign_changes(power_sum(terms, 100), 2, 699)) == expected
    assert [c for c in sign_changes(power_sum(terms, 100), 2, None) if c[0] < 700] == expected


def test_zeros_and_changes_far_out_are_found():
    far = 10**40
    line = power_sum([(far - 1, -far, 1)], far)
    assert list(sign_changes(line, 2, None)) == [(2, -1), (far, 0), (far + 1, 1)]
    # 1 − 2·(1 − 1/far)^W changes sign at about far·ln 2.
    (_, before), (w, after) = sign_changes(power_sum([(far, 1, 0), (far - 1, -2, 0)], far), 2, None)
    assert (before, w, after) == (-1, 6931471805599453094172321214581765680755, 1)


@given(
    st.sampled_from(cases.NAMES),
    cases.models(),
    st.lists(cases.models(3), min_size=1, max_size=2),
    st.integers(1, 5),
    st.integers(1, 60),
)
def test_stretches_equal_the_steps_of_exact_values(name, truth, rivals, n, q):
    rows = select(cases.measure(name), truth, rivals, n, range(1, q + 1)).rows
    gains = [row.w * row.s for row in rows]
    found = oversearch(cases.measure(name), truth, rivals, n, q)
    steps = [s.trend for s in found.stretches for _ in range(s.start, s.stop)]
    assert steps == [TRENDS[sign(after - before)] for before, after in pairwise(gains)]
    assert [s.gain for s in found.stretches] == [gains[s.stop - 1] for s in found.stretches]
    assert found.best == 1 + gains.index(max(gains))


def test_apparent_error_oversearches():
    rows = select("er", model(1), model(3), 10, [1, 2, 10, 100]).rows
    assert [round(float(r.w * r.s), 6) for r in rows] == [1, 0.960956, 1.307624, 1.784914]
    found = oversearch("er", model(1), model(3), 10)
    assert [fall[:2] for fall in found.falls] == [(1, 2)]
    assert found.best is None


@pytest.mark.parametrize("pr", ["51/100", "9/10", "1"])
def test_likelihood_rises_to_its_limit(pr):
    found = oversearch("likelihood", model(1, pr), model(3, pr), 40)
    assert not found
    assert found.stretches == ((1, None, "rises", (2 * Fraction(pr)) ** 40),)


def test_a_peak_and_an_unbounded_rise():
    found = oversearch("bic", model(2), [model(1), model(2)], 10)
    around = [found.best - 1, found.best, found.best + 1]
    before, peak, after = select("bic", model(2), [model(1), model(2)], 10, around, 10**4).rows
    assert before.p_select.upper < peak.p_select.lower > after.p_select.upper
    assert found.stretches[-1] == (found.best, None, "falls", 0)
    assert oversearch("bic", model(1), model(2), 10).stretches[-1].gain == math.inf
