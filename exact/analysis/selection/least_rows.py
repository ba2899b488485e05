"""The inverse question: how many rows make S(W) reach a target?"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from exact.analysis.selection.select import as_model_counts, method_of_chances, strongest_rows
from exact.engine.helman.needs import Ranks, SelectionBounds
from exact.engine.helman.ranks.chances import Chance, reaches
from exact.engine.helman.solving import fits_exactly, solve
from exact.errors import BudgetError, ExactError, InputError, argument
from exact.measures import LIKELIHOOD, Measure
from exact.models import Model
from exact.problems import MAX_ROWS, ModelProblem
from exact.results import Method, Result, as_method, row_repr
from exact.runtime.budget import checkpoint, job
from exact.runtime.progress import track
from exact.values import (
    DEFAULT_DIGITS,
    MAX_PRINTED_DIGITS,
    Estimate,
    Number,
    as_integer,
    as_probability,
)
from exact.values.tolerances import as_tolerance

_MOST_ROWS_BISECTED, _MOST_ROWS_SCANNED = 10_000, 60
_QUICK_SECONDS = 2
_FIRST_WIDTH = Fraction(1, 100)


class LeastRow(NamedTuple):
    """`n`, and S(w) with that many rows, are None if no N in the range reaches the target."""

    w: int
    n: int | None
    s: Chance | Estimate | None

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class LeastRows(Result):
    """Made by `least_rows`. If `monotone`, every larger N reaches the target as well."""

    title: str
    target: Fraction
    max_n: int
    monotone: bool
    rows: tuple[LeastRow, ...]
    method: str


@job()
def least_rows(
    measure: Measure | str,
    truth: Model,
    rival: Model | Sequence[Model],
    w: Number | Iterable[Number],
    target: Number,
    digits: Number = DEFAULT_DIGITS,
    *,
    max_n: Number | None = None,
    shares: str | Sequence[Number] | None = None,
    shared: Number = 0,
    method: str | None = None,
    tolerance: Number = "1e-4",
) -> LeastRows:
    """For each W in `w`, the least N up to `max_n` at which S(W) reaches `target`.

    `measure`, `truth`, `rival`, `shares`, `shared`, `digits`, `method` and `tolerance` are as in
    `select`, but nothing is sampled. Likelihood on symmetric models of one strength picks by the
    posterior. The best rule could ignore a row, so S never falls with N: N ≤ 10,000 is bisected.
    In any other case S may fall, and each N ≤ 60 is tried in turn. Where the exact engine ends
    before `max_n`, certified bounds are bisected up to 10,000. The N found then reaches the target
    where N − 1 is not known to, and need not be the least.

    Returns `rows` of `w`, `n` and `s`. Raises InputError for a bad argument, and BudgetError.

    >>> model = Model.symmetric(1, "7/10")
    >>> least_rows("likelihood", model, model, w=10**6, target="0.95").rows[0].n
    257
    """
    problem, ws = ModelProblem.among(measure, truth, rival, 1, shared, shares), as_model_counts(w)
    goal = as_probability(target, "the target")
    wanted = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    monotone = _picks_by_posterior(problem)
    usual = _MOST_ROWS_BISECTED if monotone else _MOST_ROWS_SCANNED
    most = as_integer(usual if max_n is None else max_n, "the largest N", 1, MAX_ROWS)
    fixed = as_method(method)
    if fixed is Method.SAMPLED:
        raise InputError(
            f"{argument('target')} is not sampled; use the exact or the certified method"
        )
    test = _TargetTest(problem, goal, fixed, as_tolerance(tolerance))
    exact_reach = 0 if fixed is Method.CERTIFIED else most
    if fixed is None and not monotone:
        exact_reach = bisect_left(range(1, most + 1), True, key=lambda n: not test.fits(n))
    if exact_reach < most and max_n is None:
        most = _MOST_ROWS_BISECTED
    # A rival that can tie with the truth on one row can on all, so more rows bring no certainty.
    last = 1 if monotone and goal == 1 else most
    found, used, n = {each: LeastRow(each, None, None) for each in ws}, set(), 1
    for each in sorted(found):  # S falls with W, so the search goes on from where it was.
        is_enough, start = partial(test.is_enough, each), n
        enough = None if monotone else _scanned(is_enough, start, exact_reach)
        if enough is None and (monotone or exact_reach < most):
            enough = _bisected(is_enough, start if monotone else max(start, exact_reach + 1), last)
        if enough is None:
            break
        n = enough
        (row,) = strongest_rows(replace(problem, n=n), [each], None, wanted, fixed, test.tolerance)
        found[each] = LeastRow(each, n, row.s)
        used.add(row.method)
    within_reach = exact_reach == most or all(
        row.n and row.n <= exact_reach for row in found.values()
    )
    search = (
        "bisection" if monotone else "exhaustive" if within_reach else "bisection for a crossing"
    )
    if within_reach and max_n is None:
        most = usual
    how = method_of_chances(row.s for row in found.values())
    if Method.CERTIFIED in used or not within_reach:
        how = Method.CERTIFIED
    setting = f"{problem.measure}; {problem.roles(second='rivals')}"
    rows = tuple(found[each] for each in ws)
    return LeastRows(setting, goal, most, monotone, rows, f"{search} over N ≤ {most}; {how}")


@dataclass(frozen=True)
class _TargetTest:
    """Whether S(W) is known to reach the target, by the quickest way that can tell."""

    problem: ModelProblem
    target: Fraction
    method: Method | None
    tolerance: Fraction

    def fits(self, n: int, seconds: float = math.inf) -> bool:
        return fits_exactly(replace(self.problem, n=n), seconds)

    def is_enough(self, w: int, n: int) -> bool:
        problem = replace(self.problem, n=n)
        can_be_exact = self.method is not Method.CERTIFIED and self.fits(n)
        is_quick = can_be_exact and (_picks_by_posterior(problem) or self.fits(n, _QUICK_SECONDS))
        if self.method is Method.EXACT or is_quick:
            return reaches(solve(problem, Ranks()), w, self.target)
        width = max(_FIRST_WIDTH, self.tolerance)
        while True:
            try:
                (bounds,) = solve(problem, SelectionBounds([w], width))
            except ExactError:
                checkpoint()
                if not can_be_exact and width >= _FIRST_WIDTH:
                    raise
                break
            if not bounds.lower < self.target <= bounds.upper:
                return bounds.lower >= self.target
            if width <= self.tolerance:
                break
            width = max(width / 10, self.tolerance)
        return can_be_exact and reaches(solve(problem, Ranks()), w, self.target)


def _picks_by_posterior(problem: ModelProblem) -> bool:
    """Whether the scores are the hit counts of Section 5 of Helman (2005), all with one pr."""
    prs = [model.pr for model in (problem.truth, *problem.rivals)]
    strengths = {max(pr, 1 - pr) if isinstance(pr, Fraction) else None for pr in prs}
    alike = len(strengths) == 1 and None not in strengths
    return problem.measure == LIKELIHOOD and alike and not problem.shared


def _bisected(is_enough: Callable[[int], bool], least: int, most: int) -> int | None:
    short, enough = least - 1, least
    while not is_enough(enough):
        if enough == most:
            return None
        short, enough = enough, min(2 * enough, most)
    return bisect_left(range(enough), True, short + 1, key=is_enough)


def _scanned(is_enough: Callable[[int], bool], least: int, most: int) -> int | None:
    for n in track(range(least, most + 1), "values of N"):
        try:
            if is_enough(n):
                return n
        except BudgetError as error:
            raise BudgetError(f"no N below {n} reaches the target, and then {error}") from None
    return None
