"""Tasks without mathematics, and a Dask cluster on the loopback interface."""

import logging
import os
import time
from contextlib import contextmanager
from functools import partial

import pytest

from exact.runtime import budget
from exact.sweeps import Task


def toy(key, function, *arguments, group=None):
    return Task(key, partial(function, *arguments), group)


def square(n, log=None, gate=None):
    """Notes its start in `log`, then waits for the file `gate`."""
    if log:
        with open(log, "a") as lines:
            lines.write(f"{n}\n")
    while gate and not os.path.exists(gate):
        time.sleep(0.01)
    return n * n


def started(log):
    return sorted(map(int, log.read_text().split())) if log.exists() else []


def needs(seconds):
    budget.require(budget.Cost(seconds), "the toy")
    return "fits"


def never_ends():
    while True:
        time.sleep(0.01)


def dies(unless=None):
    """Ends its own process; with `unless`, only the first time."""
    if unless and os.path.exists(unless):
        return "survived"
    if unless:
        unless.touch()
    os._exit(9)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


@contextmanager
def dask_cluster(workers, **settings):
    distributed = pytest.importorskip("distributed")
    # On a busy machine a restart can outlast the usual wait, and the worker is given up.
    patient = pytest.importorskip("dask").config.set(
        {"distributed.deploy.lost-worker-timeout": "120s"}
    )
    with (
        patient,
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            # The scheduler serves health pages even so; this keeps them off the usual port.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
            **settings,
        ) as cluster,
    ):
        yield cluster
