"""The chance that more parents score better, between bounds that narrow until they will do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from numpy.typing import NDArray

from exact.engine.certified.memory import fits
from exact.engine.certified.nested.binning import (
    Binning,
    Masses,
    Sorted,
    least_differences,
    sort_tables,
)
from exact.engine.certified.nested.differences import Difference
from exact.engine.certified.nested.one_sided import one_sided, one_sided_cost
from exact.engine.certified.nested.products import transform_size
from exact.engine.certified.nested.states import Means, SharedState, Truncation
from exact.engine.certified.nested.ties import near_ties
from exact.engine.planner import Allowance, Route, Shortfall, certified_route
from exact.errors import argument
from exact.measures import Measure
from exact.runtime import rates
from exact.runtime.budget import Cost
from exact.runtime.caching import cached_property
from exact.scoring.cells import CellMerits, is_additively_separable
from exact.scoring.fixed_point import UNIT, FixedCells, in_units

MOST_ROWS = 100_000
FINEST_TOLERANCE = 1e-10
_MOST_CELLS = 4096
_MOST_TERMS = 250
_MOST_PASSES = 16
_SKIPPED = 0.3  # This is a share of the tolerance.
_ROUNDING = "rounding leaves wider bounds"
_FIRST_BINS = 2048
_PILOT_TABLES = 1e7
_FEWEST_NEAR_TIES = 3000


@dataclass(frozen=True)
class Nested:
    """A family with extra parents against the family without, scored by `measure` on `n` rows.

    `weights` holds whole numbers in proportion to the probabilities, by state of the shared
    parents, state of the extra parents and class. `parents` counts the parents of the smaller
    family and of the larger.

    >>> import numpy as np
    >>> from exact.measures import BIC
    >>> tub_by_asia = Nested(np.array([[[5, 95], [99, 9801]]]), BIC, 1000, (0, 1))
    >>> round(float(tub_by_asia.masses(1e-8, Allowance()).won), 7)
    0.0694993
    """

    weights: NDArray[Any]
    measure: Measure
    n: int
    parents: tuple[int, int]

    def routes(self, tolerance: float) -> list[Route[Masses]]:
        obstacle = not_separable = self._obstacle(tolerance)
        if not is_additively_separable(self.measure):
            not_separable = f"{self.measure.name} is no sum of functions of single counts"
        return [
            certified_route("one-sided", self.n, partial(self.one_sided, tolerance), not_separable),
            certified_route(
                "nested tables", self.n, partial(self.masses, tolerance), obstacle, 1.25
            ),
        ]

    def _obstacle(self, tolerance: float) -> str | None:
        if self.measure.uses_theta or not self.measure.is_local:
            return f"the measure {self.measure.name} has no certified bounds"
        if self.n > MOST_ROWS:
            return f"certified bounds reach N = {MOST_ROWS:,} at most"
        if self.weights.size > _MOST_CELLS:
            return f"certified bounds take at most {_MOST_CELLS:,} cells and classes"
        if tolerance < FINEST_TOLERANCE / 2:
            return _too_fine(_ROUNDING, 100 * FINEST_TOLERANCE).reason
        return None

    def one_sided(self, tolerance: float, allowance: Allowance) -> Masses | Shortfall:
        """Chernoff's bound on the likelier outcome, if it leaves at most `tolerance` open."""
        if not allowance.allows(cost := one_sided_cost(self.means)):
            return _too_fine("the cells are too many", math.inf)
        allowance.spend(cost)
        masses = one_sided(self.means, self.difference, self.n, tolerance / 1000)
        if masses.width > tolerance:
            width = masses.width if masses.width < 0.2 else math.inf
            return _too_fine("neither side nearly always wins", width)
        return masses

    def masses(self, tolerance: float, allowance: Allowance) -> Masses | Shortfall:
        """The masses on which the larger family wins, ties and loses, but for `tolerance`."""
        if self.weights.shape[-1] > 2 and not allowance.is_last:
            # With more than two classes, bounds are seldom in reach unless they are quick.
            allowance = allowance.part(allowance.seconds / 10)
        return _Narrowing(self.means, self.difference, self.n, tolerance, allowance).masses()

    @cached_property
    def difference(self) -> Difference:
        states, extras, classes = self.weights.shape
        smaller, larger = (
            FixedCells(CellMerits(self.measure, self.measure.context(k, q, classes, self.n)))
            for k, q in zip(self.parents, (states, states * extras), strict=True)
        )
        return Difference(larger, smaller, states, extras)

    @cached_property
    def means(self) -> list[Means]:
        """The expected counts in each state of the shared parents that can occur."""
        table = self.weights.tolist()
        whole = sum(weight for state in table for cell in state for weight in cell)
        return [
            [[Fraction(self.n * weight, whole) for weight in cell] for cell in state]
            for state in table
            if any(map(any, state))
        ]


@dataclass(frozen=True)
class _Narrowing:
    """Chooses what to list and how finely to bin. A poor choice only widens the bounds."""

    means: Sequence[Means]
    difference: Difference
    n: int
    tolerance: float
    allowance: Allowance

    def masses(self) -> Masses | Shortfall:
        def cost(tolerance: float) -> Cost:
            return self._listing_cost(self._truncations(_SKIPPED * tolerance))

        planning = rates.work(
            cell_group=sum(len(cell) for state in self.means for cell in state) / 4
        )
        is_wide = (self.difference.extras + 1) * (len(self.means[0][0]) + 1) > _MOST_TERMS
        if is_wide or not fits(self.allowance, planning):
            return _too_fine("the tables have too many cells", 1)
        self.allowance.spend(planning)
        if not fits(self.allowance, cost(self.tolerance)):
            coarser = (self.tolerance * 10**power for power in range(1, 10))
            fitting = (each for each in coarser if each < 0.2 and fits(self.allowance, cost(each)))
            # Only a refusal needs the tolerance that would fit.
            width = next(fitting, 1) if self.allowance.is_last else 1
            return _too_fine("the likely tables are too many", width)
        # What is skipped hides how near a chance is to 0 or 1, so skip less where that is cheap.
        is_cheap = cost(self.tolerance / 300).seconds < 0.03
        return self._from_tables(_SKIPPED * self.tolerance / (300 if is_cheap else 1))

    def _from_tables(self, skipped: float) -> Masses | Shortfall:
        states = self._listed(skipped)
        bins, near, most, last = self._first_bins(states), Masses(), 0, math.inf
        if isinstance(bins, Shortfall):
            return bins
        found = self._sorted(states, bins)
        for _ in range(_MOST_PASSES):
            masses = found.masses.beside(near)
            if masses.width <= self.tolerance:
                return masses
            undecided = found.undecided - float(sum(near))
            unlisted = float(masses.width) - undecided - found.rounding
            room = self.tolerance - found.rounding - min(unlisted, self.tolerance / 2)
            if found.rounding > self.tolerance / 3:
                return _too_fine(_ROUNDING, 3 * found.rounding)
            if undecided <= room:
                skipped *= min(0.5, 0.2 * self.tolerance / unlisted)
                if not fits(self.allowance, self._listing_cost(self._truncations(skipped))):
                    break
                states = self._listed(skipped)
                bins = self._bins(states, states, max(bins.count, _FIRST_BINS))
                found = self._sorted(states, bins)
                continue
            finer = self._finer(bins, states, min(1.2 * undecided / room, 32))
            is_dear = finer.cost(states).seconds > 0.5 + self._tie_cost(states, 1).seconds
            stalled = finer == bins or undecided > last or (is_dear and not most)
            more = max(8 * most, _FEWEST_NEAR_TIES)
            if stalled and bins.margin and fits(self.allowance, self._tie_cost(states, more)):
                self.allowance.spend(self._tie_cost(states, more))
                near, most, last = near_ties(states, self.difference, more), more, math.inf
            elif finer != bins:
                bins, last = finer, undecided * math.sqrt(finer.width / bins.width)
                found = self._sorted(states, bins)
            else:
                break
        return _too_fine("the bounds stay wider", found.masses.beside(near).width)

    def _sorted(self, states: Sequence[SharedState], bins: Binning) -> Sorted:
        self.allowance.spend(self._pass_cost(states, bins))
        return sort_tables(states, bins)

    def _pass_cost(self, states: Sequence[SharedState], bins: Binning) -> Cost:
        tables = sum(state.truncation.tables for state in states)
        return bins.cost(states) + rates.work(binned_table=tables)

    def _first_bins(self, states: Sequence[SharedState]) -> Binning | Shortfall:
        """Bins that should be fine enough, judged from a sample of the tables if they are many."""
        pilots = [state.thinned(state.truncation.tables / _PILOT_TABLES) for state in states]
        bins = self._bins(states, pilots, _FIRST_BINS)
        if len(states) == 1 or all(a is b for a, b in zip(pilots, states, strict=True)):
            return bins
        undecided = sort_tables(pilots, bins).undecided
        finer = self._finer(bins, states, undecided / (0.7 * self.tolerance))
        reached = undecided * finer.width / bins.width
        if reached <= self.tolerance or finer.finest or not bins.margin:
            return finer
        # Atoms do not shrink with the bins, but exact verdicts may yet remove them.
        if sort_tables(pilots, bins.cut_into(_FIRST_BINS // 4)).undecided > 3 * undecided:
            return _too_fine("the bins would be too many", reached / 0.7)
        return finer

    def _bins(
        self, states: Sequence[SharedState], pilots: Sequence[SharedState], count: int
    ) -> Binning:
        threshold = -in_units(self.difference.offset(len(states)))[0]
        rounding_bound = self.difference.rounding(len(states))
        # The margin covers the scores' rounding, what `near_ties` decides, and finding the bins.
        margin = 3 * rounding_bound + len(states) if rounding_bound else 0
        step = 1 if margin else min(self.difference.larger.step, self.difference.smaller.step)
        if len(states) == 1:
            floors = [threshold - margin]
        else:
            floors = [
                least - (0 if pilot is state else (UNIT + abs(least)) // 8)
                for least, pilot, state in zip(
                    least_differences(pilots), pilots, states, strict=True
                )
            ]
        on_lattice = tuple(floor // step * step for floor in floors)
        return Binning(on_lattice, threshold, margin, step).cut_into(count)

    def _finer(self, bins: Binning, states: Sequence[SharedState], factor: float) -> Binning:
        """Bins `factor` times as fine, or as near to that as can be afforded."""
        count = math.ceil(bins.count * factor)
        if len(states) > 2 or not bins.margin:
            count = transform_size(count)
        while count > bins.count and not fits(
            self.allowance, self._pass_cost(states, bins.cut_into(count))
        ):
            count //= 2
        return bins.cut_into(count) if count > bins.count else bins

    def _truncations(self, skipped: float) -> list[Truncation]:
        return [Truncation(each, self.n, skipped / len(self.means)) for each in self.means]

    def _listed(self, skipped: float) -> list[SharedState]:
        truncations = self._truncations(skipped)
        binning = rates.seconds(binned_table=sum(each.tables for each in truncations))
        self.allowance.spend(Cost(self._listing_cost(truncations).seconds - binning))
        return [SharedState.listing(each, self.difference) for each in truncations]

    def _listing_cost(self, truncations: Sequence[Truncation]) -> Cost:
        return sum((each.cost(self.difference.is_separable) for each in truncations), Cost())

    def _tie_cost(self, states: Sequence[SharedState], most: int) -> Cost:
        key_bytes = 300 + 6 * self.n / math.log(self.n + 1)
        levels = most * (2 * len(states) - 1)
        sifting = 64 * 100 * most if len(states) > 2 else 0
        tables = sum(state.truncation.tables for state in states)
        return rates.work(levels * key_bytes + sifting, searched_table=tables, near_tie=levels)


def _too_fine(reason: str, width: Fraction | float) -> Shortfall:
    """The tolerance cannot be met for this `reason`, but one of about `width` can."""
    message = f"no certified bounds this narrow are in reach: {reason}"
    if width < 0.2:
        step = 10 ** math.floor(math.log10(width))
        message += f"; try {argument('tolerance')} {math.ceil(width / step - 1e-3) * step:.1g}"
    return Shortfall(message, float(width))
