"""exact score: the exact score of a family or a DAG on a CSV file."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli.output import Output, output
from exact.cli.table_options import table_flags
from exact.cli.truth_options import measure_and_alphas, names

if TYPE_CHECKING:
    from exact.measures import Measure


@click.command("score")
@click.argument("data", metavar="DATA.csv")
@measure_and_alphas
@click.option("--child", metavar="C", help="The column to score.")
@click.option("--parents", default="", metavar="A,B", help="The child's parents [none].")
@click.option("--dag", metavar="DAG", help='A whole graph, such as "[A][B][C|A:B]", or its file.')
@click.option(
    "--against",
    metavar="OTHER",
    help='Compare with another DAG, or with other parents of the child ("" for none).',
)
@table_flags
@output()
def command(
    data: str,
    measure: "Measure",
    alpha: str | None,
    child: str | None,
    parents: str,
    dag: str | None,
    against: str | None,
    reading: dict[str, Any],
    output: Output,
) -> None:
    """Score a family or a DAG on a table, exactly.

    The measures are ll, aic, bic, mdl, k2, bdj, bdeu, bds, fnml, qnml, er and xer. Labels are
    text; put one that holds a comma in double quotes. A graph's file is an edge list, DOT, an
    adjacency matrix or a network.

    \b
    Examples:
      exact score data.csv -m bdeu --alpha 1 --child C --parents A,B
      exact score data.csv -m k2 --dag "[A][B|A]" --against "[B][A|B]"
    """
    from exact.formats.dags import family_or_dag
    from exact.oracle.scores import ScoresByAlpha
    from exact.oracle.scoring import score_each
    from exact.values.axes import axis_values

    structures = [family_or_dag(child, names(parents), dag)]
    if against is not None:
        other = (names(against), None) if dag is None else ((), against)
        structures.append(family_or_dag(child, *other))
    alphas = [None] if alpha is None else axis_values(alpha, "alpha")
    measures = [measure.using(alpha=each) for each in alphas]
    scores = score_each(data, measures, structures, output.digits, dag is not None, **reading)
    rows = tuple(first.compare(others[0]) if others else first for first, *others in scores)
    output.show(rows[0] if len(rows) == 1 else ScoresByAlpha(rows))
