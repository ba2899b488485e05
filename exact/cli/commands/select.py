"""`exact select`."""

import functools
from typing import TYPE_CHECKING, Any

import click

from exact.cli import options, truth_options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


class _Measures(list["Measure"]):
    @property
    def uses_theta(self) -> bool:
        """The flags of the models ask this, as they would of one measure."""
        return any(measure.uses_theta for measure in self)


def _with_measures(command: options.Command) -> options.Command:
    @functools.wraps(command)
    def run(*, measure: tuple[str, ...], **rest: Any) -> Any:
        from exact.measures.loading import load_measure

        typed = (name for each in measure for name in truth_options.names(each) or [each])
        return command(measure=_Measures(map(load_measure, typed)), **rest)

    return run


@click.command("select")
@click.option(
    "-m",
    "--measure",
    required=True,
    multiple=True,
    metavar="LIST",
    help="Measures such as er,bdeu,k2, or your own as FILE.py:NAME.",
)
@click.option("--alpha", metavar="A", help="The prior's equivalent sample size [1].")
@click.option("--features", metavar="F", help="The number of features, for --subsets and MDL.")
@_with_measures
@truth_options.row_list(required=False)
@options.truth_and_rivals
@click.option(
    "-w",
    "--evaluated",
    "w",
    metavar="W,...",
    help="Models evaluated, the truth included. 1..1e6 stands for 1, 2, 5, 10, 20, ..., 1e6.",
)
@click.option(
    "--subsets", is_flag=True, help="Instead of -w: all sets of the rivals' sizes among --features."
)
@options.space
@click.option("--target", metavar="S", help="Instead of -n: find the least N with S(W) ≥ this.")
@click.option("--max-n", metavar="N", help="The largest N to try [10000].")
@click.option("--miss", is_flag=True, help="Also 1 − S(W), to 5% of itself down to 1e-30.")
@truth_options.methods
@output(plot=True)
def command(
    measure: "_Measures", truth: "Model", w: str | None, output: Output, **question: Any
) -> None:
    """The chance S(W) that the truth is picked among W models.

    With -q, also PSelect(W) = S(W)·W/Q. Values are exact up to W = 100; beyond, every digit is
    certified. If N is too large for that, they are proved bounds.

    \b
    Examples:
      exact select -m likelihood -n 60 --truth 1 --rival 1 --pr 7/10 -w 1e6 -q 1e7
      exact select -m er -n 10 --truth 1 --rival 1 --rival 3 --pr 4/5 -w 1..1000
      exact select -m bic -n 1000 --truth 2 --rival 1 --shared 1 --pr 0.558 -w 2
      exact select -m bdeu,bic -n 60 --truth 2 --rival 2 --pr 0.8 --subsets --features 100
      exact select -m likelihood --truth 1 --rival 1 --pr 7/10 -w 1e6 --target 0.95
    """
    from exact.analysis.selection.select import select

    output.show(select(measure, truth, w=() if w is None else w, digits=output.digits, **question))
