"""`exact patterns`."""

from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.output import Output, output
from exact.cli.running import budgeted

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


@click.command("patterns")
@options.optional_measure
@options.rows
@options.model_flags(truth=options.TRUTH, rival=options.RIVAL | {"required": False})
@click.option("--score", metavar="V", help="Only the patterns behind this score; needs -m.")
@output()
@budgeted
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
    from exact.values import exact_text

    table = pattern_table(
        rival or truth, n, truth=truth if rival else None, measure=measure, score=score
    )
    rows = (
        {
            "cells": [cell._asdict() for cell in pattern.cells],
            "multiplicity": exact_text(pattern.multiplicity),
            "datasets": exact_text(pattern.datasets),
            "probability": pattern.probability,
            "score": level,
        }
        for pattern, level in table.rows
    )
    output.show(table.report, lambda: {"patterns": list(rows), "method": "exact"})
