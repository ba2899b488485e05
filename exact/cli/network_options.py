"""The arguments that the commands about Bayesian-network classifiers share."""

import functools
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
    """The flags that make a Procedure, handed over as the dict `settings`."""

    @functools.wraps(command)
    def run(**given: Any) -> Any:
        names = ("fit", "split", "smoothing", "prior", "alpha", "penalty")
        return command(settings=typed(**{name: given.pop(name) for name in names}), **given)

    return with_flags(
        run,
        fit,
        click.option("--split", metavar="1s|5cv", help="Score the whole sample, or 5 folds [1s]."),
        smoothing,
        click.option("--bde-prior", "prior", metavar="bdeu|k2|bdj", help="BDe's prior [bdeu]."),
        click.option("--alpha", metavar="A", help="The prior's equivalent sample size [1]."),
        click.option(
            "--penalty",
            metavar="tables|blanket",
            help="What CAIC and CMDL pay for: the tables that hold the class, or its whole "
            "Markov blanket [tables].",
        ),
    )


def typed(**flags: Any) -> dict[str, Any]:
    """The flags that were given, so that the library's defaults apply to the others."""
    return {name: value for name, value in flags.items() if value is not None}


def network_and_class(source: str, name: str | None) -> tuple["Network", str]:
    """The word `example` stands for the network that comes with the package."""
    from exact.data.variables import listed
    from exact.formats.network_files import EXAMPLE_CLASS, is_example
    from exact.networks.reading import read_network

    network = read_network(source)
    if name is None and is_example(source):
        return network, EXAMPLE_CLASS
    if name is None:
        names = listed(network.structure.names)
        raise InputError(f"name the variable to predict with --class; the network has {names}")
    return network, name
