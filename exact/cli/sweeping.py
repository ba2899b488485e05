"""The flags of commands that run many points."""

import functools
import os
from typing import Any

import click

from exact.cli import options
from exact.cli.destinations import reserved
from exact.cli.options import Command, with_flags


def running_points(command: Command) -> Command:
    """--store, --workers and --scheduler, handed over as `running`: keywords for `run_tasks`."""

    @functools.wraps(command)
    def run(*, store: str | None, workers: str | None, scheduler: str | None, **given: Any) -> Any:
        from exact.runtime.atomic import is_stream

        csv = click.get_current_context().params.get("csv")
        if store is None and csv and not is_stream(csv):
            store = f"{csv}.sweep"
        if store and not os.path.isdir(store) and is_stream(store):
            raise click.UsageError("--store must be a regular file")
        running = {"store": reserved(store), "workers": workers, "scheduler": scheduler}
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
