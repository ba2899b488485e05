"""The masses that surely win and surely lose, when each state's difference is put in a bin."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, Self

import numpy as np

from exact.engine.certified.nested import kernels, likely
from exact.engine.certified.nested.products import BinnedLaw, multiplied, transform_size
from exact.engine.certified.nested.states import SharedState
from exact.engine.poisson import chance_of_rows
from exact.runtime import rates
from exact.runtime.arrays import Floats
from exact.runtime.budget import Cost
from exact.runtime.workers import on_threads
from exact.scoring.fixed_point import OutOfRangeError

_ROUNDOFF = Fraction(1, 1 << 53)
_UNDERFLOW = Fraction(1, 1 << 100)
_WIDEST = 1 << 49  # Within this many units, finding a bin by a float product errs by under one.


class Masses(NamedTuple):
    """Lower bounds on the chances that the difference is above, at and below 0."""

    won: Fraction = Fraction(0)
    tied: Fraction = Fraction(0)
    lost: Fraction = Fraction(0)

    def beside(self, other: "Masses") -> "Masses":
        """The bounds for the union of two disjoint sets of datasets."""
        return Masses(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))

    @property
    def width(self) -> Fraction:
        return 1 - sum(self, Fraction(0))


@dataclass(frozen=True)
class Binning:
    """Bins of `width` units that count from each state's floor.

    The states' differences tie if they sum to `threshold`. Nothing is sure within `margin` of it.
    If `margin` is 0, the differences and floors are multiples of `step`, and the width is a
    power of 2.
    """

    floors: tuple[int, ...]
    threshold: int
    margin: int
    step: int
    width: int = 1

    def cut_into(self, count: int) -> Self:
        """The same range in at most `count` bins."""
        if self.reach > _WIDEST:
            raise OutOfRangeError
        width = max(self.reach // count + 1, self._least_width)
        return replace(self, width=width if self.margin else 1 << (width - 1).bit_length())

    @property
    def reach(self) -> int:
        return self.threshold + self.margin - sum(self.floors)

    @property
    def finest(self) -> bool:
        return self.width <= self._least_width

    @property
    def count(self) -> int:
        """Bin numbers that sum to this or more surely win."""
        return max(0, self.reach // self.width + 1)

    @property
    def losing(self) -> int:
        """Bin numbers that sum to less than this surely lose."""
        cut_off = len(self.floors) * (self.width - self.step)
        return max(0, -((cut_off + 2 * self.margin - self.reach) // self.width))

    @property
    def _least_width(self) -> int:
        return max(self.step, self.margin // (2 * len(self.floors)))

    def cost(self, states: Sequence[SharedState]) -> Cost:
        """The cost of combining the states, beyond that of going through their tables."""
        rows = max(len(state.merged) for state in states)
        if len(states) <= 2:
            return rates.work(32.0 * self.count, bin=rows * self.count)
        size = transform_size(max(self.count, 2))
        points = (len(states) - 2) * size * rows
        memory = rows * (56 * size + 28 * self.count)
        return rates.work(memory, bin_product=points * rows, bin=points * size.bit_length())


class Sorted(NamedTuple):
    """What one pass proves. The floats are for choosing the next pass."""

    masses: Masses
    undecided: float
    rounding: float


def least_differences(states: Sequence[SharedState]) -> list[int]:
    """The least difference of each state's listed tables."""

    def least(state: SharedState) -> int:
        differences = on_threads(
            lambda total: state.binned(total, 0, 1, 0)[1], [*state.merged], "rows"
        )
        return min(differences)

    return [least(state) for state in states]


def sort_tables(states: Sequence[SharedState], bins: Binning) -> Sorted:
    """Sort the datasets whose tables are all listed into won, lost and undecided."""
    error = 0
    if len(states) == 1:
        n = states[0].truncation.n
        row, _ = states[0].binned(n, bins.floors[0], bins.width, bins.count)
        sums = [(row[: 1 + bins.losing].sum(), row[:-1].sum(), row.sum())]
    else:
        sums, error = _paired(states, bins)
    lost, not_won, listed = (Fraction(math.fsum(each)) for each in zip(*sums, strict=True))
    steps = sum(state.operations + state.truncation.n for state in states) + 2 * bins.count + 32
    lost, not_won, listed, rounding = conditioned(
        (lost, not_won, listed), states[0].truncation.n, steps, error
    )
    won, between = max(Fraction(0), listed - not_won - 2 * rounding), not_won - lost
    if bins.margin == 0 and bins.finest:
        masses = Masses(
            won, max(Fraction(0), between - 2 * rounding), max(Fraction(0), lost - rounding)
        )
        return Sorted(masses, 0, float(5 * rounding))
    masses = Masses(won, Fraction(0), max(Fraction(0), lost - rounding))
    return Sorted(masses, float(between), float(3 * rounding))


def conditioned(
    masses: Sequence[Fraction], n: int, steps: int, error: int = 0
) -> tuple[Fraction, ...]:
    """Poisson `masses` as chances given `n` rows, and last a bound on the error of each.

    Each is a sum of positive terms that were rounded at most `steps` times, apart from an
    absolute `error` in units of 2^−53.
    """
    exactly_n = Fraction(chance_of_rows(n))
    rounding = Fraction(101, 100) * (steps + 4 + error / exactly_n) * _ROUNDOFF + _UNDERFLOW
    assert rounding < Fraction(1, 1000)  # The factor above then covers all products of errors.
    return (*(mass / exactly_n for mass in masses), rounding)


def _paired(
    states: Sequence[SharedState], bins: Binning
) -> tuple[list[tuple[float, float, float]], int]:
    """For each way to share the rows between two groups of states: lost, not won and listed."""
    n, count = states[0].truncation.n, bins.count
    placed = sorted(
        zip(states, bins.floors, strict=True), key=lambda pair: pair[0].truncation.share
    )
    # The largest state stands alone if one must, since it would cost the most to multiply.
    groups = placed[-1::-2][::-1], placed[-2::-2][::-1]
    if len(states) == 3:
        groups = placed[2:], placed[:2]
    ours, theirs = (_law(group, bins) for group in groups)

    def pair(total: int) -> tuple[float, float, float]:
        (first, our_mass), (second, their_mass) = ours.row(total), theirs.row(n - total)
        return *kernels.mass_below(
            first[:count], second[:count], bins.losing
        ), our_mass * their_mass

    totals = [total for total in ours.totals if n - total in theirs.totals]
    return [(0, 0, 0), *on_threads(pair, totals, "rows")], ours.error + theirs.error


@dataclass(frozen=True)
class _StateLaw:
    """One state's binned law, a row at a time. Tables below the floor are left out."""

    state: SharedState
    floor: int
    bins: Binning
    error: int = 0

    @property
    def totals(self) -> range:
        return range(min(self.state.merged), max(self.state.merged) + 1)

    def row(self, total: int) -> tuple[Floats, float]:
        row, _ = self.state.binned(total, self.floor, self.bins.width, self.bins.count)
        return row[1:-1], row[1:].sum()

    def stored(self) -> BinnedLaw:
        bins, masses = np.zeros((len(self.totals), max(self.bins.count, 2))), []
        for at, (row, mass) in enumerate(on_threads(self.row, self.totals, "rows")):
            bins[at, : len(row)] = row
            masses.append(mass)
        return BinnedLaw(self.totals.start, bins, np.array(masses))


def _law(group: Sequence[tuple[SharedState, int]], bins: Binning) -> _StateLaw | BinnedLaw:
    first, *others = (_StateLaw(state, floor, bins) for state, floor in group)
    if not others:
        return first
    law, share = first.stored(), first.state.truncation.share
    for other in others:
        truncation = other.state.truncation
        share += truncation.share
        totals, _ = likely.likely_totals(share, truncation.n, truncation.skipped / 8)
        law = multiplied(law, other.stored(), range(totals[0], totals[-1] + 1))
    return law
