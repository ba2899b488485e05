"""The chance that more parents score better, between bounds that narrow until they will do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from numpy.typing import NDArray

from exact.engine.certified.nested.binning import Binning, Masses, least_differences, sort_tables
from exact.engine.certified.nested.differences import Difference
from exact.engine.certified.nested.one_sided import one_sided
from exact.engine.certified.nested.products import transform_size
from exact.engine.certified.nested.spectral import from_spectrum
from exact.engine.certified.nested.states import Means, SharedState, Truncation
from exact.engine.certified.nested.ties import near_ties
from exact.engine.certified.rounding import ToleranceError
from exact.errors import BudgetError, InputError, argument
from exact.measures import Measure
from exact.runtime.budget import Cost, checkpoint, current_limits, job
from exact.scoring.cells import CellMerits
from exact.scoring.fixed_point import UNIT, FixedCells, in_units
from exact.values import Enclosure, enclose

MOST_ROWS = 100_000
FINEST_TOLERANCE = 1e-10
_MOST_BYTES = 1.6e9
_MOST_CELLS = 4096
_MOST_TERMS = 250
_MOST_PASSES = 16
_SKIPPED = 0.3  # Of the tolerance.
_ROUNDING = "rounding leaves wider bounds"
_FIRST_BINS = 2048
_PILOT_TABLES = 1e7
_FEWEST_NEAR_TIES = 3000
_SECONDS_PER_NEAR_TIE = 2e-5
_SECONDS_PER_SEARCHED_TABLE = 3e-9


class NestedChance(NamedTuple):
    """The chance that the larger family wins, a tie counting half; and the three outcomes'."""

    probability: Enclosure
    alone: Enclosure
    tie: Enclosure
    lost: Enclosure


@job()
def nested_chance(
    weights: NDArray[Any],
    measure: Measure,
    n: int,
    parents: tuple[int, int],
    tolerance: Fraction | float = 1e-4,
    seconds: float = math.inf,
) -> NestedChance:
    """Proved bounds on the chance that a family scores better with extra parents than without.

    `weights` holds whole numbers in proportion to the probabilities, by state of the shared
    parents, state of the extra parents and class. `measure` scores both families on `n` rows.
    `parents` counts the parents of the smaller family and of the larger. The bounds are at most
    `tolerance` apart.

    Raises ToleranceError, which names a tolerance that can be met if there is one, when a step's
    forecast is past `seconds` or the budget, or if the measure has no certified bounds.

    >>> import numpy as np
    >>> from exact.measures import BIC
    >>> tub_by_asia = np.array([[[5, 95], [99, 9801]]])
    >>> chance = nested_chance(tub_by_asia, BIC, 1000, (0, 1), 1e-8).probability
    >>> round(float(chance.lower), 7), round(float(chance.upper), 7)
    (0.0694993, 0.0694993)
    """
    states, extras, classes = weights.shape
    if measure.uses_theta or not measure.is_local:
        raise ToleranceError(f"the measure {measure.name} has no certified bounds")
    if n > MOST_ROWS:
        raise ToleranceError(f"certified bounds reach N = {MOST_ROWS:,} at most")
    if tolerance < FINEST_TOLERANCE:
        raise _TooFineError(_ROUNDING, 100 * FINEST_TOLERANCE)
    if weights.size > _MOST_CELLS:
        raise ToleranceError(f"certified bounds take at most {_MOST_CELLS:,} cells and classes")
    smaller = FixedCells(CellMerits(measure, measure.context(parents[0], states, classes, n)))
    larger = FixedCells(
        CellMerits(measure, measure.context(parents[1], states * extras, classes, n))
    )
    difference, table = Difference(larger, smaller, states, extras), weights.tolist()
    whole = sum(weight for state in table for cell in state for weight in cell)
    means = [
        [[Fraction(n * weight, whole) for weight in cell] for cell in state]
        for state in table
        if any(map(any, state))
    ]
    allowed = current_limits()
    limit = Cost(min(seconds, allowed.seconds), min(_MOST_BYTES, allowed.gigabytes * 1e9))
    narrowing = _Narrowing(means, difference, n, float(tolerance) * (1 - 1e-6), limit)
    won, tied, lost = narrowing.masses(seconds)
    return NestedChance(
        _between(won + tied / 2, 1 - lost - tied / 2),
        _between(won, 1 - lost - tied),
        _between(tied, 1 - won - lost),
        _between(lost, 1 - won - tied),
    )


@dataclass(frozen=True)
class _Narrowing:
    """Chooses what to list and how finely to bin. A poor choice only widens the bounds."""

    means: Sequence[Means]
    difference: Difference
    n: int
    tolerance: float
    limit: Cost

    def masses(self, seconds: float) -> Masses:
        """By the first route that will do: Chernoff bounds, the tables, or the spectrum."""
        tails = Masses()
        if self.difference.is_separable:
            tails = one_sided(self.means, self.difference, self.n, self.tolerance / 1000)
            if tails.width <= self.tolerance:
                return tails
        try:
            found = self._from_tables(self._skipped())
        except _TooFineError as error:
            width = min(error.width, float(tails.width))
            if self.difference.larger.cells.context.r != 2 or error.reason == _ROUNDING:
                raise _TooFineError(error.reason, width) from None
            try:
                found = from_spectrum(self.means, self.difference, self.n, self.tolerance, seconds)
            except (BudgetError, InputError) as last:
                checkpoint()  # If the whole job's budget is spent, that is the news.
                if width > 10 * self.tolerance and seconds == math.inf:
                    raise ToleranceError(str(last)) from None
                raise _TooFineError(error.reason, width) from None
        return Masses(*map(max, found, tails))

    def _skipped(self) -> float:
        """The mass of the tables to leave out, if the others can be listed."""

        def cost(tolerance: float) -> Cost:
            return self._listing_cost(self._truncations(_SKIPPED * tolerance))

        if (self.difference.extras + 1) * (
            self.difference.larger.cells.context.r + 1
        ) > _MOST_TERMS:
            raise _TooFineError("the tables have too many cells", 1)
        if not self._fits(cost(self.tolerance)):
            coarser = (self.tolerance * 10**power for power in range(1, 10))
            fitting = (each for each in coarser if each < 0.2 and self._fits(cost(each)))
            raise _TooFineError("the likely tables are too many", next(fitting, 1))
        # What is skipped hides how near a chance is to 0 or 1, so skip less where that is cheap.
        is_cheap = cost(self.tolerance / 300).seconds < 0.03
        return _SKIPPED * self.tolerance / (300 if is_cheap else 1)

    def _from_tables(self, skipped: float) -> Masses:
        states = self._listed(skipped)
        bins, near, most, last = self._first_bins(states), Masses(), 0, math.inf
        found = sort_tables(states, bins)
        for _ in range(_MOST_PASSES):
            masses = found.masses.beside(near)
            if masses.width <= self.tolerance:
                return masses
            undecided = found.undecided - float(sum(near))
            unlisted = float(masses.width) - undecided - found.rounding
            room = self.tolerance - found.rounding - min(unlisted, self.tolerance / 2)
            if found.rounding > self.tolerance / 3:
                raise _TooFineError(_ROUNDING, 3 * found.rounding)
            if undecided <= room:
                skipped *= min(0.5, 0.2 * self.tolerance / unlisted)
                if not self._fits(self._listing_cost(self._truncations(skipped))):
                    break
                states = self._listed(skipped)
                bins = self._bins(states, states, max(bins.count, _FIRST_BINS))
                found = sort_tables(states, bins)
                continue
            finer = self._finer(bins, states, min(1.2 * undecided / room, 32))
            is_dear = (
                not most and finer.cost(states).seconds > 0.5 + self._tie_cost(states, 1).seconds
            )
            stalled = finer == bins or undecided > last or is_dear
            more = max(8 * most, _FEWEST_NEAR_TIES)
            if stalled and bins.margin and self._fits(self._tie_cost(states, more)):
                near, most, last = near_ties(states, self.difference, more), more, math.inf
            elif finer != bins:
                bins, last = finer, undecided * math.sqrt(finer.width / bins.width)
                found = sort_tables(states, bins)
            else:
                break
        raise _TooFineError("the bounds stay wider", found.masses.beside(near).width)

    def _first_bins(self, states: Sequence[SharedState]) -> Binning:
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
            raise _TooFineError("the bins would be too many", reached / 0.7)
        return finer

    def _bins(
        self, states: Sequence[SharedState], pilots: Sequence[SharedState], count: int
    ) -> Binning:
        threshold, rounding_bound = (
            -in_units(self.difference.offset(len(states)))[0],
            self.difference.rounding(len(states)),
        )
        # Workspace for the rounding of scores, for what `near_ties` decides, and for finding the bins.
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
        while count > bins.count and not self._fits(bins.cut_into(count).cost(states)):
            count //= 2
        return bins.cut_into(count) if count > bins.count else bins

    def _truncations(self, skipped: float) -> list[Truncation]:
        return [Truncation(each, self.n, skipped / len(self.means)) for each in self.means]

    def _listed(self, skipped: float) -> list[SharedState]:
        return [
            SharedState.listing(truncation, self.difference)
            for truncation in self._truncations(skipped)
        ]

    def _listing_cost(self, truncations: Sequence[Truncation]) -> Cost:
        return sum((each.cost(self.difference.is_separable) for each in truncations), Cost())

    def _tie_cost(self, states: Sequence[SharedState], most: int) -> Cost:
        key_bytes = 300 + 6 * self.n / math.log(self.n + 1)
        levels = most * (2 * len(states) - 1)
        sifting = 64 * 100 * most if len(states) > 2 else 0
        search = sum(state.truncation.tables for state in states) * _SECONDS_PER_SEARCHED_TABLE
        return Cost(search + levels * _SECONDS_PER_NEAR_TIE, levels * key_bytes + sifting)

    def _fits(self, cost: Cost) -> bool:
        return cost.seconds <= self.limit.seconds and cost.bytes <= self.limit.bytes


class _TooFineError(ToleranceError):
    """The tolerance cannot be met for this `reason`, but one of about `width` can."""

    def __init__(self, reason: str, width: Fraction | float) -> None:
        self.reason, self.width = reason, float(width)
        message = f"no certified bounds this narrow are in reach: {reason}"
        if width < 0.2:
            step = 10 ** math.floor(math.log10(width))
            message += f"; try {argument('tolerance')} {math.ceil(width / step - 1e-3) * step:.1g}"
        super().__init__(message)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return ToleranceError, (str(self),)


def _between(lower: Fraction, upper: Fraction) -> Enclosure:
    """The bounds, rounded outward to short fractions."""
    scale = 1 << 60
    lower, upper = (
        Fraction(math.floor(lower * scale), scale),
        Fraction(math.ceil(upper * scale), scale),
    )
    return enclose(lower, upper)
