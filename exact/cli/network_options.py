"""The arguments that the commands about Bayesian-network classifiers share."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from exact.cli.options import Command, with_flags
from exact.errors import InputError

if TYPE_CHECKING:
    from exact.classifiers import Network

EXAMPLE = "example"

class_name = click.option("--class", "class_name", metavar="NAME", help="The variable to predict.")
data = click.option("--data", metavar="FILE", help="Training rows, with a column per variable.")
fit = click.option("--fit", metavar="ofe|elr", help="Count the parameters, or optimize them [ofe].")
smoothing = click.option("--smoothing", metavar="A", help="What OFE adds to every count [1].")
deletions = click.option("--deletions", metavar="D", help="Blanket edges to delete in turn [all].")
additions = click.option("--additions", metavar="A", help="Blanket edges to add in turn [3].")


def procedure(command: Command) -> Command:
    """--fit, --split, --smoothing, --bde-prior and --alpha, handed over as the dict `settings`."""

    @functools.wraps(command)
    def run(**given: Any) -> Any:
        names = ("fit", "split", "smoothing", "prior", "alpha")
        return command(settings=typed(**{name: given.pop(name) for name in names}), **given)

    return with_flags(
        run,
        fit,
        click.option("--split", metavar="1s|5cv", help="Score the whole sample, or 5 folds [1s]."),
        smoothing,
        click.option("--bde-prior", "prior", metavar="bdeu|k2|bdj", help="BDe's prior [bdeu]."),
        click.option("--alpha", metavar="A", help="The prior's equivalent sample size [1]."),
    )


def typed(**flags: Any) -> dict[str, Any]:
    """The flags that were given, so that the library's defaults apply to the others."""
    return {name: value for name, value in flags.items() if value is not None}


def network_and_class(source: str, name: str | None) -> tuple["Network", str]:
    """The word `example` stands for the network that comes with the package."""
    from exact.networks.formats.bif import EXAMPLE_CLASS, example_network, read_bif
    from exact.networks.structure import listed

    if source == EXAMPLE and not Path(source).is_file():
        return example_network(), EXAMPLE_CLASS if name is None else name
    network = read_bif(source)
    if name is None:
        names = listed([variable.name for variable in network.structure.variables])
        raise InputError(f"name the variable to predict with --class; the network has {names}")
    return network, name
