"""`recover`, and its result."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Unpack

from exact.analysis.edges.listing import listed_edges
from exact.analysis.pilots.evidence import independence_fits
from exact.analysis.pilots.supposition import Supposition
from exact.analysis.recovery.arguments import as_searches
from exact.analysis.recovery.laws import Joint, Recovering, Search
from exact.analysis.recovery.mistakes import PairChance
from exact.analysis.recovery.rows import DistanceChance, RecoveryRow, rows_at
from exact.analysis.recovery.target import GraphTarget
from exact.analysis.target_search import MOST_ROWS, Goal
from exact.data.columns import Reading
from exact.data.variables import listed
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall, answer_rows, gap_cautions
from exact.errors import InputError, argument, quoted
from exact.graphs.dag import Dag
from exact.measures.lists import Measures
from exact.networks.truths import Truth
from exact.results import Method, Result, only, weakest
from exact.rules.learner import Learn
from exact.runtime import budget
from exact.values import Chance, Number, as_integer
from exact.values.axes import Axis, require_few, whole_values

_USUAL_RUNS = 1000
_USUAL_MAX_N = 10**5


@dataclass(frozen=True, repr=False)
class Recovery(Result):
    """What `recover` found: `rows` by N and then measure, for the true DAG `truth`.

    `search` is "climb", "best" or "learner", and `ties` and `max_parents` are as given. `target`,
    `within` and `max_n` are None without a target. `pilot_rows` is the size of the table that stood
    for the truth, if one did, and `origin` says how the truth was made. With a target,
    `unsupported` lists the edges for which independence fits that pilot.

    With one row, `n`, `p_true`, `p_skeleton`, `mean_shd`, `shd` and `pairs` are that row's.
    """

    rows: tuple[RecoveryRow, ...]
    truth: Dag
    search: str
    ties: str
    max_parents: int | None
    target: Fraction | None
    within: int | None
    max_n: int | None
    pilot_rows: int | None
    unsupported: tuple[tuple[str, str], ...]
    origin: tuple[str, ...]
    seed: int
    cautions: tuple[str, ...]

    @property
    def method(self) -> Method:
        """The weakest of the rows' methods."""
        return weakest(row.method for row in self.rows)

    @property
    def n(self) -> int | None:
        return only(self.rows).n

    @property
    def p_true(self) -> Chance | None:
        return only(self.rows).p_true

    @property
    def p_skeleton(self) -> Chance | None:
        return only(self.rows).p_skeleton

    @property
    def mean_shd(self) -> Chance | None:
        return only(self.rows).mean_shd

    @property
    def shd(self) -> tuple[DistanceChance, ...]:
        return only(self.rows).shd

    @property
    def pairs(self) -> tuple[PairChance, ...]:
        return only(self.rows).pairs


@budget.job()
def recover(
    measure: Measures | None,
    truth: object,
    n: Axis | None = None,
    *,
    search: str | None = None,
    ties: str | None = None,
    max_parents: Number | None = None,
    learner: Learn | str | None = None,
    alpha: Axis | None = None,
    features: Number | None = None,
    dag: object = None,
    weaken: Number | None = None,
    target: Number | None = None,
    within: Number | None = None,
    max_n: Number | None = None,
    method: str | None = None,
    runs: Number | None = None,
    seed: Number = 0,
    store: str | os.PathLike[str] | None = None,
    workers: Number | None = None,
    scheduler: str | None = None,
    **reading: Unpack[Reading],
) -> Recovery:
    """How often a search by `measure` ends at the true graph, and how far from it otherwise.

    `truth` draws datasets of `n` rows. It is a network, its file or "example"; or a pilot table,
    read with `reading` as in `score`, to which `dag` is fitted. `weaken` moves each row of its
    tables that share of the way to the child's marginal law. `measure`, `n` and `alpha` may be
    lists, and all measures see the same datasets. `features` is MDL's F.

    `search` is "climb", the default, or "best", the optimum over all DAGs. A climb's `ties` go by
    "lot", or to the "first" move. No variable gets over `max_parents` parents.

    With None for the measure, your own `learner` is the search. It gets the rows as an integer
    array and the columns' numbers of states, and returns (parent, child) pairs of column numbers.
    A pair in both directions is an undirected edge.

    With `target` in place of `n`, a row's `n` is a size up to `max_n` (10^5) at which the distance
    is at most `within` (0) with that chance, or None.

    `method` is "exact" or "sampled"; by default a row is exact if that is quick. Sampling draws
    `runs` datasets (1,000) from `seed`, and gives 99.9% intervals. Each N has the whole budget of
    `exact.limits`. With `store`, `workers` or `scheduler`, the sizes run and resume as in `sweep`.

    Raises InputError for bad arguments or a learner that fails, and BudgetError if every row is
    out of reach.

    >>> recover("bic", {"A": "xxyy", "C": "uuvv"}, 3, dag="[A][C|A]").p_true
    Fraction(3, 4)
    """
    goal = Goal.of(n, target, max_n, _USUAL_MAX_N)
    if within is not None and not goal:
        raise InputError(f"{argument('within')} goes with {argument('target')}")
    running = {"store": store, "workers": workers, "scheduler": scheduler}
    running = {name: value for name, value in running.items() if value is not None}
    if goal and running:
        raise InputError(f"{argument(next(iter(running)))} goes with {argument('n')}")
    distance = as_integer(0 if within is None else within, argument("within"), 0)
    accuracy = _as_accuracy(method, runs, seed)
    sizes = [] if n is None else whole_values(n, "N", 1, MOST_ROWS)
    supposed = Supposition.of(truth, dag, weaken, reading)
    if dag is not None and supposed.given.dag is not None:
        raise InputError(f"{argument('dag')} goes with a table; a network has its own graph")
    searches = as_searches(
        measure, learner, search, ties, max_parents, alpha, features, len(supposed.truth.names)
    )
    require_few(len(sizes) * len(searches))
    unsupported = _unsupported(supposed, accuracy.seed) if goal else ()
    if goal:
        has_size = len(unsupported) <= distance
        rows, cautions = _target_rows(supposed, searches, goal, distance, accuracy, has_size)
    else:
        rows, cautions = _sized_rows(supposed.truth, searches, sizes, accuracy, running)
    return Recovery(
        rows=tuple(rows),
        truth=Dag({name: supposed.graph[name] for name in supposed.truth.names}),
        search=searches[0].kind,
        ties=searches[0].ties,
        max_parents=searches[0].max_parents,
        target=goal.target if goal else None,
        within=distance if goal else None,
        max_n=goal.max_n if goal else None,
        pilot_rows=supposed.pilot_rows,
        unsupported=unsupported,
        origin=supposed.origin,
        seed=accuracy.seed,
        cautions=supposed.given.notes + _left_out(supposed) + cautions,
    )


def _as_accuracy(method: str | None, runs: Number | None, seed: Number) -> Accuracy:
    if method not in (None, Method.EXACT, Method.SAMPLED):
        raise InputError(f"the method is exact or sampled, not {quoted(method)}")
    accuracy = Accuracy.of(method, None, runs, seed)
    return accuracy if accuracy.binding_runs else replace(accuracy, runs=_USUAL_RUNS)


def _sized_rows(
    truth: Truth,
    searches: Sequence[Search],
    sizes: Sequence[int],
    accuracy: Accuracy,
    running: dict[str, Any],
) -> tuple[list[RecoveryRow], tuple[str, ...]]:
    recovering = Recovering(truth, searches)

    def read(n: int, laws: list[Joint] | Shortfall) -> list[RecoveryRow] | Shortfall:
        budget.renew()  # A finished law must not be lost for want of time to read it.
        return laws if isinstance(laws, Shortfall) else rows_at(recovering, searches, n, laws)

    def answer(n: int, allowance: Allowance) -> list[RecoveryRow] | Shortfall:
        return read(n, recovering.laws(n, accuracy, allowance, Patience()))

    cautions: tuple[str, ...] = ()
    if running:
        from exact.analysis.recovery.tasks import stored_laws

        laws, cautions = stored_laws(truth, searches, sizes, accuracy, **running)
        found = list(map(read, sizes, laws))
    else:
        found = answer_rows(sizes, answer, "N = {}".format, share_budget=False)
    rows = []
    for n, each in zip(sizes, found, strict=True):
        if isinstance(each, Shortfall):
            rows += [RecoveryRow(search.name, search.alpha, n, each.method) for search in searches]
        else:
            rows += each
    return rows, cautions + gap_cautions(found)


def _target_rows(
    supposed: Supposition,
    searches: Sequence[Search],
    goal: Goal,
    within: int,
    accuracy: Accuracy,
    has_size: bool,
) -> tuple[list[RecoveryRow], tuple[str, ...]]:
    def answer(search: Search, allowance: Allowance) -> RecoveryRow:
        target = GraphTarget(supposed.truth, search, goal, within, accuracy)
        if has_size:
            return target.row(allowance)
        return target.row_without_size(min(supposed.pilot_rows or 1, goal.max_n), allowance)

    found = answer_rows(searches, answer, lambda search: search.name, share_budget=False)
    rows = [
        RecoveryRow(search.name, search.alpha, None, each.method)
        if isinstance(each, Shortfall)
        else each
        for search, each in zip(searches, found, strict=True)
    ]
    return rows, gap_cautions(found)


def _unsupported(supposed: Supposition, seed: int) -> tuple[tuple[str, str], ...]:
    if not supposed.pilot_rows or not supposed.graph.edges:
        return ()
    edges = listed_edges(supposed.given, supposed.graph, (), absent=False)
    return tuple(edge[:2] for edge in edges if independence_fits(supposed.counts(edge), seed))


def _left_out(supposed: Supposition) -> tuple[str, ...]:
    names = [name for name in supposed.given.names if name not in supposed.graph]
    return (f"The graph leaves out {listed(names)}, and so does the search.",) if names else ()
