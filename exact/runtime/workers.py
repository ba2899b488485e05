"""Work on several cores: one pool of processes, and threads for kernels that release the GIL."""

import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import closing, contextmanager, suppress
from contextvars import copy_context
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from exact.errors import BudgetError, argument, spelling
from exact.runtime.budget import Limits, checkpoint, current_limits, limits, usable_cores
from exact.runtime.progress import track

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MOST_WORKERS = 1024
_SECONDS_BETWEEN_LOOKS = 0.1
_SAFE_PATH = "PYTHONSAFEPATH"
_LAUNCHING = threading.Lock()
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def on_threads(
    kernel: Callable[[Item], Answer], items: Sequence[Item], label: str, threads: int | None = None
) -> Iterator[Answer]:
    """Yield `kernel(item)` for each of `items`, in order, with progress shown as `label`.

    The calls run on `threads` threads, by default one per core, and share the caller's budget.
    A call that has begun is waited for, so keep each short or give it checkpoints.

    >>> list(on_threads(abs, [-1, 2, -3], "sizes"))
    [1, 2, 3]
    """
    count, waiting = threads or usable_cores(), iter(items)
    pool = futures.ThreadPoolExecutor(count)
    begun = (pool.submit(copy_context().run, kernel, item) for item in waiting)
    try:
        ahead = deque(islice(begun, 4 * count))  # Few, since their answers take memory.
        for _ in track(items, label):
            checkpoint()
            answer = ahead.popleft().result()
            ahead.extend(islice(begun, 1))
            yield answer
    finally:
        pool.shutdown(cancel_futures=True)


def on_processes(
    function: Callable[[Item], Answer], items: Iterable[Item], count: int | None = None
) -> Iterator[Answer]:
    """Yield `function(item)` for each of `items`, in any order, from `count` processes.

    Raises what a call raised, or a BudgetError if a process dies or the budget is spent.
    """
    waiting = iter(items)
    with closing(Pool[Answer](count)) as pool:
        while True:
            for worker, item in zip(pool.idle(), waiting, strict=False):
                pool.start(worker, function, item)
            if pool.idle() == pool.names:
                return
            checkpoint()
            for answer in pool.collect().values():
                if isinstance(answer, Exception):
                    raise answer
                yield answer


class WorkerDiedError(BudgetError):
    """A worker's process ended without an answer."""


class Pool(Generic[Answer]):
    """`count` named processes, by default one per core, each started on first use.

    Unlike in an executor of `concurrent.futures`, the caller picks the worker, and so its caches,
    and a death loses only that worker's call.
    """

    def __init__(self, count: int | None = None) -> None:
        self.names = [str(number) for number in range(count or usable_cores())]
        self._processes: dict[str, tuple[BaseProcess, Connection]] = {}
        self._busy: dict[Connection, str] = {}

    def idle(self) -> list[str]:
        busy = set(self._busy.values())
        return [name for name in self.names if name not in busy]

    def start(self, worker: str, function: Callable[..., Answer], *arguments: Any) -> None:
        """Have an idle `worker` call `function` with `arguments`."""
        import cloudpickle

        call = cloudpickle.dumps(inheriting(function, *arguments))
        if worker in self._processes and not self._processes[worker][0].is_alive():
            self._stop(worker)
        if worker not in self._processes:
            with _ready_to_launch(), _interrupts_held():
                self._processes[worker] = _launch()
        pipe = self._processes[worker][1]
        self._busy[pipe] = worker
        with suppress(OSError):  # It has just died, which `collect` will find.
            pipe.send_bytes(call)

    def collect(self) -> dict[str, Answer | Exception]:
        """Wait a moment, and give each worker that has ended its answer or its error."""
        from multiprocessing.connection import wait

        ready = wait(list(self._busy), _SECONDS_BETWEEN_LOOKS)
        return dict(self._receive(pipe) for pipe in list(self._busy) if pipe in ready)

    def close(self) -> None:
        """Drop unfinished work, and stop the processes."""
        if not self._processes:
            return
        with _interrupts_held():
            for worker in list(self._processes):
                self._stop(worker)

    def _receive(self, pipe: "Connection") -> tuple[str, Answer | Exception]:
        worker = self._busy.pop(pipe)
        try:
            answer, usable = pickle.loads(pipe.recv_bytes())
        except (EOFError, OSError):
            advice = f"try setting {argument('workers')} to 1"
            answer = WorkerDiedError(f"a worker died, perhaps out of memory; {advice}")
            usable = False
        if not usable:
            self._stop(worker)
        return worker, answer

    def _stop(self, worker: str) -> None:
        from loky.backend.utils import kill_process_tree

        process, pipe = self._processes.pop(worker)
        if process.is_alive():
            kill_process_tree(process)
        pipe.close()


def inheriting(function: Callable[..., Answer], *arguments: Any) -> Callable[[], Answer]:
    """The call, to be made in another process with this one's budget and spelling of arguments."""
    return partial(_call_with, current_limits(), spelling.get(), partial(function, *arguments))


def _call_with(allowed: Limits, spell: Callable[[str], str], call: Callable[[], Answer]) -> Answer:
    token = spelling.set(spell)
    try:
        with limits(allowed.seconds, allowed.gigabytes):
            return call()
    finally:
        spelling.reset(token)


@contextmanager
def _ready_to_launch() -> Iterator[None]:
    """Processes that start in the block, the trackers too, import nothing from the current folder.

    They may start under a daemon, such as another pool's worker, since they end with their parent.
    """
    from multiprocessing import current_process

    with _LAUNCHING:
        was_daemon = current_process().daemon
        setting = os.environ.get(_SAFE_PATH)
        current_process().daemon = False
        os.environ[_SAFE_PATH] = "1"
        try:
            yield
        finally:
            current_process().daemon = was_daemon
            if setting is None:
                del os.environ[_SAFE_PATH]
            else:
                os.environ[_SAFE_PATH] = setting


def _launch() -> tuple["BaseProcess", "Connection"]:
    # loky's processes neither fork nor import the user's script again.
    from loky.backend import get_context

    context = get_context("loky")
    ours, theirs = context.Pipe()
    with theirs:
        process = context.Process(target=_serve, args=(theirs, os.getpid()), env=_ENVIRONMENT)
        process.daemon = True  # Or Python would wait at exit for a pool that was left open.
        process.start()
    return process, ours


def _serve(pipe: "Connection", parent: int) -> None:
    """A worker's life. It leaves Ctrl-C to its parent, and ends with it however that ends."""
    import cloudpickle

    from exact.runtime.watchdog import owning_process

    def exit_handler(error: BudgetError) -> int:
        pipe.send_bytes(pickle.dumps((error, False)))
        return 1

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()
    with suppress(EOFError, OSError), owning_process(exit_handler):
        while True:
            call = pipe.recv_bytes()
            try:
                answer = pickle.loads(call)()
            except Exception as error:
                answer = error
            pipe.send_bytes(cloudpickle.dumps((answer, True)))


def _follow(parent: int) -> None:
    import psutil

    while os.getppid() == parent and psutil.pid_exists(parent):
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Put Ctrl-C off until the block ends. A process started inside it never sees one."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    from loky.backend.resource_tracker import ensure_running

    # Starting either tracker lifts the mask, so that must come first.
    resource_tracker.ensure_running()
    ensure_running()
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
