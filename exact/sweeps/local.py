"""Workers that are processes of this machine."""

from collections.abc import Sequence

from exact.runtime.budget import Limits
from exact.runtime.workers import Pool, WorkerDiedError
from exact.sweeps.attempts import attempt, failure
from exact.sweeps.tasks import Outcome


class LocalExecutor:
    """The `Executor` of a pool of `count` processes, by default one per core."""

    def __init__(self, count: int | None) -> None:
        self._pool: Pool[Outcome] = Pool(count)

    def workers(self) -> Sequence[str]:
        return self._pool.names

    def start(self, worker: str, pickled: bytes, limits: Limits) -> None:
        self._pool.start(worker, attempt, pickled, limits)

    def collect(self) -> dict[str, Outcome | None]:
        return {worker: _outcome(answer) for worker, answer in self._pool.collect().items()}

    def close(self) -> None:
        self._pool.close()


def _outcome(answer: Outcome | Exception) -> Outcome | None:
    if isinstance(answer, WorkerDiedError):
        return None
    return failure(answer) if isinstance(answer, Exception) else answer
