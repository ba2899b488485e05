"""`exact ratio`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output
from exact.cli.running import budgeted

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


@click.command("ratio")
@options.measure
@options.rows
@options.models
@click.option("--scores", nargs=2, metavar="V V", help="One score pair, in place of all of them.")
@options.shared
@options.prior
@output(plot=True)
@budgeted
def command(
    measure: "Measure",
    n: str,
    models: tuple["Model", "Model"],
    scores: tuple[str, str] | None,
    shared: str,
    prior: str,
    output: Output,
) -> None:
    """Evaluation ratios and odds of two models, by score pair.

    \b
    Example:
      exact ratio -m er -n 10 --models 1 5 --pr 0.8 --scores 0 0
    """
    from exact.analysis.coherence.comparisons import compare

    pair = compare(measure, *models, n, shared=shared, prior=prior)
    output.show(pair, [pair.row(*scores)] if scores else pair.rows())
