"""Workers that belong to a Dask cluster."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from exact.errors import InputError, MissingExtraError, quoted
from exact.runtime import source
from exact.runtime.budget import Limits
from exact.runtime.workers import inheriting
from exact.sweeps.attempts import attempt, failure
from exact.sweeps.tasks import Outcome

try:
    import cloudpickle
    import distributed
except ImportError:
    raise MissingExtraError.of("Dask", "dask") from None

SECONDS_TO_CONNECT = 10.0
SECONDS_WITHOUT_WORKERS = 120.0
_SECONDS_BETWEEN_LOOKS = 0.2
# A client whose cluster is closing fails in a different way at each stage.
_FAILURES = (Exception, asyncio.CancelledError)
_LOGS = [logging.getLogger(f"distributed.{part}") for part in ("client", "batched", "core")]


class DaskExecutor:
    """Each task is tied to one worker, so that the runner decides what a death means."""

    def __init__(self, address: str) -> None:
        self._scheduler = f"the Dask scheduler at {quoted(address, 200)}"
        _require_well_formed(address)
        try:
            self._client = distributed.Client(
                address, timeout=SECONDS_TO_CONNECT, set_as_default=False
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"cannot reach {self._scheduler}: {error}") from None
        # Dask logs tracebacks about a lost scheduler, which we report in one line.
        self._mute = lambda _: False
        for log in _LOGS:
            log.addFilter(self._mute)
        self._running: dict[str, Any] = {}
        self._refusal: InputError | None = None
        self._news = threading.Event()
        self._workers: list[str] = []
        self._looked, self._staffed = -float("inf"), time.monotonic()

    def workers(self) -> Sequence[str]:
        if self._refusal is not None:
            raise self._refusal
        if time.monotonic() - self._looked > _SECONDS_BETWEEN_LOOKS:
            self._workers, self._looked = sorted(self._ask_for_workers()), time.monotonic()
        if self._workers:
            self._staffed = self._looked
        elif self._looked - self._staffed > SECONDS_WITHOUT_WORKERS:
            raise InputError(f"{self._scheduler} had no worker for {SECONDS_WITHOUT_WORKERS:g} s")
        return self._workers

    def start(self, worker: str, pickled: bytes, limits: Limits) -> None:
        with self._connected():
            call = _on_the_same_code(inheriting(attempt, pickled, limits))
            self._running[worker] = self._client.submit(call, workers=[worker], pure=False)
            self._running[worker].add_done_callback(lambda _: self._news.set())

    def collect(self) -> dict[str, Outcome | None]:
        self._news.wait(_SECONDS_BETWEEN_LOOKS)
        self._news.clear()
        alive, ended = self.workers(), {}
        for worker, future in list(self._running.items()):
            if future.done() or worker not in alive:
                outcome = _outcome(self._running.pop(worker))
                if isinstance(outcome, str):
                    # The error waits for the next call, so that the other outcomes are stored.
                    self._refusal = InputError(
                        f"the Dask worker at {quoted(worker, 200)} {outcome}; install this "
                        "machine's build of exact-verifier there, and start the worker again"
                    )
                else:
                    ended[worker] = outcome
        return ended

    def close(self) -> None:
        with suppress(*_FAILURES):
            self._client.close()
        for log in _LOGS:
            log.removeFilter(self._mute)

    def _ask_for_workers(self) -> dict[str, int]:
        with self._connected():
            return dict(self._client.nthreads())

    @contextmanager
    def _connected(self) -> Iterator[None]:
        lost = InputError(f"lost {self._scheduler}")
        if self._client.status != "running":
            raise lost
        try:
            yield
        except _FAILURES:
            raise lost from None


def _require_well_formed(address: str) -> None:
    """Given a malformed address, Dask leaves a half-made client that hangs at exit."""
    try:
        host, port = distributed.comm.get_address_host_port(address)
    except ValueError:
        host, port = "", 0
    if not (host.strip() and 0 < port < 2**16):
        raise InputError(f"write the scheduler's address as tcp://HOST:8786, not {quoted(address)}")


def _on_the_same_code(call: Callable[[], Outcome]) -> Callable[[], Outcome | str]:
    """The call, which a worker with other code answers with what is wrong instead.

    Every task is guarded, since a worker can be replaced at one address. The guard is a closure,
    and so travels by value. It opens the call only once the code is known to be ours.
    """
    ours, sealed = source.digest(), cloudpickle.dumps(call)

    def guarded() -> Outcome | str:
        import pickle

        try:
            from exact.runtime.source import digest
            from exact.sweeps.staleness import is_stale
        except ImportError:
            return "has an older exact-verifier, or none"
        if digest() != ours:
            return "has other code than this machine"
        if is_stale():
            return "was started before its code last changed"
        outcome: Outcome = pickle.loads(sealed)()
        return outcome

    return guarded


def _outcome(future: Any) -> Outcome | str | None:
    """A result lives on its worker until fetched, so it can be lost even after it is done."""
    try:
        return future.result(SECONDS_TO_CONNECT) if future.done() else None
    except (distributed.KilledWorker, distributed.CancelledError, asyncio.CancelledError, OSError):
        return None
    except Exception as error:
        return failure(error)
    finally:
        future.release()
