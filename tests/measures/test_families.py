"""Scores of whole tables of counts: class totals, ratios of sums, and the quick enclosures."""

from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, entropy

from exact import InputError, Model, distribution, measures
from exact.measures import Cell, ln, log2
from exact.measures.families import family_score
from exact.measures.loading import load_measure
from exact.scoring.merits import compare, family_merit
from exact.scoring.quotients import Quotient, sign_of_sum
from exact.values import Factored, ball
from exact.values.balls import working_precision

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples" / "association.py"
CHI_SQUARE, GAIN_RATIO = (load_measure(f"{EXAMPLES}:{n}") for n in ("chi-square", "gain-ratio"))
TABLE = [(2, 3, 1), (4, 0, 2), (3, 2, 5)]


def test_chi_square_is_scipy_s():
    expected = chi2_contingency(TABLE).statistic
    assert float(family_score(CHI_SQUARE, TABLE, 1, 4)) == pytest.approx(expected)


def test_the_gain_ratio_is_the_gain_over_the_entropy_of_the_split():
    sizes = [sum(cell) for cell in TABLE]
    left = sum(sum(cell) / 22 * entropy(cell) for cell in TABLE)
    found = family_merit(GAIN_RATIO, TABLE, 1, 3)
    assert float(found.ball()) == pytest.approx((entropy([9, 5, 8]) - left) / entropy(sizes))


def test_gain_ratios_tie_although_gains_and_splits_differ():
    tables = ([(1, 0), (0, 2)], [(2, 0), (0, 2)], [(2, 1), (0, 1)], [(2, 2)])
    uneven, even, mixed, unsplit = ([family_merit(GAIN_RATIO, t, 1, 2)] for t in tables)
    assert compare(uneven, even) == 0
    assert compare(even, mixed) == 1
    assert compare(unsplit, mixed) == -1


def test_the_sign_of_a_sum_of_quotients_is_exact():
    same = [Quotient(ln(3), ln(2)), Quotient(-log2(9), Fraction(2))]
    assert sign_of_sum(same) == 0
    assert sign_of_sum([*same, Quotient(Fraction(-1, 10**60), ln(5))]) == -1


@pytest.mark.parametrize(
    ("measure", "words"),
    [(measures.BDS, "occupied cells"), (CHI_SQUARE, "class totals"), (GAIN_RATIO, "ratio of two")],
)
def test_an_engine_that_lacks_what_a_measure_needs_says_so(measure, words):
    with pytest.raises(InputError, match=words):
        distribution(measure, Model.symmetric(1, 1), 3)


def test_tables_only_asks_for_the_occupied_cells():
    define = measures.additive("full", better=measures.LOWER, tables_only=True)
    assert family_merit(define(lambda cell: cell.context.occupied), TABLE, 1, 4) == -12


@given(st.lists(st.integers(0, 300), min_size=1, max_size=4), st.sampled_from(["1/7", "1e40"]))
def test_a_split_encloses_the_cell_s_score(counts, alpha):
    for measure in (m for m in measures.ALL if m.split):
        measure = measure.using(alpha=alpha) if "alpha" in measure.options else measure
        context = measure.context(2, 6, len(counts), 2000, occupied=5)
        score, split = measure.of_cell(Cell(tuple(counts), context)), measure.split(context)
        with working_precision(128):
            quick = sum(map(split.of_count, counts)) - split.of_total(sum(counts))
            assert quick.overlaps(ball(score.log() if isinstance(score, Factored) else score))
            assert quick.rad() < 1e-20


@pytest.mark.parametrize(("theirs", "ours"), [("bde", "bdeu"), ("loglik", "ll"), ("bic-d", "bic")])
def test_another_library_s_name_gets_a_suggestion(theirs, ours):
    with pytest.raises(InputError, match=f"did you mean {ours}\\?"):
        measures.named(theirs)
