"""`exact screen`."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import options
from exact.cli.output import Output, output
from exact.cli.table_options import table_flags
from exact.cli.truth_options import names

if TYPE_CHECKING:
    from exact.measures import Measure


@click.command("screen")
@click.argument("data", metavar="TABLE")
@options.measure
@click.option("--child", required=True, metavar="C", help="The column to explain.")
@click.option("--size", metavar="LIST", help="The sizes of the parent sets [1,2].")
@click.option("--top", default="10", metavar="T", help="Sets to list of each size [10].")
@click.option("--columns", metavar="A,B", help="The candidate features [all other columns].")
@click.option("--complete-columns", is_flag=True, help="Leave out features that have a gap.")
@click.option(
    "--runs",
    metavar="R",
    help="Shuffles of the child; 0 only ranks [1000, if they fit].",
)
@options.seed
@table_flags
@output(plot=True)
def command(
    data: str,
    measure: "Measure",
    columns: str | None,
    reading: dict[str, Any],
    output: Output,
    **settings: Any,
) -> None:
    """The best parent sets among many features, and whether they are luck.

    Every set of each size is scored, and the order of the best is exact. Luck means that the
    child's column is shuffled. p_alone is the chance that a set then scores as well as it did,
    expected is the mean number of sets of its size that do, and p_search the chance that any does.

    \b
    Examples:
      exact screen genes.csv -m bdeu --child y
      exact screen genes.csv -m er --child y --size 3 --runs 0
    """
    from exact.analysis.screening.screen import screen

    chosen = None if columns is None else names(columns)
    output.show(screen(data, measure, columns=chosen, digits=output.digits, **settings, **reading))
