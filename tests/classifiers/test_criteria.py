import math
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.classifiers import (
    CRITERIA,
    Procedure,
    Sample,
    criteria_curves,
    example_network,
    parse_bif,
)
from exact.classifiers.criteria.folds import Fold
from exact.classifiers.criteria.scores import least, log_loss, rational_sum
from exact.classifiers.learning.fitting import Training
from exact.data.datasets import Tally
from exact.errors import InputError
from exact.values import ln
from tests.classifiers import by_definition as slow
from tests.classifiers.networks import COPY, PAIR, networks, structures_over


@pytest.mark.parametrize("split", ["1s", "5cv"])
@settings(max_examples=30)
@given(networks(), st.data(), st.sampled_from([1, Fraction(2, 3)]), st.sampled_from([1, 10]))
def test_scores_picks_and_errors_follow_the_definitions(split, network, data, smoothing, alpha):
    candidates = data.draw(st.tuples(*[structures_over(network.structure.variables)] * 3))
    sample = network.sample(data.draw(st.integers(5 if split == "5cv" else 1, 12)))
    procedure = Procedure(split=split, smoothing=smoothing, alpha=alpha)
    curves = criteria_curves(network, "C", sample, candidates, procedure)

    rows, states = slow.rows_of(sample), slow.states_of(network.structure)
    expected = [slow.criteria(own, rows, split, smoothing, alpha) for own in candidates]
    models = [slow.fitted(own, rows, smoothing)[0] for own in candidates]
    assert curves.errors == tuple(slow.error(slow.model_of(network), m, states) for m in models)
    for name in CRITERIA:
        scores = tuple(own[name] for own in expected)
        assert curves.scores[name] == scores
        assert curves.picks[name] == slow.lowest(scores)


def test_a_case_worked_by_hand():
    pair = parse_bif(PAIR)
    sample = Sample.of(pair.structure, [("a0", "b0"), ("a0", "b1"), ("a0", "b0")])
    alone = pair.structure.with_parents({})
    scores = criteria_curves(pair, "A", sample, [alone], Procedure(prior="k2")).scores
    assert scores["AIC"] == (2 - 3 * ln(Fraction(4, 5)) - ln(Fraction(18, 125)),)
    assert scores["BDe"] == (ln(4 * 12),)
    assert scores["CE"] == (0,)
    assert scores["BV"] == (Fraction(1, 25) + Fraction(4, 25) / 6,)  # Beta(4, 1)'s variance


def test_equivalent_structures_tie_exactly_under_bde():
    pair = parse_bif(PAIR)
    candidates = [pair.structure, pair.structure.with_parents({"A": ["B"]})]
    for seed in range(10):
        assert criteria_curves(pair, "A", pair.sample(9, seed), candidates).picks["BDe"] == (0, 1)


def test_differences_far_below_floating_point_are_not_ties():
    third, speck = fmpq(1, 3), fmpq(1, 10**40)
    sums = [[third, speck], [third], [fmpq(1, 6), fmpq(1, 6)]]
    assert least([rational_sum(terms) for terms in sums]) == (1, 2)
    losses = [log_loss([third], [2]), log_loss([third**2 - speck], [1]), log_loss([third**2], [1])]
    assert least(losses) == (0, 2)


def test_the_variance_of_bv_matches_posterior_sampling():
    network, draws = example_network(), 40_000
    structure, sample = network.structure, network.sample(2000)
    training = Training(Tally(sample.rows), Fraction(1))
    scored = Tally(sample.rows[:25])
    fold = Fold(training, scored, structure.index("blight"), 2)
    claimed = fold.variances(structure, fold.posterior(structure, training.tables(structure)))

    generator = np.random.default_rng(0)
    model, totals = slow.fitted(structure, slow.rows_of(sample), 1)
    for name, (_, table) in model.items():
        for key, thetas in table.items():
            counts = [float(theta * totals[name, key]) for theta in thetas.values()]
            table[key] = dict(zip(thetas, generator.dirichlet(counts, draws).T, strict=True))
    distinct = Sample(structure.variables, tuple(map(tuple, scored.columns.T)))
    for row, variance in zip(slow.rows_of(distinct), claimed, strict=True):
        evidence = sum(slow.chance(model, row | {"blight": c}) for c in ("yes", "no"))
        assert float(variance) == pytest.approx(
            np.var(slow.chance(model, row) / evidence), rel=0.04
        )


def test_a_least_error_of_zero_makes_rmse_infinite_or_undefined():
    copy = parse_bif(COPY)
    sample = Sample.of(copy.structure, [("a0", "b0"), ("a1", "b1")])
    curves = criteria_curves(copy, "A", sample)
    assert curves.errors == (Fraction(1, 2), 0)
    assert (curves.rmse["CAIC"], curves.rmse["CE"]) == (math.inf, None)


def test_mismatched_arguments_are_refused():
    pair, other = parse_bif(PAIR), example_network()
    with pytest.raises(InputError, match="at least 5 rows"):
        criteria_curves(pair, "A", pair.sample(4), procedure=Procedure(split="5cv"))
    with pytest.raises(InputError, match="different variables"):
        criteria_curves(pair, "A", other.sample(4))
    with pytest.raises(InputError, match="candidate"):
        criteria_curves(pair, "A", pair.sample(4), [other.structure])
    with pytest.raises(InputError, match="smoothing must be above 0"):
        Procedure(smoothing=0)
