import json
import random
from functools import partial
from pathlib import Path

import pytest

from exact.classifiers import CRITERIA, Procedure, exact_selection, parse_bif
from exact.classifiers.experiments.batches import Batch, Design, run_batches
from exact.classifiers.experiments.ranking import RankedCriteria
from exact.classifiers.experiments.subjects import GivenNetwork, SyntheticGroup, synthetic_groups
from exact.sweeps import Task, run_tasks
from tests.classifiers.networks import COPY, PAIR

STORED = json.loads((Path(__file__).parent / "stored-batches-v1.json").read_text())
SUBJECTS = [GivenNetwork(parse_bif(PAIR), "A"), SyntheticGroup(7, 4)]


def batch(subject=SUBJECTS[0], rows=10, sequence=0, runs=2, seed=0, shape=(), **settings):
    design = Design.of([rows], 2, runs, seed, *shape)
    return Batch(subject, rows, Procedure(**settings), sequence, design)


def test_without_other_candidates_every_pick_is_the_best():
    assert set(batch(SUBJECTS[1], shape=(0, 0))()["rmse"].values()) == {1}


def test_a_batch_estimates_the_exact_expectation():
    subject = SUBJECTS[0]  # It has only one possible sequence.
    means = batch(subject, 6, runs=600)()
    exact = exact_selection(subject.network, "A", 6)
    for name in CRITERIA:
        assert means["rmse"][name] == pytest.approx(float(exact.rmse[name]), rel=0.07)
        assert means["error"][name] == pytest.approx(float(exact.picked_error[name]), abs=0.02)


def test_runs_with_a_perfect_candidate_are_counted_and_left_out():
    certain = GivenNetwork(parse_bif(COPY.replace("0.3, 0.7", "1, 0")), "A")
    means = batch(certain, 4, runs=3)()
    assert RankedCriteria.of("A", 4, [means, means]) == RankedCriteria("A", 4, {}, (), perfect=6)


@pytest.mark.parametrize("variables", [7, 15])
def test_groups_by_parameters_have_just_that_blanket_size(variables):
    for group in synthetic_groups(variables, "parameters"):
        assert group.structure(random.Random(0)).blanket_size("C") == group.size


def test_a_key_names_everything_that_the_result_depends_on():
    subjects = [GivenNetwork(parse_bif(PAIR), "B"), GivenNetwork(parse_bif(COPY), "A")]
    subjects += [SyntheticGroup(7, 4), SyntheticGroup(7, 6), SyntheticGroup(15, 4)]
    settings = [{"fit": "elr"}, {"split": "5cv"}, {"smoothing": 2}, {"prior": "k2"}, {"alpha": 2}]
    settings += [{"penalty": "blanket"}]
    subjects += [SyntheticGroup(7, 4, "parameters")]
    changes = [{}, {"rows": 6}, {"sequence": 1}, {"runs": 3}, {"seed": 1}, *settings]
    changes += [{"subject": subject} for subject in subjects]
    changes += [{"shape": (1, 3)}, {"shape": (None, 4)}]
    assert len({batch(**change).key for change in changes}) == len(changes)


def test_version_1_batches_still_mean_the_same():
    """If this fails, raise VERSION, so that old stores are not mixed with new results."""
    batches = [batch(subject, sequence=at) for subject in SUBJECTS for at in (0, 1)]
    assert {each.key: each() for each in batches} == STORED


def test_an_experiment_resumes_from_its_store(tmp_path):
    key = next(iter(STORED))
    marked = STORED[key] | {"perfect": 99}
    running = {"store": tmp_path / "store", "workers": 1}
    run_tasks([Task(key, partial(dict, marked))], **running)
    results = run_batches(SUBJECTS, [Procedure()], Design.of([10], 2, 2, 0), **running)
    found = [means for sequences in results.values() for means in sequences]
    assert found == [marked, *list(STORED.values())[1:]]


def test_winners_are_decided_by_paired_differences():
    def means(level, wobble):
        rmse = dict.fromkeys(CRITERIA, 50.0)
        rmse |= {"BV": level, "CE": level + 0.01, "AIC": level + 0.02 + wobble}
        return {"rmse": rmse, "error": rmse, "perfect": 0}

    ranked = RankedCriteria.of("x", 10, [means(1, 0.5), means(5, -0.5), means(9, 0)])
    assert ranked.best == ("BV", "AIC")  # CE is nearer, but it is worse every time.
