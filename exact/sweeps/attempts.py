"""What a worker does with one task: run it under its budget, and turn errors into outcomes."""

import contextvars
import ctypes
import json
import pickle
import threading
from collections.abc import Callable

from exact.errors import BudgetError, ExactError
from exact.runtime import budget
from exact.sweeps.tasks import Outcome

_SECONDS_BETWEEN_CHECKS = 0.5
# Memory is metered by process, so threads that share one take turns.
_TURN = threading.Lock()


def attempt(pickled: bytes, limits: budget.Limits) -> Outcome:
    """Run a pickled `Task.compute`. Loading it imports modules, which the budget does not count."""
    try:
        with _TURN:
            compute = pickle.loads(pickled)
            with budget.limits(limits.seconds, limits.gigabytes), budget.job():
                value = _Watchdog().run(compute)
        # A fresh value must look just as it will when it is read back from the store.
        return Outcome("done", json.loads(json.dumps(value)))
    except (Exception, SystemExit) as error:
        return failure(error)


def failure(error: BaseException) -> Outcome:
    """The outcome of a task that raised `error`."""
    if isinstance(error, BudgetError):
        return Outcome("refused", reason=str(error))
    if isinstance(error, MemoryError):
        return Outcome("failed", reason="out of memory")
    kind = "" if isinstance(error, ExactError) else f"{type(error).__name__}: "
    return Outcome("failed", reason=f"{kind}{error}")


class _Overdue(BaseException):
    """Not an Exception, so that a task's own handlers let it pass."""


class _Watchdog:
    """Stops a task that is past its budget and reaches no checkpoint.

    An alarm signal would not do: Dask runs tasks outside the main thread.
    """

    def __init__(self) -> None:
        self._thread = ctypes.c_ulong(threading.get_ident())
        self._finished = threading.Event()
        self._deciding = threading.Lock()
        self._complaint = ""

    def run(self, compute: Callable[[], object]) -> object:
        metered = contextvars.copy_context()
        threading.Thread(target=metered.run, args=(self._watch,), daemon=True).start()
        try:
            try:
                return compute()
            finally:
                with self._deciding:
                    self._finished.set()
                    if self._complaint:
                        self._interrupt(None)  # Withdraws an interruption still on its way.
        except _Overdue:
            raise BudgetError(self._complaint) from None

    def _watch(self) -> None:
        try:
            while not self._finished.wait(_SECONDS_BETWEEN_CHECKS):
                budget.checkpoint()
        except BudgetError as error:
            self._finished.wait(_SECONDS_BETWEEN_CHECKS)  # The task may yet stop by itself.
            with self._deciding:
                if not self._finished.is_set():
                    self._complaint = str(error)
                    self._interrupt(ctypes.py_object(_Overdue))

    def _interrupt(self, error: object) -> None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(self._thread, error)
