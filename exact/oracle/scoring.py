"""The exact score of a family or a DAG on a file or a data frame."""

from collections.abc import Iterable, Sequence

from exact.data.sources import Data, States, Variable, open_data
from exact.measures import Measure, named
from exact.networks.families import Dag, Structure, as_structure
from exact.oracle.families import Counts, table_measure
from exact.oracle.scores import Score
from exact.runtime.budget import job
from exact.runtime.progress import track
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer


def score(
    data: Data,
    measure: str | Measure,
    *,
    child: object = None,
    parents: Iterable[object] = (),
    dag: Dag | None = None,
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
    return score_each(data, measure, [as_structure(child, parents, dag)], states or {}, digits)[0]


@job()
def score_each(
    data: Data, measure: Measure, structures: Sequence[Structure], states: States, digits: int
) -> list[Score]:
    """Several structures on one reading of the data, which may be standard input."""
    digits = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    names = list(dict.fromkeys(name for structure in structures for name in _nodes(structure)))
    source = open_data(data, names)
    measure = table_measure(measure, len(source.names))
    variables = source.variables(names, states)
    scores = []
    for structure in structures:
        parts = tuple(
            _counts([variables[name] for name in (*parents, child)]).score(measure)
            for child, parents in track(structure.items(), "families")
        )
        used = {name: variables[name] for name in _nodes(structure)}
        scores.append(Score(measure, structure, used, parts, digits, source.notes))
    return scores


def _nodes(structure: Structure) -> list[str]:
    return [name for child, parents in structure.items() for name in (*parents, child)]


def _counts(columns: list[Variable]) -> Counts:
    rows = zip(*(column.codes for column in columns), strict=True)
    return Counts.of(rows, [len(column.states) for column in columns])
