"""`exact sweep`."""

from typing import Any

import click

from exact.cli.output import Output, output
from exact.cli.sweeping import running_points
from exact.errors import ExactError


@click.command("sweep")
@click.option(
    "-m",
    "--measure",
    "measures",
    required=True,
    multiple=True,
    metavar="NAMES",
    help="Measures such as er,xer,bdeu, or your own as FILE.py:NAME.",
)
@click.option(
    "-n", "--rows", "n", required=True, multiple=True, metavar="LIST", help="Values of N."
)
@click.option(
    "--models",
    required=True,
    multiple=True,
    nargs=2,
    metavar="MODEL MODEL",
    help="Two models, as in exact coherence. Repeat it for more pairs.",
)
@click.option("--pr", multiple=True, metavar="LIST", help="Strengths of the symmetric models.")
@click.option("--alpha", multiple=True, metavar="LIST", help="Equivalent sample sizes [1].")
@click.option("--features", multiple=True, metavar="LIST", help="Numbers of features, for MDL.")
@click.option("--shared", multiple=True, metavar="LIST", help="Numbers of shared parents [0].")
@click.option("--prior", multiple=True, metavar="LIST", help="The first model's priors [1/2].")
@click.option(
    "--summary",
    type=click.Choice(["measures", "witnesses", "leaders"]),
    help="Print this table instead of the points.",
)
@running_points
@output(plot=True)
def command(
    measures: tuple[str, ...],
    models: tuple[tuple[str, str], ...],
    summary: str | None,
    running: dict[str, Any],
    output: Output,
    **axes: tuple[str, ...],
) -> None:
    """Coherence and regret over a grid of measures, N and models.

    A LIST holds numbers and ranges, such as 2..10,20 or 0.6..0.9:0.1. Each point has the whole
    budget. If some are refused or fail, the others are still written, and the exit status is 2.
    Run the same command again to resume.

    \b
    Example:
      exact sweep -m er,bdeu,bic -n 2..10 --models 1 2 --models 1 3 --pr 0.8 \\
        --alpha 1,10 --csv grid.csv --plot grid.png
    """
    from exact.grids import sweep
    from exact.measures.loading import load_measure

    loaded = [load_measure(name) for name in dict.fromkeys(",".join(measures).split(","))]
    given: dict[str, Any] = {name: ",".join(lists) for name, lists in axes.items() if lists}
    result = sweep(loaded, models, **given, **running)
    output.show(result, summary or "points", csv=lambda: result.csv(output.asked_digits))
    if missing := sum(point.status != "done" for point in result.points):
        raise ExactError(f"{missing:,} of {len(result.points):,} points were refused or failed")
