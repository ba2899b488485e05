"""Answers one row by the method that was asked for, or else the strongest that is quick."""

import math
from fractions import Fraction

from exact.analysis.choice.candidates import Groups
from exact.analysis.choice.chances import Accuracy, Chances, from_law, from_sole_wins, sampled
from exact.errors import BudgetError, InputError, argument
from exact.problems import Problem
from exact.results import Method
from exact.runtime import budget
from exact.runtime.budget import Cost
from exact.values import Enclosure

# The forecasts, in seconds, up to which a route is taken unasked.
_AT_ONCE, _QUICK, _QUICK_IF_CERTIFIED = 1.0, 10.0, 30.0


@budget.job()
def chances(problem: Problem, groups: Groups, accuracy: Accuracy) -> Chances:
    """`problem` has the groups' representatives as its candidates."""
    budget.renew()
    method, tolerance = accuracy.method, accuracy.tolerance
    if len(groups.sizes) == 1:
        return from_law({(0,): Fraction(1)}, groups, method or Method.EXACT)
    if method is Method.SAMPLED:
        return sampled(problem, groups, accuracy)
    from exact.engine.patterns.separators import Separated  # These take a second to load.
    from exact.engine.patterns.sums import FINEST_TOLERANCE
    from exact.engine.patterns.winners import Listing

    listing, n = Listing(problem), problem.n
    routes = [route for route in (listing, Separated.of(problem)) if route]

    def exact_cost(rows: int) -> Cost:
        return min((route.cost(rows) for route in routes), key=_urgency)

    def certified_cost(rows: int) -> Cost:
        return listing.cost(rows, tolerance) if tolerance >= FINEST_TOLERANCE else exact_cost(rows)

    def exact() -> Chances:
        route = min(routes, key=lambda route: _urgency(route.cost(n)))
        return from_law(route.exact(), groups, method or Method.EXACT)

    if method is Method.EXACT:
        advice = f"or leave out {argument('method')}"
        what = f"the exact answer at N = {n}"
        budget.require_size(lambda rows: _on_the_clock(exact_cost(rows)), n, what, advice)
        return exact()
    if _fits(exact_cost(n), _AT_ONCE if method else _QUICK):
        return exact()
    cost = min(certified_cost(n), exact_cost(n), key=_urgency)
    fits = _fits(cost, math.inf if method else _QUICK_IF_CERTIFIED)
    if not _fits(cost, _AT_ONCE):
        seconds = _QUICK if fits or not method else math.inf
        try:
            if alone := _sole_wins_within(seconds, problem, tolerance):
                return from_sole_wins(alone, groups)
        except (BudgetError, InputError):  # Those engines do not take every measure.
            if method and not fits:
                raise
    if not fits and method:
        advice = f"or raise {argument('tolerance')}, or leave out {argument('method')}"
        budget.require_size(certified_cost, n, f"the certified answer at N = {n}", advice)
    if not fits:
        return sampled(problem, groups, accuracy)
    if cost == exact_cost(n):
        return exact()
    bounds = listing.certified(tolerance)
    return from_law(bounds.lower, groups, Method.CERTIFIED, bounds.missing)


def _on_the_clock(cost: Cost) -> Cost:
    """The exact loop runs longer than its forecast, by bench_forecast.py."""
    return Cost(cost.seconds * 1.6, cost.bytes)


def _urgency(cost: Cost) -> tuple[bool, float]:
    return not budget.current_limits().allow(cost), cost.seconds


def _fits(cost: Cost, seconds: float) -> bool:
    return cost.seconds <= seconds and budget.current_limits().allow(cost)


def _sole_wins_within(
    seconds: float, problem: Problem, tolerance: Fraction
) -> tuple[Enclosure, Enclosure] | None:
    from exact.analysis.choice.pairs import sole_wins

    allowed = budget.current_limits()
    if seconds == math.inf:
        return sole_wins(problem, tolerance)
    # Half of the budget is kept for the route that follows a failure.
    with budget.limits(min(seconds, allowed.seconds / 2), allowed.gigabytes), budget.job():
        return sole_wins(problem, tolerance)
