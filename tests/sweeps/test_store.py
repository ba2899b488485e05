import math
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from exact import InputError
from exact.runtime.budget import Limits
from exact.sweeps.store import open_store
from exact.sweeps.tasks import Outcome

WRITER = """
import itertools, sys
from exact.runtime.budget import Limits
from exact.sweeps.store import open_store
from exact.sweeps.tasks import Outcome
with open_store(sys.argv[1]) as store:
    for n in itertools.count(int(sys.argv[2])):
        store.keep({str(n): Outcome("done", [n] * 20000)}, Limits())
        print(n, flush=True)
"""


def database(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


@pytest.fixture
def first_version(tmp_path):
    return database(tmp_path / "v1", Path(__file__).with_name("store-v1.sql").read_text())


def test_version_1_is_read(first_version):
    with open_store(first_version) as store:
        assert store.find("small", Limits()) == Outcome("done", {"half": "1/2"}, resumed=True)
        assert store.find("large", Limits()).reason == "too slow"
        assert store.find("other", Limits()) is None


def test_a_newer_version_is_refused(first_version):
    database(first_version, "PRAGMA user_version = 2")
    with pytest.raises(InputError, match=r"version 2.*upgrade"), open_store(first_version):
        pass


def test_other_files_are_refused_and_left_alone(tmp_path):
    text = tmp_path / "notes.csv"
    text.write_text("a,b\n1,2\n")
    for path in (text, database(tmp_path / "other", "CREATE TABLE t (x)")):
        before = path.read_bytes()
        with pytest.raises(InputError, match="store"), open_store(path):
            pass
        assert path.read_bytes() == before


def test_a_refusal_stands_only_for_budgets_no_larger():
    with open_store(None) as store:
        store.keep({"k": Outcome("refused", reason="no")}, Limits(10, math.inf))
        assert store.find("k", Limits(10, math.inf)).status == "refused"
        assert store.find("k", Limits(5, 1)).status == "refused"
        assert store.find("k", Limits(11, 1)) is None


def test_a_result_outranks_a_refusal_and_a_failure_is_not_kept():
    with open_store(None) as store:
        store.keep({"k": Outcome("done", 1)}, Limits())
        store.keep({"k": Outcome("refused", reason="no")}, Limits())
        store.keep({"bad": Outcome("failed", reason="oops")}, Limits())
        assert store.find("k", Limits()).value == 1
        assert store.find("bad", Limits()) is None


def test_writers_killed_mid_write_lose_nothing_that_they_had_kept(tmp_path):
    path, kept = tmp_path / "store", []
    for turn in range(5):
        command = [sys.executable, "-c", WRITER, path, str(turn * 10**6)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
            kept.append(int(writer.stdout.readline()))
            time.sleep(0.007 * turn)
            writer.kill()
            kept += map(int, writer.stdout.read().split())
    with open_store(path) as store:
        assert all(store.find(str(n), Limits()).value == [n] * 20000 for n in kept)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_sqlite_gets_its_options_by_name_as_python_3_15_demands(monkeypatch, tmp_path):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **options: connect(path, **options))
    with open_store(tmp_path / "store") as store:
        assert store.find("absent", Limits()) is None
