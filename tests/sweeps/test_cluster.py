import logging
import shutil
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import exact
from exact import ExactError, InputError, limits
from exact.sweeps import run_tasks
from tests.sweeps.toys import (
    dask_cluster,
    dies,
    needs,
    never_ends,
    square,
    started,
    toy,
    wait_until,
)

pytestmark = pytest.mark.slow

pytest.importorskip("distributed")
dask_config = pytest.importorskip("dask.config")
ONE = [toy("one", square, 1)]


def test_budgets_errors_and_deaths_end_as_they_do_locally(tmp_path):
    tasks = [
        toy("large", needs, 10),
        toy("endless", never_ends),
        toy("raises", divmod, 1, 0),
        toy("unlucky", dies, tmp_path / "died"),
        *ONE,
    ]
    with dask_cluster(1) as cluster, limits(seconds=0.5):
        remote = run_tasks(tasks, scheduler=cluster.scheduler_address)
        assert remote == run_tasks(tasks, workers=1)
    assert [o.status for o in remote] == ["refused", "refused", "failed", "done", "done"]


def test_losing_the_scheduler_is_an_error_that_keeps_the_finished_points(tmp_path, monkeypatch):
    logged = []
    monkeypatch.setattr(logging.getLogger("distributed.client"), "callHandlers", logged.append)
    log, gate, store = tmp_path / "log", tmp_path / "gate", tmp_path / "store"
    tasks = [*ONE, toy("two", square, 2, log, gate)]
    impatient = dask_config.set({"distributed.comm.timeouts.connect": "2s"})
    with (
        impatient,
        ThreadPoolExecutor(1) as thread,
        dask_cluster(1, processes=False, protocol="tcp") as dask,
    ):
        run = thread.submit(run_tasks, tasks, store=store, scheduler=dask.scheduler_address)
        try:
            wait_until(lambda: started(log))
            dask.sync(dask.scheduler.close)
            with pytest.raises(InputError, match="lost the Dask scheduler"):
                run.result(60)
        finally:
            gate.touch()
        assert not [record for record in logged if record.levelno >= logging.ERROR]
    assert [o.resumed for o in run_tasks(tasks, store=store)] == [True, False]


def use_copy(folder):
    """Make this worker import the package from `folder`."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "exact"]:
        del sys.modules[name]
    sys.path.insert(0, str(folder))


def test_a_worker_with_other_code_is_refused_and_stores_nothing(tmp_path):
    copy, store, log = tmp_path / "exact", tmp_path / "store", tmp_path / "log"
    shutil.copytree(Path(exact.__file__).parent, copy, ignore=shutil.ignore_patterns("*.nb?"))
    tasks = [toy("two", square, 2, log)]
    with dask_cluster(1) as cluster, cluster.get_client() as client:

        def assert_refused(words):
            client.run(use_copy, tmp_path)
            with pytest.raises(InputError, match=f"worker at .*127.0.0.1.* {words}"):
                run_tasks(tasks, store=store, scheduler=cluster.scheduler_address)

        with (copy / "errors.py").open("a") as module:
            module.write("CHANGED = True\n")
        assert_refused("has other code")
        (copy / "runtime" / "source.py").unlink()
        assert_refused("has an older")
    assert not started(log)
    assert not run_tasks(tasks, store=store, workers=1)[0].resumed


def test_a_worker_that_is_older_than_its_files_is_refused(monkeypatch):
    with dask_cluster(1, processes=False, protocol="tcp") as cluster:
        monkeypatch.setattr("exact.sweeps.staleness._SECONDS_OF_DOUBT", -time.time())
        with pytest.raises(InputError, match="started before its code last changed"):
            run_tasks(ONE, scheduler=cluster.scheduler_address)


def test_a_cluster_without_workers_is_not_waited_for_without_end(monkeypatch):
    monkeypatch.setattr("exact.sweeps.cluster.SECONDS_WITHOUT_WORKERS", 0.3)
    with dask_cluster(0) as cluster, pytest.raises(InputError, match="no worker"):
        run_tasks(ONE, scheduler=cluster.scheduler_address)


def test_an_address_without_a_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr("exact.sweeps.cluster.SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as ours, pytest.raises(InputError, match="cannot reach"):
        ours.bind(("127.0.0.1", 0))
        run_tasks(ONE, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "nope://127.0.0.1", "127.0.0.1", "127.0.0.1:99999"])
def test_a_malformed_address_is_refused_without_connecting(monkeypatch, address):
    monkeypatch.setattr("distributed.Client", lambda *_, **__: pytest.fail("connected"))
    with pytest.raises(InputError, match="tcp://HOST"):
        run_tasks(ONE, scheduler=address)


def test_without_dask_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "exact.sweeps.cluster", raising=False)
    with pytest.raises(ExactError, match=r"\[dask\]"):
        run_tasks(ONE, scheduler="")
