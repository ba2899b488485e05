"""Batches of runs whose cost cannot be counted beforehand, so the first are timed.

The clock decides only whether the rest are refused, never what they give.
"""

import time
from collections.abc import Iterator

from exact.runtime.budget import Cost, checkpoint, current_limits, require
from exact.runtime.progress import track

_TIMED_SECONDS = 0.5


class Pace:
    """Hands out the numbers of the batches that hold so many `runs`, `at_once` in each.

    The batches may later be spread over `workers`. They are that `share` of the job's runs, which
    an offer of fewer runs allows for.
    """

    def __init__(self, runs: int, at_once: int, workers: int = 1, share: float = 1) -> None:
        self.rest = range(-(-runs // at_once))
        self.seconds_per_batch = 0.0
        self._runs = runs
        self._at_once = at_once
        self._workers = workers
        self._share = share

    def timed(self) -> Iterator[int]:
        """The first batches. Then the `rest` are refused, if they cannot fit the budget."""
        clock = [time.thread_time()]
        while self.rest and (len(clock) < 3 or clock[-1] - clock[0] < _TIMED_SECONDS):
            checkpoint()
            yield self.rest[0]
            self.rest = self.rest[1:]
            clock.append(time.thread_time())
        done = len(clock) - 1
        warm = done // 2  # The earliest batches also pay for scores that the later ones reuse.
        self.seconds_per_batch = max((clock[-1] - clock[warm]) / (done - warm), 1e-6)
        cost = Cost(self.seconds_per_batch * len(self.rest) / self._workers)
        if not current_limits().allow(cost):
            fit = self._runs * self._share * current_limits().seconds / cost.seconds / 2
            advice = f"about {int(float(f'{fit:.1g}')):,} runs would fit"
            require(cost, f"sampling {self._runs:,} runs", advice)

    def __iter__(self) -> Iterator[range]:
        """The runs of each batch, for one worker."""
        for batch in self.timed():
            yield self._runs_of(batch)
        for batch in track(self.rest, "sampling"):
            checkpoint()
            yield self._runs_of(batch)

    def _runs_of(self, batch: int) -> range:
        return range(batch * self._at_once, min((batch + 1) * self._at_once, self._runs))
