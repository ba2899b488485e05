"""The exact score of a family or a DAG on a file or a data frame."""

from collections.abc import Iterable, Sequence
from typing import Unpack

from exact.data.columns import Columns, Reading, States
from exact.data.counts import Counts
from exact.data.datasets import open_columns
from exact.data.observations import Observations
from exact.data.table import MissingColumnError
from exact.data.variables import listed
from exact.errors import InputError, argument, quoted
from exact.formats.dags import family_or_dag
from exact.formats.families import EdgeList, NetworkDag, padded
from exact.graphs.dag import Dag
from exact.measures import Measure, named
from exact.measures.families import is_built_in
from exact.oracle.scores import Score, nodes, table_measure
from exact.runtime.budget import job, require
from exact.runtime.progress import track
from exact.runtime.rates import work
from exact.scoring.sieve import sieved_scores
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer

_BYTES_PER_FACTOR = 300
_ROWS_TO_SIEVE = 20_000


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
    weights: object = None,
    no_header: bool = False,
    drop_incomplete: bool = False,
    state_counts: bool | None = None,
    missing: object = None,
    skip: object = None,
    literal: bool = False,
) -> Score:
    """The exact score of `child` given `parents`, or of a whole `dag`.

    Args:
        data: The path of a table, a `Sample`, a data frame, a mapping from column names to labels,
            or a NumPy array, whose columns are called 0, 1, … and which is always `literal`.
        measure: A measure or its name, such as "k2", "bdeu" or "bic".
        child: The column to score.
        parents: The child's parent columns.
        dag: A whole graph in place of `child`: a text such as "[A][B|A]", a mapping from each node
            to its parents, (parent, child) pairs, a file, a network, or another library's graph.
        states: The states of some columns, by name. Any other has those that the data declares,
            or those of a network given as `dag` if they fit, or else the labels seen in it.
        alpha: The equivalent sample size of BDeu and BDs.
        features: MDL's F, by default the number of other columns.
        digits: The digits to certify, if the score is a product too long to write out.
        weights: The column that says how many times each row was seen.
        no_header: The first line is a row. The columns, also of an array, are called 1, 2, ….
        drop_incomplete: Leave out rows with a gap, such as NA, in a column that is used.
        state_counts: Whether the first row holds each column's number of states. None detects it.
        missing: A code for a gap, such as -9, or a list of them.
        skip: The numbers of the file's lines to leave out, as a list or a text like "2,5..7".
        literal: Take each line under the header as a row, and each label as a state.

    Returns:
        A `Score`. Its `cautions` say what was left out of the data, such as a title.

    Raises:
        InputError: The data or the graph is malformed, a label is missing or undeclared, or the
            table can be read in two ways.
        BudgetError: The counts or the products would not fit the budget.

    >>> data = {"A": ["x", "x", "y"], "C": ["yes", "yes", "no"]}
    >>> edge = score(data, "k2", child="C", parents=["A"])
    >>> edge.value, edge.compare(score(data, "k2", child="C")).verdict
    (Fraction(1, 6), 'better')
    """
    measure = named(measure).using(alpha=alpha, features=features)
    structures = [family_or_dag(child, parents, dag)]
    reading = Reading(
        weights=weights,
        no_header=no_header,
        drop_incomplete=drop_incomplete,
        state_counts=state_counts,
        states=states,
        missing=missing,
        skip=skip,
        literal=literal,
    )
    return score_each(data, [measure], structures, digits, dag is not None, **reading)[0][0]


@job()
def score_each(
    data: object,
    measures: Sequence[Measure],
    structures: Sequence[Dag],
    digits: int,
    is_dag: bool,
    **reading: Unpack[Reading],
) -> list[list[Score]]:
    """Scores by measure and structure, on one reading of the data, which may be standard input."""
    digits = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    structures = padded(structures)
    names = list(dict.fromkeys(name for structure in structures for name in nodes(structure)))
    suggested = _network_states(structures, reading)
    try:
        columns = open_columns(data, names, suggested=suggested, **reading)
    except MissingColumnError as error:
        if is_dag and error.column in names:
            raise InputError(
                f"the graph has the node {quoted(error.column)}, but {error}"
            ) from None
        raise
    sample = Observations.of(columns, names)
    variables = len(columns.table.names)
    if any("features" in each.options and each.features is None for each in measures):
        variables = len(columns.names)
        columns.note_set_aside()
    measures = [table_measure(measure, variables) for measure in measures]
    left_out = _left_out(columns, names) if is_dag else ()
    any_order = all(map(is_built_in, measures))
    scores: list[list[Score]] = [[] for _ in measures]
    for structure in structures:
        cautions = (*getattr(structure, "notes", ()), *columns.notes)
        if left_out and isinstance(structure, EdgeList):
            cautions += (
                f"The edges leave out {listed(left_out)}, which the score does not include; "
                "to score a node without edges, list it alone.",
            )
        families = track(structure.families, "families")
        counts = [sample.counts(child, parents, any_order) for child, parents in families]
        for measure, found in zip(measures, scores, strict=True):
            found.append(scored(measure, structure, sample, counts, digits, cautions, left_out))
    return scores


def scored(
    measure: Measure,
    structure: Dag,
    sample: Observations,
    counts: Sequence[Counts],
    digits: int,
    cautions: tuple[str, ...] = (),
    left_out: tuple[str, ...] = (),
) -> Score:
    """The score of `structure`, whose families have these `counts` in `sample`."""
    if sample.times is not None and measure.is_product:
        # Weights let a short file ask for a product with a factor for each row.
        factors = sample.size * len(counts)
        cost = work(factors * _BYTES_PER_FACTOR, factor=factors)
        require(cost, f"{measure.name} on {sample.size:,} rows", "try bic")
    sieved = sieved_scores(measure, counts) if sample.size >= _ROWS_TO_SIEVE else None
    parts = tuple(sieved or (each.score(measure) for each in track(counts, "families")))
    return Score(measure, cautions, left_out, structure, sample, parts, digits, bool(sieved))


def _network_states(structures: Sequence[Dag], reading: Reading) -> dict[str, Sequence[str]]:
    """The states that the networks among `structures` declare."""
    found: dict[str, Sequence[str]] = {}
    declared = set(map(str, reading.get("states") or ()))
    for structure in structures:
        if isinstance(structure, NetworkDag):
            for name, states in structure.states.items():
                if set(found.setdefault(name, states)) != set(states) and name not in declared:
                    raise InputError(
                        f"the two networks give {quoted(name)} different states; "
                        f"declare its states with {argument('states')}"
                    )
    return found


def _left_out(columns: Columns, names: Sequence[str]) -> tuple[str, ...]:
    table = columns.table
    used = {table.names[table.find(name)] for name in names}
    if len(used) == len(table.names):
        return ()
    return tuple(name for name in columns.names if name not in used)
