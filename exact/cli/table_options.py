"""The flags that say how to read a table, for every command that takes one."""

import functools
from typing import Any

import click

from exact.cli.options import Command, with_flags

_FLAGS = (
    click.option("--weights", metavar="COLUMN", help="The column that counts each row's repeats."),
    click.option(
        "--no-header", is_flag=True, help="The first line is a row; columns are 1, 2, ..."
    ),
    click.option("--drop-incomplete", is_flag=True, help="Leave out rows with a gap, NA or ?."),
    click.option(
        "--state-counts/--no-state-counts",
        default=None,
        help="Whether the first row holds each column's number of states [detected].",
    ),
)


def table_flags(command: Command) -> Command:
    """Hands over the flags that were given as `reading`, a dict of keyword arguments."""

    @functools.wraps(command)
    def run(**given: Any) -> Any:
        reading = {name: given.pop(name) for name in ("weights", "state_counts")}
        reading |= {name: given.pop(name) or None for name in ("no_header", "drop_incomplete")}
        return command(reading={k: v for k, v in reading.items() if v is not None}, **given)

    return with_flags(run, *_FLAGS)
