"""exact criteria: which structure each of Guo and Greiner's criteria picks, and at what cost."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import network_options, options
from exact.cli.output import Output, output
from exact.cli.table_options import table_flags
from exact.errors import InputError, argument

if TYPE_CHECKING:
    from exact.classifiers import Network, Structure


@click.command("criteria")
@options.network_argument("source", metavar="[NET]", default=network_options.EXAMPLE)
@network_options.class_name
@click.option("-n", "--rows", "n", metavar="N", help="Rows in a training set.")
@network_options.data
@click.option("--runs", metavar="R", help="Average over R random training sets.")
@click.option(
    "--method",
    type=click.Choice(["exact", "sampled"]),
    help="Average over every training set, or over --runs random ones.",
)
@options.seed
@network_options.procedure
@click.option(
    "-m",
    "--measure",
    "measures",
    multiple=True,
    metavar="NAME",
    help="A measure to compete as well, such as fnml, or your own as FILE.py:NAME. Repeatable.",
)
@click.option("--dag", multiple=True, metavar="DAG", help='A candidate, as "[C][B|C]". Repeatable.')
@network_options.deletions
@network_options.additions
@click.option("--sequence-seed", metavar="S", help="Seed of the choice of those edges [0].")
@table_flags
@output(plot=True)
def command(
    source: str,
    class_name: str | None,
    n: str | None,
    data: str | None,
    runs: str | None,
    method: str | None,
    seed: str,
    settings: dict[str, Any],
    measures: tuple[str, ...],
    reading: dict[str, Any],
    output: Output,
    **candidates: Any,
) -> None:
    """Compare criteria for a classifier's structure by true error.

    The criteria are AIC, MDL, BDe, CAIC, CMDL, CE, BV and CLL. With -n or --data alone, each is
    shown along the candidates for one training set. The relative model selection error is the true
    error of a criterion's pick over the least of any candidate. Without NET, a network file, a
    small built-in network is used.

    \b
    Examples:
      exact criteria -n 20 --plot curves.png
      exact criteria -n 20 --runs 200 --split 5cv
      exact criteria chain.bif --class C -n 10 --method exact
    """
    from exact import classifiers
    from exact.measures.loading import load_measure

    if (n is None) == (data is None):
        raise InputError("give either -n, the number of rows to draw, or --data")
    if len(network_options.typed(data=data, runs=runs)) + (method == "exact") > 1:
        raise InputError("give only one of --data, --runs and --method exact")
    if method == "sampled" and runs is None:
        raise InputError("--method sampled needs --runs, the number of training sets")
    if reading and data is None:
        raise InputError(f"{argument(next(iter(reading)))} needs --data, the rows to read")
    procedure = classifiers.Procedure(**settings, measures=map(load_measure, measures))
    network, class_name = network_options.network_and_class(source, class_name)
    chosen = _candidates(network, class_name, **candidates), procedure
    result: classifiers.Curves | classifiers.Selection
    if n is None:
        sample = classifiers.read_sample(str(data), network.structure, **reading)
        result = classifiers.criteria_curves(network, class_name, sample, *chosen)
    elif method == "exact":
        result = classifiers.exact_selection(network, class_name, n, *chosen)
    elif runs is not None:
        result = classifiers.sampled_selection(
            network, class_name, n, *chosen, runs=runs, seed=seed
        )
    else:
        result = classifiers.criteria_curves(network, class_name, network.sample(n, seed), *chosen)
    output.show(result)


def _candidates(
    network: "Network",
    class_name: str,
    dag: tuple[str, ...],
    deletions: str | None,
    additions: str | None,
    sequence_seed: str | None,
) -> tuple["Structure | str", ...]:
    from exact.classifiers import structure_sequence

    shape = network_options.typed(deletions=deletions, additions=additions, seed=sequence_seed)
    if not dag:
        return structure_sequence(network.structure, class_name, **shape)
    if shape:
        raise InputError("--dag lists the candidates, so it takes no flags for a sequence of them")
    return dag
