"""Flags of the commands that ask for chances under a truth. Numbers stay text, as in `options`."""

import csv
import functools
from typing import Any

import click

from exact.cli import options
from exact.cli.options import Command, with_flags

truth = options.network_argument("truth", metavar="TRUTH")
tolerance = click.option(
    "--tolerance", metavar="T", help="Proved bounds no wider than this, or none [1e-4, or sample]."
)


def methods(command: Command) -> Command:
    """--method, --tolerance, --runs and --seed, handed over under those names."""
    return with_flags(
        command,
        click.option(
            "--method",
            type=click.Choice(["exact", "certified", "sampled"]),
            help="Use this method or none [the strongest that is quick].",
        ),
        tolerance,
        click.option(
            "--runs", metavar="R", help="Datasets to sample [1e5, if they fit the budget]."
        ),
        options.seed,
    )


def row_list(*, required: bool = True) -> Command:
    """-n as a list, handed over as the text `n` that `values.axes` reads."""
    return click.option(
        "-n",
        "--rows",
        "n",
        required=required,
        multiple=True,
        callback=_joined,
        metavar="LIST",
        help="Rows in a dataset: 20, or a list such as 5,10..50:10.",
    )


def measure_and_alphas(command: Command) -> Command:
    """-m and --features, handed over as `measure`, and the list --alpha as the text `alpha`."""

    @functools.wraps(command)
    def run(*, measure: str, features: str | None, **rest: Any) -> Any:
        from exact.measures.loading import load_measure

        return command(measure=load_measure(measure).using(features=features), **rest)

    return with_flags(
        run,
        click.option(
            "-m",
            "--measure",
            required=True,
            metavar="NAME",
            help="A measure such as bic, bdeu, k2, fnml or er, or your own as FILE.py:NAME.",
        ),
        click.option(
            "--alpha",
            multiple=True,
            callback=_joined,
            metavar="LIST",
            help="The prior's equivalent sample sizes [1].",
        ),
        click.option("--features", metavar="F", help="MDL's F [the truth's other variables]."),
    )


def _joined(context: click.Context, flag: click.Parameter, lists: tuple[str, ...]) -> str | None:
    return ",".join(lists) if lists else None


def names(text: str) -> list[str]:
    """Split as a row of a table is split, so that the same spelling names the same column."""
    fields = next(csv.reader([" ".join(text.strip().splitlines())], skipinitialspace=True))
    return [field.strip() for field in fields]
