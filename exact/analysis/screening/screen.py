"""`screen`: rank every small parent set of a child, and ask how often luck does as well."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from exact.analysis.screening.features import Features, read_features
from exact.data.columns import Reading
from exact.engine.models import luck_of
from exact.engine.planner import Accuracy, Allowance
from exact.errors import BudgetError, InputError, argument
from exact.measures import Measure, named
from exact.measures.families import for_variables
from exact.results import Method, Result, only, row_repr, weakest
from exact.rules.subsets.ranking import ranking
from exact.rules.subsets.search import SubsetSearch
from exact.runtime import budget, rates
from exact.runtime.budget import Cost, forecast_at, job
from exact.runtime.sizes import crossing
from exact.scoring.merits import Merit, compare, direction
from exact.scoring.quotients import Quotient
from exact.values import (
    DEFAULT_DIGITS,
    MAX_PRINTED_DIGITS,
    Chance,
    Enclosure,
    Estimate,
    Number,
    Value,
    as_integer,
    certify,
)
from exact.values.axes import Axis, whole_values
from exact.values.products import product_of_log
from exact.values.tolerances import MAX_RUNS, as_seed

USUAL_RUNS = 1000
_USUAL_SIZES = (1, 2)
_LARGEST_SIZE = 62
_MOST_LISTED = 1000
_SHARE_FOR_LUCK = 0.5  # Of the budget, since a machine may be slower than the forecast's.


class ListedSet(NamedTuple):
    """One of the best sets. `value` and `log` are as in `score`, and `screen` explains the rest."""

    parents: tuple[str, ...]
    value: Value | Enclosure
    log: Value | float | None
    p_alone: Fraction | Enclosure | None
    expected: Fraction | Enclosure | None
    p_search: Chance | None
    posterior: Fraction | Enclosure | None

    def __repr__(self) -> str:
        return row_repr(self)


class SizeRow(NamedTuple):
    """Of so many `sets` of this `size`, `tied` share the best score."""

    size: int
    sets: int
    tied: int
    best: tuple[ListedSet, ...]
    method: Method

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False, eq=False)
class Screening(Result):
    """Made by `screen`: a row for each size. With one row, `sets`, `tied` and `best` are its own.

    `winner` is the best set of all, and `p_search` the chance that luck gives a set of any of the
    sizes as good a score. It rests on so many random `runs`, or on all shuffles if that is None.
    `shuffled[size]` has the best score of each shuffle as a float, or for a product its logarithm.
    """

    measure: Measure
    child: str
    n: int
    features: int
    rows: tuple[SizeRow, ...]
    winner: ListedSet
    p_search: Chance | None
    runs: int | None
    shuffled: Mapping[int, NDArray[np.float64]]
    cautions: tuple[str, ...]

    @property
    def sets(self) -> int:
        return only(self.rows).sets

    @property
    def tied(self) -> int:
        return only(self.rows).tied

    @property
    def best(self) -> tuple[ListedSet, ...]:
        return only(self.rows).best

    @property
    def method(self) -> Method:
        """The weakest method of any number. The order of the sets is always exact."""
        return weakest(row.method for row in self.rows)


@job()
def screen(
    data: object,
    measure: Measure | str,
    *,
    child: object,
    size: Axis | None = None,
    top: Number = 10,
    columns: Iterable[object] | None = None,
    complete_columns: bool = False,
    alpha: Number | None = None,
    features: Number | None = None,
    runs: Number | None = None,
    seed: Number = 0,
    digits: Number = DEFAULT_DIGITS,
    **reading: Unpack[Reading],
) -> Screening:
    """The `top` parent sets of `child` in the table `data`, and whether they are luck.

    Every set of each `size` (1 and 2 by default) is scored by `measure`, among the other columns or
    among `columns`. Tied sets come in the columns' order. With `complete_columns`, features that
    have gaps are left out. `alpha`, `features`, `digits` and `reading` are as in `score`.

    Luck means that the child's column is shuffled. Each listed set has `p_alone`, the chance that
    it then scores as well as it did; `expected`, the mean number of sets of its size that do; and
    `p_search`, the chance that any does. The last is exact if the shuffles can be listed. Otherwise
    it comes from `runs` shuffles (1,000) drawn with `seed`, and has a 99.9% interval. With `runs`
    0, all three are None. For a Dirichlet measure, `posterior` is the set's share of the scores of
    its size. A number that is out of reach is None, or has wide bounds, and `cautions` say so.

    Raises InputError for a bad argument or table, and BudgetError if the search is too large.

    >>> table = {"a": "xxxyyy", "b": "xyxyxy", "y": "uuuvvv"}
    >>> best = screen(table, "k2", child="y", size=1).best[0]
    >>> best.parents, best.p_alone, best.p_search, best.posterior
    (('a',), Fraction(1, 10), Fraction(1, 5), Fraction(9, 10))
    """
    chosen = named(measure).using(alpha=alpha, features=features)
    for_variables(chosen, 2)  # This refuses a measure that needs θ, before a long reading.
    sizes = None if size is None else whole_values(size, argument("size"), 1, _LARGEST_SIZE)
    listed = as_integer(top, argument("top"), 1, _MOST_LISTED)
    shuffles = USUAL_RUNS if runs is None else as_integer(runs, "the number of runs", 0, MAX_RUNS)
    accuracy = Accuracy(runs=shuffles, seed=as_seed(seed), binding_runs=runs is not None)
    wanted = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    found = read_features(data, child, columns, complete_columns, reading)
    return screened(found, chosen, sizes, listed, accuracy, wanted)


@job()
def screened(
    found: Features,
    measure: Measure,
    sizes: Sequence[int] | None,
    top: int,
    accuracy: Accuracy,
    digits: int = DEFAULT_DIGITS,
) -> Screening:
    """`screen`, once the arguments are checked and the table is read."""
    variables, table, count = found.variables, found.table, len(found.variables) - 1
    measure = for_variables(measure, found.others + 1)
    sizes = sizes or [size for size in _USUAL_SIZES if size <= count]
    if sizes[-1] > count:
        raise InputError(f"sets of {sizes[-1]} need as many features, but there are only {count}")
    cost = _affordable_cost(found, measure, sizes, top)
    searches = [SubsetSearch(measure, variables, size) for size in sizes]
    rankings = [ranking(search, table, top) for search in searches]
    shown = [[_score(measure, each.merit, digits) for each in own.best] for own in rankings]
    seconds = max(budget.current_limits().seconds - cost.seconds, 0) * _SHARE_FOR_LUCK
    luck = luck_of(searches, rankings, table, accuracy, Allowance(seconds))
    rows = []
    for search, own, values in zip(searches, rankings, shown, strict=True):
        nothing, size = [None] * len(own.best), search.size
        alone = luck.p_alone.get(size, nothing)
        expected = luck.expected.get(size, nothing)
        by_any = luck.p_search.get(size, nothing)
        parents = [tuple(variables[at].name for at in each.members) for each in own.best]
        scores, logs = zip(*values, strict=True)
        best = tuple(map(ListedSet, parents, scores, logs, alone, expected, by_any, own.posteriors))
        method = weakest(_method_of(number) for each in best for number in each[1:])
        rows.append(SizeRow(size, search.sets, own.tied, best, method))
    leader = 0
    for at, own in enumerate(rankings):
        if at and compare([own.best[0].merit], [rankings[leader].best[0].merit]) > 0:
            leader = at
    return Screening(
        measure=measure,
        child=variables[-1].name,
        n=table.n,
        features=count,
        rows=tuple(rows),
        winner=rows[leader].best[0],
        p_search=luck.p_any,
        runs=luck.runs,
        shuffled={size: direction(measure) * best for size, best in luck.best_merits.items()},
        cautions=(*found.notes, *luck.notes),
    )


def _affordable_cost(found: Features, measure: Measure, sizes: Sequence[int], top: int) -> Cost:
    """The forecast for the ranking. If it is past the budget, the refusal says what would fit."""
    *features, child = found.variables
    n, rows, limits = found.table.n, found.table.rows.shape[2], budget.current_limits()

    def cost(count: int, sizes: Sequence[int]) -> Cost:
        total = Cost()
        for size in (size for size in sizes if size <= count):
            search = SubsetSearch(measure, [*features[:count], child], size)
            total += forecast_at(lambda n: search.cost(n, rows), n)  # noqa: B023
            total += rates.work(factor=min(top, search.sets) * n * measure.is_product)
        return total

    whole = cost(len(features), sizes)
    if limits.allow(whole):
        return whole

    def is_too_dear(count: int, sizes: Sequence[int]) -> bool:
        each = cost(count, sizes)
        return not limits.allow(Cost(2 * each.seconds, each.bytes))  # A forecast can be low.

    offers = []
    size = crossing(lambda size: is_too_dear(len(features), [size]), 1, sizes[-1]) or sizes[-1]
    if size > 1:
        offers.append(f"{argument('size')} {size - 1}")
    count = crossing(lambda count: is_too_dear(count, sizes), 1, len(features)) or 1
    if count > sizes[-1]:
        offers.append(f"{count - 1:,} features in {argument('columns')}")
    sets = sum(math.comb(len(features), size) for size in sizes)
    what = f"scoring {sets:,} sets" if sets < 10**15 else "scoring over 10^15 sets"
    advice = f"{', or '.join(offers)} would fit" if offers else ""
    raise BudgetError(budget.excess(whole, what, advice, limits))


def _score(
    measure: Measure, merit: Merit, digits: int
) -> tuple[Value | Enclosure, Value | float | None]:
    """The score that has this merit, and the logarithm of a product."""
    if isinstance(merit, Quotient):
        quotient = Quotient(merit.above * direction(measure), merit.below)
        return certify(quotient.ball, digits), None
    if isinstance(merit, float):
        return Fraction(0), -math.inf
    score = merit * direction(measure)
    return (product_of_log(score, digits), score) if measure.is_product else (score, None)


def _method_of(number: object) -> Method:
    if isinstance(number, Estimate):
        return Method.SAMPLED
    return Method.CERTIFIED if isinstance(number, Enclosure) else Method.EXACT
