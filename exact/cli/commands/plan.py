"""`exact plan`."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


@click.command("plan")
@options.measure
@options.rows
@options.models
@click.option("--scores", nargs=2, required=True, metavar="V V", help="The score pair.")
@options.shared
@click.option("--error", default="0.05", metavar="E", help="The relative error to allow [0.05].")
@click.option("--confidence", default="0.95", metavar="C", help="How often it must hold [0.95].")
@click.option("--runs", metavar="R", help="Also say what this many runs deliver.")
@click.option("--observed", nargs=2, metavar="R R", help="Explain the two ratios of such runs.")
@output()
def command(
    measure: "Measure", n: str, models: tuple["Model", "Model"], output: Output, **settings: Any
) -> None:
    """The runs that a sampled evaluation ratio needs.

    \b
    Example:
      exact plan -m bd0 -n 10 --models 3 5 --pr 1 --scores 1/16 1/16 --error 0.1
    """
    from exact.sampling.validation.planning import plan

    output.show(plan(measure, *models, n, **settings))
