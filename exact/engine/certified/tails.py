"""The law of a sum of cells' merits, given the class totals, to relative precision.

The cells are independent, and each outcome of one has a *state*, a code of its class counts that
adds as they do. Merits are put in bins, and laws are multiplied. Only positive numbers are added,
so the far tail is known as well as the middle: Lemma S2 of docs/tails.md.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.engine.certified.memory import charge
from exact.engine.certified.rounding import SAFE
from exact.engine.planner import Allowance
from exact.runtime import rates
from exact.runtime.arrays import Floats, Integers
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.caching import cached_property
from exact.runtime.compiling import UNCHECKED, compiled

MOST_STATES = 1 << 24
_BYTES_PER_ENTRY = 32


class Outcomes(NamedTuple):
    """A cell has the class `counts[i]` with chance `masses[i]`, and then about `merits[i]` units.

    A merit is within `error` units, and a mass within so many `roundings`. The outcomes that are
    not listed have the chance `dropped` at most.
    """

    counts: Integers
    merits: Integers
    masses: Floats
    error: int
    roundings: int
    dropped: float = 0.0

    def without(self, slopes: Integers) -> "Outcomes":
        """These outcomes, with so many units taken from the merit for each row of each class."""
        return self._replace(merits=self.merits - self.counts @ slopes)


class Entries(NamedTuple):
    """The `bins` and `masses` from `starts[i]` up to `starts[i + 1]` belong to `states[i]`."""

    states: Integers
    starts: Integers
    bins: Integers
    masses: Floats


class Reach(NamedTuple):
    """A sum in bin K lies from `low` + K·width to `high` + K·width, and K is `top` at most.

    `roundings` and `dropped` are as in `Outcomes`.
    """

    low: int
    high: int
    top: int
    roundings: int
    dropped: float


class Sums(NamedTuple):
    entries: Entries
    reach: Reach


class States:
    """Codes for class counts up to the `most` of each. Two codes add without a carry."""

    def __init__(self, most: Sequence[int], most_rows: float = math.inf) -> None:
        self._shape = [2 * count + 1 for count in most]
        self.size = math.prod(self._shape)
        self._most = most
        self._most_rows = most_rows

    @cached_property
    def is_possible(self) -> NDArray[np.bool_]:
        """For each code, or sum of two, whether its counts are within the limits."""
        counts = np.indices([count + 1 for count in self._most]).reshape(len(self._most), -1).T
        found = np.zeros(self.size, bool)
        found[self.of(counts[counts.sum(axis=1) <= self._most_rows])] = True
        return found

    def of(self, counts: Integers) -> Integers:
        """The code of each row of `counts`. Columns past those of `most` are ignored."""
        columns = tuple(counts.T[: len(self._shape)])
        return np.asarray(np.ravel_multi_index(columns, self._shape), np.int64)


def trend(cell: Outcomes, step: int) -> Integers:
    """The part of a merit that is linear in the class counts, in multiples of `step`.

    Given the class totals it is a constant, so any would be valid. This one keeps the rest small.
    """
    weights = np.sqrt(cell.masses / max(cell.masses.max(), 1e-300)) + 1e-100
    counts = cell.counts - np.average(cell.counts, axis=0, weights=weights**2)
    merits = cell.merits - np.average(cell.merits, weights=weights**2)
    slopes = np.linalg.lstsq(counts * weights[:, None], merits * weights, rcond=1e-6)[0]
    largest = 2.0**56 / (1 + int(cell.counts.max())) / len(slopes)
    return np.asarray(np.rint(np.clip(slopes, -largest, largest) / step), np.int64) * step


def lattice_step(cells: Sequence[Outcomes]) -> int:
    """The greatest power of 2 that divides every merit, or 1 if any was rounded."""
    if any(cell.error for cell in cells):
        return 1
    union = int(np.bitwise_or.reduce(np.concatenate([cell.merits for cell in cells]))) | 1 << 40
    return union & -union


class Binning:
    """Laws in bins of one `width`. Masses below `least` are dropped, and counted as dropped.

    Bin `cap` holds all later bins too. The work is charged to the `allowance`, step by step.
    """

    def __init__(
        self, states: States, width: int, least: float, allowance: Allowance, cap: int = 1 << 62
    ) -> None:
        self.width = width
        self._states = states
        self._least = least
        self._allowance = allowance
        self._cap = cap

    def of_cell(self, cell: Outcomes) -> Sums:
        floor = int(cell.merits.min())
        bins, rests = np.divmod(cell.merits - floor, self.width)
        states = self._states.of(cell.counts)
        order = np.argsort(states)
        starts = np.arange(len(order) + 1)
        bins = np.minimum(bins, self._cap)
        low, high = floor - cell.error, floor + int(rests.max()) + cell.error
        reach = Reach(low, high, int(bins.max()), cell.roundings, cell.dropped)
        return Sums(Entries(states[order], starts, bins[order], cell.masses[order]), reach)

    def of_no_cell(self, classes: int) -> Sums:
        counts = np.zeros((1, classes), np.int64)
        return self.of_cell(Outcomes(counts, counts[:, 0], np.ones(1), 0, 0))

    def product(self, first: Sums, second: Sums) -> Sums:
        """The law of the sum of two independent sums."""
        ours, theirs = first.entries.states, second.entries.states
        self.charge(rates.work(10.0 * self._states.size))
        targets = np.flatnonzero(self._states.is_possible[: ours[-1] + theirs[-1] + 1])
        pair = Pair(self, first, second, targets[targets >= ours[0] + theirs[0]], is_kept=True)
        states, bins, masses, dropped = [], [], [], 0.0
        for state in pair.targets.tolist():
            dense = pair.at(state)
            occupied = np.flatnonzero(dense > 0)
            is_kept = dense[occupied] >= self._least
            dropped += float(dense[occupied[~is_kept]].sum())
            if is_kept.any():
                states.append(state)
                bins.append(occupied[is_kept])
                masses.append(dense[bins[-1]])
        starts = np.cumsum([0, *map(len, bins)])
        entries = Entries(np.array(states), starts, np.concatenate(bins), np.concatenate(masses))
        # The factor 2 covers the rounding of the dropped masses.
        dropped = (pair.reach.dropped + 2 * dropped) * SAFE
        return Sums(entries, pair.reach._replace(top=int(entries.bins.max()), dropped=dropped))

    def reach(self, first: Reach, second: Reach, terms: int) -> Reach:
        return Reach(
            first.low + second.low,
            first.high + second.high,
            min(first.top + second.top, self._cap),
            first.roundings + second.roundings + terms + 1,
            (first.dropped + second.dropped) * SAFE,
        )

    def charge(self, cost: Cost) -> None:
        charge(self._allowance, cost, "the tail of the score")


class Pair:
    """The law of the sum of two independent sums, at each of the states `targets`."""

    def __init__(
        self, binning: Binning, first: Sums, second: Sums, targets: Integers, is_kept: bool = False
    ) -> None:
        self.targets = targets
        self._first, self._second = sorted((first.entries, second.entries), key=_state_count)
        offsets = self._second.states - self._second.states[0]
        matches = len(targets) * len(self._first.states)
        binning.charge(rates.work(4.0 * offsets[-1], bin=matches))
        self._places = np.full(offsets[-1] + 1, -1, np.int32)
        self._places[offsets] = np.arange(len(offsets))
        pairs = _count_pairs(self._first, self._second, self._places, targets)
        self.reach = binning.reach(first.reach, second.reach, int(pairs.max(initial=0)))
        self.pairs = float(pairs.sum())
        bins = self.reach.top + 1
        entries = float(np.minimum(pairs, bins).sum()) * is_kept
        cost = rates.work(
            _BYTES_PER_ENTRY * (entries + bins),
            binned_table=self.pairs,
            array_entry=len(targets) * bins + 10 * entries,
            array_call=2 * len(targets),
        )
        binning.charge(cost)

    def at(self, state: int) -> Floats:
        """The mass of each bin, jointly with this `state`."""
        checkpoint()
        dense = np.zeros(self.reach.top + 1)
        _accumulate(self._first, self._second, self._places, state, dense)
        return dense


def upper_tails(masses: Floats) -> Floats:
    """The mass of each bin and all later ones, and then 0. This takes a rounding for each bin."""
    return np.append(np.cumsum(masses[::-1])[::-1], 0.0)


def _state_count(entries: Entries) -> int:
    return len(entries.states)


@compiled()
def _count_pairs(
    first: Entries, second: Entries, places: NDArray[np.int32], targets: Integers
) -> Integers:
    pairs = np.zeros(len(targets), np.int64)
    for at in range(len(targets)):
        for ours in range(len(first.states)):
            rest = targets[at] - first.states[ours] - second.states[0]
            if 0 <= rest < len(places) and places[rest] >= 0:
                theirs = places[rest]
                length = second.starts[theirs + 1] - second.starts[theirs]
                pairs[at] += (first.starts[ours + 1] - first.starts[ours]) * length
    return pairs


@compiled(**UNCHECKED)
def _accumulate(
    first: Entries, second: Entries, places: NDArray[np.int32], state: int, dense: Floats
) -> None:
    top = len(dense) - 1
    for ours in range(len(first.states)):
        rest = state - first.states[ours] - second.states[0]
        if 0 <= rest < len(places) and places[rest] >= 0:
            start, stop = second.starts[places[rest]], second.starts[places[rest] + 1]
            bins, masses = second.bins[start:stop], second.masses[start:stop]
            for entry in range(first.starts[ours], first.starts[ours + 1]):
                shift, mass = first.bins[entry], first.masses[entry]
                for at in range(len(bins)):
                    dense[np.uint64(min(shift + bins[at], top))] += mass * masses[at]
