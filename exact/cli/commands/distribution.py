"""`exact distribution`."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import options, truth_options
from exact.cli.output import Output, output
from exact.cli.table_options import table_flags

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model

_OPTIONAL = {"required": False}


@click.command("distribution")
@options.network_argument("source", metavar="[TRUTH]", required=False)
@options.measure
@options.rows
@options.model_flags(truth=options.TRUTH | _OPTIONAL, rival=options.RIVAL | _OPTIONAL)
@click.option("--child", metavar="NAME", help="With TRUTH: the variable to score.")
@click.option(
    "--parents", multiple=True, metavar="A,B", help="Its parents; twice for a difference."
)
@click.option("--dag", multiple=True, metavar="G", help="A whole DAG; twice for a difference.")
@click.option("--at", multiple=True, metavar="V", help="Also the chance of at most this score.")
@click.option(
    "--quantiles", metavar="P,...", help="Also the least scores with these chances below."
)
@click.option(
    "--method",
    type=click.Choice(["exact", "certified"]),
    help="Certified bounds serve only --at and --quantiles [exact, if it fits the budget].",
)
@truth_options.tolerance
@table_flags
@output(plot=True)
def command(
    source: str | None,
    measure: "Measure",
    n: str,
    truth: "Model | None",
    rival: "Model | None",
    child: str | None,
    parents: tuple[str, ...],
    dag: tuple[str, ...],
    at: tuple[str, ...],
    quantiles: str | None,
    method: str | None,
    tolerance: str | None,
    reading: dict[str, Any],
    output: Output,
) -> None:
    """The distribution of a score, with its mean and variance.

    TRUTH is a network file, the word `example`, or a table. It generates the rows, and --child
    given --parents is scored. Without TRUTH, the model --truth generates the rows and is scored,
    or its --rival is. A difference of products, such as K2, is that of their logarithms.

    \b
    Examples:
      exact distribution -m xer -n 10 --truth 2 --pr 4/5
      exact distribution example -m bic -n 8 --child blight --parents humid --parents ""
      exact distribution -m bic -n 1000 --truth 2 --pr 4/5 --quantiles 0.05,0.95
    """
    from exact.analysis.distributions.marginals import Distribution, distribution
    from exact.errors import BudgetError
    from exact.values import as_probability, as_value
    from exact.values.axes import axis_values

    if (source is None) == (truth is None) or (source and rival):
        raise click.UsageError("give either TRUTH, a network or a table, or a model with --truth")
    if len(parents) > 2 or len(dag) > 2:
        raise click.UsageError("give one candidate, or two for their difference")
    listed = [] if quantiles is None else axis_values(quantiles, "a quantile's level")
    levels = [as_probability(level, "a quantile's level") for level in listed]
    scores = list(map(as_value, at))
    can_be_bounded = (at or levels) and not output.plot_path
    if method == "certified" and not can_be_bounded:
        raise click.UsageError("--method certified needs --at or --quantiles, and has no --plot")
    if reading and source is None:
        raise click.UsageError("the flags for reading a table need one as TRUTH")
    sets = list(map(truth_options.names, parents))
    named: dict[str, Any] = {"child": child, "parents": sets[0] if sets else ()}
    named |= {"dag": dag[0] if dag else None, "against": [*dag[1:], *sets[1:], None][0]}
    if source is None:
        named["truth"], scored = truth if rival else None, rival or truth
    else:
        from exact.networks.truths import as_truth

        used = [child, *(name for each in sets for name in each)] if child else []
        scored = as_truth(source, columns=dict.fromkeys(used), **reading)  # type: ignore[assignment]
    named |= {"method": method or (None if can_be_bounded else "exact")}
    try:
        result: Any = distribution(measure, scored, n, tolerance=tolerance, **named)
    except BudgetError as error:
        advice = "; --at and --quantiles alone reach further" * (named["method"] == "exact")
        raise BudgetError(f"{error}{advice}") from None
    if isinstance(result, Distribution):
        scores = list(map(result.threshold, at))
    below = [(score, result.cdf(score)) for score in scores]
    output.show(result, below, [(level, result.quantile(level)) for level in levels])
