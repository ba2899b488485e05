"""Workers that are processes of this machine."""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from multiprocessing import resource_tracker

import loky

from exact.runtime.budget import Limits
from exact.runtime.workers import follow_parent
from exact.sweeps.attempts import attempt
from exact.sweeps.tasks import Outcome

_SECONDS_BETWEEN_LOOKS = 0.2
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # loky would take a worker's caches for a leak, and restart it.
    "LOKY_MAX_MEMORY_LEAK_SIZE": str(10**15),
}


class LocalExecutor:
    """Each worker is a pool of its own, started on first use: a death breaks only that pool."""

    def __init__(self, count: int | None) -> None:
        self._names = [str(number) for number in range(count or loky.cpu_count())]
        self._pools: dict[str, loky.ProcessPoolExecutor] = {}
        self._running: dict[Future[Outcome], str] = {}

    def workers(self) -> Sequence[str]:
        return self._names

    def start(self, worker: str, pickled: bytes, limits: Limits) -> None:
        if worker not in self._pools:
            self._pools[worker] = loky.ProcessPoolExecutor(
                1, initializer=follow_parent, initargs=(os.getpid(),), env=_ENVIRONMENT
            )
        try:
            with _interrupts_held():
                self._running[self._pools[worker].submit(attempt, pickled, limits)] = worker
        except loky.BrokenProcessPool:  # It died while idle.
            self._stop(worker)
            self.start(worker, pickled, limits)

    def collect(self) -> dict[str, Outcome | None]:
        ended: dict[str, Outcome | None] = {}
        for future in wait(self._running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
            worker = self._running.pop(future)
            try:
                ended[worker] = future.result()
            except loky.BrokenProcessPool:
                ended[worker] = None
                self._stop(worker)
        return ended

    def close(self) -> None:
        with _interrupts_held():
            for worker in list(self._pools):
                self._stop(worker)

    def _stop(self, worker: str) -> None:
        self._pools.pop(worker).shutdown(kill_workers=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Put Ctrl-C off until the block ends. A process started inside it never sees one."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it lifts the mask, so that must come first.
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
