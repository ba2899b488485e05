"""What the commands about many rivals share: their flags, and the JSON form of a chance."""

from typing import Any

import click

from exact.cli import options

_RIVALS = {"multiple": True, "help": "A rival, written like the truth. Repeat it for a mixture."}


def truth_and_rivals(command: options.Command) -> options.Command:
    shares = click.option(
        "--shares", metavar="A,B,...", help="How common each kind of rival is [equally]."
    )
    return options.with_flags(
        command, options.model_flags(truth=options.TRUTH, rival=_RIVALS), shares
    )


space = click.option("-q", "--space", "q", metavar="Q", help="The number of models in the space.")


def chance_json(value: object, digits: int) -> Any:
    """`value` for a JSON document, which knows every kind of number but a Tiny."""
    from exact.analysis.chances import Tiny

    if not isinstance(value, Tiny):
        return value
    lower, upper = value.text(digits, "down"), value.text(digits, "up")
    return {"exact": None, "approx": value.text(digits), "lower": lower, "upper": upper}


def count_json(count: int | None) -> str | None:
    """W or Q as text, since JSON readers round large integers."""
    from exact.values import exact_text

    return None if count is None else exact_text(count)
