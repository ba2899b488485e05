from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from exact.classifiers import example_network, fit, parse_bif, true_error
from exact.errors import BudgetError, InputError
from exact.runtime.budget import limits
from tests.classifiers import by_definition as slow
from tests.classifiers.networks import PAIR, chain, naive_bayes, networks, networks_over


@given(networks(5), st.data())
def test_elimination_agrees_with_summing_the_joint(network, data):
    states, model = slow.states_of(network.structure), slow.model_of(network)
    partial = st.fixed_dictionaries({}, optional={n: st.sampled_from(s) for n, s in states.items()})
    event, evidence = data.draw(partial), data.draw(partial)

    def chance(*facts):
        fitting = (w for w in slow.worlds(states) if all(f.items() <= w.items() for f in facts))
        return sum(slow.chance(model, world) for world in fitting)

    expected = chance(event, evidence) / chance(evidence) if chance(evidence) else None
    assert network.probability(event, evidence) == expected


@given(networks(), st.data())
def test_errors_agree_with_classifying_every_world(network, data):
    classifier = data.draw(networks_over(network.structure.variables))
    states, truth = slow.states_of(network.structure), slow.model_of(network)
    result = true_error(network, "C", classifier)
    assert result.error == slow.error(truth, slow.model_of(classifier), states)
    assert result.bayes_error == true_error(network, "C").error == slow.error(truth, truth, states)


def test_a_classifier_may_lack_variables_and_reorder_states():
    classifier = parse_bif(
        """variable C { type discrete[2] {c1, c0}; } variable B { type discrete[2] {b1, b0}; }
        probability (B) { table 0.5, 0.5; } probability (C | B) { (b0) 0.1, 0.9; (b1) 0.6, 0.4; }"""
    )
    # It predicts c0 from b0 and c1 from b1, and P(c0) = 3/5.
    assert true_error(chain(), "C", classifier).error == Fraction("0.6") * Fraction(
        "0.15"
    ) + Fraction("0.1")


@pytest.mark.parametrize(("old", "new", "cause"), [("a1", "a2", "other states"), ("B", "Z", "'Z'")])
def test_a_classifier_for_another_network_is_refused(old, new, cause):
    with pytest.raises(InputError, match=cause):
        true_error(parse_bif(PAIR), "A", parse_bif(PAIR.replace(old, new)))


def test_without_smoothing_unseen_evidence_is_a_tie():
    pair = parse_bif(PAIR)
    sample = pair.sample(1)
    states, truth = slow.states_of(pair.structure), slow.model_of(pair)
    (seen,) = slow.rows_of(sample)
    expected = sum(
        slow.chance(truth, w) * (w["A"] != seen["A"] if w["B"] == seen["B"] else Fraction(1, 2))
        for w in slow.worlds(states)
    )
    assert true_error(pair, "A", fit(pair.structure, sample, smoothing=0)).error == expected


def test_a_vast_blanket_is_refused_with_its_size():
    network = parse_bif(naive_bayes(35))
    with pytest.raises(BudgetError, match=r"35 variables has 68,719,476,736 joint states.*needs"):
        true_error(network, "C")
    with limits(float("inf"), float("inf")), pytest.raises(BudgetError, match="no budget"):
        true_error(parse_bif(naive_bayes(80)), "C")
    assert true_error(network, "X0").error == Fraction(3, 20)


def test_a_small_blanket_below_a_tangled_grid_is_refused():
    text = ""
    for i in range(26):
        for j in range(26):
            parents = [f"X{a}_{b}" for a, b in ((i - 1, j), (i, j - 1)) if min(a, b) >= 0]
            text += f"variable X{i}_{j} {{ type discrete[2] {{a b}}; }}"
            text += f"probability (X{i}_{j} {' '.join(parents)}) {{ default .1 .9; }}"
    with pytest.raises(BudgetError, match="variable elimination"):
        true_error(parse_bif(text), "X25_25")


def test_samples_follow_the_network_and_their_seed():
    network = example_network()
    model, states = slow.model_of(network), slow.states_of(network.structure)
    counts = Counter(tuple(row.values()) for row in slow.rows_of(network.sample(30_000)))
    worlds = slow.worlds(states)
    expected = [30_000 * float(slow.chance(model, world)) for world in worlds]
    assert chisquare([counts[tuple(world.values())] for world in worlds], expected).pvalue > 1e-3
    assert network.sample(20, seed=1) == network.sample(20, seed=1) != network.sample(20, seed=2)


def test_unknown_names_get_advice():
    with pytest.raises(InputError, match="did you mean 'C'"):
        true_error(chain(), "c")
    with pytest.raises(InputError, match="its states are 'a0', 'a1'"):
        chain().probability({"A": "yes"})
