"""`exact choose`."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import truth_options
from exact.cli.output import Output, output
from exact.cli.sweeping import running_points
from exact.cli.table_options import table_flags

if TYPE_CHECKING:
    from exact.measures import Measure


@click.command("choose")
@truth_options.truth
@truth_options.measure_and_alphas
@truth_options.row_list()
@click.option("--child", metavar="C", help="The variable whose parents are chosen.")
@click.option(
    "--parents", multiple=True, metavar="A,B", help='A candidate set ("" for none). Repeat it.'
)
@click.option(
    "--dag",
    "dags",
    multiple=True,
    metavar="DAG",
    help='A candidate such as "[A][B][C|A:B]", or its file. Repeat it.',
)
@click.option(
    "--all",
    "all_structures",
    is_flag=True,
    help="Every DAG, or with --child every set of its non-descendants.",
)
@truth_options.methods
@table_flags
@running_points
@output(plot=True)
def command(
    truth: str,
    measure: "Measure",
    n: str,
    parents: tuple[str, ...],
    reading: dict[str, Any],
    running: dict[str, Any],
    output: Output,
    **given: Any,
) -> None:
    """Which structure a score picks, and how often.

    TRUTH is a network file, the word example, or a table, whose frequencies are then the truth.
    Each N and alpha has the whole budget.

    \b
    Examples:
      exact choose chain.bif -m k2 -n 6 --child B --parents "" --parents A --parents A,C
      exact choose chain.bif -m bic -n 5,20,50,1000 --all --plot choice.png
      exact choose data.csv -m bdeu --alpha 0.1,1,10 -n 200 --child C --all
    """
    from exact.analysis.choice.choose import choose
    from exact.reports.analysis.choice import with_bounds

    is_grid = any(mark in f"{n}{given['alpha']}" for mark in (",", ".."))
    if not is_grid and click.get_current_context().params["store"] is None:
        running["store"] = None  # One row leaves nothing to resume beside its CSV file.
    sets = [truth_options.names(text) for text in parents]
    choice = choose(measure, truth, n, parents=sets, **given, **reading, **running)
    output.show(choice, csv=lambda: with_bounds(choice, output.digits).csv(output.asked_digits))
