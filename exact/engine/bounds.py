"""The planner's routes to proved bounds, for sizes that exact sums do not reach."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact.engine.certified import chances
from exact.engine.certified.fourier.partitions import Cells, Partition, partitions
from exact.engine.certified.nested.chance import nested_chance
from exact.engine.helman.needs import ScoreBounds, SelectionBounds
from exact.errors import InputError
from exact.networks.truths import Truth
from exact.problems import ModelProblem, Problem
from exact.values import Enclosure, Value, ln
from exact.values.symbolic import numeric

_MOST_NESTED_PARENTS = 6


def selection_bounds(problem: ModelProblem, need: SelectionBounds) -> list[Enclosure]:
    if problem.is_symbolic:
        raise InputError("selection needs numbers for θ, not a symbol")
    sizes = sorted((problem.truth.k, problem.rival.k))
    is_nested = problem.shared == sizes[0] < sizes[1] <= _MOST_NESTED_PARENTS
    is_duel = len(problem.rivals) == 1 and set(need.ws) == {2}
    if is_nested and is_duel and problem.measure.split and not need.of_miss:
        return [_nested(problem, _width(need.tolerance))] * len(need.ws)
    truth, rivals = partitions(problem.truth, problem.rivals, problem.shared)
    bounds = chances.miss_chances if need.of_miss else chances.selection_chances
    return bounds(
        problem.measure, truth, rivals, problem.n, need.ws, _width(need.tolerance), problem.shares
    )


@dataclass(frozen=True)
class BoundedLaw:
    """One family's score, less that of `minus` if there is one."""

    problem: Problem | ModelProblem
    family: Partition
    minus: Partition | None
    tolerance: float

    def cumulative(self, scores: Sequence[Value]) -> list[Enclosure]:
        measure, n = self.problem.measure, self.problem.n
        if measure.is_product and not self.minus:
            if not all(isinstance(score, Fraction) and score > 0 for score in scores):
                raise InputError(f"a score of {measure.name} must be a fraction above 0")
            scores = [ln(score) for score in scores if isinstance(score, Fraction)]
        return chances.cumulative_chances(
            measure, self.family, n, scores, self.tolerance, self.minus
        )

    def quantiles(self, levels: Sequence[Fraction]) -> list[Enclosure]:
        """To the tolerance for each row, since scores grow with N. Of a product, its logarithm."""
        measure, n = self.problem.measure, self.problem.n
        return chances.quantiles(measure, self.family, n, levels, self.tolerance * n, self.minus)


def bounded_law(problem: Problem | ModelProblem, need: ScoreBounds) -> BoundedLaw:
    if isinstance(problem, ModelProblem):
        truth, (rival,) = partitions(problem.truth, problem.rivals)
        return BoundedLaw(problem, rival if need.of_rival else truth, None, _width(need.tolerance))
    families = [family for candidate in problem.candidates for family in candidate.families]
    child = families[0].child
    if len(families) > len(problem.candidates) or len(problem.truth.variable(child).states) != 2:
        raise InputError("a certified distribution needs one child with two states")
    sides = _partitions(problem.truth, child, [family.parents for family in families])
    return BoundedLaw(problem, sides[0], sides[1] if sides[1:] else None, _width(need.tolerance))


def _width(tolerance: Fraction) -> float:
    return math.nextafter(float(tolerance), 0)


def _nested(problem: ModelProblem, tolerance: float) -> Enclosure:
    truth, larger = problem.truth, max(problem.truth.k, problem.rival.k)
    thetas = [numeric(truth.theta(cell >> larger - truth.k)) for cell in range(1 << larger)]
    scale = math.lcm(*(theta.denominator for theta in thetas))
    weights = np.array([(scale - int(t * scale), int(t * scale)) for t in thetas], object)
    wins = nested_chance(
        weights.reshape(1 << problem.shared, -1, 2),
        problem.measure,
        problem.n,
        (problem.shared, larger),
        tolerance,
    ).probability
    return wins if truth.k == larger else Enclosure(1 - wins.upper, 1 - wins.lower, wins.digits)


def _partitions(truth: Truth, child: str, parents: Sequence[Sequence[str]]) -> list[Partition]:
    """By the states of the common parents. Given those and the child, the rest must not mix."""
    common = [name for name in parents[0] if name in parents[-1]] if parents[1:] else []
    own = [[name for name in each if name not in common] for each in parents]
    sizes = [math.prod(len(truth.variable(n).states) for n in each) for each in (common, *own)]
    joint = truth.weights([*common, *(name for each in own for name in each), child])
    joint = joint.reshape(*sizes, 2)
    sides = [joint.sum(axis=2), joint.sum(axis=1)] if own[1:] else [joint]
    if own[1:]:
        totals = joint.sum(axis=(1, 2), keepdims=True)
        if (joint * totals != sides[0][:, :, None] * sides[1][:, None]).any():
            raise InputError(
                "a certified difference needs parent sets that are nested, or independent given "
                "the child and their common parents"
            )
    whole = int(joint.sum())

    def cells(zero: int, one: int) -> Cells:
        return Cells(Fraction(zero + one, whole), Fraction(one, zero + one or 1))

    return [
        Partition(
            len(names),
            tuple(tuple(cells(*cell) for cell in state) for state in side.tolist()),
            (1,) * len(side),
        )
        for names, side in zip(parents, sides, strict=True)
    ]
