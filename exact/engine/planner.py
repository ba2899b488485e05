"""The one planner: it picks among the routes to an answer by their forecast work alone.

It never looks at the clock or counts the cores, so a command takes the same route everywhere. The
clock can only mark a row as unfinished.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar, cast

from exact.errors import BudgetError, ExactError, InputError, argument
from exact.results import Method, as_method
from exact.runtime import budget, rates
from exact.runtime.budget import Cost, Limits, forecast_at
from exact.runtime.progress import track
from exact.values import Number
from exact.values.tolerances import as_runs, as_seed, as_tolerance

Found = TypeVar("Found", covariant=True)
Mapped = TypeVar("Mapped")
Row = TypeVar("Row")

USUAL_TOLERANCE = Fraction(1, 10_000)
USUAL_RUNS = 100_000
_FEWEST_RUNS = 20
# A job of many rows plans for this share of its budget, since a machine may be slower than ours.
_PLANNED_SHARE = 0.5
_CLOCK_SHARE = 0.9


@dataclass(frozen=True)
class Accuracy:
    """What a user asks of an answer. A tolerance or a number of runs that was typed is binding."""

    method: Method | None = None
    tolerance: Fraction = USUAL_TOLERANCE
    runs: int = USUAL_RUNS
    seed: int = 0
    binding_tolerance: bool = False
    binding_runs: bool = False

    @staticmethod
    def of(
        method: str | None, tolerance: Number | None, runs: Number | None = None, seed: Number = 0
    ) -> "Accuracy":
        return Accuracy(
            as_method(method),
            USUAL_TOLERANCE if tolerance is None else as_tolerance(tolerance),
            USUAL_RUNS if runs is None else as_runs(runs),
            as_seed(seed),
            binding_tolerance=tolerance is not None,
            binding_runs=runs is not None,
        )

    @property
    def fewest_runs(self) -> int:
        return self.runs if self.binding_runs else _FEWEST_RUNS


class Patience(NamedTuple):
    """The forecast seconds that an `exact` answer, or else `bounds`, may take unasked."""

    exact: float = 10.0
    bounds: float = 30.0


class Allowance:
    """The forecast work that an answer may still take. What a part spends, its whole spends too.

    `is_last` says that no weaker route follows, so a route should use all of it. The fewest runs
    of a sample may take the `floor`, however much is spent.
    """

    def __init__(self, seconds: float | None = None, whole: "Allowance | None" = None) -> None:
        self.seconds = budget.current_limits().seconds if seconds is None else seconds
        self.spent = 0.0
        self.is_last = True
        self.floor = Limits(0)
        self._whole = whole

    @property
    def limits(self) -> Limits:
        """What is left, as limits that word a refusal."""
        whole = budget.current_limits()
        left = max(self.seconds - self.spent, 0.0)
        return replace(whole, seconds=left, share_of=max(whole.seconds, whole.share_of))

    def allows(self, cost: Cost) -> bool:
        return self.limits.allow(cost)

    def spend(self, cost: Cost) -> None:
        self.spent += cost.seconds
        if self._whole:
            self._whole.spend(cost)

    def part(self, seconds: float, is_last: bool = False) -> "Allowance":
        part = Allowance(min(seconds, self.limits.seconds), self)
        part.is_last = is_last
        return part


class Shortfall(NamedTuple):
    """Why there is no answer. If bounds were proved but are too wide, `width` is theirs."""

    reason: str
    width: float = math.inf
    method: Method = Method.OUT_OF_REACH
    error: type[ExactError] = BudgetError  # It is InputError if no budget would help.


def nominal(starts: float) -> Callable[[int], Cost]:
    """The cost of a route that forecasts each step as it goes. It only ranks such routes."""
    return lambda _: rates.work(route=starts)


@dataclass(frozen=True, eq=False)
class Route(Generic[Found]):
    """One way to an answer. `name` is for tests, and a refusal says `what` and any `advice`.

    `obstacle` says why the route does not apply, if it does not. `cost` is the forecast at any
    number of rows, and making it takes `forecasting`. A route that can do with less work has a
    `least_cost`, and `run` charges its allowance with whatever it spends past that.
    """

    name: str
    method: Method
    what: str
    run: Callable[[Allowance], Found | Shortfall]
    cost: Callable[[int], Cost]
    obstacle: str | None = None
    least_cost: Callable[[int], Cost] | None = None
    advice: Callable[[Limits], str] = lambda _: ""
    forecasting: Cost = Cost()  # noqa: RUF009 (it is immutable)

    def least(self, n: int) -> Cost:
        return forecast_at(self.least_cost or self.cost, n)

    def then(self, step: Callable[[Found], Mapped | Shortfall]) -> "Route[Mapped]":
        """This route with one more `step` at its end."""

        def run(allowance: Allowance) -> Mapped | Shortfall:
            found = self.run(allowance)
            return found if isinstance(found, Shortfall) else step(found)

        return replace(cast("Route[Any]", self), run=run)


def certified_route(
    name: str,
    n: int,
    run: Callable[[Allowance], Mapped | Shortfall],
    obstacle: str | None = None,
    starts: float = 1,
) -> Route[Mapped]:
    """A route to proved bounds at n rows, which forecasts each step as it goes."""
    what = f"the certified answer at N = {n}"
    return Route(name, Method.CERTIFIED, what, run, nominal(starts), obstacle)


def sampled_route(
    name: str,
    what: str,
    sample: Callable[[int], Mapped],
    cost: Callable[[int, int], Cost],
    n: int,
    accuracy: Accuracy,
    other_advice: str = "",
) -> Route[Mapped]:
    """The route that takes `sample(runs)` at `cost(n, runs)`. `what` has a field for the runs.

    It takes the runs asked for or, if they are not binding, the most of 20, 50, 100, … that fit.
    """
    fewest = accuracy.fewest_runs

    rounder = (lead * 10**power for power in range(12, 0, -1) for lead in (5, 2, 1))
    choices = [accuracy.runs, *(runs for runs in rounder if runs < accuracy.runs)]

    def run(allowance: Allowance) -> Mapped:
        for runs in choices:
            more = Cost(cost(n, runs).seconds - cost(n, fewest).seconds)
            if runs <= fewest or allowance.allows(more):
                break
        allowance.spend(more)
        return sample(runs)

    def advice(limits: Limits) -> str:
        # A forecast can be low, so an offer leaves half the time to spare.
        spare = replace(limits, seconds=limits.seconds / 2)
        fitting = (runs for runs in choices if spare.allow(forecast_at(partial(cost, n), runs)))
        offer = next((f", where {runs} would fit" for runs in fitting), "")
        return f"or lower {argument('runs')}{offer}" if accuracy.binding_runs else other_advice

    return Route(
        name,
        Method.SAMPLED,
        what.format(f"{fewest:,}"),
        run,
        cost=lambda rows: cost(rows, accuracy.runs),
        least_cost=lambda rows: cost(rows, fewest),
        advice=advice,
    )


def answer(
    routes: Sequence[Route[Found]],
    n: int,
    accuracy: Accuracy,
    allowance: Allowance | None = None,
    patience: Patience = Patience(),  # noqa: B008 (it is immutable)
) -> Found | Shortfall:
    """The answer at `n` rows by the method asked for, or else by the strongest that is quick.

    The stages are exact routes, then proved ones, then any. Within a stage the cheapest goes first.
    """
    allowance = allowance or Allowance()
    if accuracy.method:
        routes = [route for route in routes if route.method is accuracy.method]
    elif accuracy.binding_tolerance:
        routes = [route for route in routes if route.method is not Method.SAMPLED]
    stages = [({route.method for route in routes}, math.inf)]
    if not accuracy.method:
        stages[:0] = _early_stages(routes, n, allowance.limits.seconds, patience)
    waiting, shortfalls = list(routes), []
    for methods, seconds in stages:
        part = allowance.part(seconds, is_last=(methods, seconds) == stages[-1])
        usable = [route for route in waiting if route.method in methods and not route.obstacle]
        for route in _cheapest_first(usable, n, part):
            cost = route.least(n)
            if part.allows(cost) or (
                route.method is Method.SAMPLED and allowance.floor.allow(cost)
            ):
                waiting.remove(route)
                part.spend(cost)
                found = _unless_refused(route, part)
                if not isinstance(found, Shortfall):
                    return found
                shortfalls.append(found)
    return _explained(shortfalls, waiting, n, accuracy, allowance)


def _early_stages(
    routes: Sequence[Route[Found]], n: int, seconds: float, patience: Patience
) -> list[tuple[set[Method], float]]:
    """The methods that are tried before the weakest, each with the seconds that it may take."""
    sampling = [each for each in routes if each.method is Method.SAMPLED and not each.obstacle]
    if not sampling:
        return [({Method.EXACT}, patience.exact)]
    if seconds < 2 * sum(patience):  # Sampling keeps room for its fewest runs, and half the rest.
        least = min(route.least(n).seconds for route in sampling)
        seconds = (seconds - least) / 2 if least < seconds else seconds
    exact, bounds = (min(each, seconds) for each in patience)
    return [({Method.EXACT}, exact), ({Method.EXACT, Method.CERTIFIED}, bounds)]


def _cheapest_first(
    routes: Sequence[Route[Found]], n: int, allowance: Allowance
) -> Iterator[Route[Found]]:
    """A forecast that is itself dear is made only once the routes cheaper than that have failed."""
    queue = [(route.forecasting.seconds, at, False) for at, route in enumerate(routes)]
    heapq.heapify(queue)
    while queue:
        _, at, is_forecast = heapq.heappop(queue)
        if is_forecast:
            yield routes[at]
        elif allowance.allows(routes[at].forecasting):
            allowance.spend(routes[at].forecasting)
            heapq.heappush(queue, (forecast_at(routes[at].cost, n).seconds, at, True))


def _unless_refused(route: Route[Found], allowance: Allowance) -> Found | Shortfall:
    """The route's answer, with a refusal as a Shortfall. A spent budget still stops the job."""
    try:
        return route.run(allowance)
    except BudgetError as error:  # Some limits, such as a score too large to round, show only now.
        budget.checkpoint()
        return Shortfall(str(error))


def _explained(
    shortfalls: Sequence[Shortfall],
    untried: Sequence[Route[Found]],
    n: int,
    accuracy: Accuracy,
    allowance: Allowance,
) -> Shortfall:
    """The narrowest bounds that were reached, and the cheapest route that was too dear."""
    reasons = [each.reason for each in sorted(shortfalls, key=lambda each: each.width)[:1]]
    if dear := [route for route in untried if not route.obstacle]:
        route = min(reversed(dear), key=lambda route: route.least(n).seconds)
        if not reasons or route.least(n).seconds < math.inf or not accuracy.method:
            advice = route.advice(allowance.limits)
            if accuracy.method and route.method is not Method.SAMPLED:
                advice = f"or leave out {argument('method')}"
            reasons.append(budget.refusal(route.least, n, route.what, advice, allowance.limits))
    if len(reasons) == len(shortfalls) == 1:
        return shortfalls[0]
    if reasons:
        return Shortfall(
            "; and ".join(reasons), min((s.width for s in shortfalls), default=math.inf)
        )
    obstacles = [route.obstacle for route in untried if route.obstacle]
    none = f"this question has no {accuracy.method or Method.CERTIFIED} route"
    return Shortfall(obstacles[-1] if obstacles else none, error=InputError)


def required(found: Mapped | Shortfall) -> Mapped:
    """The answer, or an error that says why there is none."""
    if isinstance(found, Shortfall):
        raise found.error(found.reason)
    return found


def answer_rows(
    rows: Sequence[Row],
    answer_row: Callable[[Row, Allowance], Mapped | Shortfall],
    name_row: Callable[[Row], str],
    share_budget: bool = True,
) -> list[Mapped | Shortfall]:
    """An answer or a Shortfall for each row. Raises BudgetError only if no row has an answer.

    With `share_budget`, the rows are planned to end within one budget. A third of it is kept for
    even shares. Of the rest, a row may take four times its share, since most need far less.
    """
    found: list[Mapped | Shortfall] = []
    is_shared = share_budget and len(rows) > 1
    whole = Allowance(budget.current_limits().seconds * _PLANNED_SHARE)
    reserve = whole.seconds / len(rows) / 3
    with budget.job():
        for rows_left, row in zip(range(len(rows), 0, -1), track(rows, "rows"), strict=True):
            allowance = Allowance()
            if is_shared and whole.seconds < math.inf:
                spare = max(whole.limits.seconds - reserve * rows_left, 0)
                allowance = Allowance(reserve + spare * min(1, 4 / rows_left), whole)
                allowance.floor = replace(whole.limits, seconds=whole.seconds / len(rows))
            if not share_budget:
                budget.renew()
            find = partial(answer_row, row, allowance)
            found.append(in_time(find, _CLOCK_SHARE if len(rows) > 1 else 1))
        if not share_budget or budget.is_overdue():
            budget.renew()  # Finished rows must not be lost for want of time to show them.
    return answered(rows, found, name_row)


def in_time(
    find: Callable[[], Mapped | Shortfall], share: float = _CLOCK_SHARE
) -> Mapped | Shortfall:
    """What `find` gives, or a Shortfall once that `share` of the job's time is spent."""
    with budget.ending_early(share):
        try:
            budget.checkpoint()
            return find()
        except BudgetError as error:
            method = Method.UNFINISHED if budget.is_overdue() else Method.OUT_OF_REACH
            return Shortfall(str(error), method=method)


def answered(
    rows: Sequence[Row], found: list[Mapped | Shortfall], name_row: Callable[[Row], str]
) -> list[Mapped | Shortfall]:
    """`found`, with each Shortfall named after its row. Raises if there is nothing else."""
    named = [
        each._replace(reason=f"{name_row(row)}: {each.reason}")
        if isinstance(each, Shortfall)
        else each
        for row, each in zip(rows, found, strict=True)
    ]
    if all(isinstance(each, Shortfall) for each in named):
        required(named[0])
    return named


def gap_cautions(found: Iterable[object]) -> tuple[str, ...]:
    """For each kind of gap among the rows, how many there are, and the reason for the first."""
    gaps: dict[Method, list[str]] = {}
    for each in found:
        if isinstance(each, Shortfall):
            gaps.setdefault(each.method, []).append(each.reason)
    return tuple(
        f"{len(reasons):,} rows are {kind}, such as {reasons[0]}."
        if len(reasons) > 1
        else f"One row is {kind}. {reasons[0]}."
        for kind, reasons in gaps.items()
    )
