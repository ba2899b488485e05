import os
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from exact import InputError, limits
from exact.sweeps import Task, run_tasks
from exact.sweeps.backlog import Backlog
from tests.sweeps.toys import dies, needs, never_ends, square, started, toy


def test_outcomes_come_in_order_and_equal_keys_run_once(tmp_path):
    log, numbers = tmp_path / "log", [3, 1, 3, 2]
    outcomes = run_tasks([toy(str(n), square, n, log) for n in numbers], workers=2)
    assert [outcome.value for outcome in outcomes] == [9, 1, 9, 4]
    assert started(log) == [1, 2, 3]


def test_another_grid_takes_only_its_own_points_from_the_store(tmp_path):
    log, store = tmp_path / "log", tmp_path / "store"
    run_tasks([toy(str(n), square, n, log) for n in (1, 2)], store=store, workers=1)
    again = run_tasks([toy(str(n), square, n, log) for n in (3, 2)], store=store, workers=1)
    assert [(outcome.value, outcome.resumed) for outcome in again] == [(9, False), (4, True)]
    assert started(log) == [1, 2, 3]


def test_a_fresh_value_looks_like_a_stored_one(tmp_path):
    tasks = [Task("pair", lambda: {1: (2, 3)})]
    fresh, stored = (run_tasks(tasks, store=tmp_path / "store")[0] for _ in range(2))
    assert fresh.value == stored.value == {"1": [2, 3]}


def test_no_bad_point_stops_the_rest(tmp_path):
    tasks = [
        toy("large", needs, 10**6),
        toy("raises", divmod, 1, 0),
        toy("not JSON", set),
        toy("deadly", dies),
        toy("unlucky", dies, tmp_path / "died"),
        toy("fine", square, 5),
    ]
    large, raises, unfit, deadly, unlucky, fine = run_tasks(tasks, workers=2)
    assert large.status == "refused" and "limits(seconds=" in large.reason
    assert raises.status == "failed" and "ZeroDivisionError" in raises.reason
    assert unfit.status == "failed" and "JSON" in unfit.reason
    assert deadly.status == "failed" and "died" in deadly.reason
    assert (unlucky.value, fine.value) == ("survived", 25)


def test_a_task_without_checkpoints_is_stopped_and_the_next_has_a_fresh_budget():
    with limits(seconds=0.3):
        endless, after = run_tasks([toy("a", never_ends), toy("b", needs, 0.2)], workers=1)
    assert endless.status == "refused" and "0.3 s" in endless.reason
    assert after.value == "fits"


def test_a_refused_point_is_tried_again_once_the_budget_is_raised(tmp_path):
    def run(seconds):
        with limits(seconds=seconds):
            (outcome,) = run_tasks([toy("k", needs, 50)], store=tmp_path / "store")
        return outcome.status, outcome.resumed

    assert [run(seconds) for seconds in (10, 10, 60, 10)] == [
        ("refused", False),
        ("refused", True),
        ("done", False),
        ("done", True),
    ]


def test_two_runs_share_one_store(tmp_path):
    def run(numbers):
        tasks = [toy(str(n), square, n) for n in numbers]
        return run_tasks(tasks, store=tmp_path / "store", workers=1)

    grids = range(60), range(80, 20, -1)
    with ThreadPoolExecutor(2) as threads:
        for numbers, outcomes in zip(grids, threads.map(run, grids), strict=True):
            assert [outcome.value for outcome in outcomes] == [n * n for n in numbers]
    assert [(o.value, o.resumed) for o in run(range(81))] == [(n * n, True) for n in range(81)]


def test_tasks_run_elsewhere_and_their_workers_end_with_the_run():
    pids = {o.value for o in run_tasks([toy(key, os.getpid) for key in "ab"], workers=2)}
    assert len(pids) == 2
    assert not any(map(psutil.pid_exists, pids))


def test_a_worker_keeps_to_its_group_then_helps_with_the_longest():
    backlog = Backlog(toy(key, int, group=key[0]) for key in ("a1", "b1", "a2", "a3", "a4", "a5"))
    assert [backlog.take(worker).key for worker in "xyyxyy"] == ["a1", "b1", "a4", "a2", "a5", "a3"]
    assert backlog.take("x") is None


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"workers": 0}, "workers"), ({"workers": 2, "scheduler": ""}, "not both")],
)
def test_bad_settings_are_refused(settings, words):
    with pytest.raises(InputError, match=words):
        run_tasks([], **settings)
