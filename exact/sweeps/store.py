"""The file of finished tasks. SQLite makes each write atomic, and orders concurrent writers."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from exact.errors import InputError, quoted
from exact.runtime.budget import Limits
from exact.sweeps.tasks import Outcome

VERSION = 1
_APPLICATION = int.from_bytes(b"EXSW")
_SECONDS_FOR_LOCK = 60
_SCHEMA = (
    "CREATE TABLE results (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE refusals (key TEXT, seconds REAL, gigabytes REAL, reason TEXT NOT NULL,"
    " PRIMARY KEY (key, seconds, gigabytes))",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)


class Store:
    """Results by key, and refusals by key and budget. Failures are not kept."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def find(self, key: str, limits: Limits) -> Outcome | None:
        """The result, or else a refusal under a budget at least as large as `limits`."""
        results = self._database.execute("SELECT value FROM results WHERE key = ?", (key,))
        if found := results.fetchall():
            return Outcome("done", json.loads(found[0][0]), resumed=True)
        refusals = self._database.execute(
            "SELECT reason FROM refusals WHERE key = ? AND seconds >= ? AND gigabytes >= ?"
            " ORDER BY seconds, gigabytes",
            (key, limits.seconds, limits.gigabytes),
        ).fetchall()
        return Outcome("refused", reason=refusals[0][0], resumed=True) if refusals else None

    def keep(self, outcomes: Mapping[str, Outcome], limits: Limits) -> None:
        """Write all of these or none, with one wait for the disk."""
        with self._database:
            self._database.execute("BEGIN")
            for key, outcome in outcomes.items():
                self._insert(key, outcome, limits)

    def _insert(self, key: str, outcome: Outcome, limits: Limits) -> None:
        if outcome.status == "done":
            result = key, json.dumps(outcome.value)
            self._database.execute("INSERT OR IGNORE INTO results VALUES (?, ?)", result)
        elif outcome.status == "refused":
            refusal = key, limits.seconds, limits.gigabytes, outcome.reason
            self._database.execute("INSERT OR IGNORE INTO refusals VALUES (?, ?, ?, ?)", refusal)


@contextmanager
def open_store(path: str | os.PathLike[str] | None) -> Iterator[Store]:
    """The store at `path`, made if it is absent. With None it lives in memory."""
    # SQLite gives special meanings to some relative names, such as "" and ":memory:".
    target = ":memory:" if path is None else os.path.abspath(path)
    try:
        connection = sqlite3.connect(target, timeout=_SECONDS_FOR_LOCK, isolation_level=None)
        with closing(connection) as database:
            _prepare(database, quoted(path, 200))
            yield Store(database)
    except (sqlite3.Error, json.JSONDecodeError) as error:
        raise InputError(f"cannot use {quoted(path, 200)} as a sweep's store: {error}") from None


def _prepare(database: sqlite3.Connection, name: str) -> None:
    database.execute("BEGIN IMMEDIATE")
    application, version, tables = (
        database.execute(query).fetchall()[0][0]
        for query in (
            "PRAGMA application_id",
            "PRAGMA user_version",
            "SELECT count(*) FROM sqlite_master",
        )
    )
    if not (application or version or tables):
        for statement in _SCHEMA:
            database.execute(statement)
    elif application != _APPLICATION:
        raise InputError(f"{name} is another program's database, not a sweep's store")
    elif version > VERSION:
        raise InputError(
            f"{name} is a store of version {version}, and this program reads up to {VERSION}; "
            "upgrade exact-verifier"
        )
    database.execute("COMMIT")
