import math
from fractions import Fraction

import pytest
import sympy
from flint import fmpq, fmpq_poly
from hypothesis import given
from hypothesis import strategies as st

from exact import InputError
from exact.values.algebra.algebraic import rational_between, real_roots, sign_at
from exact.values.algebra.polynomial_signs import (
    NEGATIVE,
    POSITIVE,
    STRENGTHS,
    ZERO,
    Interval,
    counterexample,
    sign_chart,
    signs_on,
    where,
)

X = fmpq_poly([0, 1])
WIDE = Interval(Fraction(-2), Fraction(2))
factors = st.lists(st.integers(-5, 5), min_size=1, max_size=4).filter(any).map(fmpq_poly)
polynomials = st.lists(factors, min_size=1, max_size=3).map(lambda fs: math.prod(fs) * fs[0] / 3)


def root(polynomial):
    (only,) = real_roots(polynomial, Fraction(0), Fraction(2))
    return only


@given(polynomials)
def test_roots_are_sympys(polynomial):
    theirs = sympy.Poly([int(c) for c in polynomial.numer().coeffs()][::-1], sympy.Symbol("x"))
    expected = sorted({float(r) for r in theirs.real_roots() if -2 <= float(r) <= 2})
    found = real_roots(polynomial, WIDE.lower, WIDE.upper)
    assert [float(r) for r in found] == pytest.approx(expected, rel=1e-13)
    assert all(sign_at(polynomial, r) == 0 for r in found)


@given(polynomials)
def test_the_chart_gives_every_point_its_sign_once(polynomial):
    chart = sign_chart(polynomial, WIDE)
    for top in range(-24, 25):
        value = polynomial(fmpq(top, 12))
        signs = [sign for part, sign in chart if Fraction(top, 12) in part]
        assert signs == [(value > 0) - (value < 0)]


def test_a_touching_irrational_root_is_seen():
    square = (2 * X**2 - 1) ** 2
    assert signs_on(square, STRENGTHS) == POSITIVE | ZERO
    assert where(square, POSITIVE | ZERO, STRENGTHS) == [STRENGTHS]
    assert sympy.S(counterexample(square, POSITIVE, STRENGTHS)) == sympy.sqrt(2) / 2
    assert counterexample(square + fmpq(1, 10**60), POSITIVE, STRENGTHS) is None
    assert len(where(square - fmpq(1, 10**60), NEGATIVE, STRENGTHS)) == 1


def test_open_ends_are_left_out():
    assert signs_on(2 * X - 1, STRENGTHS) == POSITIVE
    assert counterexample(1 - X, POSITIVE, STRENGTHS) == 1
    assert signs_on(fmpq_poly(), STRENGTHS) == ZERO


def test_algebraic_ends():
    two, three = root(X**2 - 2), root(X**2 - 3)
    between = Interval(two, three, includes_lower=False)
    assert signs_on(X**4 - 4, between) == POSITIVE
    assert signs_on(X**2 - 3, between) == NEGATIVE | ZERO
    assert sign_at(X**3 - 3, two) == -1


def test_order_and_equality_are_exact():
    two, near = root(X**2 - 2), root(X**2 - 2 - fmpq(1, 10**50))
    assert two < rational_between(two, near) < near
    assert two == real_roots((X**2 - 2) * (X + 7), Fraction(1, 3), Fraction(5))[0] != near
    assert len(set(real_roots(X**2 - 2, WIDE.lower, WIDE.upper))) == 2
    assert two.enclosure(30).lower ** 2 < 2 < two.enclosure(30).upper ** 2
    assert two.polynomial_text("pr") == "1*pr^2 - 2"


def test_an_empty_interval_is_refused():
    with pytest.raises(InputError, match="empty"):
        Interval(Fraction(1), Fraction(1), includes_lower=False)
