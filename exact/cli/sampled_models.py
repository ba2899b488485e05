"""The model flags of `sample` and `validate`: a truth and a rival, or two models on a par."""

from typing import TYPE_CHECKING

import click

from exact.cli import options

if TYPE_CHECKING:
    from exact.models import Model

either_models = options.model_flags(
    truth=options.TRUTH | {"required": False},
    rival=options.RIVAL | {"required": False},
    models={
        "nargs": 2,
        "metavar": "MODEL MODEL",
        "required": False,
        "help": "For ratios, in place of --truth and --rival: two models, each true in turn.",
    },
)


def chosen_models(
    truth: "Model | None", rival: "Model | None", models: "tuple[Model, Model] | None"
) -> "tuple[Model, Model]":
    if truth and rival and not models:
        return truth, rival
    if models and not truth and not rival:
        return models
    raise click.UsageError("give --truth and --rival, or else --models for ratios")
