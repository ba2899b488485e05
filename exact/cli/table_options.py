"""The flags that say how to read a table, for every command that takes one."""

import functools
from typing import Any

import click

from exact.cli.options import Command, with_flags
from exact.cli.truth_options import names
from exact.errors import InputError, quoted

_FLAGS = (
    click.option(
        "--states",
        multiple=True,
        metavar="C=a,b,c",
        help="Declare a column's states, seen or not. Repeatable.",
    ),
    click.option("--weights", metavar="COLUMN", help="The column that counts each row's repeats."),
    click.option(
        "--missing", multiple=True, metavar="MARK", help="A code for a gap, as -9. Repeatable."
    ),
    click.option("--drop-incomplete", is_flag=True, help="Leave out rows with a gap, such as NA."),
    click.option(
        "--skip", multiple=True, metavar="LINES", help="Leave out these lines, as 2,3 or 2..5."
    ),
    click.option(
        "--no-header", is_flag=True, help="The first line is a row; columns are 1, 2, ..."
    ),
    click.option(
        "--state-counts/--no-state-counts",
        default=None,
        help="Whether the first row holds each column's number of states [detected].",
    ),
    click.option(
        "--literal",
        is_flag=True,
        help="Take each line under the header as a row, and each label as a state.",
    ),
)
_PASSED_AS_TYPED = ("weights", "missing", "drop_incomplete", "no_header", "literal")


def table_flags(command: Command) -> Command:
    """Hands over the flags that were given as `reading`, a dict of keyword arguments."""

    @functools.wraps(command)
    def run(**given: Any) -> Any:
        typed = {name: given.pop(name) for name in _PASSED_AS_TYPED}
        typed["states"] = _declared(given.pop("states"))
        typed["skip"] = ",".join(given.pop("skip")) or None
        reading = {name: value for name, value in typed.items() if value or value == ""}
        if (state_counts := given.pop("state_counts")) is not None:
            reading["state_counts"] = state_counts
        return command(reading=reading, **given)

    return with_flags(run, *_FLAGS)


def _declared(flags: tuple[str, ...]) -> dict[str, list[str]]:
    declared = {}
    for flag in flags:
        name, equals, labels = flag.partition("=")
        if not equals:
            raise InputError(f"--states is written like C=a,b,c, not {quoted(flag)}")
        if name.strip() in declared:
            raise InputError(f"--states names the column {quoted(name)} twice")
        declared[name.strip()] = names(labels)
    return declared
