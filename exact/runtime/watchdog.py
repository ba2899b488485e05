"""The last resort against a job that is past its budget and reaches no checkpoint.

An error raised at an arbitrary line can be swallowed, or leave a library half imported. So in a
process that is ours, the watchdog raises nothing: it tidies up and ends the process. Only in a
host that must live on, such as a Dask worker, does it interrupt the job's thread.
"""

import contextvars
import ctypes
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import psutil

from exact.errors import BudgetError
from exact.runtime import budget

_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_BEFORE_ENDING = 0.2
_SECONDS_BEFORE_INTERRUPTING = 1.0
_SECONDS_OF_SILENCE = 0.5

_exit_handler: contextvars.ContextVar[Callable[[BudgetError], int] | None]
_exit_handler = contextvars.ContextVar("exit_handler", default=None)
_clean_ups: list[Callable[[], object]] = []
_DECIDING = threading.RLock()


@contextmanager
def owning_process(exit_handler: Callable[[BudgetError], int]) -> Iterator[None]:
    """Let the watchdog end this process. `exit_handler` reports why, and gives the exit status."""
    token = _exit_handler.set(exit_handler)
    try:
        yield
    finally:
        _exit_handler.reset(token)


@contextmanager
def tidying(clean_up: Callable[[], object]) -> Iterator[None]:
    """Call `clean_up` when the block ends, even if it ends with the process."""
    with _DECIDING:
        _clean_ups.append(clean_up)
    try:
        yield
    finally:
        with _DECIDING:
            _clean_ups.remove(clean_up)
            clean_up()


@contextmanager
def watched_job() -> Iterator[None]:
    """A `budget.job` that is stopped even if it is stuck."""
    with budget.job(), ExitStack() as stack:
        watchdog = _Watchdog()
        threading.Thread(target=watchdog.watch, daemon=True).start()
        if watchdog.exit_handler:
            stack.enter_context(watchdog.backed_by_alarm())
        try:
            try:
                yield
            finally:
                watchdog.dismiss()
        except _Overdue:
            raise BudgetError(watchdog.complaint) from None


class _Overdue(BaseException):
    """Not an Exception, so that the job's own handlers let it pass."""


class _Watchdog:
    def __init__(self) -> None:
        self.exit_handler, self.complaint = _exit_handler.get(), ""
        self._metered = contextvars.copy_context()
        self._thread = threading.get_ident()
        self._dismissed = threading.Event()
        self._overdue_since: float | None = None
        self._has_alarm = False

    def watch(self) -> None:
        while not self._dismissed.wait(_SECONDS_BETWEEN_LOOKS):
            self._look()

    def dismiss(self) -> None:
        with _DECIDING:
            self._dismissed.set()
        if self.complaint:
            # One may still be on its way. Withdrawing it would hang any later tracer in
            # CPython 3.11, so it is replaced by one that is caught here.
            with suppress(_Overdue):
                self._interrupt()
                while True:
                    time.sleep(0)

    @contextmanager
    def backed_by_alarm(self) -> Iterator[None]:
        """Arithmetic on huge integers starves other threads, but lets signal handlers run.

        Each look puts the alarm off, so it rings only while the watchdog's thread is starved.
        """
        if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
            yield
            return
        previous = signal.signal(signal.SIGALRM, lambda *_: self._look())
        self._has_alarm = True
        signal.setitimer(signal.ITIMER_REAL, _SECONDS_OF_SILENCE)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)

    def _look(self) -> None:
        with _DECIDING:
            if self._dismissed.is_set():
                return
            if self._has_alarm and sys.platform != "win32":
                signal.setitimer(signal.ITIMER_REAL, _SECONDS_OF_SILENCE)
            try:
                self._metered.copy().run(budget.checkpoint)
                self._overdue_since = None
            except BudgetError as error:
                self._overdue_since = self._overdue_since or time.monotonic()
                self._stop(error, time.monotonic() - self._overdue_since)

    def _stop(self, error: BudgetError, waited: float) -> None:
        """The job gets a moment to reach a checkpoint and stop by itself."""
        if self.exit_handler and waited >= _SECONDS_BEFORE_ENDING:
            _end_process(self.exit_handler, error)
        if waited >= _SECONDS_BEFORE_INTERRUPTING and not self._is_importing():
            self.complaint, self._overdue_since = str(error), None
            self._interrupt()

    def _is_importing(self) -> bool:
        stack = traceback.walk_stack(sys._current_frames()[self._thread])
        return any(frame.f_code.co_name == "_find_and_load" for frame, _ in stack)

    def _interrupt(self) -> None:
        error = ctypes.py_object(_Overdue)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread), error)


def _end_process(exit_handler: Callable[[BudgetError], int], error: BudgetError) -> None:
    status = 1
    try:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        for clean_up in reversed(_clean_ups):
            with suppress(Exception):
                clean_up()
        status = exit_handler(error)
    finally:
        os._exit(status)
