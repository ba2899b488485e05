"""`exact thresholds`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from exact.cli import options
from exact.cli.output import Output, output
from exact.cli.running import budgeted
from exact.cli.selection_options import point_json

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.values.polynomial_signs import Interval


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
@budgeted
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
    from exact.analysis.coherence.thresholds import PR, thresholds
    from exact.models import Model

    first, second = (Model.parse(text, PR) for text in models)
    found = thresholds(measure, first, second, n, scores, shared=shared, prior=prior)

    def listed(parts: Sequence["Interval"]) -> list[dict[str, Any]]:
        return [
            {
                "lower": point_json(part.lower, output.digits),
                "upper": point_json(part.upper, output.digits),
                "includes": [part.includes_lower, part.includes_upper],
            }
            for part in parts
        ]

    def document() -> dict[str, Any]:
        rows = [
            {"scores": pair, "coherent": listed(coherent), "unreversed": listed(unreversed)}
            for pair, coherent, unreversed in found.rows
        ]
        return {
            "rows": rows,
            "coherent": listed(found.coherent),
            "unreversed": listed(found.unreversed),
            "method": found.method,
        }

    output.show(found.report, document, found)
