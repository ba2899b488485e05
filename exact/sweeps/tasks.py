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
    """

    key: str
    compute: Callable[[], object]
    group: Hashable = None


@dataclass(frozen=True)
class Outcome:
    """How a task ended: done with a `value`, or else with a `reason`.

    It is refused if it is past its budget, and failed if it raised another error or killed its
    workers. `resumed` says that the outcome was read from the store.
    """

    status: Status
    value: Any = None
    reason: str = ""
    resumed: bool = False
