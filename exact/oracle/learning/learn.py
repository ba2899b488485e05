"""`learn`: check the arguments, search, and score what was found."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Unpack

from exact.data.columns import Columns, Reading
from exact.data.datasets import open_columns
from exact.data.observations import Observations
from exact.data.variables import listed
from exact.errors import BudgetError, InputError, argument, quoted
from exact.formats.graph_files import read_graph
from exact.graphs import Dag, cpdag
from exact.graphs.equivalence import Pair
from exact.measures import Measure
from exact.measures.families import for_variables
from exact.measures.lists import Measures, measure_list
from exact.oracle.learning.against import GivenGraph
from exact.oracle.learning.results import EdgeWorth, Learned, Learning, lead
from exact.oracle.learning.searches import Climbing, Exhaustive, Search
from exact.oracle.learning.table import SearchedTable
from exact.oracle.scores import Score
from exact.rules.constraints import Constraints
from exact.runtime import budget
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer
from exact.values.axes import Axis

_SHARE_FOR_SEARCHING = 0.95
_MOST_COLUMNS_WITH_FEW_PARENTS = 28  # Past this, the subsets alone outgrow the usual budget.


@budget.job()
def learn(
    data: object,
    measure: Measures,
    *,
    search: str = "best",
    columns: Iterable[object] | None = None,
    max_parents: Number | None = None,
    require: Iterable[Sequence[object]] = (),
    forbid: Iterable[Sequence[object]] = (),
    against: object = None,
    ties: str = "lot",
    seed: Number = 0,
    alpha: Axis | None = None,
    features: Number | None = None,
    digits: int = DEFAULT_DIGITS,
    **reading: Unpack[Reading],
) -> Learning:
    """The DAGs that score best on a table, with a proof; or the end of a hill climb.

    Args:
        data: A table, in any form that `score` takes.
        measure: A measure or its name, or a list of them.
        search: "best" finds the optimum over all DAGs. "climb" starts from the required edges, and
            adds, deletes or reverses one while that improves the score.
        columns: The columns to use, by default all. They keep the table's order.
        max_parents: The most parents of a variable.
        require, forbid: (parent, child) pairs that the DAG must have, or must not.
        against: A DAG or a CPDAG to judge, in any form that `score` takes.
        ties: Which of its tied moves a climb takes: one by "lot", or the "first".
        seed: The seed of those lots.
        alpha: The equivalent sample size of BDeu and BDs, or a list of them.
        features, digits, reading: As in `score`.

    Returns:
        A result with one of `rows` for each measure and alpha. A row has the score's `value` and
        `log`, and is `proved` if no DAG within the constraints is better. `dags` and `classes`
        count the optimal DAGs and their equivalence classes, or are None. `structures` has a DAG
        from each class, up to 100. `dag`, `cpdag` and `edges` describe the first of them, and
        `against` the given graph. With one row, the result answers for it.

    Raises:
        InputError: The table or the graph is malformed, or the constraints contradict each other.
        BudgetError: The table is too wide for the budget.

    >>> found = learn({"A": "xxxyyy", "B": "uuuvvv"}, "bic")
    >>> str(found.dag), found.proved, found.dags, found.classes
    ('[A][B|A]', True, 2, 1)
    """
    measures = measure_list(measure, alpha, features)
    _check_search(search, ties)
    lots = as_integer(seed, argument("seed"), 0)
    graph = None if against is None else read_graph(against)
    used = _names(columns)
    source = open_columns(data, used, **reading)
    if not used:
        source.note_set_aside()
    names = _in_tables_order(source, used)
    column = partial(_column, source, names)
    constraints = Constraints(
        names,
        None if max_parents is None else as_integer(max_parents, argument("max_parents"), 0),
        _edges(require, "require", column),
        _edges(forbid, "forbid", column),
    )
    measures = [for_variables(each, len(source.names)) for each in measures]
    for each in measures:
        each.require_no_divisor()
    digits = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    table = SearchedTable(Observations.of(source, names), digits)
    cautions = list(source.notes)
    given = None if graph is None else GivenGraph(graph, column, constraints)
    if given and given.left_out:
        cautions.append(f"Not in the given graph, and so without edges: {listed(given.left_out)}.")
    searcher: Search = Exhaustive(table, constraints)
    if search == "climb":
        searcher = Climbing(table, constraints, ties == "first", lots)
    _require_budget(searcher, measures, len(names))
    rows: list[Learned] = []
    try:
        with budget.ending_early(_SHARE_FOR_SEARCHING):
            for each in measures:
                rows.append(_row(table, searcher, each, given))
    except BudgetError as error:
        if not rows:
            raise
        cautions.append(f"The rows from {measures[len(rows)]} on are unfinished: {error}.")
    unfinished = tuple(measures[len(rows) :])
    return Learning(tuple(rows), search, constraints.words, unfinished, tuple(cautions))


def _row(
    table: SearchedTable, search: Search, measure: Measure, given: GivenGraph | None
) -> Learned:
    structures, proved, dags, classes = search.run(measure, given.cpdag if given else None)
    score = table.score(measure, structures[0])
    standing = given.standing(table, score, proved) if given else None
    return Learned(score, proved, dags, classes, structures, _worths(table, score), standing)


def _worths(table: SearchedTable, score: Score) -> tuple[EdgeWorth, ...]:
    dag = score.structure
    directed, found = cpdag(dag).directed, []
    for (child, parents), family in zip(dag.families, score.families, strict=True):
        for parent in parents:
            others = Dag({child: tuple(each for each in parents if each != parent)})
            worth = lead(family.compare(table.score(score.measure, others)))
            found.append(EdgeWorth(parent, child, (parent, child) in directed, worth))
    return tuple(found)


def _require_budget(search: Search, measures: Sequence[Measure], width: int) -> None:
    costs = list(map(search.cost, measures))
    cost = budget.Cost(sum(each.seconds for each in costs), max(each.bytes for each in costs))
    what, advice = "a climb", f"choose fewer with {argument('columns')}"
    if isinstance(search, Exhaustive):
        what = "the best DAG"
        if width <= _MOST_COLUMNS_WITH_FEW_PARENTS:
            advice += f", set {argument('max_parents')}"
        advice += f", or use {argument('search')} climb"
    budget.require(cost, f"{what} on {width:,} columns", advice)


def _check_search(search: str, ties: str) -> None:
    if search not in ("best", "climb"):
        raise InputError(f"{argument('search')} is best or climb, not {quoted(search)}")
    if ties not in ("lot", "first"):
        raise InputError(f"{argument('ties')} is lot or first, not {quoted(ties)}")
    if ties != "lot" and search != "climb":
        raise InputError(f"{argument('ties')} applies to the climb; the best DAGs are all counted")


def _names(columns: Iterable[object] | None) -> list[str]:
    if columns is None:
        return []
    is_one = isinstance(columns, str) or not isinstance(columns, Iterable)
    names = [str(columns)] if is_one else list(map(str, columns))
    if not names:
        raise InputError(f"{argument('columns')} names no column")
    return names


def _in_tables_order(source: Columns, used: Sequence[str]) -> tuple[str, ...]:
    table = source.table
    names = [table.names[at] for at in sorted(map(table.find, used))] or source.names
    if not names:
        raise InputError(f"{table.name} has no column that can be a variable")
    return tuple(names)


def _column(source: Columns, names: Sequence[str], given: object) -> str:
    name = source.table.names[source.table.find(str(given))]
    if name not in names:
        raise InputError(f"{quoted(name)} is not among the columns searched: {listed(names)}")
    return name


def _edges(
    pairs: Iterable[Sequence[object]], name: str, column: Callable[[object], str]
) -> frozenset[Pair]:
    given = list(pairs) if isinstance(pairs, Iterable) else [pairs]
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in given):
        raise InputError(f"{argument(name)} is a list of (parent, child) pairs")
    return frozenset((column(parent), column(child)) for parent, child in given)
