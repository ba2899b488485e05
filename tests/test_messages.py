"""A slip in Python gets an error that says what to write."""

from fractions import Fraction

import pytest

import exact
from exact.measures import HIGHER, additive, ln


def test_a_mistyped_keyword_is_named():
    with pytest.raises(TypeError, match="'run'"):
        exact.edges("bic", "example", 5, run=100)


def test_a_flat_list_of_parents_is_refused_since_it_has_two_readings():
    with pytest.raises(exact.InputError, match="two candidates"):
        exact.choose("k2", "example", 2, child="blight", parents=["humid", "spots"])


@pytest.mark.parametrize(
    ("score", "words"),
    [
        (lambda cell: ln(ln(cell.context.n)), "no exact form"),
        (lambda cell: ln(0.5), r"write Fraction\(a, b\)"),
        (lambda cell: cell.total / 2, r"write Fraction\(a, b\)"),
    ],
)
def test_a_measure_that_is_not_exact(score, words):
    with pytest.raises(exact.InputError, match=words):
        exact.distribution(additive("own", better=HIGHER)(score), exact.Model.of([Fraction(1)]), 3)
