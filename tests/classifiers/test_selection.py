from fractions import Fraction
from itertools import product
from math import prod

import pytest
from scipy import stats

from exact.classifiers import (
    CRITERIA,
    Procedure,
    exact_selection,
    example_network,
    parse_bif,
    sampled_selection,
)
from exact.classifiers.selection.evaluation import Evaluator
from exact.classifiers.selection.intervals import mean_estimate, share_estimate
from exact.errors import BudgetError, InputError
from exact.networks.network import seeded
from tests.classifiers import by_definition as slow
from tests.classifiers.networks import COPY, PAIR, chain


@pytest.mark.parametrize(
    ("network", "size"),
    [(parse_bif(PAIR.replace("A", "C")), 3), (parse_bif(COPY.replace("A", "C")), 4), (chain(), 2)],
    ids=["pair", "perfect-copy", "chain"],
)
def test_count_patterns_agree_with_every_ordered_training_set(network, size):
    result = exact_selection(network, "C", size)
    candidates = result.problem.structures
    truth, states = slow.model_of(network), slow.states_of(network.structure)
    possible = [world for world in slow.worlds(states) if slow.chance(truth, world)]
    picks = {name: [0] * len(candidates) for name in CRITERIA}
    rmse, picked_error, perfect = dict.fromkeys(CRITERIA, 0), dict.fromkeys(CRITERIA, 0), 0
    for rows in product(possible, repeat=size):
        weight = prod(slow.chance(truth, row) for row in rows)
        scores = [slow.criteria(own, rows) for own in candidates]
        errors = [slow.error(truth, slow.fitted(own, rows, 1)[0], states) for own in candidates]
        perfect += weight * (min(errors) == 0)
        for name in CRITERIA:
            tied = slow.lowest([own[name] for own in scores])
            for at in tied:
                picks[name][at] += weight / len(tied)
                picked_error[name] += weight / len(tied) * errors[at]
                rmse[name] += weight / len(tied) * errors[at] / min(errors) if min(errors) else 0
    assert result.perfect == perfect
    assert result.picks == {name: tuple(chances) for name, chances in picks.items()}
    assert result.picked_error == picked_error
    assert result.rmse == {name: total / (1 - perfect) for name, total in rmse.items()}


@pytest.mark.parametrize("split", ["1s", "5cv"])
def test_a_batch_of_sampled_sets_follows_the_definitions(split):
    network, runs, generator = chain(), 12, seeded(3, "sample")
    dags = ["[C]", "[B|A]", "[C|A]", "[A|C]", "[C|A][B|C]", "[C|A][B|A:C]"]  # Many of them tie.
    result = sampled_selection(network, "C", 6, dags, Procedure(split=split), runs=runs, seed=3)
    candidates, states = result.problem.structures, slow.states_of(network.structure)
    picks, picked = {name: [0] * len(dags) for name in CRITERIA}, dict.fromkeys(CRITERIA, 0)
    for _ in range(runs):
        rows = slow.rows_of(network.draw(6, generator))
        scores = [slow.criteria(own, rows, split) for own in candidates]
        models = [slow.fitted(own, rows, 1)[0] for own in candidates]
        errors = [slow.error(slow.model_of(network), model, states) for model in models]
        for name in CRITERIA:
            for at in (tied := slow.lowest([own[name] for own in scores])):
                picks[name][at] += 1 / len(tied) / runs
                picked[name] += errors[at] / len(tied) / runs
    for name in CRITERIA:
        assert [chance.value for chance in result.picks[name]] == pytest.approx(picks[name])
        assert result.picked_error[name].value == pytest.approx(float(picked[name]))


@pytest.mark.parametrize("select", [exact_selection, sampled_selection])
def test_results_do_not_depend_on_the_size_of_a_batch(select, monkeypatch):
    whole = select(chain(), "C", 3)
    monkeypatch.setattr(Evaluator, "sets_at_once", lambda *_: 37)
    assert select(chain(), "C", 3) == whole


def test_sampling_agrees_with_enumeration():
    exact, sampled = (
        exact_selection(chain(), "C", 5),
        sampled_selection(chain(), "C", 5, runs=1500),
    )
    assert (exact.cases, exact.method, sampled.method) == (792, "exact", "sampled")
    pairs = [
        (exact.least_error, sampled.least_error),
        *zip(exact.errors, sampled.errors, strict=True),
    ]
    for name in CRITERIA:
        pairs += [(exact.rmse[name], sampled.rmse[name])]
        pairs += [(exact.picked_error[name], sampled.picked_error[name])]
        pairs += zip(exact.picks[name], sampled.picks[name], strict=True)
    for value, estimate in pairs:  # Within about four standard errors, and those are small.
        assert abs(value - estimate.value) <= estimate.upper - estimate.lower < 0.07


def test_rmse_is_undefined_when_every_training_set_has_a_perfect_candidate():
    certain = parse_bif(COPY.replace("0.3, 0.7", "1, 0"))
    for result in (exact_selection(certain, "A", 3), sampled_selection(certain, "A", 3, runs=3)):
        assert result.perfect == 1
        assert set(result.rmse.values()) == {None}
        assert "least error is 0" in repr(result)


def test_intervals_match_scipy():
    values = [1.0, 1.5, 1.1, 2.0, 1.3]
    student, wilson = mean_estimate(values), share_estimate([1, 1, 0, 0, 0, 0, 0])
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (student.lower, student.upper) == pytest.approx(tuple(expected))
    expected = stats.binomtest(2, 7).proportion_ci(method="wilson")
    assert (wilson.lower, wilson.upper) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("rows", [10, Fraction(10) ** 400], ids=["ten", "vast"])
def test_too_many_patterns_are_refused_with_the_size_that_fits(rows):
    with pytest.raises(BudgetError, match=r"96 joint states.*N = [34] would fit.*runs"):
        exact_selection(example_network(), "blight", rows)


def test_too_many_runs_are_refused_after_a_few():
    with pytest.raises(BudgetError, match="lower runs"):
        sampled_selection(chain(), "C", 5, runs=10**9)


@pytest.mark.parametrize("procedure", [Procedure(split="5cv"), Procedure("elr")], ids=str)
def test_only_1s_with_ofe_is_enumerated(procedure):
    with pytest.raises(InputError, match="only for 1S with OFE"):
        exact_selection(chain(), "C", 5, procedure=procedure)


def test_candidates_may_be_any_form_of_dag():
    structures = [chain().structure.with_parents(given) for given in ({}, {"B": ["C"]})]
    written = sampled_selection(chain(), "C", 5, ["[C]", {"C": [], "B": ["C"]}], runs=5)
    assert written == sampled_selection(chain(), "C", 5, structures, runs=5)
    assert len(exact_selection(chain(), "C", 1, "[C][B|C]").errors) == 1
