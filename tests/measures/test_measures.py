"""The measures for any number of classes; two classes are covered by the engine's tests."""

import math
import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import InputError, Model, distribution, measures
from exact.measures import Cell
from exact.measures.definition import multiplied_out

counts = st.lists(st.integers(0, 4), min_size=1, max_size=5).map(tuple)


def one_cell(measure, counts, q=1):
    context = measure.context(0, q, len(counts), sum(counts), occupied=1)
    return multiplied_out(measure.score([Cell(counts, context)], context))


def labels_of(counts):
    return [label for label, count in enumerate(counts) for _ in range(count)]


@given(counts)
def test_leave_one_out_is_literal(counts):
    labels, error = labels_of(counts), Fraction(0)
    for index, label in enumerate(labels):
        votes = [(labels[:index] + labels[index + 1 :]).count(c) for c in range(len(counts))]
        error += 1 - Fraction(votes[label] == max(votes), votes.count(max(votes)))
    assert one_cell(measures.XER, counts) == error


@given(counts, st.integers(1, 4))
def test_dirichlet_scores_predict_row_by_row(counts, q):
    r, labels = len(counts), labels_of(counts)
    priors = {
        measures.K2: Fraction(1),
        measures.BDJ: Fraction(1, 2),
        measures.BDEU.using(alpha=3): Fraction(3, q * r),
        measures.BDS.using(alpha=3): Fraction(3, r),
    }
    for measure, a in priors.items():
        steps = ((labels[:i].count(c) + a) / (i + r * a) for i, c in enumerate(labels))
        assert one_cell(measure, counts, q) == math.prod(steps)


@given(counts)
def test_bd0_is_the_limit_of_bdeu(counts):
    nearly = one_cell(measures.BDEU.using(alpha="1e-12"), counts)
    assert abs(one_cell(measures.BD0, counts) - nearly) < Fraction(1, 10**10)


def test_penalties_count_free_parameters():
    fit = measures.ln(Fraction(2**2 * 1, 3**3))
    assert one_cell(measures.AIC, (2, 1, 0), q=5) == fit - 10
    assert one_cell(measures.BIC, (2, 1, 0), q=5) == fit - 5 * measures.ln(3)


def test_built_in_measures_keep_their_identity_in_other_processes():
    for measure in (measures.LIKELIHOOD, measures.ER, measures.MDL.using(features=9)):
        assert pickle.loads(pickle.dumps(measure)) == measure


@pytest.mark.parametrize(
    ("define", "cell_score", "words"),
    [
        (measures.additive, lambda cell: 0.5, "gave a float"),
        (measures.product, lambda cell: -1, "negative"),
        (measures.product, lambda cell: measures.ln(2), "gave a LogSum"),
        (
            measures.additive,
            lambda c: (measures.ln if c.total > 1 else measures.log2)(3),
            "not both",
        ),
    ],
)
def test_a_measure_must_give_exact_values(define, cell_score, words):
    with pytest.raises(InputError, match=words):
        distribution(define("mine", better=measures.LOWER)(cell_score), Model.symmetric(1, 1), 3)
