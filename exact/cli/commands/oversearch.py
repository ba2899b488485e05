"""`exact oversearch`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


@click.command("oversearch")
@options.measure
@options.rows
@options.truth_and_rivals
@options.space
@output(plot=True)
def command(
    measure: "Measure",
    n: str,
    truth: "Model",
    rival: tuple["Model", ...],
    shares: str | None,
    shared: str,
    q: str | None,
    output: Output,
) -> None:
    """Where evaluating more models makes finding the truth less likely.

    Cuts all W, or all up to Q, into the stretches on which PSelect(W) rises and falls, and names
    the best W. Exits 0 either way.

    \b
    Example:
      exact oversearch -m bic -n 10 --truth 2 --rival 1 --rival 2 --pr 4/5
    """
    from exact.analysis.selection.oversearch import oversearch

    output.show(
        oversearch(measure, truth, rival, n, q, output.digits, shares=shares, shared=shared)
    )
