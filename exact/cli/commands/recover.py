"""`exact recover`."""

from typing import Any

import click

from exact.cli import options, truth_options
from exact.cli.output import Output, output
from exact.cli.sweeping import running_points
from exact.cli.table_options import table_flags


@click.command("recover")
@truth_options.truth
@click.option(
    "-m",
    "--measure",
    "measures",
    multiple=True,
    metavar="LIST",
    help="Measures such as bic,bdeu,k2, or your own as FILE.py:NAME.",
)
@click.option("--alpha", multiple=True, metavar="LIST", help="The prior's sample sizes [1].")
@click.option("--features", metavar="F", help="MDL's F [the truth's other variables].")
@truth_options.row_list(required=False)
@click.option(
    "--search", type=click.Choice(["climb", "best"]), help="Hill climbing, or all DAGs [climb]."
)
@click.option(
    "--ties", type=click.Choice(["lot", "first"]), help="Which tied move a climb takes [lot]."
)
@click.option("--max-parents", metavar="K", help="The most parents of a variable.")
@click.option("--learner", metavar="FILE.py:NAME", help="Instead of -m: your own function.")
@click.option("--dag", metavar="DAG", help="With a pilot table: the graph to fit to it.")
@click.option("--weaken", metavar="W", help="Move each table this share of the way to no effect.")
@click.option("--target", metavar="P", help="Instead of -n: the rows that give this chance.")
@click.option("--within", metavar="D", help="The distance that --target allows [0].")
@click.option("--max-n", metavar="N", help="The largest N to try for --target [1e5].")
@click.option(
    "--method",
    type=click.Choice(["exact", "sampled"]),
    help="Use this method or none [exact if that is quick].",
)
@click.option("--runs", metavar="R", help="Datasets to sample [1000, if they fit the budget].")
@options.seed
@click.option("--pairs", is_flag=True, help="List each pair of variables with its chances.")
@table_flags
@running_points
@output(plot=True)
def command(
    truth: str,
    measures: tuple[str, ...],
    alpha: tuple[str, ...],
    pairs: bool,
    reading: dict[str, Any],
    running: dict[str, Any],
    output: Output,
    **given: Any,
) -> None:
    """What a whole learner ends with, or the rows that the whole graph needs.

    TRUTH generates the rows: a network file, the word example, or a pilot table with --dag. The
    distance counts the pairs of variables on which the learned and the true class differ.

    \b
    Examples:
      exact recover example -m bic -n 200
      exact recover example -m bic,bdeu -n 50,200,1000 --plot recovery.png
      exact recover example -m bic --target 0.9 --within 2
    """
    from exact.analysis.recovery.recover import recover
    from exact.reports.analysis.recovery import with_bounds

    is_grid = any(mark in str(given["n"]) for mark in (",", ".."))
    if not is_grid and click.get_current_context().params["store"] is None:
        running["store"] = None  # One size leaves nothing to resume beside its CSV file.
    given |= {"alpha": ",".join(alpha) if alpha else None, **reading, **running}
    found = recover(",".join(measures) if measures else None, truth, **given)
    output.show(found, pairs, csv=lambda: with_bounds(found, pairs).csv(output.asked_digits))
