import multiprocessing
import os
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from exact import BudgetError, limits
from exact.errors import argument, spelling
from exact.runtime import budget
from exact.runtime.workers import Pool, on_processes, on_threads


def answer(pool, function, *arguments):
    pool.start("0", function, *arguments)
    while not (ended := pool.collect()):
        pass
    return ended["0"]


def test_a_worker_inherits_the_budget_and_the_spelling():
    token = spelling.set(str.upper)
    try:
        with limits(7), closing(Pool(1)) as pool:
            assert answer(pool, argument, "max_n") == "MAX_N"
            assert answer(pool, budget.current_limits).seconds == 7
    finally:
        spelling.reset(token)


def test_a_worker_with_large_caches_is_not_taken_for_a_leak():
    def hoard():
        import time

        sys.hoard = b"x" * 350_000_000
        time.sleep(1.1)

    with closing(Pool(1)) as pool:
        first = answer(pool, os.getpid)
        assert answer(pool, hoard) is None
        assert answer(pool, os.getpid) == first


def test_errors_and_deaths_reach_the_caller():
    assert sorted(on_processes(abs, range(-5, 0), 2)) == [1, 2, 3, 4, 5]
    with pytest.raises(ValueError, match="five"):
        list(on_processes(int, ["five"], 1))
    with pytest.raises(BudgetError, match="died"):
        list(on_processes(os._exit, [1], 1))


def test_threads_keep_the_order_and_share_the_budget():
    assert list(on_threads(str, range(50), "texts", 3)) == list(map(str, range(50)))

    def endless(_):
        while not threading.Event().wait(0.01):
            budget.checkpoint()

    with limits(0.05), budget.job(), pytest.raises(BudgetError):
        list(on_threads(endless, range(50), "endless", 2))


def test_a_damaged_cache_is_compiled_afresh_and_mended(tmp_path):
    (tmp_path / "kernel.py").write_text(
        "import pathlib\n"
        "from exact.runtime.compiling import compiled\n"
        "def double(x): return 2 * x\n"
        "for damaged in ('', '.nbi', '.nbc', ''):\n"
        "    for path in pathlib.Path(__file__).parent.rglob('*.nb?'):\n"
        "        if path.suffix == damaged: path.write_bytes(path.read_bytes()[:20])\n"
        "    kernel = compiled()(double)\n"
        "    print(kernel(21), len(kernel.stats.cache_hits))\n"
    )
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, tmp_path / "kernel.py"], env=environment)
    assert printed.decode().splitlines() == ["42 0", "42 0", "42 0", "42 1"]


@pytest.mark.slow
def test_workers_import_nothing_from_the_current_folder(tmp_path):
    (tmp_path / "random.py").write_text('open("RAN", "w")')
    words = "sweep -m er -n 2 --models 1 2 --pr 0.8 --workers 1"
    program = os.path.join(os.path.dirname(sys.executable), "exact")
    done = subprocess.run([program, *words.split()], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr, os.listdir(tmp_path)) == (0, b"", ["random.py"])


def test_a_worker_of_another_pool_can_have_workers(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert list(on_processes(abs, [-3], 1)) == [3]
    assert multiprocessing.current_process().daemon
