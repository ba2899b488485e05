import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

from exact.classifiers import (
    Procedure,
    Sample,
    criteria_curves,
    fit,
    parse_bif,
    synthetic_network,
    true_error,
)
from exact.classifiers.learning.fitting import Training
from exact.classifiers.learning.tallies import Tallies
from tests.classifiers import by_definition as slow
from tests.classifiers.elr_by_scipy import fitted_rows
from tests.classifiers.networks import PAIR, chain, networks


def conditional_loss(network, rows):
    model, states = slow.model_of(network), slow.states_of(network.structure)
    return -sum(math.log(slow.posterior(model, states, row)) for row in rows)


def assert_fits_as_scipy_does(structure, sample):
    ofe, elr = (fit(structure, sample, way, class_name="C") for way in ("ofe", "elr"))
    for (child, row), chances in fitted_rows(ofe, structure.index("C"), sample.rows).items():
        weights = np.array(elr.tables[child][row])
        assert weights / weights.sum() == pytest.approx(chances, abs=1e-4)


@settings(max_examples=20)
@given(networks())
def test_the_compiled_fit_is_scipys(network):
    assert_fits_as_scipy_does(network.structure, network.sample(15))


@pytest.mark.parametrize(("edges", "rows"), [(2, 300), (4, 10), (9, 20), (15, 10)])
def test_the_compiled_fit_is_scipys_on_the_experiments_networks(edges, rows):
    network = synthetic_network(7, edges)
    assert_fits_as_scipy_does(network.structure, network.sample(rows))


def test_sets_fitted_together_get_the_tables_that_they_get_alone():
    network = chain()
    structure, target = network.structure, network.structure.index("C")
    samples = [network.sample(6, seed) for seed in range(5)]
    training = Training(Tallies.of([sample.rows for sample in samples]), Fraction(1), target)
    for at, sample in enumerate(samples):
        alone = fit(structure, sample, "elr", class_name="C")
        for table in training.tables(structure, by_elr=True):
            assert tuple(map(tuple, table.weights[:, :, at])) == alone.tables[table.child]


def test_elr_starts_from_weights_too_large_for_a_float():
    network = chain()
    sample = network.sample(30)
    elr = fit(network.structure, sample, "elr", class_name="C", smoothing="1e-400")
    usual = fit(network.structure, sample, "ofe")
    rows = slow.rows_of(sample)
    assert conditional_loss(elr, rows) < conditional_loss(usual, rows)


@settings(max_examples=15)
@given(networks())
def test_elr_does_at_least_as_well_as_its_start(network):
    sample = network.sample(15)
    ofe, elr = (fit(network.structure, sample, way, class_name="C") for way in ("ofe", "elr"))
    rows = slow.rows_of(sample)
    assert conditional_loss(elr, rows) <= conditional_loss(ofe, rows) + 1e-6


def test_a_saturated_structure_reaches_the_conditional_frequencies():
    structure = parse_bif(PAIR).structure
    rows = [("a0", "b0")] * 3 + [("a1", "b0")] + [("a0", "b1")] * 2 + [("a1", "b1")] * 3
    elr = fit(structure, Sample.of(structure, rows), "elr", class_name="A")
    found = [float(elr.probability({"A": "a0"}, {"B": b})) for b in ("b0", "b1")]
    assert found == pytest.approx([3 / 4, 2 / 5], abs=1e-3)


@pytest.mark.parametrize("split", ["1s", "5cv"])
def test_elr_is_labelled_numerical_and_leaves_bde_and_bv_alone(split):
    network = chain()
    sample = network.sample(30)
    ofe, elr = (
        criteria_curves(network, "C", sample, procedure=Procedure(way, split))
        for way in ("ofe", "elr")
    )
    assert (ofe.method, elr.method) == ("exact", "numerical")
    assert [elr.scores[name] == ofe.scores[name] for name in ("BDe", "BV", "CLL")] == [1, 1, 0]
    alone = true_error(network, "C", fit(network.structure, sample, "elr", class_name="C"))
    assert alone.method == "numerical"
    assert alone.error == elr.errors[elr.problem.structures.index(network.structure)]
