"""A run in a process of its own, stopped from outside."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from exact.runtime.budget import Limits
from exact.sweeps import run_tasks
from exact.sweeps.store import open_store
from tests.sweeps.toys import square, started, toy, wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

RUN = """
import pathlib, signal, sys
from exact.sweeps import run_tasks
from tests.sweeps.test_interruption import tasks
signal.signal(signal.SIGINT, signal.default_int_handler)
folder = pathlib.Path(sys.argv[1])
try:
    run_tasks(tasks(folder), store=folder / "store", workers=2)
except KeyboardInterrupt:
    sys.exit(130)
"""


def tasks(folder):
    """Points from 4 on wait for a gate, so a run stalls with four stored and two running."""
    log, gate = folder / "log", folder / "gate"
    return [toy(str(n), square, n, log, gate if n >= 4 else None) for n in range(8)]


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("how", ["kill -9", "Ctrl-C"])
def test_a_stopped_run_leaves_no_process_and_resumes_where_it_was(tmp_path, how):
    with subprocess.Popen(
        [sys.executable, "-c", RUN, tmp_path],
        cwd=Path(__file__).parents[2],
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as run:
        try:
            wait_until(lambda: len(started(tmp_path / "log")) == 6)
            with open_store(tmp_path / "store") as store:
                wait_until(lambda: all(store.find(str(n), Limits()) for n in range(4)))
            children = psutil.Process(run.pid).children(recursive=True)
            if how == "Ctrl-C":
                os.killpg(run.pid, signal.SIGINT)
                assert (run.communicate(timeout=60)[1], run.returncode) == (b"", 130)
        finally:
            run.kill()
        assert len(children) >= 2
        wait_until(lambda: all(map(is_gone, children)))
    (tmp_path / "gate").touch()
    outcomes = run_tasks(tasks(tmp_path), store=tmp_path / "store", workers=1)
    assert [(o.value, o.resumed) for o in outcomes] == [(n * n, n < 4) for n in range(8)]
    assert started(tmp_path / "log") == [0, 1, 2, 3, 4, 4, 5, 5, 6, 7]
