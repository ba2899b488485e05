"""The one interface through which the runner reaches workers."""

from collections.abc import Sequence
from typing import Protocol

from exact.runtime.budget import Limits
from exact.sweeps.tasks import Outcome


class Executor(Protocol):
    """Named workers, each running at most one task. Workers may come and go."""

    def workers(self) -> Sequence[str]:
        """Those there are now, busy or not."""

    def start(self, worker: str, pickled: bytes, limits: Limits) -> None:
        """Have an idle worker call `attempts.attempt` with these arguments."""

    def collect(self) -> dict[str, Outcome | None]:
        """Wait a moment, and give each worker that has ended its outcome: None if it died."""

    def close(self) -> None:
        """Drop unfinished work, and stop the processes that this executor started."""
