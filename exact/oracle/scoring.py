"""The exact score of a family or a DAG on a file or a data frame."""

from collections.abc import Iterable, Sequence

from exact.data.columns import States
from exact.data.datasets import Sample, open_columns
from exact.measures import Measure, named
from exact.networks.families import Dag, family_or_dag
from exact.oracle.scores import Score, nodes, table_measure
from exact.runtime.budget import job
from exact.runtime.progress import track
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer


def score(
    data: object,
    measure: str | Measure,
    *,
    child: object = None,
    parents: Iterable[object] = (),
    dag: object = None,
    states: States | None = None,
    alpha: Number | None = None,
    features: Number | None = None,
    digits: int = DEFAULT_DIGITS,
) -> Score:
    """The exact score of `child` given `parents`, or of a whole `dag`.

    `data` is the path of a CSV file, a data frame, or a mapping from column names to labels.
    A column's states are the labels in it, unless `states` or a pandas category declares them.

    >>> data = {"A": ["x", "x", "y"], "C": ["yes", "yes", "no"]}
    >>> edge = score(data, "k2", child="C", parents=["A"])
    >>> edge.value, edge.compare(score(data, "k2", child="C")).verdict
    (Fraction(1, 6), 'better')
    """
    measure = named(measure).using(alpha=alpha, features=features)
    return score_each(data, measure, [family_or_dag(child, parents, dag)], states or {}, digits)[0]


@job()
def score_each(
    data: object, measure: Measure, structures: Sequence[Dag], states: States, digits: int
) -> list[Score]:
    """Several structures on one reading of the data, which may be standard input."""
    digits = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    names = list(dict.fromkeys(name for structure in structures for name in nodes(structure)))
    columns = open_columns(data, names, states)
    measure = table_measure(measure, len(columns.source.names))
    sample = Sample.from_columns(columns, names)
    scores = []
    for structure in structures:
        families = track(structure.items(), "families")
        parts = tuple(sample.counts(*family).score(measure) for family in families)
        cautions = columns.cautions(nodes(structure))
        scores.append(Score(measure, cautions, structure, sample, parts, digits))
    return scores
