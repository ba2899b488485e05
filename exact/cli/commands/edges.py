"""`exact edges`."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import truth_options
from exact.cli.output import Output, output
from exact.cli.table_options import table_flags

if TYPE_CHECKING:
    from exact.measures import Measure


@click.command("edges")
@truth_options.truth
@truth_options.measure_and_alphas
@truth_options.row_list(required=False)
@click.option(
    "--edge",
    "edges",
    nargs=2,
    multiple=True,
    metavar="PARENT CHILD",
    help="Only this edge, present or absent. Repeatable.",
)
@click.option("--absent", is_flag=True, help="Also the edges that the graph could gain.")
@click.option("--dag", metavar="DAG", help="The graph, as text or a file [the truth's own].")
@click.option("--resample", is_flag=True, help="Draw from the table, not from the fitted graph.")
@click.option("--weaken", metavar="W", help="Move each table this share of the way to no effect.")
@click.option("--target", metavar="P", help="Instead of -n: the rows that give this chance.")
@click.option("--max-n", metavar="N", help="The largest N to try for --target [1e6].")
@truth_options.methods
@table_flags
@output(plot=True)
def command(
    truth: str, measure: "Measure", reading: dict[str, Any], output: Output, **question: Any
) -> None:
    """The chance that a score keeps each edge of a network, or the rows that each needs.

    An edge is kept if the child scores better with that parent than without, its other parents
    held fixed. A tie counts half. TRUTH generates the rows: a network file, the word example, or
    a pilot table with --dag, which is fitted to it. From a pilot, --target gives each edge a range.

    \b
    Examples:
      exact edges example -m bic -n 200
      exact edges example -m bdeu --alpha 1,10 -n 20,50,100 --absent --plot edges.png
      exact edges example -m bic --target 0.95
    """
    from exact.analysis.edges.power import edges

    output.show(edges(measure, truth, **question, **reading))
