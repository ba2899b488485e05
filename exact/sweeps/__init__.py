"""A resumable runner of independent tasks, on local processes or Dask. No mathematics."""

from exact.sweeps.runner import run_tasks
from exact.sweeps.tasks import Outcome, Task

__all__ = ["Outcome", "Task", "run_tasks"]
