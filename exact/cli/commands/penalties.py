"""`exact penalties`."""

import functools
from typing import TYPE_CHECKING, Any

import click

from exact.cli import options
from exact.cli.output import Output, output

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model


def _features_for_any_measure(command: options.Command) -> options.Command:
    """Keeps --features from -m, which may refuse it: the table has an MDL row either way."""

    @functools.wraps(command)
    def run(*, features: str | None, **given: Any) -> Any:
        return command(features=None, feature_count=features, **given)

    return run


@click.command("penalties")
@_features_for_any_measure
@options.measure
@options.rows
@options.models
@options.shared
@options.prior
@click.option(
    "--beside",
    default="aic,bic,mdl",
    metavar="NAME,...",
    help="Other measures to list, or '' for none [aic,bic,mdl].",
)
@output(plot=True)
def command(
    measure: "Measure",
    feature_count: str | None,
    n: str,
    models: tuple["Model", "Model"],
    shared: str,
    prior: str,
    beside: str,
    output: Output,
) -> None:
    """How often a score, and each correction of it, picks the true model.

    Finds every best constant penalty on the second model, and says whether any is coherent.
    Without --features, the MDL row counts only the two models' parents.

    \b
    Example:
      exact penalties -m er -n 10 --models 1 3 --pr 4/5 --features 100
    """
    from exact.analysis.coherence.penalties import penalties
    from exact.measures.loading import load_measure

    if "features" in measure.options:
        measure = measure.using(features=feature_count)
    others = [load_measure(name) for name in beside.split(",") if name.strip()]
    found = penalties(
        measure, *models, n, shared=shared, prior=prior, beside=others, features=feature_count
    )
    output.show(found)
