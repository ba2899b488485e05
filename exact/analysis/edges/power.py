"""`edges`: every edge's chance or the rows it needs, and bounds on the chance of them all."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product, starmap
from typing import NamedTuple, Unpack

from exact.analysis.edges.chances import EdgeQuestion, Kept, ends, frechet_bounds
from exact.analysis.edges.listing import Edge, listed_edges
from exact.analysis.edges.ranges import SizeRange, size_range
from exact.analysis.pilots.supposition import Supposition
from exact.analysis.target_search import MOST_ROWS, Goal, Size, TargetSearch
from exact.data.columns import Reading
from exact.engine.law import SampledLaw
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall, answer_rows, gap_cautions
from exact.errors import InputError, argument
from exact.measures import Measure
from exact.measures.families import for_variables
from exact.results import Method, Result, only, row_repr, weakest
from exact.runtime import budget
from exact.values import Chance, Number
from exact.values.axes import Axis, axis_values, require_few, whole_values

_USUAL_MAX_N = 10**6
_PATIENCE_IN_A_LIST = Patience(exact=0.1)


class EdgeChance(NamedTuple):
    """The `probability` that `parent` improves the score of `child` on `n` rows.

    `present` says whether the graph has the edge. `alpha` is None for a measure without one.
    A sampled row rests on so many `runs`. A row that is out of reach, or unfinished, says so as its
    `method` and has no probability. A target is also reached at each size in `ladder`. If it was
    not reached, `n` is None and the probability is the one at the largest N.

    From a pilot, `n` takes the pilot's noise for the truth, and the answer is `n_range`: a 90%
    range for the size that the population needs. Its upper end is None if no size can be named.
    """

    parent: str
    child: str
    present: bool
    n: int | None
    alpha: Fraction | None
    probability: Chance | None
    method: Method
    runs: int | None = None
    ladder: tuple[int, ...] = ()
    n_range: SizeRange | None = None

    def __repr__(self) -> str:
        return row_repr(self)


class JointChance(NamedTuple):
    """The chance of several edges' events at once lies from `lower` to `upper`.

    The bounds are proved if `method` is certified, and have 99.9% confidence if it is sampled.
    """

    n: int
    alpha: Fraction | None
    lower: Fraction
    upper: Fraction
    method: Method

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class EdgePower(Result):
    """What `edges` finds. For each alpha and N, `edges` has the weakest first, then the absent.

    For each alpha and N, `all_kept` bounds the chance that every listed present edge is kept.
    `all_right` also asks that no listed absent edge is added, and is empty if none is listed.
    `target` and `max_n` are None unless a target was given. With one row, `probability` is its.
    `pilot_rows` is the size of the table that stood for the truth, if one did, and `origin` says
    how the truth was made from what was given.
    """

    measure: Measure
    edges: tuple[EdgeChance, ...]
    all_kept: tuple[JointChance, ...]
    all_right: tuple[JointChance, ...]
    target: Fraction | None
    max_n: int | None
    tolerance: Fraction
    runs: int
    seed: int
    cautions: tuple[str, ...]
    pilot_rows: int | None = None
    origin: tuple[str, ...] = ()

    @property
    def method(self) -> Method:
        """The weakest of the rows' methods."""
        return weakest(row.method for row in self.edges)

    @property
    def probability(self) -> Chance | None:
        return only(self.edges).probability


class _Asked(NamedTuple):
    measure: Measure
    edge: Edge
    n: int | None

    @property
    def alpha(self) -> Fraction | None:
        return self.measure.alpha if "alpha" in self.measure.options else None


@budget.job()
def edges(
    measure: Measure | str,
    truth: object,
    n: Axis | None = None,
    *,
    edges: Iterable[tuple[str, str]] = (),
    absent: bool = False,
    dag: object = None,
    resample: bool = False,
    weaken: Number | None = None,
    alpha: Axis | None = None,
    target: Number | None = None,
    max_n: Number | None = None,
    method: str | None = None,
    tolerance: Number | None = None,
    runs: Number | None = None,
    seed: Number = 0,
    **reading: Unpack[Reading],
) -> EdgePower:
    """For each edge, the chance that `measure` scores the child better with it than without.

    The child's other parents are held fixed, and a tie counts half. The rows come from `truth`:
    a network, a table, the path of either, or "example". `n` is a number of rows or a list of
    them, and `alpha` likewise for a measure with a prior. `dag` replaces the truth's own graph.
    `edges` names the (parent, child) pairs to report, by default all of the graph's. `absent` adds
    those that the graph lacks and that close no cycle.

    A table is a pilot. It needs `dag`, and is read with `reading` as in `score`. The truth is then
    that graph fitted to the table, or with `resample` the table's own frequencies. `weaken` moves
    each row of the truth's tables that share of the way to its child's marginal law.

    With `target` in place of `n`, each present edge gets a size up to `max_n` (10^6) that reaches
    that chance, where one row fewer is not known to. A ladder of larger sizes must reach it too.
    From a pilot, each also gets a 90% range for the size that the population needs.

    `method` is "exact", "certified" or "sampled"; by default each chance gets the strongest that
    is quick. Certified bounds are at most 1e-4 apart, or `tolerance`, and with a `tolerance`
    nothing is sampled. Sampling draws `runs` datasets from `seed`, and gives a 99.9% interval.
    The default is 100,000 runs, or fewer if the budget needs that.

    Raises InputError for bad arguments, and BudgetError if every row is out of reach.

    >>> [row] = edges("bic", "example", 100, edges=[("humid", "blight")]).edges
    >>> round(float(row.probability), 4), row.method
    (0.994, 'exact')
    """
    goal = Goal.of(n, target, max_n, _USUAL_MAX_N)
    accuracy = Accuracy.of(method, tolerance, runs, seed)
    sizes = [None] if n is None else whole_values(n, "N", 1, MOST_ROWS)
    supposed = Supposition.of(truth, dag, weaken, reading, resample)
    source = supposed.truth
    listed = listed_edges(supposed.given, supposed.graph, edges, absent)
    if goal and (absent or not all(edge.present for edge in listed)):
        raise InputError(f"{argument('target')} covers only the edges that the graph has")
    chosen = for_variables(measure, len(supposed.given.names))
    alphas = [None] if alpha is None else axis_values(alpha, "alpha")
    measures = [chosen.using(alpha=each) for each in alphas]
    require_few(len(measures) * len(sizes) * len(listed))

    ranges: dict[_Asked, SizeRange] = {}

    def answer(row: _Asked, allowance: Allowance) -> Size[bool] | Shortfall:
        question = EdgeQuestion(source, row.edge, row.measure)
        if goal and supposed.pilot_rows:
            ranges[row] = size_range(
                supposed, row.edge, row.measure, goal, accuracy.seed, allowance
            )
        if goal:
            search = TargetSearch(question.law, bool, goal.target, accuracy, allowance)
            return search.size(goal.max_n)
        assert row.n
        law = question.law(row.n, accuracy, allowance, patience)
        return law if isinstance(law, Shortfall) else Size(row.n, law)

    asked = list(starmap(_Asked, product(measures, listed, sizes)))
    patience = Patience() if len(asked) == 1 else _PATIENCE_IN_A_LIST
    found = answer_rows(asked, answer, lambda row: str(row.edge))
    rows = list(map(_row, asked, found, map(ranges.get, asked)))
    rows.sort(key=_most_rows_first if goal else _weakest_first)
    has_absent = not all(edge.present for edge in listed)
    return EdgePower(
        measure=measures[0] if len(measures) == 1 else chosen,
        edges=tuple(rows),
        all_kept=_jointly(asked, found, with_absent=False),
        all_right=_jointly(asked, found, with_absent=True) if has_absent else (),
        target=goal.target if goal else None,
        max_n=goal.max_n if goal else None,
        tolerance=accuracy.tolerance,
        runs=accuracy.runs,
        seed=accuracy.seed,
        cautions=supposed.given.notes + gap_cautions(found),
        pilot_rows=supposed.pilot_rows,
        origin=supposed.origin,
    )


def _row(asked: _Asked, found: Size[bool] | Shortfall, n_range: SizeRange | None) -> EdgeChance:
    edge = asked.edge[:3]
    if isinstance(found, Shortfall):
        return EdgeChance(*edge, asked.n, asked.alpha, None, found.method, n_range=n_range)
    n, law, rungs = found
    runs = law.runs if isinstance(law, SampledLaw) else None
    return EdgeChance(*edge, n, asked.alpha, law.chance(True), law.method, runs, rungs, n_range)


def _jointly(
    asked: Sequence[_Asked], found: Sequence[Size[bool] | Shortfall], with_absent: bool
) -> tuple[JointChance, ...]:
    events: defaultdict[tuple[Fraction | None, int], list[tuple[Kept | Shortfall, bool]]]
    events = defaultdict(list)
    for row, each in zip(asked, found, strict=True):
        if row.n and (row.edge.present or with_absent):
            law = each if isinstance(each, Shortfall) else each.law
            events[row.alpha, row.n].append((law, row.edge.present))
    return tuple(JointChance(n, alpha, *frechet_bounds(own)) for (alpha, n), own in events.items())


def _weakest_first(row: EdgeChance) -> tuple[object, ...]:
    middle = sum(ends(row.probability))
    is_gap = row.probability is None
    return row.alpha, row.n, not row.present, is_gap, middle if row.present else -middle


def _most_rows_first(row: EdgeChance) -> tuple[object, ...]:
    if row.n_range:
        low, high = row.n_range
        return row.alpha, False, high is not None, -(high or 0), -low
    is_gap = row.probability is None
    return row.alpha, is_gap, row.n is not None, -(row.n or 0), sum(ends(row.probability))
