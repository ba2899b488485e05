"""What a program under test may hold, and what it may leave behind."""

import subprocess
import sys

import psutil
import pytest

from exact import limits
from exact.errors import BudgetError
from exact.oracle import check
from tests.sweeps.toys import wait_until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="it has no process groups"),
]

# The child says when it holds its memory, and its number is then written beside the adapter.
ADAPTER = """
import os, pathlib, subprocess, sys, time
SCORES = ["k2"]
code = "import time; held = b'x' * {size}; print(flush=True); time.sleep(60)"
child = subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE)
with open(__file__ + ".pids", "a") as pids:
    print(child.pid, os.getpid(), file=pids)
child.stdout.readline()
def local_score(*_):
    {body}
"""


def adapter(folder, body, size=0):
    path = folder / "adapter.py"
    path.write_text(ADAPTER.format(body=body, size=size))
    return path


def started(folder):
    pids = folder / "adapter.py.pids"
    return list(map(int, pids.read_text().split())) if pids.exists() else []


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def assert_all_end(folder):
    assert started(folder)
    wait_until(lambda: all(map(has_ended, started(folder))), 10)


def test_the_memory_of_its_children_counts(tmp_path):
    with limits(gigabytes=0.1), pytest.raises(BudgetError, match=r"program under test.*memory"):
        check(adapter(tmp_path, "return 0", size=120_000_000))
    assert_all_end(tmp_path)


def test_the_children_of_a_program_that_died_are_ended(tmp_path):
    found = check(adapter(tmp_path, "os._exit(7)"))["k2"]
    assert "status 7" in found.smallest.answer.message
    assert_all_end(tmp_path)


def test_a_program_ends_when_the_checker_is_killed(tmp_path):
    code = "import sys; from exact.oracle import check; check(sys.argv[1])"
    path = adapter(tmp_path, "time.sleep(60)")
    with subprocess.Popen([sys.executable, "-c", code, path]) as checker:
        try:
            wait_until(lambda: started(tmp_path))
        finally:
            checker.kill()
    assert_all_end(tmp_path)
