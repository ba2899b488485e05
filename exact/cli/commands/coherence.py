"""`exact coherence`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure


@click.command("coherence")
@options.measure
@options.rows
@options.models_or_networks
@options.shared
@options.prior
@output(plot=True)
def command(
    measure: "Measure",
    n: str,
    models: tuple[object, object],
    child: str | None,
    shared: str,
    prior: str,
    output: Output,
) -> None:
    """Whether the better score is always the likelier model.

    Gives the first score pair at which it is not, and the regret. Exits 0 either way.

    \b
    Examples:
      exact coherence -m bic -n 10 --models 1 2 --pr 4/5
      exact coherence first.bif second.bif --child C -m k2 -n 4
    """
    from exact.analysis.coherence.comparisons import compare

    pair = compare(measure, *models, n, shared=shared, prior=prior, child=child)
    output.show(pair.coherence())
