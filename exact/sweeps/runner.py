"""Running tasks that the store does not hold yet, and storing each as it ends."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from exact.errors import InputError, argument
from exact.runtime.budget import Limits, current_limits, paused
from exact.runtime.progress import track
from exact.runtime.workers import MOST_WORKERS
from exact.sweeps.backlog import Backlog
from exact.sweeps.executors import Executor
from exact.sweeps.store import Store, open_store
from exact.sweeps.tasks import Outcome, Task
from exact.values import Number, as_integer

# A first death may be no fault of the task's.
_MOST_DEATHS = 3
_DEADLY = Outcome("failed", reason=f"its worker died {_MOST_DEATHS} times, perhaps out of memory")


def run_tasks(
    tasks: Iterable[Task],
    *,
    store: str | os.PathLike[str] | None = None,
    workers: Number | None = None,
    scheduler: str | None = None,
) -> list[Outcome]:
    """The outcomes of `tasks`, in order. Each gets the whole budget that `exact.limits` has set.

    Tasks run on `workers` local processes (one per core), or on the Dask cluster at `scheduler`.
    The file `store` keeps outcomes for later calls. Those try a failed task again, and a refused
    one if the budget is larger. A task's own error is reported in its outcome; a bad argument or
    an unreadable store raises InputError.

    >>> from functools import partial
    >>> squares = [Task(f"{n} squared", partial(pow, n, 2)) for n in (3, 4)]
    >>> [outcome.value for outcome in run_tasks(squares, workers=1)]
    [9, 16]
    """
    if workers is not None and scheduler is not None:
        raise InputError(
            f"give {argument('workers')} or {argument('scheduler')}, not both: "
            "a cluster has its own workers"
        )
    count = None
    if workers is not None:
        count = as_integer(workers, "the number of workers", 1, MOST_WORKERS)
    listed, limits = list(tasks), current_limits()
    distinct = {task.key: task for task in listed}
    with open_store(store) as kept:
        outcomes = {key: found for key in distinct if (found := kept.find(key, limits))}
        if missing := [task for key, task in distinct.items() if key not in outcomes]:
            # Each task is a job of its own, so the caller's clock stands still.
            with paused(), closing(_executor(count, scheduler)) as executor:
                ended = _dispatch(missing, executor, kept, limits)
                outcomes.update(track(ended, "points", len(missing)))
    return [outcomes[task.key] for task in listed]


def _executor(workers: int | None, scheduler: str | None) -> Executor:
    if scheduler is None:
        from exact.sweeps.local import LocalExecutor

        return LocalExecutor(workers)
    from exact.sweeps.cluster import DaskExecutor

    return DaskExecutor(scheduler)


def _dispatch(
    tasks: Sequence[Task], executor: Executor, store: Store, limits: Limits
) -> Iterator[tuple[str, Outcome]]:
    """Each task's key and outcome, once stored. A worker has one task at a time."""
    backlog, left = Backlog(tasks), len(tasks)
    running: dict[str, Task] = {}
    deaths: Counter[str] = Counter()
    ended: dict[str, Outcome] = {}
    while left:
        try:  # Workers get their next task first, so that they need not wait for the disk.
            ended |= _start_idle(executor, running, backlog, store, limits)
        finally:
            store.keep(ended, limits)
        left -= len(ended)
        yield from ended.items()
        ended = {}
        for worker, outcome in executor.collect().items() if left else ():
            task = running.pop(worker)
            deaths[task.key] += outcome is None
            if outcome or deaths[task.key] == _MOST_DEATHS:
                ended[task.key] = outcome or _DEADLY
            else:
                backlog.give_back(worker, task)


def _start_idle(
    executor: Executor, running: dict[str, Task], backlog: Backlog, store: Store, limits: Limits
) -> dict[str, Outcome]:
    """Give each idle worker a task. Returns those that another run has meanwhile stored."""
    import cloudpickle

    stored = {}
    for worker in executor.workers():
        while worker not in running and (task := backlog.take(worker)):
            if found := store.find(task.key, limits):
                stored[task.key] = found
            else:
                executor.start(worker, cloudpickle.dumps(task.compute), limits)
                running[worker] = task
    return stored
