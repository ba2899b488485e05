"""Which task a worker takes next."""

from collections import deque
from collections.abc import Hashable, Iterable

from exact.sweeps.tasks import Task


class Backlog:
    """A worker keeps to one group. Once all groups are taken, it takes half of the longest."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        groups: dict[Hashable, deque[Task]] = {}
        for task in tasks:
            groups.setdefault(object() if task.group is None else task.group, deque()).append(task)
        self._free = deque(groups.values())
        self._taken: dict[str, deque[Task]] = {}

    def take(self, worker: str) -> Task | None:
        if not self._taken.get(worker):
            self._taken[worker] = self._free.popleft() if self._free else self._half_of_longest()
        return self._taken[worker].popleft() if self._taken[worker] else None

    def give_back(self, worker: str, task: Task) -> None:
        """Put `task` first in line, with the rest of its worker's group behind it."""
        self._free.appendleft(deque([task, *self._taken.pop(worker, ())]))

    def _half_of_longest(self) -> deque[Task]:
        longest = max(self._taken.values(), key=len, default=deque())
        tail = [longest.pop() for _ in range((len(longest) + 1) // 2)]
        return deque(reversed(tail))
