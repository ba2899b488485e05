"""A job that reaches no checkpoint is stopped all the same, and leaves nothing behind."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from exact import BudgetError, InputError, limits
from exact.runtime import budget, watchdog
from tests.sweeps.toys import wait_until

STUCK = """
import subprocess, sys, time
from exact.runtime.atomic import replacing
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
print(child.pid, flush=True)
with replacing({folder!r} + "/out.csv"):
    hoard = []
    while True:
        try:
            {work}
        except BaseException as error:
            print("raised", repr(error), flush=True)
"""


@pytest.mark.parametrize(
    ("work", "flag"),
    [
        ("time.sleep(60)", "--max-seconds 1.5"),
        ("7 ** 10 ** 9", "--max-seconds 1.5"),
        ("hoard.append(b'x' * 10**6); time.sleep(0.01)", "--max-memory 0.03"),
    ],
)
def test_a_stuck_measure_ends_the_command_cleanly(tmp_path, work, flag):
    (tmp_path / "u.py").write_text(
        "import exact.runtime.atomic; from exact import distribution\n"  # Before the clock starts.
        "from exact.measures import LOWER, additive\n"
        "@additive('stuck', better=LOWER)\n"
        f"def stuck(cell): exec({STUCK.format(folder=str(tmp_path), work=work)!r})\n"
    )
    words = f"distribution -m {tmp_path}/u.py:stuck -n 2 --truth 1 --pr 0.8 {flag}"
    done = subprocess.run(
        [sys.executable, "-m", "exact.cli", *words.split()],
        capture_output=True,
        text=True,
        timeout=50,
    )
    assert done.returncode == 2 and done.stderr.count("\n") == 1
    assert "stopped at" in done.stderr and flag.split()[0] in done.stderr
    assert os.listdir(tmp_path) == ["u.py"]
    child = int(done.stdout)  # Nothing else was printed, so nothing was raised in the measure.
    wait_until(lambda: all(p.pid != child or p.info["status"] == "zombie" for p in processes()), 10)


def processes():
    return psutil.process_iter(["status"])


def test_in_a_host_the_job_is_interrupted_but_never_inside_an_import(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "_SECONDS_BEFORE_INTERRUPTING", 0)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "slow_to_load.py").write_text("import time\nfor _ in range(50): time.sleep(0.01)")
    with limits(0.01), pytest.raises(BudgetError, match="time budget"), watchdog.watched_job():
        __import__("slow_to_load")
        while True:
            time.sleep(0.01)
    assert sys.modules.pop("slow_to_load")


def test_a_pause_is_not_counted(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(budget.time, "monotonic", lambda: now[0])
    with limits(10), budget.job():
        with budget.paused():
            now[0] = 100
            budget.checkpoint()
        now[0] = 109
        budget.checkpoint()
        now[0] = 111
        with pytest.raises(BudgetError):
            budget.checkpoint()


def test_limits_are_read_like_other_numbers():
    with limits("5", 10**400):
        assert budget.current_limits() == budget.Limits(5, float("inf"))
    for bad in ("soon", None, float("nan"), 0, -(10**5000)):
        with pytest.raises(InputError, match="above 0"), limits(bad):
            pass


def test_a_host_can_still_be_traced_after_an_interruption():
    program = """
import sys, time
from exact import BudgetError, limits
from exact.runtime.watchdog import watched_job
import subprocess
import sys
try:
    with limits(0.01), watched_job():
        while True:
            time.sleep(0.01)
except BudgetError:
    sys.settrace(lambda *_: None)
    print((lambda: "traced")())
"""
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=30
    )
    assert done.stdout == "traced\n"
