"""`exact coherence`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output
from exact.cli.running import budgeted

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


@click.command("coherence")
@options.measure
@options.rows
@options.models
@options.shared
@options.prior
@output(plot=True)
@budgeted
def command(
    measure: "Measure",
    n: str,
    models: tuple["Model", "Model"],
    shared: str,
    prior: str,
    output: Output,
) -> None:
    """Whether the better score is always the likelier model.

    Gives the first score pair at which it is not, and the regret. Exits 0 either way.

    \b
    Example:
      exact coherence -m bic -n 10 --models 1 2 --pr 4/5
    """
    from exact.analysis.coherence.comparisons import compare

    pair = compare(measure, *models, n, shared=shared, prior=prior)
    output.show(pair.coherence())
