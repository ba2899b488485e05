import math

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.optimize import approx_fprime

from exact.classifiers import Procedure, Sample, criteria_curves, fit, parse_bif, true_error
from exact.classifiers.learning.elr import ConditionalLoss
from exact.classifiers.learning.tallies import Tallies
from tests.classifiers import by_definition as slow
from tests.classifiers.networks import PAIR, chain, networks


def conditional_loss(network, rows):
    model, states = slow.model_of(network), slow.states_of(network.structure)
    return -sum(math.log(slow.posterior(model, states, row)) for row in rows)


@settings(max_examples=25)
@given(networks())
def test_the_loss_and_its_gradient(network):
    structure, sample = network.structure, network.sample(15)
    start = fit(structure, sample)
    loss = ConditionalLoss(structure, structure.index("C"), Tallies.of([sample.rows]))
    logits = np.log([weight for child, row in loss.rows for weight in start.tables[child][row]])
    assert loss(logits)[0] == pytest.approx(conditional_loss(start, slow.rows_of(sample)))
    logits += np.random.default_rng(0).normal(size=len(logits))
    slopes = approx_fprime(logits, lambda point: loss(point)[0])
    assert loss(logits)[1] == pytest.approx(slopes, abs=1e-4)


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
