"""Proved bounds on S(W) among Helman's models."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from exact.engine.certified.fourier import chances
from exact.engine.certified.fourier.partitions import partitions
from exact.engine.certified.pairs import NestedTables, OneSided, Pair, Spectrum
from exact.engine.planner import Accuracy, Allowance, Shortfall, answer
from exact.problems import ModelProblem
from exact.results import Method
from exact.scoring.cells import is_additively_separable
from exact.values import Enclosure
from exact.values.symbolic import numeric

_MOST_NESTED_PARENTS = 6


def selection_bounds(
    problem: ModelProblem,
    ws: Sequence[int],
    tolerance: Fraction,
    of_miss: bool,
    allowance: Allowance,
) -> list[Enclosure] | Shortfall:
    """Bounds on S(W) for each of `ws`, or with `of_miss` on 1 − S(W)."""
    smaller, larger = sorted((problem.truth.k, problem.rival.k))
    is_nested = problem.shared == smaller < larger <= _MOST_NESTED_PARENTS
    is_pair = len(problem.rivals) == 1 and set(ws) == {2} and not of_miss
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
    asked = problem.measure, truth, rivals, problem.n, ws
    if not of_miss:
        width = math.nextafter(float(tolerance), 0)
        found = chances.selection_chances(*asked, width, problem.shares, allowance)
    elif problem.shared:
        return Shortfall("tiny chances are bounded only for rivals that share no parents")
    else:
        found = chances.miss_chances(*asked, problem.shares, allowance)
    return found.shortfall or found.enclosures


def _nested_pair(problem: ModelProblem, larger: int) -> Pair:
    truth, rival = problem.truth, problem.rival
    thetas = [numeric(truth.theta(cell >> larger - truth.k)) for cell in range(1 << larger)]
    scale = math.lcm(*(theta.denominator for theta in thetas))
    weights = np.array([(scale - int(t * scale), int(t * scale)) for t in thetas], object)
    shape = [1 << problem.shared, truth.cells >> problem.shared, rival.cells >> problem.shared, 2]
    has_own = truth.k == larger, rival.k == larger
    return Pair(problem.measure, problem.n, (truth.k, rival.k), has_own, weights.reshape(shape))
