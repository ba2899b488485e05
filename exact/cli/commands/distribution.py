"""`exact distribution`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output
from exact.cli.running import budgeted

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


@click.command("distribution")
@options.measure
@options.rows
@options.model_flags(truth=options.TRUTH, rival=options.RIVAL | {"required": False})
@output(plot=True)
@budgeted
def command(
    measure: "Measure", n: str, truth: "Model", rival: "Model | None", output: Output
) -> None:
    """The distribution of one model's score.

    That model is the truth, or the rival if one is given.

    \b
    Example:
      exact distribution -m xer -n 10 --truth 2 --pr 4/5
    """
    from exact.analysis.distributions.marginals import distribution

    output.show(distribution(measure, rival or truth, n, truth=truth if rival else None))
