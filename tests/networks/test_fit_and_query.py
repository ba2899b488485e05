"""Fitted tables and exact queries, against counting and summing by hand."""

from fractions import Fraction
from itertools import product

import pytest

from exact import Caution, InputError, fit, read_network

TABLE = {"A": "xxxy", "B": "uuvv", "C": "ssts"}


@pytest.mark.parametrize(
    ("estimator", "alpha", "seen", "unseen"),
    [("ml", None, "1", "3/4"), ("k2", None, "3/4", "1/2"), ("bdeu", 4, "5/6", "1/2")],
)
def test_each_estimator_adds_its_prior_to_the_counts(estimator, alpha, seen, unseen):
    table = fit(TABLE, "[A][B][C|A:B]", estimator, alpha=alpha).table("C")
    assert (table["x", "u"][0], table["y", "u"][0]) == (Fraction(seen), Fraction(unseen))


def test_a_cell_without_rows_is_announced():
    with pytest.warns(Caution, match="no rows"):
        fit(TABLE, "[A][B][C|A:B]")


def test_weights_count_as_rows_and_a_network_lends_its_states():
    weighted = fit({"A": "xy", "n": [4, 2]}, {"A": []}, "k2", weights="n")
    assert weighted.query("A") == {"x": Fraction(5, 8), "y": Fraction(3, 8)}
    network = read_network("example")
    refitted = fit(network.sample(1), network, "k2")
    assert set(refitted.variables) == set(network.variables)


def test_bad_arguments_are_named():
    for arguments, words in (("mle", None), "unknown estimator"), (("k2", 2), "applies to bdeu"):
        with pytest.raises(InputError, match=words):
            fit(TABLE, "[A]", arguments[0], alpha=arguments[1])


def test_a_query_agrees_with_the_probability_of_each_event():
    network, given = read_network("example"), {"wilting": "yes", "humid": "no"}
    names = ["watering", "humid", "blight"]
    law = network.query(names, given)
    states = [network.variables[network.structure.index(name)].states for name in names]
    assert list(law) == list(product(*states))
    for labels, chance in law.items():
        assert chance == network.probability(dict(zip(names, labels, strict=True)), given)
    with pytest.raises(InputError, match="probability 0"):
        fit(TABLE, "[A][B|A]").query("A", {"A": "y", "B": "u"})
