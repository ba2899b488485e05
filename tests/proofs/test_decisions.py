from fractions import Fraction

import pytest
import sympy
from flint import fmpq_poly
from sympy import oo

from exact.values import Enclosure, ln
from exact.values.algebra.polynomial_signs import POSITIVE, ZERO
from proofs.checking.decisions import decide
from proofs.checking.obligations import (
    AtMost,
    Equal,
    Exceeds,
    Frequency,
    Identity,
    Less,
    Limit,
    Not,
    Positive,
    Printed,
    Sampled,
    Sign,
    Some,
)

x, y = sympy.symbols("x y", positive=True)
n = sympy.Symbol("n", integer=True, nonnegative=True)
PR = fmpq_poly([0, 1])
TWO_THIRDS = Fraction(2, 3)
ONE_TO_THREE = Enclosure(Fraction(1), Fraction(3), 1)
YES, NO, OPEN = Less("", 1, 2), Less("", 2, 1), Less("", ONE_TO_THREE, 2)
# One standard error is 0.005.
COIN = Frequency(Fraction(1, 2), 10**4)
RARE = Frequency(Fraction(1, 1000), 10**4)


@pytest.mark.parametrize(
    "obligation, truth",
    [
        (Equal("", {1: TWO_THIRDS}, {1: Fraction(4, 6)}), True),
        (Equal("", ln(6), ln(2) + ln(3)), True),
        (Equal("", TWO_THIRDS, TWO_THIRDS + Fraction(1, 10**50)), False),
        (Equal("", None, None), False),
        (Equal("", [0.5], [0.5]), None),
        (Less("", 1, 1), False),
        (AtMost("", 1, 1), True),
        (Less("", 1, float("inf")), True),
        (Less("", 1, None), False),
        (Less("", 0.1, 0.2), None),
        (Less("", ONE_TO_THREE, 4), True),
        (Less("", ONE_TO_THREE, 1), False),
        (OPEN, None),
        (Sign("", 2 * PR - 1, POSITIVE), True),
        (Sign("", (10**9 * PR - 777_777_777) ** 2, POSITIVE), False),
        (Sign("", (2 * PR**2 - 1) ** 2, POSITIVE | ZERO), True),
        (Identity("", (x + y) ** 2, x * x + 2 * x * y + y * y), True),
        (Identity("", (x + y) ** 2, x * x + y * y), False),
        # It vanishes at every trial value, which must not count as a proof.
        (Identity("", n * (n - 1) * (n - 2) * (n - 5), 0), None),
        (Identity("", x * 0.5, x / 2 + x * 1e-30), None),
        (Positive("", x / (1 + x)), True),
        (Positive("", n), False),
        (Positive("", n, or_zero=True), True),
        (Positive("", 1000 - x), None),
        (Limit("", x / (1 + x), x, oo, 1), True),
        (Limit("", x / (1 + x), x, 0, 1), False),
        (Limit("", x, x, oo, 1), False),
        (Limit("", sympy.sin(x), x, oo, 0), None),
        (Printed("", TWO_THIRDS, "0.667"), True),
        (Printed("", -TWO_THIRDS, "-0.666"), True),
        (Printed("", TWO_THIRDS, "-0.666"), False),
        (Printed("", TWO_THIRDS, "0.668"), False),
        (Printed("", TWO_THIRDS, "0.665"), False),
        (Printed("", TWO_THIRDS, "4/6"), True),
        (Printed("", TWO_THIRDS, "0"), False),
        (Printed("", ONE_TO_THREE, "2.0"), None),
        (Exceeds("", Fraction(16), "16"), False),
        (Sampled("", "0.5165", COIN), True),
        (Sampled("", "0.5166", COIN), False),
        (Sampled("", "0.4834", COIN), False),
        # With 10 hits expected, 2 is plausible, though far off in standard errors; 0 or 25 is not.
        (Sampled("", "2500", COIN, RARE), True),
        (Sampled("", "99999", COIN, RARE), False),
        (Sampled("", "200", COIN, RARE), False),
        (Not("", NO), True),
        (Not("", YES), False),
        (Not("", OPEN), None),
        (Not("", Equal("", None, 1)), False),
        (Some("", [NO, OPEN, YES]), True),
        (Some("", [NO]), None),
        (Some("", [NO], complete=True), False),
        (Some("", [NO, OPEN], complete=True), None),
    ],
)
def test_decision(obligation, truth):
    assert decide(obligation).true is truth


def test_a_ratio_has_the_standard_error_of_both_its_parts():
    figure = decide(Sampled("", "1.03", COIN, COIN)).figure
    assert figure.hits == (5000, 5000)
    assert float(figure.z) == pytest.approx(0.03 / (0.01 * 2**0.5))
