"""One edge's chance at one N, by the strongest method that is quick, or by the one asked for."""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact.analysis.choice.chances import CONFIDENCE, Accuracy, Chance
from exact.analysis.edges.listing import Edge
from exact.engine.certified.nested.chance import nested_chance
from exact.engine.certified.rounding import ToleranceError
from exact.engine.patterns.winners import Listing
from exact.errors import BudgetError
from exact.graphs.dag import Dag
from exact.measures import Measure
from exact.networks.factors import Array
from exact.networks.truths import Truth
from exact.problems import Problem
from exact.results import Method
from exact.runtime.budget import current_limits
from exact.runtime.caching import cached_property
from exact.sampling.intervals import proportion
from exact.sampling.simulation.counts import sampled_winners
from exact.values import Enclosure, Estimate, enclose

_SECONDS_FOR_EXACT = 0.1
_WITH, _TIE = (0,), (0, 1)


@dataclass(frozen=True)
class EdgeQuestion:
    """Does `measure` score the child better with `edge` than without, on rows from `truth`?

    Unless a method is fixed, bounds that would take over `seconds` give way to sampling.
    """

    truth: Truth
    edge: Edge
    measure: Measure
    seconds: float

    def chance(self, n: int, accuracy: Accuracy) -> Chance:
        """The chance on `n` rows, a tie counting half. Its type tells the method."""
        method = accuracy.method
        try:
            if method is Method.EXACT or (
                not method and self._is_quick(n, None, _SECONDS_FOR_EXACT)
            ):
                shares = self._listing(n).exact()
                return shares.get(_WITH, Fraction(0)) + shares.get(_TIE, Fraction(0)) / 2
            if method is Method.CERTIFIED:
                return self._certified(n, accuracy.tolerance, math.inf)
            if not method:
                with suppress(ToleranceError):
                    return self._certified(n, accuracy.tolerance, self.seconds)
            return self.sampled(n, accuracy.runs, accuracy.seed)
        except BudgetError as error:
            raise BudgetError(f"{self.edge}: {error}") from None

    def sampled(self, n: int, runs: int, seed: int) -> Estimate:
        wins = sampled_winners(self._problem(n), runs, seed)
        # A coin settles each tie, so that the count is binomial and its interval exact.
        hits = wins[_WITH] + int(np.random.default_rng(seed).binomial(wins[_TIE], 0.5))
        return proportion(hits, runs, CONFIDENCE)

    def _certified(self, n: int, tolerance: Fraction, seconds: float) -> Enclosure:
        parents = len(self.edge.others), len(self.edge.others) + 1
        try:
            found = nested_chance(self._weights, self.measure, n, parents, tolerance, seconds)
        except ToleranceError:
            if not self._is_quick(n, tolerance, seconds):
                raise
            bounds = self._listing(n).certified(tolerance)
            lower = bounds.lower.get(_WITH, Fraction(0)) + bounds.lower.get(_TIE, Fraction(0)) / 2
            return enclose(lower, min(Fraction(1), lower + bounds.missing))
        return found.probability

    @cached_property
    def _weights(self) -> Array:
        joint = self.truth.weights([*self.edge.others, self.edge.parent, self.edge.child])
        return joint.reshape(-1, *joint.shape[-2:])

    def _is_quick(self, n: int, tolerance: Fraction | None, seconds: float) -> bool:
        cost = self._listing(n).cost(n, tolerance)
        return cost.seconds <= seconds and current_limits().allow(cost)

    def _listing(self, n: int) -> Listing:
        return Listing(self._problem(n))

    def _problem(self, n: int) -> Problem:
        candidates = tuple(Dag([family]) for family in self.edge.families)
        return Problem(self.truth, candidates, self.measure, n)


def method_of(chance: Chance) -> Method:
    if isinstance(chance, Fraction):
        return Method.EXACT
    return Method.CERTIFIED if isinstance(chance, Enclosure) else Method.SAMPLED


def ends(chance: Chance) -> tuple[Fraction, Fraction]:
    """The least and the most that the chance is known, or with a sample believed, to be."""
    if isinstance(chance, Fraction):
        return chance, chance
    return Fraction(chance.lower), Fraction(chance.upper)
