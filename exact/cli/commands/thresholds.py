"""`exact thresholds`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure


@click.command("thresholds")
@options.measure
@options.rows
@click.option(
    "--models",
    nargs=2,
    required=True,
    metavar="MODEL MODEL",
    help="Two models, each k parents (symmetric, at every pr). One may be a list such as 0.9,0.2.",
)
@click.option("--scores", nargs=2, metavar="V V", help="Only this score pair.")
@options.shared
@options.prior
@output(plot=True)
def command(
    measure: "Measure",
    n: str,
    models: tuple[str, str],
    scores: tuple[str, str] | None,
    shared: str,
    prior: str,
    output: Output,
) -> None:
    """The exact intervals of pr on which a measure is coherent.

    A score pair is reversed where the strictly worse score is that of the likelier model. With
    --json, an irrational end point comes with its minimal polynomial.

    \b
    Example:
      exact thresholds -m er -n 6 --models 1 3
    """
    from exact.analysis.coherence.thresholds import strength, thresholds
    from exact.models import Model

    first, second = (Model.parse(text, strength()) for text in models)
    output.show(thresholds(measure, first, second, n, scores, shared=shared, prior=prior))
