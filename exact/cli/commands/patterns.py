"""`exact patterns`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


@click.command("patterns")
@options.optional_measure
@options.rows
@options.model_flags(truth=options.TRUTH, rival=options.RIVAL | {"required": False})
@click.option("--score", metavar="V", help="Only the patterns behind this score; needs -m.")
@output()
def command(
    measure: "Measure | None",
    n: str,
    truth: "Model",
    rival: "Model | None",
    score: str | None,
    output: Output,
) -> None:
    """Every pattern of class counts, with its probability.

    The cells are the truth's, or the rival's if one is given.

    \b
    Example:
      exact patterns -m xer -n 10 --truth 1 --pr 4/5 --score 1/2
    """
    from exact.analysis.distributions.pattern_tables import pattern_table

    of_rival = truth if rival else None
    output.show(pattern_table(rival or truth, n, truth=of_rival, measure=measure, score=score))
