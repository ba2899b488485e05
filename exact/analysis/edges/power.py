"""`edges`: every edge's chance or the rows it needs, and bounds on the chance of them all."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, product
from typing import NamedTuple, TypeVar, Unpack

from exact.analysis.choice.chances import CONFIDENCE, Accuracy, Chance
from exact.analysis.edges.chances import EdgeQuestion, ends, method_of
from exact.analysis.edges.listing import listed_edges
from exact.analysis.edges.target import rows_needed
from exact.data.columns import Reading
from exact.errors import InputError, argument, quoted
from exact.formats.dags import as_dag
from exact.measures import Measure
from exact.measures.families import for_variables
from exact.networks.truths import as_truth
from exact.results import Method, Result, row_repr
from exact.runtime import budget
from exact.runtime.progress import track
from exact.sampling.intervals import proportion
from exact.values import Estimate, Number, as_fraction, as_integer
from exact.values.axes import Axis, axis_values, require_few, whole_values

Item = TypeVar("Item")

MOST_ROWS = 10**7
_METHODS = (Method.EXACT, Method.CERTIFIED, Method.SAMPLED)
# What bounds on one chance may take before sampling stands in. With more than two classes they are
# seldom in reach unless they are quick.
_SECONDS_FOR_TWO_CLASSES, _SECONDS_FOR_MORE = 20.0, 2.0
_CHANCES_PER_TARGET = 8


class EdgeChance(NamedTuple):
    """The `probability` that `parent` improves the score of `child` on `n` rows.

    `present` says whether the graph has the edge. `alpha` is None for a measure without one.
    If a target was not reached, `n` is None and the probability is the one at the largest N.
    """

    parent: str
    child: str
    present: bool
    n: int | None
    alpha: Fraction | None
    probability: Chance
    method: Method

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

    `target` and `max_n` are None unless a target was given. `cautions` are doubts about the file.
    """

    measure: Measure
    edges: tuple[EdgeChance, ...]
    target: Fraction | None
    max_n: int | None
    tolerance: Fraction
    runs: int
    seed: int
    cautions: tuple[str, ...]

    @property
    def all_kept(self) -> tuple[JointChance, ...]:
        """For each alpha and N, bounds on the chance that every listed present edge is kept."""
        return self._jointly([row for row in self.edges if row.present])

    @property
    def all_right(self) -> tuple[JointChance, ...]:
        """Like `all_kept`, with no listed absent edge added either. Empty if none is listed."""
        return () if all(row.present for row in self.edges) else self._jointly(self.edges)

    def _jointly(self, rows: Sequence[EdgeChance]) -> tuple[JointChance, ...]:
        if self.target is not None:
            return ()
        groups = groupby(rows, lambda row: (row.n or 0, row.alpha))
        return tuple(
            JointChance(n, alpha, *_frechet([*group], self.runs)) for (n, alpha), group in groups
        )


@budget.job()
def edges(
    measure: Measure | str,
    truth: object,
    n: Axis | None = None,
    *,
    edges: Iterable[tuple[str, str]] = (),
    absent: bool = False,
    dag: object = None,
    alpha: Axis | None = None,
    target: Number | None = None,
    max_n: Number | None = None,
    method: str | None = None,
    tolerance: Number = "1e-4",
    runs: Number = 100_000,
    seed: Number = 0,
    **reading: Unpack[Reading],
) -> EdgePower:
    """For each edge, the chance that `measure` scores the child better with it than without.

    The child's other parents are held fixed, and a tie counts half. The rows come from `truth`:
    a network, a table, the path of either, or "example". `n` is a number of rows or a list of
    them, and `alpha` likewise for a measure with a prior. `dag` replaces the truth's own graph; a
    table needs it, and is read with `reading` as in `score`. `edges` names the
    (parent, child) pairs to report, by default all of the graph's. `absent` adds those that the
    graph lacks and that close no cycle.

    With `target` in place of `n`, each present edge gets a size up to `max_n` (10^6) that reaches
    that chance, where one row fewer is not known to.

    `method` is "exact", "certified" or "sampled"; by default each chance gets the strongest that
    is quick. Certified bounds are at most `tolerance` apart. Sampling draws `runs` datasets from
    `seed`, and gives a 99.9% interval.

    Raises InputError for bad arguments, and BudgetError if `method` or the budget cannot reach.

    >>> [row] = edges("bic", "example", 100, edges=[("humid", "blight")]).edges
    >>> round(float(row.probability), 4), row.method
    (0.994, 'certified')
    """
    if (n is None) == (target is None):
        raise InputError(f"give either {argument('n')} or {argument('target')}")
    if target is None and max_n is not None:
        raise InputError(f"{argument('max_n')} goes with {argument('target')}")
    accuracy = _accuracy(method, tolerance, runs, seed)
    sizes = [0] if n is None else whole_values(n, "N", 1, MOST_ROWS)
    wanted = None if target is None else _fraction_of_one(target, "target")
    largest = as_integer(10**6 if max_n is None else max_n, argument("max_n"), 1, MOST_ROWS)
    graph = None if dag is None else as_dag(dag)
    source = as_truth(truth, columns=graph or (), **reading)
    listed = listed_edges(source, graph, edges, absent)
    if wanted and (absent or not all(edge.present for edge in listed)):
        raise InputError(f"{argument('target')} covers only the edges that the graph has")
    chosen = for_variables(measure, len(source.names))
    alphas = [None] if alpha is None else axis_values(alpha, "alpha")
    measures = [chosen.using(alpha=each) for each in alphas]
    count = len(measures) * len(sizes) * len(listed)
    require_few(count)
    # Forecasts are high for most edges, so each may claim a few times its share of the budget.
    share, rows = 4 * budget.current_limits().seconds / max(count, 12), []
    for scorer, edge, size in _paced(list(product(measures, listed, sizes))):
        is_binary = len(source.variable(edge.child).states) <= 2
        seconds = min(share, _SECONDS_FOR_TWO_CLASSES if is_binary else _SECONDS_FOR_MORE)
        if wanted:
            question = EdgeQuestion(source, edge, scorer, seconds / _CHANCES_PER_TARGET)
            found, chance = rows_needed(question, wanted, largest, accuracy)
        else:
            found, chance = size, EdgeQuestion(source, edge, scorer, seconds).chance(size, accuracy)
        prior = scorer.alpha if "alpha" in scorer.options else None
        rows.append(EdgeChance(*edge[:3], found, prior, chance, method_of(chance)))
    rows.sort(key=_most_rows_first if wanted else _weakest_first)
    return EdgePower(
        measures[0] if len(measures) == 1 else chosen,
        tuple(rows),
        wanted,
        largest if wanted else None,
        accuracy.tolerance,
        accuracy.runs,
        accuracy.seed,
        source.notes,
    )


def _accuracy(method: str | None, tolerance: Number, runs: Number, seed: Number) -> Accuracy:
    if method is not None and method not in _METHODS:
        raise InputError(f"{argument('method')} is {', '.join(_METHODS)}, not {quoted(method)}")
    return Accuracy(
        None if method is None else Method(method),
        _fraction_of_one(tolerance, "tolerance"),
        as_integer(runs, argument("runs"), 1, 10**12),
        as_integer(seed, argument("seed")),
    )


def _fraction_of_one(number: Number, name: str) -> Fraction:
    value = as_fraction(number, argument(name))
    if not 0 < value < 1:
        raise InputError(f"{argument(name)} must be above 0 and below 1, not {quoted(number)}")
    return value


def _paced(items: Sequence[Item]) -> Iterator[Item]:
    """Yield `items`, but give up once their pace shows that the budget is far too small."""
    started, allowed = time.monotonic(), budget.current_limits().seconds
    for done, item in enumerate(track(items, "edges")):
        budget.checkpoint()
        spent = time.monotonic() - started
        if done >= 20 and spent > allowed / 10 and spent / done * len(items) > 2 * allowed:
            advice = f"ask for fewer edges or sizes, or lower {argument('runs')}"
            budget.require(budget.Cost(spent / done * len(items)), "this list of edges", advice)
        yield item


def _weakest_first(row: EdgeChance) -> tuple[object, ...]:
    middle = sum(ends(row.probability))
    return row.alpha, row.n, not row.present, middle if row.present else -middle


def _most_rows_first(row: EdgeChance) -> tuple[object, ...]:
    return row.alpha, row.n is not None, -(row.n or 0), sum(ends(row.probability))


def _frechet(rows: Sequence[EdgeChance], runs: int) -> tuple[Fraction, Fraction, Method]:
    """Bounds on the chance that each row's edge is decided as in the graph, however they depend."""
    sampled, missed, upper = (
        sum(row.method is Method.SAMPLED for row in rows),
        Fraction(0),
        Fraction(1),
    )
    for row in rows:
        chance = row.probability
        if isinstance(chance, Estimate):
            chance = proportion(round(chance.value * runs), runs, 1 - (1 - CONFIDENCE) / sampled)
        low, high = ends(chance)
        low, high = (low, high) if row.present else (1 - high, 1 - low)
        missed, upper = missed + 1 - low, min(upper, high)
    return max(Fraction(0), 1 - missed), upper, Method.SAMPLED if sampled else Method.CERTIFIED
