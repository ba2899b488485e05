import csv
import io
import math
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction
from functools import partial
from pathlib import Path

import psutil
import pytest

from exact import compare, limits, measures, plot
from exact.grids import sweep
from tests import brute_force
from tests.sweeps.toys import dask_cluster, started, wait_until

pytestmark = pytest.mark.slow


def by_rows(name, setting):
    """(coherent, p_correct, p_best), from every dataset."""
    first, second = ([m.theta(c) for c in range(m.cells)] for m in (setting.first, setting.second))
    scorer = partial(brute_force.score, name)
    forward = brute_force.joint(scorer, first, second, setting.n, setting.shared)
    backward = brute_force.joint(scorer, second, first, setting.n, setting.shared)
    coherent, correct, best = True, 0, 0
    for ours, theirs in {*forward, *(pair[::-1] for pair in backward)}:
        one = setting.prior * forward.get((ours, theirs), 0)
        other = (1 - setting.prior) * backward.get((theirs, ours), 0)
        lead = theirs - ours if name in ("er", "xer") else ours - theirs
        correct += one if lead > 0 else other if lead < 0 else (one + other) / 2
        best += max(one, other)
        coherent &= (lead > 0, lead < 0) == (one > other, one < other)
    return coherent, correct, best


@pytest.fixture(scope="module")
def small():
    return sweep(
        "er,xer,bdeu,likelihood",
        [(1, 2), ("0.9,0.2", 1)],
        "1,3",
        pr="4/5,1",
        alpha=brute_force.ALPHA,
        shared="0,1",
        prior="1/2,1/3",
        workers=1,
    )


def test_every_point_agrees_with_brute_force(small):
    assert len(small.points) == 4 * 2**5
    for point in small.points:
        coherent, correct, best = by_rows(point.measure.name, point.setting)
        assert (point.coherent, point.p_correct, point.p_best) == (coherent, correct, best)
        assert point.regret == best - correct


def test_witnesses_survive_storage():
    result = sweep("bic,mdl,bd0", [(3, 1)], 4, pr="0.7,1", features=9, workers=1)
    for point in result.points:
        setting = point.setting
        row = compare(point.measure, setting.first, setting.second, 4).coherence().witness
        assert (point.witness.scores, point.witness.odds) == (row.scores, row.odds)
    assert math.inf in {point.witness.odds for point in result.points}


def test_summaries(small):
    er, _, _, likelihood = small.measures
    own = [point for point in small.points if point.measure == measures.ER]
    assert er.mean_regret == sum(point.regret for point in own) / 32
    assert er.worst_regret == max(point.regret for point in own)
    assert er.smallest.setting.n == 1
    assert er.coherent == sum(by_rows("er", point.setting)[0] for point in own)
    for leaders in small.leaders:
        if leaders.setting.prior == Fraction(1, 2):  # Nothing beats the likelihood then.
            assert measures.LIKELIHOOD in leaders.most_correct
            assert measures.LIKELIHOOD in leaders.least_regret and leaders.regret == 0
    assert likelihood.most_correct >= 16 > er.most_correct


def test_a_refused_point_is_left_out_of_every_measures_summary():
    with limits(seconds=20):
        result = sweep("likelihood,bic", [(1, 5)], "2,90", pr="4/5", workers=1)
    assert [point.status for point in result.points] == ["done", "done", "done", "refused"]
    assert [leaders.setting.n for leaders in result.leaders] == [2]
    assert result.measures[0].mean_p_correct == result.points[0].p_correct
    line = plot(result).axes[1].lines[2]
    assert line.get_ydata()[0] == float(result.points[2].p_correct)
    assert math.isnan(line.get_ydata()[1])


def test_the_csv_is_exact_and_its_columns_never_change(small):
    rows = list(csv.DictReader(io.StringIO(small.csv())))
    assert [Fraction(row["regret"]) for row in rows] == [point.regret for point in small.points]
    assert {row["first"] for row in rows} == {"1", "9/10,1/5"}
    refused = sweep("k2", [("0.5,", "0.1,0.2")], 10**9, workers=1)
    (row,) = csv.DictReader(io.StringIO(refused.csv()))
    assert list(row) == list(rows[0])
    assert (row["first"], row["status"], row["regret"]) == ("1/2,", "refused", "")


def test_points_stored_as_version_1_are_resumed(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store")) as database:
        database.executescript(Path(__file__).with_name("points-v1.sql").read_text())
    grid = partial(sweep, "er,bic", [(1, 2), ("0.9,0.2", 1)], 2, pr="4/5", workers=1)
    stored = grid(store=tmp_path / "store")
    assert all(point.resumed for point in stored.points)
    assert stored.csv() == grid().csv()


def test_a_changed_measure_is_not_taken_from_the_store(tmp_path):
    """The function's code stays the same; a file that it reads does not."""
    cap = tmp_path / "cap"

    @measures.additive("capped", better=measures.LOWER)
    def capped(cell):
        return min(*cell.counts, int(cap.read_text()))

    def run(limit):
        cap.write_text(limit)
        return sweep(capped, [(1, 2)], "3,4", pr="4/5", store=tmp_path / "store", workers=1).points

    loose, tight = run("9"), run("1")
    # Three rows cannot have a minority of two, so at N = 3 it is still the same measure.
    assert [point.resumed for point in (*loose, *tight)] == [False, False, True, False]
    assert loose[1].p_correct == by_rows("er", loose[1].setting)[1] != tight[1].p_correct


@pytest.mark.parametrize("stored", [False, True])
def test_a_measure_that_fails_on_large_cells_fails_only_there(tmp_path, stored):
    fragile = measures.additive("fragile", better=measures.LOWER)(lambda c: 6 // (3 - c.total))
    store = tmp_path / "store" if stored else None
    result = sweep(fragile, [(1, 2)], "2,3", pr="4/5", store=store, workers=1)
    assert [point.status for point in result.points] == ["done", "failed"]
    assert "ZeroDivisionError" in result.points[1].reason


def test_dask_equals_local_also_after_a_worker_is_killed(tmp_path):
    log, gate = tmp_path / "log", tmp_path / "gate"

    @measures.additive("gated", better=measures.LOWER)
    def gated(cell):
        """Holds its worker at N = 4 until the gate opens, and says which process that is."""
        if cell.context.n == 4 and not gate.exists():
            with log.open("a") as lines:
                lines.write(f"{psutil.Process().pid}\n")
            wait_until(gate.exists)
        return min(cell.counts)

    grid = partial(sweep, [gated, "bdeu", "bic"], [(1, 2), (1, 3)], "1..6", pr="0.6,0.8")
    with ThreadPoolExecutor(1) as thread, dask_cluster(2) as cluster:
        running = thread.submit(grid, scheduler=cluster.scheduler_address)
        try:
            wait_until(lambda: started(log))
            victim = started(log)[0]
            assert victim in {nanny.pid for nanny in cluster.workers.values()}
            psutil.Process(victim).kill()
        finally:
            gate.touch()
        remote = running.result(120)
    assert {point.status for point in remote.points} == {"done"}
    assert remote == grid(workers=1)
