"""exact experiment: the experiments of Guo and Greiner (2005), with exact errors."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import network_options, options
from exact.cli.output import Output, output
from exact.cli.sweeping import running_points
from exact.errors import InputError

if TYPE_CHECKING:
    from exact.classifiers.experiments.subjects import GivenNetwork

_ON_A_NETWORK = ("alarm", "dog-problem", "network")
_NAMES = (*_ON_A_NETWORK, "synthetic", "procedures")
# The experiments that each argument applies to, where that is not all of them.
_APPLIES_TO = {
    "NET": _ON_A_NETWORK,
    "--class": _ON_A_NETWORK,
    "--variables": ("synthetic", "procedures"),
    "--criterion": ("procedures",),
    "--group-by": ("synthetic", "procedures"),
}


@click.command("experiment")
@click.argument("name", metavar="NAME", type=click.Choice(_NAMES))
@options.network_argument("source", metavar="[NET]", required=False)
@click.option("--class", "classes", multiple=True, metavar="NAME", help="A class. Repeatable.")
@click.option("--variables", metavar="7|15", help="Variables in a synthetic network [7].")
@click.option(
    "--group-by",
    type=click.Choice(["edges", "parameters"]),
    help="What a synthetic group fixes in the class's blanket [edges].",
)
@click.option("--criterion", multiple=True, metavar="NAME", help="To hold fixed [BDe, BV, CE].")
@click.option("-n", "--rows", "n", metavar="N,...", help="Rows in a training set [the paper's].")
@click.option("--sequences", default="30", metavar="S", help="Random sequences of candidates [30].")
@click.option("--runs", default="20", metavar="R", help="Training sets for each sequence [20].")
@options.seed
@network_options.deletions
@network_options.additions
@network_options.procedure
@running_points
@output(plot=True)
def command(
    name: str,
    source: str | None,
    classes: tuple[str, ...],
    variables: str | None,
    group_by: str | None,
    criterion: tuple[str, ...],
    n: str | None,
    sequences: str,
    runs: str,
    seed: str,
    deletions: str | None,
    additions: str | None,
    settings: dict[str, Any],
    running: dict[str, Any],
    output: Output,
) -> None:
    """Run one of Guo and Greiner's experiments on classifiers.

    \b
    NAME is one of:
      alarm        HREKG, DISCONNECT and VENTLUNG, in your copy of Alarm
      dog-problem  family_out, in your copy of the Dog-Problem
      network      any --class of any network, or the built-in example
      synthetic    six groups of random networks, from simple to complex
      procedures   1S against 5CV and OFE against ELR, on those groups

    At the paper's size, which is the default, synthetic and procedures each take a few minutes of
    CPU. The budget applies to each sequence.

    \b
    Examples:
      exact experiment network --runs 2
      exact experiment alarm alarm.bif.gz --store alarm.sqlite --plot alarm.png
    """
    from exact.classifiers import Procedure
    from exact.classifiers.experiments import batches, effects, ranking, subjects

    given = {"NET": source, "--class": classes, "--variables": variables}
    given |= {"--criterion": criterion, "--group-by": group_by}
    for argument, names in _APPLIES_TO.items():
        if given.get(argument) and name not in names:
            raise InputError(f"the experiment {name} takes no {argument}")
    usual = "10,20,50,200" if name == "synthetic" else "10,20,50"
    shape = network_options.typed(deletions=deletions, additions=additions)
    design = batches.Design.of(
        (usual if n is None else n).split(","), sequences, runs, seed, **shape
    )

    result: ranking.Ranking | effects.Effects
    if name in _ON_A_NETWORK:
        targets = _classes(name, source, classes)
        title = (source or "the example network") if name == "network" else name
        notes = targets[0].network.notes
        result = ranking.rank_criteria(
            title, targets, Procedure(**settings), design, notes=notes, **running
        )
    else:
        groups = subjects.synthetic_groups(
            7 if variables is None else variables, group_by or "edges"
        )
        title = f"synthetic networks of {groups[0].variables} variables"
        if name == "synthetic":
            procedure = Procedure(**settings)
            result = ranking.rank_criteria(title, groups, procedure, design, pool=True, **running)
        else:
            fixed = criterion or effects.DEFAULT_CRITERIA
            result = effects.compare_procedures(title, groups, fixed, settings, design, **running)
    output.show(result, name)


def _classes(name: str, source: str | None, classes: tuple[str, ...]) -> list["GivenNetwork"]:
    from exact.classifiers.experiments.subjects import PAPER_CLASSES, GivenNetwork

    if source is None and name in PAPER_CLASSES:
        raise InputError(
            f"give your copy of the network, as in: exact experiment {name} {name}.bif; "
            "exact experiment network needs no file"
        )
    wanted = list(dict.fromkeys(classes or PAPER_CLASSES.get(name, ())))
    network, first = network_options.network_and_class(
        network_options.EXAMPLE if source is None else source, wanted[0] if wanted else None
    )
    return [GivenNetwork(network, class_name) for class_name in wanted or [first]]
