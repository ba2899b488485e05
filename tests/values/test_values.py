import decimal
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from exact import InputError, limits
from exact.runtime.budget import job
from exact.values import (
    LogSum,
    approximate_text,
    as_fraction,
    as_integer,
    as_value,
    certify,
    exact_text,
    find_level,
    ln,
    log2,
    quotient,
    rising,
    rounded_text,
    working_precision,
)
from exact.values.coprime import coprime_base, exponents_over

BIG, BIGGER = 2**127 - 1, 2**521 - 1
small = st.fractions(-20, 20, max_denominator=6)
positive = st.integers(1, 60) | st.sampled_from([BIG, BIG * BIGGER, BIGGER**2, 1009 * BIG])


@st.composite
def values(draw, logarithm=ln):
    terms = draw(st.lists(st.tuples(small, positive), max_size=4))
    return draw(small) + sum(c * logarithm(n) for c, n in terms)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("4/5", Fraction(4, 5)),
        (0.1, Fraction(1, 10)),
        (np.float64(0.8), Fraction(4, 5)),
        (sympy.Rational(1, 3), Fraction(1, 3)),
        (" 1E6 ", 10**6),
        ("10^-2", Fraction(1, 100)),
        ("1/2^4", Fraction(1, 16)),
        ("−.5", Fraction(-1, 2)),
        (1e-30, Fraction(1, 10**30)),
    ],
)
def test_numbers_are_read_exactly(typed, value):
    assert as_fraction(typed) == value


@pytest.mark.parametrize(
    "typed",
    [
        "",
        ".",
        "1/0",
        "1/2/3",
        "--1",
        "0,8",
        "nan",
        float("inf"),
        "1e999999999",
        "9^9^9",
        "2^99999999",
        "0^-1",
        True,
        None,
        "٣",
        "__import__('os')",
    ],
)
def test_odd_numbers_are_refused(typed):
    with pytest.raises(InputError):
        as_fraction(typed)


def test_long_integers_go_in_and_out_without_touching_the_limit():
    limit, value = sys.get_int_max_str_digits(), Fraction(7**9000, 3**9500)
    assert as_value(exact_text(value)) == value
    with pytest.raises(InputError, match="whole number"):
        as_integer(value, "N")
    assert sys.get_int_max_str_digits() == limit


@given(st.fractions() | st.fractions(max_denominator=8), st.integers(-40, 40), st.integers(1, 20))
def test_rounding_agrees_with_the_decimal_module(value, scale, digits):
    value *= Fraction(10) ** scale
    modes = {
        "even": decimal.ROUND_HALF_EVEN,
        "down": decimal.ROUND_FLOOR,
        "up": decimal.ROUND_CEILING,
    }
    for mode, rounding in modes.items():
        expected = decimal.Context(digits, rounding).divide(value.numerator, value.denominator)
        assert decimal.Decimal(rounded_text(value, digits, mode)) == expected


def test_rounding_ties_and_carries():
    cases = [(Fraction(1, 8), 2), (Fraction(3, 8), 2), (Fraction(9995, 10), 3), (10**17, 17)]
    assert [rounded_text(*case) for case in cases] == ["0.12", "0.38", "1000", "1e+17"]


@given(values() | values(log2))
def test_values_survive_text_pickle_and_sympy(value):
    assert as_value(exact_text(value)) == value == pickle.loads(pickle.dumps(value))
    expected = sympy.N(sympy.S(value), 60)
    assert abs(sympy.Float(approximate_text(value, 40), 60) - expected) <= abs(expected) / 10**39


@given(values(), values())
def test_order_agrees_with_high_precision(left, right):
    gap = sympy.N(sympy.S(left), 80) - sympy.N(sympy.S(right), 80)
    if abs(gap) > sympy.Float("1e-60"):
        assert (left < right, left > right, left == right) == (bool(gap < 0), bool(gap > 0), False)
    assert left + right - right == left and hash(left + right - right) == hash(left)


def test_equality_needs_no_factoring():
    whole, parts = ln(BIG * BIGGER * 1009), ln(BIG) + ln(BIGGER) + ln(1009)
    assert whole == parts and hash(whole) == hash(parts) and not whole < parts
    assert whole - parts == 0 and isinstance(whole - parts, Fraction)


def test_order_is_right_where_floats_tie():
    assert float(ln(10**60)) == float(ln(10**60 + 1))
    assert ln(10**60) < ln(10**60 + 1)
    assert log2(2**300 - 1) < 300 < log2(2**300 + 1)


def test_binary_logarithms_of_powers_of_two_are_rational():
    assert log2(Fraction(1, 8)) == -3 and isinstance(ln(8), LogSum)
    with pytest.raises(InputError, match="mix"):
        as_value("ln(3) + log2(3)")


@given(st.lists(st.integers(1, 10**6), max_size=8))
def test_a_coprime_base_generates_its_integers(integers):
    base = coprime_base(integers)
    assert all(sympy.gcd(a, b) == 1 for a in base for b in base if a < b)
    for integer in integers:
        assert sympy.prod(b**e for b, e in exponents_over(integer, base).items()) == integer


@given(st.fractions(Fraction(1, 9), 9, max_denominator=9), st.integers(0, 9))
def test_rising_factorials(start, length):
    assert rising(start, length).fraction() == sympy.rf(sympy.Rational(start), length)


@given(st.integers(), st.integers(min_value=1))
def test_quotient_is_a_plain_reduced_fraction(top, bottom):
    value = quotient(top, bottom)
    assert value.as_integer_ratio() == Fraction(top, bottom).as_integer_ratio()
    assert type(value.numerator) is int


def test_certified_digits_survive_cancellation():
    enclosure = certify(lambda: (1 + arb(10) ** -80).log(), 100)
    with mpmath.workdps(300):
        expected = Fraction(mpmath.nstr(mpmath.log1p(mpmath.mpf(10) ** -80), 280))
    assert enclosure.lower <= expected <= enclosure.upper
    assert approximate_text(enclosure, 100) == rounded_text(expected, 100)


def test_typed_scores_find_their_level():
    levels = [Fraction(1, 6), Fraction(1, 2), ln(2), ln(Fraction(201, 100)), ln(3)]
    typed = ["1/6", 0.5, "0.693", "1.1", "1.098612", "1*ln(3)", "0.2", "1.09", "1*log2(3)"]
    assert [find_level(levels, text) for text in typed] == [0, 1, 2, 4, 4, 4, None, None, None]
    with pytest.raises(InputError, match="ambiguous"):
        find_level(levels, "0.7")


def test_comparing_logarithms_inside_and_outside_a_precision_cannot_deadlock():
    """One thread holds the precision, while another computes a cached bound and waits for it."""

    def hold_precision():
        with working_precision(64):
            waiting.start()
            waiting.join(0.05)
            return ln(5) < 2

    with limits(5), job():
        waiting = threading.Thread(target=copy_context().run, args=(lambda: ln(3) < 2,))
        assert ThreadPoolExecutor(1).submit(hold_precision).result(timeout=4)
