"""What surrounds a command while it runs: its budget and its progress bars."""

import functools
from typing import Any

import click

from exact.cli.options import Command, with_flags
from exact.runtime import budget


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
        from exact.runtime.watchdog import watched_job

        with watched_job():
            return command(**given)

    return with_limits(run)


def _amount(text: str, name: str) -> float:
    from exact.values import as_fraction

    if text.strip().lower() == "inf":
        return float("inf")
    amount = as_fraction(text, name)
    return float(amount) if abs(amount) < 10**100 else (float("inf") if amount > 0 else 0.0)
