"""Exact numbers and enclosures among Python's own numbers, and across threads."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st

from exact import InputError, Model, distribution
from exact.errors import quoted
from exact.values import (
    Enclosure,
    Tiny,
    as_fraction,
    as_integer,
    certify,
    ln,
    power,
    working_precision,
)
from exact.values.algebra.algebraic import Algebraic
from tests.profiles import size

ROOT_TWO = Algebraic((-2, 0, 1), Fraction(1), Fraction(2))
THIRD = Enclosure(Fraction(33333, 10**5), Fraction(33334, 10**5), 4)
TINY = Tiny(Enclosure(Fraction(249999, 10**5), Fraction(250001, 10**5), 4), -(10**30))


@given(st.integers(2, 10**6), st.fractions(-9, 9, max_denominator=99), st.integers(0, size(30, 80)))
def test_a_logarithm_is_rounded_as_mpmath_rounds_it(integer, shift, places):
    value = ln(integer) + shift
    with mpmath.workdps(150):
        truth = mpmath.log(integer) + mpmath.mpmathify(shift)
        rounded = Fraction(int(mpmath.nint(truth * 10**places)), 10**places)
    assert round(value, places) == Fraction(f"{value:.{places}f}") == rounded
    with mpmath.workdps(places + 1):
        assert mpmath.mpf(value) == +truth


@pytest.mark.parametrize("value", [ln(3), ROOT_TWO, THIRD, TINY], ids=repr)
def test_floats_can_be_compared_from_either_side(value):
    assert -math.inf < value < math.inf and 0.0 <= value <= np.float32(1.5)
    assert np.int64(2) > value > Fraction(0) and not value >= 2.0
    assert not (value < math.nan or value >= math.nan)
    assert f"{value:>7.3f}" == f"{float(value):>7.3f}"
    assert f"{value}" == str(value) and round(value) == round(float(value))
    with pytest.raises(TypeError):
        value < "1"  # noqa: B015


def test_a_float_counts_as_its_exact_binary_value():
    # ln 2 = 0.693147180559945309..., and the nearest float is 0.693147180559945286...
    assert math.log(2) < ln(2) < math.nextafter(math.log(2), 1)


def test_bounds_decide_a_comparison_or_refuse_it():
    assert TINY < 5e-324 < THIRD < ln(2) and TINY < THIRD and ln(2) > TINY
    assert Tiny(TINY.mantissa, TINY.exponent - 1) < TINY
    for inside in (1 / 3, THIRD):
        with pytest.raises(InputError, match="too wide"):
            inside < THIRD  # noqa: B015
    assert f"{TINY:.2e}" == f"2.5e-{10**30}" and f"{TINY:.2f}" == "0.00"


def test_every_kind_converts_in_any_context_of_mpmath():
    mp = mpmath.MPContext()
    mp.dps = 60
    assert mp.mpf(ROOT_TWO) == mp.sqrt(2)
    assert mp.mpf(power(Fraction(2, 3), 50)) == mp.mpf(2**50) / 3**50
    assert mp.mpf(THIRD) == mp.mpf("0.333335")
    assert mp.almosteq(mp.mpf(TINY) / mp.mpf(10) ** TINY.exponent, 2.5)


def test_numpy_integers_in_a_fraction_do_not_overflow():
    pr = Fraction(np.int64(4), np.int64(5))
    assert as_fraction(pr) ** 40 == Fraction(4, 5) ** 40
    ours, theirs = (distribution("er", Model.symmetric(1, each), 30) for each in (pr, "4/5"))
    assert repr(ours) == repr(theirs)


def test_a_huge_integer_prints():
    huge = as_integer("1e5000", "the seed")
    assert str(huge) == f"{huge}" == f"{huge:,}".replace(",", "") == "1" + "0" * 5000
    assert "digits" in quoted(10**5000)


def test_threads_neither_see_nor_leave_each_others_precision():
    def precisions_seen(bits):
        seen = set()
        for _ in range(20):
            with working_precision(bits):
                threading.Event().wait(0.0005)
                seen.add(ctx.prec)
        return seen, certify(lambda: arb(2).sqrt(), bits)

    before, asked = ctx.prec, [20, 70, 300, 900]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(precisions_seen, asked))
    assert together == [({bits}, certify(lambda: arb(2).sqrt(), bits)) for bits in asked]
    assert ctx.prec == before
