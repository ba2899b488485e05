"""`exact ratio`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure


@click.command("ratio")
@options.measure
@options.rows
@options.models_or_networks
@click.option("--scores", nargs=2, metavar="V V", help="One score pair, in place of all of them.")
@options.shared
@options.prior
@output(plot=True)
def command(
    measure: "Measure",
    n: str,
    models: tuple[object, object],
    child: str | None,
    scores: tuple[str, str] | None,
    shared: str,
    prior: str,
    output: Output,
) -> None:
    """Evaluation ratios and odds of two models, by score pair.

    \b
    Examples:
      exact ratio -m er -n 10 --models 1 5 --pr 0.8 --scores 0 0
      exact ratio first.bif second.bif --child C -m k2 -n 4
    """
    from exact.analysis.coherence.comparisons import compare

    pair = compare(measure, *models, n, shared=shared, prior=prior, child=child)
    output.show(pair, [pair.row(*scores)] if scores else pair.rows())
