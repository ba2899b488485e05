"""Lemmas 1 to 3: each rounded merit and sum is within its bound, against 300-bit arithmetic."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb

from exact import measures
from exact.scoring import doubles, fixed_point
from exact.scoring.cells import CellMerits
from exact.values import ball, ln, working_precision
from tests import cases

ZEROS, ONES = np.array([0, 0, 1, 7, 400]), np.array([0, 3, 1, 8, 333])
SEPARABLE = [each.name for each in measures.ALL if each.split and each.is_local]


def cells_of(name, r=2):
    measure = cases.measure(name)
    return CellMerits(measure, measure.context(2, 4, r, 900))


def true_merits(cells, theta=()):
    """From the measure's own definition, with none of the code under test."""
    sign = 1 if cells.measure.better is measures.HIGHER else -1
    for counts in zip(ZEROS.tolist(), ONES.tolist(), strict=True):
        score = cells.measure.cell_score(measures.Cell(counts, cells.context, theta))
        yield sign * (ln(score) if cells.measure.is_product else score)


@pytest.mark.parametrize("name", SEPARABLE)
def test_the_exact_terms_add_up_to_the_definition(name):
    cells = cells_of(name)
    of_count, of_total = cells.separable
    for a, b, true in zip(ZEROS.tolist(), ONES.tolist(), true_merits(cells), strict=True):
        assert of_count.exact(a) + of_count.exact(b) - of_total.exact(a + b) == true


@pytest.mark.parametrize("name", ["bic", "mdl", "bdeu", "fnml", "xer", "likelihood"])
def test_cells_are_within_their_error_as_doubles_and_in_relative_units(name):
    cells, theta, unit = cells_of(name), Fraction(2, 7), 2.0**-45
    rounded = doubles.rounded_binary_cells(cells, theta, ZEROS, ONES)
    units, slack = fixed_point.in_relative_units(rounded, unit)
    believed = (1 - theta, theta) if name == "likelihood" else ()
    assert rounded.error < 1e-10
    with working_precision(300):
        for at, true in enumerate(map(ball, true_merits(cells, believed))):
            assert abs(true - float(rounded.values[at])) <= rounded.error
            assert abs(true / unit - int(units[at])) <= slack


@pytest.mark.parametrize("name", ["bic", "mdl", "bdeu", "fnml", "xer"])
def test_cells_are_within_their_error_in_fixed_point(name):
    fixed = fixed_point.FixedCells(cells_of(name))
    units = fixed.of_cells(np.array([ZEROS, ONES]).T).tolist()
    with working_precision(300):
        for found, true in zip(units, true_merits(fixed.cells), strict=True):
            assert abs(ball(true) * fixed_point.UNIT - found) <= fixed.error


def test_a_coarse_unit_adds_its_own_error():
    exact = doubles.rounded_merits([Fraction(3, 8)])
    assert exact.error == 0 and fixed_point.in_relative_units(exact, 0.25)[1] == 1


@pytest.mark.parametrize(
    "merits",
    [[Fraction(1), *[Fraction(1, 2**53)] * 50], [Fraction(1, 3)], [Fraction(1, 10**400)]],
    ids=["the additions", "a term's rounding", "underflow"],
)
def test_each_part_of_the_bound_on_a_sum_is_needed(merits):
    values, total = list(map(doubles.rounded, merits)), 0.0
    for value in values:
        total += value
    error = abs(Fraction(total) - sum(merits))
    assert 0 < error <= doubles.sum_error(len(values), sum(map(abs, values)))


def test_a_ball_that_is_too_wide_is_not_rounded():
    near_zero = ln(10**60 + 1) - ln(10**60)
    with working_precision(400):
        assert abs(ball(near_zero) / doubles.rounded(near_zero) - 1) < arb(2) ** -52
