"""Proved bounds on the scores of two parent sets of one child, without listing count patterns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from exact.engine.certified.fourier import chances
from exact.engine.certified.fourier.partitions import Cells, Partition, partitions
from exact.engine.certified.nested.binning import Masses
from exact.engine.certified.nested.chance import Nested
from exact.engine.law import BoundedLaw, Law
from exact.engine.patterns.separators import are_independent
from exact.engine.planner import Allowance, Route, Shortfall, certified_route
from exact.errors import InputError
from exact.measures import Measure
from exact.networks.joints import JointStates
from exact.problems import ModelProblem, Problem
from exact.rules.best import BestOf, Winners
from exact.runtime.arrays import Array
from exact.scoring.cells import is_additively_separable
from exact.scoring.merits import direction

# Less than any unit of a score, so that its bounds are those for a difference below 0.
_JUST_BELOW_ZERO = -Fraction(1, 1 << 2000)
_GRID = 1 << 60


@dataclass(frozen=True)
class Pair:
    """Two families of one child, with so many `parents`, that `measure` scores on `n` rows.

    `weights` are by the state of the common parents, of the first family's others, of the second's
    others, and of the child. `has_own` says whether each family has other parents.
    """

    measure: Measure
    n: int
    parents: tuple[int, int]
    has_own: tuple[bool, bool]
    weights: Array

    @staticmethod
    def of(
        joint: JointStates, child: str, sets: Sequence[Sequence[str]], measure: Measure, n: int
    ) -> "Pair":
        first, second = sets
        common = [name for name in first if name in second]
        ours, theirs = ([name for name in each if name not in common] for each in sets)
        shape = [joint.size(names) for names in (common, ours, theirs, [child])]
        weights = joint.array([*common, *ours, *theirs, child]).reshape(shape)
        return Pair(measure, n, (len(first), len(second)), (bool(ours), bool(theirs)), weights)

    @property
    def spectrum_obstacle(self) -> str | None:
        """Why the difference has no characteristic function that can be bounded, if it has none."""
        _, ours, theirs, classes = self.weights.shape
        if classes != 2 or not are_independent(
            np.moveaxis(self.weights, 3, 0).reshape(-1, ours, theirs)
        ):
            return (
                "these bounds need a child with two states, and parent sets that are nested, or "
                "independent given the child and their common parents"
            )
        return chances.obstacle(self.measure, self.n, int(np.size(self.weights)))

    def partitions(self) -> list[Partition]:
        """How each family divides the rows of a child with two states."""
        whole = int(self.weights.sum())

        def cells(zero: int, one: int) -> Cells:
            return Cells(Fraction(zero + one, whole), Fraction(one, zero + one or 1))

        def partition(parents: int, table: Array) -> Partition:
            states = tuple(tuple(cells(*cell) for cell in state) for state in table.tolist())
            return Partition(parents, states, (1,) * len(states))

        return list(map(partition, self.parents, (self.weights.sum(axis=axis) for axis in (2, 1))))


def rule_routes(
    joint: JointStates, rule: BestOf, n: int, tolerance: Fraction
) -> list[Route[Law[Winners]]]:
    """The routes for a rule that picks among two parent sets of one child; else none."""
    families = [family for candidate in rule.candidates for family in candidate.families]
    if len(families) != 2 or len(rule.candidates) != 2 or families[0].child != families[1].child:
        return []
    pair = Pair.of(joint, families[0].child, [each.parents for each in families], rule.measure, n)
    return pair_routes(pair, tolerance)


def pair_routes(pair: Pair, tolerance: Fraction) -> list[Route[Law[Winners]]]:
    """Chernoff's bound and the likely tables if the families are nested, and the spectrum."""
    width = float(tolerance) * (1 - 1e-6)
    run = partial(_by_spectrum, pair, width)
    spectrum = certified_route("characteristic function", pair.n, run, pair.spectrum_obstacle, 25)
    routes = [spectrum.then(partial(_law, direction(pair.measure) > 0))]
    if not all(pair.has_own):
        weights = pair.weights.reshape(len(pair.weights), -1, pair.weights.shape[-1])
        nested = Nested(weights, pair.measure, pair.n, (min(pair.parents), max(pair.parents)))
        routes[:0] = [each.then(partial(_law, pair.has_own[0])) for each in nested.routes(width)]
    return routes


def _law(first_leads: bool, masses: Masses) -> Law[Winners]:
    """`masses` are about the first family's merit less the second's, or else the reverse."""
    outcomes = [(0,), (0, 1), (1,)] if first_leads else [(1,), (0, 1), (0,)]
    shortened = (Fraction(math.floor(mass * _GRID), _GRID) for mass in masses)
    return BoundedLaw.of(dict(zip(outcomes, shortened, strict=True)))


def _by_spectrum(pair: Pair, tolerance: float, allowance: Allowance) -> Masses | Shortfall:
    """Brackets the difference of the two scores through its characteristic function."""
    score = chances.ScoreBounds(pair.measure, pair.n, pair.partitions(), tolerance)
    # On a lattice the two chances differ, and their doubts add.
    each = tolerance * (0.98 if is_additively_separable(pair.measure) else 0.5)
    (at_most, below), shortfall = score.at_most([Fraction(0), _JUST_BELOW_ZERO], each, allowance)
    masses = Masses(1 - at_most.upper, max(Fraction(0), at_most.lower - below.upper), below.lower)
    if masses.width > tolerance:
        return shortfall or Shortfall("ties keep the bounds wider", float(masses.width))
    return masses


def score_bounds(
    problem: Problem | ModelProblem, tolerance: Fraction, of_rival: bool
) -> chances.ScoreBounds | Shortfall:
    """For a model, its truth or `of_rival`. For a network, the first candidate less any second."""
    measure, n, width = problem.measure, problem.n, math.nextafter(float(tolerance), 0)
    if isinstance(problem, ModelProblem):
        truth, (rival,) = partitions(problem.truth, problem.rivals)
        scored = [rival if of_rival else truth]
        obstacle = chances.obstacle(measure, n, scored[0].cells)
    else:
        families = [family for candidate in problem.candidates for family in candidate.families]
        names = dict.fromkeys(name for candidate in problem.candidates for name in candidate.names)
        joint = JointStates(problem.truth, tuple(names))
        if len(families) > len(problem.candidates) or joint.obstacle:
            reason = joint.obstacle or "a certified distribution needs one child"
            return Shortfall(reason, error=InputError)
        sets = [*(family.parents for family in families), ()]
        pair = Pair.of(joint, families[0].child, sets[:2], measure, n)
        obstacle = pair.spectrum_obstacle
        scored = [] if obstacle else pair.partitions()[: len(families)]
    if obstacle:
        return Shortfall(obstacle, error=InputError)
    return chances.ScoreBounds(measure, n, scored, width)
