"""Proved bounds on S(W) among Helman's models."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from exact.engine.certified import contests
from exact.engine.certified.fourier import chances
from exact.engine.certified.fourier.partitions import partitions
from exact.engine.certified.fourier.refinement import Bounds, stuck
from exact.engine.certified.pairs import NestedTables, OneSided, Pair, Spectrum
from exact.engine.law import CONFIDENCE
from exact.engine.planner import (
    USUAL_TOLERANCE,
    Accuracy,
    Allowance,
    Shortfall,
    answer,
    unless_refused,
)
from exact.problems import ModelProblem
from exact.results import Method
from exact.sampling.intervals import proportion
from exact.scoring.cells import is_additively_separable
from exact.values import Enclosure, Estimate, enclose
from exact.values.symbolic import numeric

_MOST_NESTED_PARENTS = 6
_FEW_CELLS, _FEW_ROWS = 2, 1000
_ROUNDING_PER_MODEL = Fraction(1, 10**9)  # Ten times what characteristic functions lose.
_MERIT_PER_CHANCE = 4  # Moving the truth's merit by 1 seldom moves S(W) by over 1/8.
_LEAST_PROGRESS = 0.7
_LEAST_LOSS = 1e-40
_MISS_TOLERANCE = Fraction(1, 20)
_LEAST_MISS = Fraction(1, 10**30)


def selection_bounds(
    problem: ModelProblem,
    ws: Sequence[int],
    tolerance: Fraction,
    enough: Fraction,
    allowance: Allowance,
) -> list[Enclosure] | Shortfall:
    """Bounds on S(W) for each of `ws`. Bounds from tails that are no wider than `enough` will do.

    Tails cost more as N and the cells grow, and characteristic functions as W does.
    """
    routes = [partial(_by_characteristic_functions, problem, ws, tolerance, allowance)]
    if not tail_obstacle(problem) and max(ws) > 2:
        routes.append(partial(_by_tails, problem, ws, tolerance, enough, allowance))
        if _are_tails_quick(problem) or max(ws) * _ROUNDING_PER_MODEL > tolerance:
            routes.reverse()
    return _first_answer(routes)


def miss_bounds(
    problem: ModelProblem, ws: Sequence[int], allowance: Allowance
) -> list[Enclosure] | Shortfall:
    """Bounds on 1 − S(W) for each of `ws`, 5% of it apart, or with an end below 1e-30."""

    def relative_width(ends: Bounds) -> Fraction:
        lower, upper = ends
        return (upper - lower) / max(lower, upper / 8) if upper >= _LEAST_MISS else Fraction(0)

    def checked(misses: Sequence[Bounds]) -> list[Enclosure] | Shortfall:
        for w, ends in zip(ws, misses, strict=True):
            if relative_width(ends) > _MISS_TOLERANCE:
                known = f"1 − S({w}) is only known to be in {enclose(*ends)}"
                reason = f"{known}, since ties or the budget keep the bounds apart"
                return Shortfall(reason, float(relative_width(ends)))
        return [enclose(*ends) for ends in misses]

    def by_tails() -> list[Enclosure] | Shortfall:
        if obstacle := tail_obstacle(problem):
            return Shortfall(obstacle)
        contest = _contest(problem, ws, float(_LEAST_MISS) / 1000, allowance)
        width = float(_MISS_TOLERANCE) / 3 / _cells(problem)
        return checked(_refined(contest, width, lambda e: relative_width(e) / _MISS_TOLERANCE))

    def by_tilting() -> list[Enclosure] | Shortfall:
        """This reaches more rows and cells than tails do, where two rivals seldom win at once."""
        if problem.shared:
            return Shortfall("tiny chances are bounded only for rivals that share no parents")
        if obstacle := chances.obstacle(problem.measure, problem.n, _cells(problem)):
            return Shortfall(obstacle)
        truth, rivals = partitions(problem.truth, problem.rivals)
        asked = problem.measure, truth, rivals, problem.n, ws, problem.shares
        found = chances.miss_chances(*asked, allowance)
        return found.shortfall or found.enclosures

    def by_complement() -> list[Enclosure] | Shortfall:
        """This serves a miss that is not rare, among too many cells for tails."""
        found = _by_characteristic_functions(problem, ws, USUAL_TOLERANCE, allowance)
        if isinstance(found, Shortfall):
            return found._replace(width=math.inf)
        return checked([(1 - each.upper, 1 - each.lower) for each in found])

    routes = [by_tails, by_tilting] if _are_tails_quick(problem) else [by_tilting, by_tails]
    return _first_answer([*routes, by_complement])


def sampled_selection(
    problem: ModelProblem, ws: Sequence[int], accuracy: Accuracy, allowance: Allowance
) -> list[Estimate]:
    """S(W) from drawn datasets and the rivals' tails. What the bins leave open widens it."""
    runs, noise = accuracy.runs, 1 / math.sqrt(accuracy.runs)
    contest = _contest(problem, ws, noise / 1000, allowance)
    sure, possible = contest.sampled_wins(noise / _cells(problem), runs, accuracy.seed).tolist()
    return [
        Estimate(
            Fraction(least + most, 2 * runs),
            proportion(least, runs, CONFIDENCE).lower,
            proportion(most, runs, CONFIDENCE).upper,
        )
        for least, most in zip(sure, possible, strict=True)
    ]


def tail_obstacle(problem: ModelProblem) -> str | None:
    """Why the rivals' tails cannot be summed, if they cannot."""
    if problem.shared:
        return "tails are summed only for rivals without shared parents"
    if problem.n > contests.MOST_ROWS or _cells(problem) > contests.MOST_CELLS:
        limits = f"{contests.MOST_ROWS:,} rows and {contests.MOST_CELLS} cells"
        return f"tails are summed for at most {limits}"
    return chances.obstacle(problem.measure, problem.n, _cells(problem))


def _cells(problem: ModelProblem) -> int:
    return max(model.cells for model in (problem.truth, *problem.rivals))


def _are_tails_quick(problem: ModelProblem) -> bool:
    return _cells(problem) <= _FEW_CELLS and problem.n <= _FEW_ROWS


def _first_answer(
    routes: Sequence[Callable[[], list[Enclosure] | Shortfall]],
) -> list[Enclosure] | Shortfall:
    """The first bounds that are narrow enough, or the Shortfall that came closest."""
    shortfalls = []
    for route in routes:
        found = unless_refused(route)
        if not isinstance(found, Shortfall):
            return found
        shortfalls.append(found)
    return min(shortfalls, key=lambda each: each.width)


def _contest(
    problem: ModelProblem, ws: Sequence[int], loss: float, allowance: Allowance
) -> contests.Contest:
    truth, rivals = partitions(problem.truth, problem.rivals)
    asked = problem.shares, problem.n, ws, max(loss, _LEAST_LOSS)
    return contests.Contest(problem.measure, truth, rivals, *asked, allowance)


def _refined(
    contest: contests.Contest, width: float, excess: Callable[[Bounds], Fraction]
) -> list[Bounds]:
    """Narrow the bins until no `excess` is above 1, or until that stops helping."""
    before = math.inf
    while True:
        misses, can_narrow = contest.misses(width)
        worst = float(max(map(excess, misses)))
        if worst <= 1 or not can_narrow or worst > _LEAST_PROGRESS * before:
            return misses
        before, width = worst, width / min(2 * worst, 16)


def _by_tails(
    problem: ModelProblem,
    ws: Sequence[int],
    tolerance: Fraction,
    enough: Fraction,
    allowance: Allowance,
) -> list[Enclosure] | Shortfall:
    contest = _contest(problem, ws, float(tolerance) / 100, allowance)
    width = _MERIT_PER_CHANCE * float(tolerance) / _cells(problem)
    misses = _refined(contest, width, lambda ends: (ends[1] - ends[0]) / enough)
    widest = max(upper - lower for lower, upper in misses)
    if widest > enough:
        return Shortfall(stuck(float(widest), float(tolerance)), float(widest))
    return [enclose(1 - upper, 1 - lower) for lower, upper in misses]


def _by_characteristic_functions(
    problem: ModelProblem, ws: Sequence[int], tolerance: Fraction, allowance: Allowance
) -> list[Enclosure] | Shortfall:
    smaller, larger = sorted((problem.truth.k, problem.rival.k))
    is_nested = problem.shared == smaller < larger <= _MOST_NESTED_PARENTS
    is_pair = len(problem.rivals) == 1 and set(ws) == {2}
    if is_nested and is_pair and is_additively_separable(problem.measure):
        pair = _nested_pair(problem, larger)
        routes = [route(pair, tolerance) for route in (OneSided, NestedTables, Spectrum)]
        law = answer(routes, problem.n, Accuracy(Method.CERTIFIED), allowance)
        if isinstance(law, Shortfall):
            return law
        wins = law.by_lot(lambda winners: dict.fromkeys(winners, 1)).chance(0)
        assert isinstance(wins, Enclosure)
        return [wins] * len(ws)
    truth, rivals = partitions(problem.truth, problem.rivals, problem.shared)
    cells = max(each.cells for each in (truth, *rivals))
    if obstacle := chances.obstacle(problem.measure, problem.n, cells):
        return Shortfall(obstacle)
    asked = problem.measure, truth, rivals, problem.n, ws, math.nextafter(float(tolerance), 0)
    found = chances.selection_chances(*asked, problem.shares, allowance)
    return found.shortfall or found.enclosures


def _nested_pair(problem: ModelProblem, larger: int) -> Pair:
    truth, rival = problem.truth, problem.rival
    thetas = [numeric(truth.theta(cell >> larger - truth.k)) for cell in range(1 << larger)]
    scale = math.lcm(*(theta.denominator for theta in thetas))
    weights = np.array([(scale - int(t * scale), int(t * scale)) for t in thetas], object)
    shape = [1 << problem.shared, truth.cells >> problem.shared, rival.cells >> problem.shared, 2]
    has_own = truth.k == larger, rival.k == larger
    return Pair(problem.measure, problem.n, (truth.k, rival.k), has_own, weights.reshape(shape))
