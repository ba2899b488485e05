"""What surrounds a command while it runs: its budget and its progress bars."""

import functools
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from exact.cli.options import Command, with_flags
from exact.runtime import budget

_SECONDS_BETWEEN_CHECKS = 0.2


def with_limits(command: Command) -> Command:
    """--max-seconds and --max-memory as the budget of each job in the command, and progress."""

    @functools.wraps(command)
    def run(*, max_seconds: str, max_memory: str, **given: Any) -> Any:
        from exact.cli.bars import progress_bars

        seconds = _amount(max_seconds, "--max-seconds")
        with budget.limits(seconds, _amount(max_memory, "--max-memory")), progress_bars():
            return command(**given)

    def flag(name: str, metavar: str, what: str, default: float) -> Any:
        text = f"{default:g}"
        return click.option(name, default=text, metavar=metavar, help=f"{what} [{text}].")

    return with_flags(
        run,
        flag("--max-seconds", "S", "Time budget", budget.DEFAULT_SECONDS),
        flag("--max-memory", "GB", "Memory budget", budget.DEFAULT_GIGABYTES),
    )


def budgeted(command: Command) -> Command:
    """`with_limits` for a command that is one job, held to its budget wherever it is."""

    @functools.wraps(command)
    def run(**given: Any) -> Any:
        with budget.job(), _checked_by_timer():
            return command(**given)

    return with_limits(run)


@contextmanager
def _checked_by_timer() -> Iterator[None]:
    """Covers the loops that have no checkpoint of their own, on systems with interval timers."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    # The handler reads memory, and may interrupt an import: it must find psutil already whole.
    import psutil  # noqa: F401

    previous = signal.signal(signal.SIGALRM, lambda *_: budget.checkpoint())
    signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_CHECKS, _SECONDS_BETWEEN_CHECKS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def _amount(text: str, name: str) -> float:
    from exact.values import as_fraction

    if text.strip().lower() == "inf":
        return float("inf")
    amount = as_fraction(text, name)
    return float(amount) if abs(amount) < 10**100 else (float("inf") if amount > 0 else 0.0)
