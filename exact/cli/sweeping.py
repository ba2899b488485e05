"""The flags of commands that run many points."""

import functools
import os
from typing import Any

import click

from exact.cli import options
from exact.cli.options import Command, with_flags
from exact.cli.output import writable


def running_points(command: Command) -> Command:
    """--store, --workers and --scheduler, handed over as `running`: keywords for `run_tasks`.

    Use it with `with_limits` rather than `budgeted`, so that each point has its own budget.
    """

    @functools.wraps(command)
    def run(*, store: str | None, workers: str | None, scheduler: str | None, **given: Any) -> Any:
        flags = click.get_current_context().params
        if store is None and flags.get("csv") and not _is_device(flags["csv"]):
            store = f"{flags['csv']}.sweep"
        for name in ("csv", "plot"):
            if (
                store
                and flags.get(name)
                and os.path.realpath(flags[name]) == os.path.realpath(store)
            ):
                raise click.UsageError(f"--store and --{name} name the same file")
        running = {"store": writable(store), "workers": workers, "scheduler": scheduler}
        return command(running=running, **given)

    return with_flags(
        run,
        click.option(
            "--store",
            metavar="FILE",
            help="Keep finished points here, to resume from [the --csv file plus .sweep].",
        ),
        options.workers,
        click.option(
            "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, as tcp://HOST:8786."
        ),
    )


def _is_device(path: str) -> bool:
    """Whether `path` is a stream such as /dev/stdout, beside which no store belongs."""
    return path.startswith("/dev/") or (os.path.exists(path) and not os.path.isfile(path))
