"""What a worker does with one task: run it under its budget, and turn errors into outcomes."""

import json
import pickle
import threading

from exact.errors import BudgetError, ExactError
from exact.runtime import budget
from exact.runtime.watchdog import watched_job
from exact.sweeps.tasks import Outcome

# Memory is metered by process, so threads that share one take turns.
_TURN = threading.Lock()


def attempt(pickled: bytes, limits: budget.Limits) -> Outcome:
    """Run a pickled `Task.compute`. Loading it imports modules, which the budget does not count."""
    try:
        with _TURN:
            compute = pickle.loads(pickled)
            with budget.limits(limits.seconds, limits.gigabytes), watched_job():
                value = compute()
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
