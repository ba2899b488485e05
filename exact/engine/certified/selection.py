"""Proved bounds on S(W) among Helman's models."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from exact.engine.certified import contests
from exact.engine.certified.fourier import chances
from exact.engine.certified.fourier.misses import (
    LEAST_MISS,
    MISS_TOLERANCE,
    relative_width,
    tilted_misses,
)
from exact.engine.certified.fourier.partitions import partitions
from exact.engine.certified.fourier.refinement import Bounds, stuck
from exact.engine.certified.pairs import Pair, pair_routes
from exact.engine.law import CONFIDENCE, Law
from exact.engine.planner import (
    USUAL_TOLERANCE,
    Accuracy,
    Allowance,
    Route,
    Shortfall,
    answer,
    certified_route,
)
from exact.problems import ModelProblem
from exact.results import Method
from exact.rules.best import Winners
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


def selection_routes(
    problem: ModelProblem, ws: Sequence[int], tolerance: Fraction, enough: Fraction
) -> list[Route[list[Enclosure]]]:
    """To bounds on S(W) for each of `ws`. Those from tails may be as wide as `enough`.

    Tails cost more as N and the cells grow, and characteristic functions as W does.
    """
    smaller, larger = sorted((problem.truth.k, problem.rival.k))
    is_nested = problem.shared == smaller < larger <= _MOST_NESTED_PARENTS
    is_pair = len(problem.rivals) == 1 and set(ws) == {2}
    if is_nested and is_pair and is_additively_separable(problem.measure):
        nested = pair_routes(_nested_pair(problem, larger), tolerance)
        return [route.then(lambda law: [_first_wins(law)] * len(ws)) for route in nested]

    def by_spectra(allowance: Allowance) -> list[Enclosure] | Shortfall:
        width = math.nextafter(float(tolerance), 0)
        found = chances.selection_chances(problem, ws, width, allowance)
        return found.shortfall or found.enclosures

    def by_tails(allowance: Allowance) -> list[Enclosure] | Shortfall:
        contest = _contest(problem, ws, float(tolerance) / 100, allowance)
        width = _MERIT_PER_CHANCE * float(tolerance) / _cells(problem)
        misses = _refined(contest, width, lambda ends: (ends[1] - ends[0]) / enough)
        widest = max(upper - lower for lower, upper in misses)
        if widest > enough:
            return Shortfall(stuck(float(widest), float(tolerance)), float(widest))
        return [enclose(1 - upper, 1 - lower) for lower, upper in misses]

    spectra = certified_route("spectra", problem.n, by_spectra, _obstacle(problem), 2)
    if max(ws) <= 2:
        return [spectra]
    is_quick = _are_tails_quick(problem) or max(ws) * _ROUNDING_PER_MODEL > tolerance
    obstacle = tail_obstacle(problem)
    return [certified_route("tails", problem.n, by_tails, obstacle, 1 if is_quick else 3), spectra]


def miss_routes(problem: ModelProblem, ws: Sequence[int]) -> list[Route[list[Enclosure]]]:
    """To bounds on 1 − S(W) for each of `ws`, 5% of it apart, or with an end below 1e-30."""

    def checked(misses: Sequence[Bounds]) -> list[Enclosure] | Shortfall:
        for w, ends in zip(ws, misses, strict=True):
            if relative_width(ends) > MISS_TOLERANCE:
                known = f"1 − S({w}) is only known to be in {enclose(*ends)}"
                reason = f"{known}, since ties or the budget keep the bounds apart"
                return Shortfall(reason, float(relative_width(ends)))
        return [enclose(*ends) for ends in misses]

    def by_tails(allowance: Allowance) -> list[Bounds]:
        contest = _contest(problem, ws, float(LEAST_MISS) / 1000, allowance)
        width = float(MISS_TOLERANCE) / 3 / _cells(problem)
        return _refined(contest, width, lambda ends: relative_width(ends) / MISS_TOLERANCE)

    def by_complement(allowance: Allowance) -> list[Bounds] | Shortfall:
        """This serves a miss that is not rare, among too many cells for tails."""
        routes = selection_routes(problem, ws, USUAL_TOLERANCE, USUAL_TOLERANCE)
        found = answer(routes, problem.n, Accuracy(Method.CERTIFIED), allowance)
        if isinstance(found, Shortfall):
            return found._replace(width=math.inf)  # That width is not relative.
        return [(1 - each.upper, 1 - each.lower) for each in found]

    n, obstacle = problem.n, _obstacle(problem)
    shared = "tiny chances are bounded only for rivals that share no parents"
    tilting = partial(tilted_misses, problem, ws)
    tails_start = 1 if _are_tails_quick(problem) else 3
    routes = [
        certified_route("tails", n, by_tails, tail_obstacle(problem), tails_start),
        certified_route("tilting", n, tilting, shared if problem.shared else obstacle, 2),
        certified_route("complement", n, by_complement, obstacle, 4),
    ]
    return [route.then(checked) for route in routes]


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
    return _obstacle(problem)


def _obstacle(problem: ModelProblem) -> str | None:
    return chances.obstacle(problem.measure, problem.n, _cells(problem))


def _cells(problem: ModelProblem) -> int:
    return max(model.cells for model in (problem.truth, *problem.rivals))


def _are_tails_quick(problem: ModelProblem) -> bool:
    return _cells(problem) <= _FEW_CELLS and problem.n <= _FEW_ROWS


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


def _first_wins(law: Law[Winners]) -> Enclosure:
    wins = law.by_lot(lambda winners: dict.fromkeys(winners, 1)).chance(0)
    assert isinstance(wins, Enclosure)
    return wins


def _nested_pair(problem: ModelProblem, larger: int) -> Pair:
    truth, rival = problem.truth, problem.rival
    thetas = [numeric(truth.theta(cell >> larger - truth.k)) for cell in range(1 << larger)]
    scale = math.lcm(*(theta.denominator for theta in thetas))
    weights = np.array([(scale - int(t * scale), int(t * scale)) for t in thetas], object)
    shape = [1 << problem.shared, truth.cells >> problem.shared, rival.cells >> problem.shared, 2]
    has_own = truth.k == larger, rival.k == larger
    return Pair(problem.measure, problem.n, (truth.k, rival.k), has_own, weights.reshape(shape))
