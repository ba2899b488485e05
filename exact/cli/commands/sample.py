"""`exact sample`."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import options
from exact.cli.output import Output, echo, output
from exact.cli.sampled_models import chosen_models, either_models

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


@click.command("sample")
@options.network_argument("network", required=False, metavar="[NETWORK]")
@options.optional_measure
@options.rows
@either_models
@click.option("--scores", nargs=2, metavar="V V", help="With --models: one score pair only.")
@click.option(
    "-w", "--evaluated", "w", metavar="W,...", help="Estimate S(W) among these numbers of models."
)
@options.shared
@click.option("--runs", default="1e5", metavar="R", help="Datasets to generate [1e5].")
@click.option("--confidence", default="0.95", metavar="C", help="Of the intervals [0.95].")
@options.seed
@options.workers
@output()
def command(
    network: str | None,
    measure: "Measure | None",
    n: str,
    truth: "Model | None",
    rival: "Model | None",
    models: "tuple[Model, Model] | None",
    scores: tuple[str, str] | None,
    w: str | None,
    shared: str,
    output: Output,
    **settings: Any,
) -> None:
    """Draw rows from a network, or simulate two models' scores.

    With a NETWORK, it writes N rows as CSV. Otherwise it counts the score pairs of a truth and a
    rival, and --csv writes the counts file that `exact validate` reads. With --models it estimates
    ratios and odds, and with -w, S(W).

    \b
    Examples:
      exact sample example -n 1000 --seed 1 --csv rows.csv
      exact sample -m er -n 10 --truth 1 --rival 5 --pr 0.8 --runs 1e6 --csv counts.csv
      exact sample -m er -n 10 --models 1 5 --pr 0.8 --scores 0 0
      exact sample -m k2 -n 40 --truth 2 --rival 2 --pr 0.8 -w 2,10 --runs 1e4
    """
    if network is not None:
        _write_rows(network, n, settings["seed"], output)
        return
    if measure is None:
        raise click.UsageError("give a NETWORK to draw rows from, or -m and two models")
    from exact import sampling
    from exact.analysis.selection.model_counts import as_model_counts
    from exact.sampling.counts_file import counts_text
    from exact.values import as_integer, as_value

    first, second = chosen_models(truth, rival, models)
    experiment = (measure, first, second, n)
    if scores and not models:
        raise click.UsageError("--scores picks a pair for the ratios of --models")
    if w is not None:
        if models or as_integer(shared, "--shared"):
            raise click.UsageError("-w takes --truth and --rival, without shared parents")
        output.show(sampling.sample_selection(*experiment, as_model_counts(w), **settings))
    elif models:
        for score in scores or ():
            as_value(score)  # A slip of the hand shows before the work.
        pair = sampling.sample_comparison(*experiment, shared=shared, **settings)
        output.show(pair.at(*scores) if scores else pair)
    else:
        drawn = sampling.sample(*experiment, shared=shared, **settings)
        output.show(drawn, csv=lambda: counts_text(drawn.counts))


def _write_rows(network: str, n: str, seed: str, output: Output) -> None:
    from exact.networks.reading import sample
    from exact.reports.data import rows_text
    from exact.runtime.atomic import STANDARD_OUTPUT, write_text
    from exact.runtime.budget import stop_metering

    options.refuse_flags("drawing rows from a network", "n", "seed")
    rows = sample(network, n, seed=seed)
    text = rows_text(rows)
    stop_metering()
    write_text(output.csv_path or STANDARD_OUTPUT, text)
    if output.csv_path:
        echo(f"Wrote {len(rows):,} rows to {output.csv_path}.")
