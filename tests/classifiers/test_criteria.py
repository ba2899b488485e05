import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import measures, score
from exact.classifiers import (
    CRITERIA,
    Procedure,
    Sample,
    criteria_curves,
    example_network,
    parse_bif,
)
from exact.classifiers.criteria.floats import logarithm
from exact.classifiers.criteria.folds import Fold
from exact.classifiers.learning.fitting import Training
from exact.classifiers.learning.prediction import greatest_products
from exact.classifiers.learning.tallies import Tallies
from exact.classifiers.selection.evaluation import Evaluator
from exact.classifiers.selection.problem import ClassifierProblem
from exact.errors import InputError
from exact.values import ln
from tests.classifiers import by_definition as slow
from tests.classifiers.networks import COPY, PAIR, chain, networks, structures_over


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


@pytest.mark.parametrize(
    "smoothing", [10**12, 10**30, Fraction(1, 10**9), Fraction(1, 10**400)], ids=range(4)
)
def test_what_floats_cannot_tell_apart_is_ordered_exactly(smoothing):
    network = chain()
    sample = network.sample(9, seed=1)
    curves = criteria_curves(network, "C", sample, procedure=Procedure(smoothing=smoothing))
    rows, states = slow.rows_of(sample), slow.states_of(network.structure)
    expected = [slow.criteria(own, rows, "1s", smoothing) for own in curves.problem.structures]
    assert curves.picks == {name: slow.lowest([own[name] for own in expected]) for name in CRITERIA}
    models = [slow.fitted(own, rows, smoothing)[0] for own in curves.problem.structures]
    assert curves.errors == tuple(slow.error(slow.model_of(network), m, states) for m in models)


def test_the_logarithm_keeps_its_bound():
    edges = [0.5, 1.0, np.nextafter(1, 0), 2.0**-900, 1e9]
    values = np.concatenate([edges, np.exp(np.random.default_rng(0).uniform(-30, 0, 2000))])
    for value, found in zip(values.tolist(), logarithm(values).tolist(), strict=True):
        assert abs(arb(value).log() - found) < 2.0**-40 * (1 + abs(found))


def test_products_that_round_alike_are_told_apart():
    big = 2**30
    factors = [
        np.array([[big, big, 3], [big + 1, 2 * big, 2]]),
        np.array([[big, 2 * big, 2], [big - 1, big, 3]]),
    ]
    assert greatest_products(factors).tolist() == [[True, True, True], [False, True, True]]


@settings(max_examples=15)
@given(networks(), st.data(), st.sampled_from(["1s", "5cv"]))
def test_the_float_bounds_hold_the_exact_scores(network, data, split):
    structure = data.draw(structures_over(network.structure.variables))
    procedure = Procedure(split=split, measures=["mdl", "bds"])
    evaluator = Evaluator(ClassifierProblem.of(network, "C", [structure], procedure))
    sets = evaluator.training_sets([network.sample(40, seed).rows for seed in range(2)])
    for name, criterion in evaluator.criteria.items():
        scores = criterion.scores(sets.exactly(np.arange(2)), structure)
        for low, high, own in zip(*criterion.enclose(sets, structure), scores, strict=True):
            assert name == "CE" or Fraction(low) <= own <= Fraction(high) < low + 1e-7


def test_the_blanket_penalty_changes_only_the_conditional_criteria():
    sample = chain().sample(12)
    tables, blanket = (
        criteria_curves(chain(), "C", sample, procedure=Procedure(penalty=penalty)).scores
        for penalty in ("tables", "blanket")
    )
    extra = {
        name: [b - a for a, b in zip(tables[name], blanket[name], strict=True)] for name in CRITERIA
    }
    assert extra.pop("CAIC") == [0, 1, 1, 1]  # A is in the blanket, and is no child.
    assert extra.pop("CMDL") == [0, *[ln(12) / 2] * 3]
    assert not any(map(any, extra.values()))


@measures.additive("seen", better=measures.HIGHER, uses_class_totals=True, uses_occupied=True)
def seen(cell):
    return Fraction(cell.counts[0] * cell.context.class_totals[1], cell.context.occupied)


def test_a_measure_sees_the_totals_and_the_occupied_cells():
    pair = parse_bif(PAIR)
    sample = Sample.of(pair.structure, [("a0", "b0"), ("a1", "b1"), ("a0", "b0"), ("a0", "b1")])
    curves = criteria_curves(pair, "A", sample, ["[A]", "[B|A]"], Procedure(measures=seen))
    assert curves.scores["seen"] == (-(3 + 4), -(3 + 2))


@pytest.mark.parametrize("name", ["bd0", "er", "bic", "mdl", "bds", "fnml", "k2"])
def test_a_measure_picks_what_the_oracle_scores_best(name):
    network, measure = chain(), measures.named(name)
    dags = ["[A][B][C]", "[A][B][C|A]", "[C][B][A|C]", "[A][C|A][B|A:C]"]
    for seed in range(4):
        sample = network.sample(2 + 2 * seed, seed)
        values = [score(sample, measure, dag=dag).value for dag in dags]
        curves = criteria_curves(network, "C", sample, dags, Procedure(measures=name))
        sign = -1 if measure.better is measures.HIGHER else 1
        assert list(curves.picks.values())[-1] == slow.lowest([sign * own for own in values])


def test_the_variance_of_bv_matches_posterior_sampling():
    network, draws = example_network(), 40_000
    structure, sample = network.structure, network.sample(2000)
    training = Training(Tallies.of([sample.rows]), Fraction(1), structure.index("blight"))
    scored = Tallies.of([sample.rows[:25]])
    claimed = Fold(training, scored).variances(training.touching(structure))[:, 0]

    generator = np.random.default_rng(0)
    model, totals = slow.fitted(structure, slow.rows_of(sample), 1)
    for name, (_, table) in model.items():
        for key, thetas in table.items():
            counts = [float(theta * totals[name, key]) for theta in thetas.values()]
            table[key] = dict(zip(thetas, generator.dirichlet(counts, draws).T, strict=True))
    distinct = Sample(structure.variables, tuple(map(tuple, scored.states.T[0])))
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
    with pytest.raises(InputError, match="A"):
        criteria_curves(pair, "A", other.sample(4))
    with pytest.raises(InputError, match="candidate"):
        criteria_curves(pair, "A", pair.sample(4), [other.structure])
    with pytest.raises(InputError, match="smoothing must be above 0"):
        Procedure(smoothing=0)
    with pytest.raises(InputError, match="needs the truth"):
        Procedure(measures="likelihood")
    with pytest.raises(InputError, match="two criteria are called 'k2'"):
        Procedure(measures=["k2", "K2"])
