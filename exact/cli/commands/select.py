"""`exact select`."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import options, truth_options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


@click.command("select")
@options.measure
@truth_options.row_list(required=False)
@options.truth_and_rivals
@click.option(
    "-w",
    "--evaluated",
    "w",
    required=True,
    metavar="W,...",
    help="Models evaluated, the truth included. 1..1e6 stands for 1, 2, 5, 10, 20, ..., 1e6.",
)
@options.space
@click.option("--target", metavar="S", help="Instead of -n: find the least N with S(W) ≥ this.")
@click.option("--max-n", metavar="N", help="The largest N to try [10000, or 60 if each is tried].")
@click.option("--miss", is_flag=True, help="Also 1 − S(W), to 5% of itself down to 1e-30.")
@truth_options.methods
@output(plot=True)
def command(measure: "Measure", truth: "Model", output: Output, **question: Any) -> None:
    """The chance S(W) that the truth is picked among W models.

    With -q, also PSelect(W) = S(W)·W/Q. Values are exact up to W = 100; beyond, every digit is
    certified. If N is too large for that, they are proved bounds.

    \b
    Examples:
      exact select -m likelihood -n 60 --truth 1 --rival 1 --pr 7/10 -w 1e6 -q 1e7
      exact select -m er -n 10 --truth 1 --rival 1 --rival 3 --pr 4/5 -w 1..1000
      exact select -m bic -n 1000 --truth 2 --rival 1 --shared 1 --pr 0.558 -w 2
      exact select -m likelihood --truth 1 --rival 1 --pr 7/10 -w 1e6 --target 0.95
    """
    from exact.analysis.selection.select import select

    output.show(select(measure, truth, digits=output.digits, **question))
