"""`exact joint`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


@click.command("joint")
@options.measure
@options.rows
@options.truth_and_rival
@options.shared
@output(plot=True)
def command(
    measure: "Measure", n: str, truth: "Model", rival: "Model", shared: str, output: Output
) -> None:
    """The joint distribution of the truth's score and a rival's.

    \b
    Example:
      exact joint -m er -n 10 --truth 1 --rival 5 --pr 4/5
    """
    from exact.analysis.distributions.joints import joint

    output.show(joint(measure, truth, rival, n, shared=shared))
