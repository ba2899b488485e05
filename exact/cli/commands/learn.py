"""exact learn: the best DAG of a table."""

from typing import Any

import click

from exact.cli import options
from exact.cli.output import Output, output, writable
from exact.cli.table_options import table_flags
from exact.cli.truth_options import names
from exact.errors import InputError

_EDGE: dict[str, Any] = {"nargs": 2, "multiple": True, "metavar": "PARENT CHILD"}


@click.command("learn")
@click.argument("data", metavar="TABLE")
@click.option(
    "-m",
    "--measure",
    "measures",
    required=True,
    multiple=True,
    metavar="LIST",
    help="Measures such as bic,bdeu,k2, or your own as FILE.py:NAME.",
)
@click.option("--alpha", multiple=True, metavar="LIST", help="The prior's sample sizes [1].")
@click.option("--features", metavar="F", help="MDL's F [the table's other columns].")
@click.option(
    "--search", type=click.Choice(["best", "climb"]), default="best", help="The search [best]."
)
@click.option(
    "--ties",
    type=click.Choice(["lot", "first"]),
    default="lot",
    help="Which tied move a climb takes [lot].",
)
@options.seed
@click.option("--columns", multiple=True, metavar="A,B", help="The columns to use [all].")
@click.option("--max-parents", metavar="K", help="The most parents of a variable.")
@click.option("--require", help="An edge that the DAG must have. Repeatable.", **_EDGE)
@click.option("--forbid", help="An edge that it must not have. Repeatable.", **_EDGE)
@click.option("--against", metavar="GRAPH", help="Judge this DAG or CPDAG, or its file.")
@click.option(
    "--output", "graph_file", metavar="FILE", help="Write the DAG as .dot or .csv; - prints DOT."
)
@click.option("--cpdag", is_flag=True, help="With --output: write its CPDAG instead.")
@table_flags
@output(plot=True)
def command(
    data: str,
    measures: tuple[str, ...],
    alpha: tuple[str, ...],
    columns: tuple[str, ...],
    graph_file: str | None,
    cpdag: bool,
    reading: dict[str, Any],
    output: Output,
    **given: Any,
) -> None:
    """Find a table's best DAG, prove it best, and count its ties.

    The search of all DAGs reaches about 28 columns. A climb takes hundreds, and proves nothing.

    \b
    Examples:
      exact learn data.csv -m bic --plot best.png --output best.dot
      exact learn data.csv -m bdeu --alpha 1,10,100 --max-parents 3
      exact learn data.csv -m bic --against "[A][B|A][C|B]"
    """
    from exact.formats.writing import graph_text, is_dot
    from exact.measures.lists import measure_list
    from exact.measures.loading import load_measure
    from exact.oracle.learning.learn import learn
    from exact.runtime.atomic import write_text

    path = writable(graph_file)
    loaded = [load_measure(name.strip()) for name in dict.fromkeys(",".join(measures).split(","))]
    alphas = ",".join(alpha) if alpha else None
    if cpdag and not path:
        raise InputError("--cpdag goes with --output")
    as_dot = path is not None and is_dot(path)
    if path and len(measure_list(loaded, alphas, None)) > 1:
        raise InputError("--output writes one graph, so give one measure and one alpha")
    used = [name for each in columns for name in names(each)] if columns else None
    found = learn(
        data, loaded, alpha=alphas, columns=used, digits=output.digits, **given, **reading
    )
    output.show(found)
    if path:  # The result is shown first, so that a name which no file can hold does not lose it.
        write_text(path, graph_text(found.cpdag if cpdag else found.dag, as_dot, found.dag))
