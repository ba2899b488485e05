"""Progress bars on standard error, on a terminal only, once work has run for a moment."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from exact.runtime.progress import reporting_to
from exact.runtime.watchdog import tidying

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_QUIET_SECONDS = 0.7


class _Bars:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._display: Progress | None = None
        self._tasks: dict[object, TaskID] = {}

    def update(self, loop: object, label: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._started < _QUIET_SECONDS:
            return
        if self._display is None:
            self._display = _new_display()
        if loop not in self._tasks:
            self._tasks[loop] = self._display.add_task(label, total=total)
            self._display.start()
        self._display.update(self._tasks[loop], completed=done)

    def finish(self, loop: object) -> None:
        if self._display is not None and loop in self._tasks:
            self._display.remove_task(self._tasks.pop(loop))
            if not self._tasks:
                self.close()

    def close(self) -> None:
        if self._display is not None:
            self._display.stop()


def _new_display() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


@contextmanager
def progress_bars() -> Iterator[None]:
    bars = _Bars()
    with tidying(bars.close), reporting_to(bars if sys.stderr.isatty() else None):
        yield
