"""What the commands about selection share: the flags for rivals, and JSON for rarer numbers."""

from typing import Any

import click

from exact.cli import options

_RIVALS = {"multiple": True, "help": "A rival, written like the truth. Repeat it for a mixture."}


def truth_and_rivals(command: options.Command) -> options.Command:
    shares = click.option(
        "--shares", metavar="A,B,...", help="How common each kind of rival is [equally]."
    )
    shared = click.option(
        "--shared", default="0", metavar="S", help="Give every rival the truth's first S parents."
    )
    models = options.model_flags(truth=options.TRUTH, rival=_RIVALS)
    return options.with_flags(command, models, shares, shared)


space = click.option("-q", "--space", "q", metavar="Q", help="The number of models in the space.")


def count_json(count: int | None) -> str | None:
    """An integer as text, since JSON readers round large ones."""
    from exact.values import exact_text

    return None if count is None else exact_text(count)


def point_json(point: object, digits: int) -> Any:
    """A value of pr. An irrational one has its minimal polynomial, from the constant term up."""
    from exact.reports.json_values import value_json
    from exact.values.algebraic import Algebraic

    if not isinstance(point, Algebraic):
        return point
    polynomial = [count_json(coefficient) for coefficient in point.coefficients]
    return {**value_json(point.enclosure(digits), digits), "polynomial": polynomial}
