"""The certified routes for two parent sets of one child, which list no count patterns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact.engine.certified.fourier import chances
from exact.engine.certified.fourier.partitions import Cells, Partition
from exact.engine.certified.nested.binning import Masses
from exact.engine.certified.nested.chance import Nested
from exact.engine.law import BoundedLaw, Law
from exact.engine.planner import Allowance, Route, Shortfall
from exact.measures import Measure
from exact.networks.factors import Array
from exact.networks.joints import JointStates
from exact.results import Method
from exact.rules.best import BestOf, Winners
from exact.runtime import rates
from exact.runtime.budget import Cost
from exact.runtime.caching import cached_property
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

    @cached_property
    def nested(self) -> Nested | None:
        """The larger family against the smaller, if one holds the other."""
        if all(self.has_own):
            return None
        weights = self.weights.reshape(len(self.weights), -1, self.weights.shape[-1])
        return Nested(weights, self.measure, self.n, (min(self.parents), max(self.parents)))

    @property
    def are_independent(self) -> bool:
        """Whether the families' own parents are independent, given the child and the others."""
        ours, theirs = (self.weights.sum(axis=axis, keepdims=True) for axis in (2, 1))
        return bool((self.weights * ours.sum(axis=1, keepdims=True) == ours * theirs).all())

    def partitions(self) -> list[Partition]:
        """How each family divides the rows of a child with two states."""
        whole = int(self.weights.sum())

        def cells(zero: int, one: int) -> Cells:
            return Cells(Fraction(zero + one, whole), Fraction(one, zero + one or 1))

        def partition(parents: int, table: Array) -> Partition:
            states = tuple(tuple(cells(*cell) for cell in state) for state in table.tolist())
            return Partition(parents, states, (1,) * len(states))

        return list(map(partition, self.parents, (self.weights.sum(axis=axis) for axis in (2, 1))))


def pair_routes(
    joint: JointStates, rule: BestOf, n: int, tolerance: Fraction
) -> list[Route[Law[Winners]]]:
    """The routes for a rule that picks among two parent sets of one child; else none."""
    families = [family for candidate in rule.candidates for family in candidate.families]
    if len(families) != 2 or len(rule.candidates) != 2 or families[0].child != families[1].child:
        return []
    pair = Pair.of(joint, families[0].child, [each.parents for each in families], rule.measure, n)
    return [route(pair, tolerance) for route in (OneSided, NestedTables, Spectrum)]


class _PairRoute(Route[Law[Winners]]):
    method = Method.CERTIFIED

    def __init__(self, pair: Pair, tolerance: Fraction) -> None:
        self.what = f"the certified answer at N = {pair.n}"
        self._pair = pair
        self._tolerance = float(tolerance) * (1 - 1e-6)

    def _law(self, masses: Masses | Shortfall, first_leads: bool) -> Law[Winners] | Shortfall:
        """`masses` are about the first family's merit less the second's, or else the reverse."""
        if isinstance(masses, Shortfall):
            return masses
        outcomes = [(0,), (0, 1), (1,)] if first_leads else [(1,), (0, 1), (0,)]
        shortened = (Fraction(math.floor(mass * _GRID), _GRID) for mass in masses)
        return BoundedLaw.of(dict(zip(outcomes, shortened, strict=True)))


class NestedTables(_PairRoute):
    """Lists the likely tables in each state of the common parents."""

    name = "nested tables"

    def obstacle(self) -> str | None:
        nested = self._pair.nested
        return nested.obstacle(self._tolerance) if nested else "neither parent set holds the other"

    def cost(self, n: int) -> Cost:
        return rates.work(route=1.25)

    def run(self, allowance: Allowance) -> Law[Winners] | Shortfall:
        assert self._pair.nested
        if self._pair.weights.shape[-1] > 2 and not allowance.is_last:
            # With more than two classes, bounds are seldom in reach unless they are quick.
            allowance = allowance.part(allowance.seconds / 10)
        return self._law(
            self._pair.nested.masses(self._tolerance, allowance), self._pair.has_own[0]
        )


class OneSided(NestedTables):
    """Chernoff's bound, for nested families of which one nearly always wins."""

    name = "one-sided"

    def obstacle(self) -> str | None:
        if not is_additively_separable(self._pair.measure):
            return f"{self._pair.measure.name} is no sum of functions of single counts"
        return super().obstacle()

    def cost(self, n: int) -> Cost:
        return rates.work(route=1)

    def run(self, allowance: Allowance) -> Law[Winners] | Shortfall:
        assert self._pair.nested
        masses = self._pair.nested.one_sided(self._tolerance, allowance)
        return self._law(masses, self._pair.has_own[0])


class Spectrum(_PairRoute):
    """Brackets the difference of the two scores through its characteristic function."""

    name = "characteristic function"

    def obstacle(self) -> str | None:
        if self._pair.weights.shape[-1] != 2 or not self._pair.are_independent:
            return (
                "these bounds need a child with two states, and parent sets that are nested, or "
                "independent given the child and their common parents"
            )
        return chances.obstacle(self._pair.measure, self._pair.n, int(np.size(self._pair.weights)))

    def cost(self, n: int) -> Cost:
        return rates.work(route=25)

    def run(self, allowance: Allowance) -> Law[Winners] | Shortfall:
        measure, (first, second) = self._pair.measure, self._pair.partitions()
        # On a lattice the two chances differ, and their doubts add.
        each = self._tolerance * (0.98 if is_additively_separable(measure) else 0.5)
        limits = [Fraction(0), _JUST_BELOW_ZERO]
        found = chances.cumulative_chances(
            measure, first, self._pair.n, limits, each, second, allowance
        )
        at_most, below = found.enclosures
        masses = Masses(
            1 - at_most.upper, max(Fraction(0), at_most.lower - below.upper), below.lower
        )
        if masses.width > self._tolerance:
            return found.shortfall or Shortfall("ties keep the bounds wider", float(masses.width))
        return self._law(masses, direction(measure) > 0)
