"""`exact counterexample`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure


@click.command("counterexample")
@options.measure
@click.option(
    "--for",
    "fault",
    default="incoherence",
    metavar="FAULT",
    help="incoherence, reversal (a strictly worse score is likelier) or oversearch [incoherence].",
)
@click.option("--max-n", default="8", metavar="N", help="The largest N to try [8].")
@click.option("--max-k", default="3", metavar="K", help="The most parents to try [3].")
@click.option(
    "--pr", metavar="P,...", help="Strengths to try [all; for oversearch 0.6,0.7,0.8,0.9,1]."
)
@options.shared
@options.prior
@output()
def command(
    measure: "Measure",
    fault: str,
    max_n: str,
    max_k: str,
    pr: str | None,
    shared: str,
    prior: str,
    output: Output,
) -> None:
    """The smallest counterexample to coherence, or to monotone PSelect.

    Tries symmetric models by N, then by size. Exits 0 whether or not it finds one.

    \b
    Examples:
      exact counterexample -m bic --for reversal
      exact counterexample -m k2 --for oversearch --max-n 6
    """
    from exact.analysis.counterexamples import counterexample

    output.show(
        counterexample(measure, fault, max_n=max_n, max_k=max_k, pr=pr, shared=shared, prior=prior)
    )
