"""What the runner is given, and what it gives back."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

Status: TypeAlias = Literal["done", "refused", "failed"]


@dataclass(frozen=True)
class Task:
    """One point of a sweep. `compute` can be pickled, and returns what JSON can hold.

    `key` must spell out everything that the result depends on: a stored result with an equal key
    is taken as this task's. Tasks of one `group` run in order on one worker, so that they share
    its caches, until another worker runs out of work.

    >>> from functools import partial
    >>> Task("3 squared", partial(pow, 3, 2)).compute()
    9
    """

    key: str
    compute: Callable[[], object]
    group: Hashable = None


@dataclass(frozen=True)
class Outcome:
    """How a task ended: its `status` is done, with a `value`, or else it has a `reason`.

    It is refused if it is past its budget, and failed if it raised another error or killed its
    workers. `resumed` says that the outcome was read from the store.

    >>> from exact.sweeps import run_tasks
    >>> run_tasks([Task("zero", int)], workers=1)
    [Outcome(status='done', value=0, reason='', resumed=False)]
    """

    status: Status
    value: Any = None
    reason: str = ""
    resumed: bool = False
