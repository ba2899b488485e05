"""`exact greedy`."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import options, truth_options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.models import Model


@click.command("greedy")
@click.option(
    "-m",
    "--measure",
    required=True,
    metavar="NAME",
    help="A measure such as bic, bdeu, k2 or mdl, or your own as FILE.py:NAME.",
)
@click.option("--alpha", metavar="LIST", help="The prior's equivalent sample sizes [1].")
@truth_options.row_list(required=False)
@options.model_flags(truth=options.TRUTH)
@click.option(
    "--features",
    required=True,
    metavar="LIST",
    help="The number F of features, the truth's parents included. It is also MDL's F.",
)
@click.option("--max-parents", metavar="K", help="Stop at so many parents [no limit].")
@click.option("--beam", default="1", metavar="B", help="Sets kept at each step; sampled [1].")
@click.option("--target", metavar="P", help="Instead of -n: an N that finds the truth this often.")
@click.option("--max-n", metavar="N", help="The largest N to try [10000].")
@truth_options.methods
@output(plot=True)
def command(measure: str, truth: "Model", output: Output, **settings: Any) -> None:
    """How often a greedy search among many features finds the true parents.

    From no parents, the search adds the feature that scores best while that is strictly better
    than the present score. A tie goes to the earlier column. Exact answers need a small
    --max-parents or few features; past that, the search is run on random datasets.

    \b
    Example:
      exact greedy -m k2 -n 8 --truth 1 --pr 4/5 --features 10,1000 --max-parents 2
    """
    from exact.analysis.greedy import greedy
    from exact.measures.loading import load_measure

    output.show(greedy(load_measure(measure), truth, digits=output.digits, **settings))
