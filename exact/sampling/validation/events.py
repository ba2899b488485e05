"""The events whose counts are tested. They are chosen from the exact distribution alone.

Pairs of scores find a fault in one place. One model's levels, and regions of many pairs, find a
fault that is spread thin. The three families share the false-alarm rate equally, and so do the
two tails of every event within a family (Bonferroni's correction).
"""

import math
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from exact.results import readable
from exact.runtime import budget
from exact.runtime.arrays import Integers
from exact.runtime.caching import cached_property
from exact.sampling.validation.tails import rough_at_least
from exact.values import Value
from exact.values.symbolic import Probability, numeric

NO_RIVAL = Fraction(0)
_BANDS = 12
_FAMILIES = 3


@dataclass(frozen=True)
class EventFamily:
    """Events, with their exact probabilities and a way to name each and to count them all."""

    probabilities: Sequence[Fraction]
    name: Callable[[int], str]
    count: Callable[[Integers], Integers]

    @property
    def correction(self) -> int:
        return _FAMILIES * 2 * len(self.probabilities)

    @cached_property
    def floats(self) -> NDArray[np.float64]:
        """Each probability and its complement, which keeps its digits next to 1."""
        yes = np.fromiter(map(float, self.probabilities), float)
        no = 1 - yes
        for event in np.flatnonzero(yes > 0.5).tolist():
            no[event] = float(1 - self.probabilities[event])
        return np.array([yes, no])

    def rough_p_values(self, hits: Integers, runs: int) -> NDArray[np.float64]:
        yes, no = self.floats
        tails = np.minimum(rough_at_least(hits, runs, yes), rough_at_least(runs - hits, runs, no))
        return np.asarray(tails * self.correction)


class Events:
    """The three families for the `rows` of a joint distribution, which are numbered as listed.

    `names` says whose scores they are. With one name, the second score is always `NO_RIVAL`.
    """

    def __init__(
        self,
        rows: Iterable[tuple[Value, Value, Probability]],
        margins: Sequence[Mapping[Value, Probability]],
        names: Sequence[str],
    ) -> None:
        self.names = names
        self.levels = [list(margin) for margin in margins]
        self._margins = [list(map(numeric, margin.values())) for margin in margins]
        self._probabilities: list[Fraction] = []
        truth_place, rival_place = map(_locator, self.levels)
        places = array("q")
        for truth, rival, probability in rows:
            budget.checkpoint()
            places.extend((truth_place(truth), rival_place(rival)))
            self._probabilities.append(numeric(probability))
        self._places = np.array(places).reshape(-1, 2).T
        self._ascending_keys = self._places[0] << 32 | self._places[1]
        self.families = [self._single_pairs(), self._regions()]
        if len(names) > 1:
            self.families.insert(1, self._single_levels())

    def pair(self, row: int) -> tuple[Value, ...]:
        return tuple(self.levels[side][self._places[side, row]] for side in range(len(self.names)))

    def row_at(self, down: int | None, across: int | None = 0) -> int | None:
        """The number of the pair of these places in `levels`; None if it is impossible."""
        if down is None or across is None:
            return None
        key, keys = down << 32 | across, self._ascending_keys
        row = int(keys.searchsorted(key))
        return row if row < len(keys) and keys[row] == key else None

    def _summed(self, bins: Sequence[int], size: int) -> list[Fraction]:
        """Adding numerators over each denominator spares a gcd for every pair."""
        numerators = [Counter[int]() for _ in range(size)]
        for place, probability in zip(bins, self._probabilities, strict=True):
            numerators[place][probability.denominator] += probability.numerator
        common = math.lcm(*set().union(*numerators))
        totals = (
            sum(common // below * above for below, above in each.items()) for each in numerators
        )
        return [Fraction(total, common) for total in totals]

    def describe(self, scores: Sequence[Value]) -> str:
        return ", ".join(
            f"{who} = {readable(v)}" for who, v in zip(self.names, scores, strict=True)
        )

    def _single_pairs(self) -> EventFamily:
        def name(row: int) -> str:
            return self.describe(self.pair(row))

        return EventFamily(self._probabilities, name, lambda counts: counts)

    def _single_levels(self) -> EventFamily:
        events = [(who, v) for who, side in (("truth", 0), ("rival", 1)) for v in self.levels[side]]
        return EventFamily(
            [*self._margins[0], *self._margins[1]],
            lambda event: f"{events[event][0]} = {readable(events[event][1])}",
            lambda counts: np.concatenate([_counted(side, counts) for side in self._places]),
        )

    def _regions(self) -> EventFamily:
        """truth ≤ v and rival ≤ v′, for v and v′ near each twelfth of their distributions."""
        tops = [_band_tops(margin) for margin in self._margins]
        height, width = map(len, tops)
        down, across = map(np.searchsorted, tops, self._places)
        bins = down * width + across
        grid = np.array(self._summed(bins.tolist(), height * width)).reshape(height, width)

        def name(event: int) -> str:
            bounds = [
                f"{who} ≤ {readable(self.levels[side][tops[side][band]])}"
                for side, who, band in ((0, "truth", event // width), (1, "rival", event % width))
                if band < len(tops[side]) - 1
            ]
            return ", ".join(bounds) or "any"

        def count(counts: Integers) -> Integers:
            binned = _counted(bins, counts, height * width).reshape(height, width)
            return binned.cumsum(0).cumsum(1).ravel()

        return EventFamily(grid.cumsum(0).cumsum(1).ravel().tolist(), name, count)


def _locator(levels: Sequence[Value]) -> Callable[[Value], int]:
    """Finds a level's place. The rows repeat the same objects, and hashing a score is slow."""
    by_identity = {id(level): place for place, level in enumerate(levels)}
    by_value = {level: place for place, level in enumerate(levels)}
    return lambda level: by_identity[id(level)] if id(level) in by_identity else by_value[level]


def _band_tops(margin: Sequence[Fraction]) -> list[int]:
    """The last level of each band. A heavy level ends a band and the one before it."""
    bands = [0, *(int(total * _BANDS) for total in accumulate(margin))]
    crossings = [place for place in range(len(margin)) if bands[place + 1] > bands[place]]
    heavy = [place - 1 for place in crossings if place and margin[place] * _BANDS > 1]
    return sorted({*crossings, *heavy})


def _counted(bins: Integers, counts: Integers, size: int = 0) -> Integers:
    # The weights pass through floats, which hold every count up to 2^53 exactly.
    return np.bincount(bins, counts, size).astype(np.int64)
