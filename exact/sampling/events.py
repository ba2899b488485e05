"""The events whose counts are tested. They are chosen from the exact distribution alone.

Pairs of scores find a fault in one place. One model's levels, and regions of many pairs, find a
fault that is spread thin. The three families share the false-alarm rate equally, and so do the
two tails of every event within a family (Bonferroni's correction).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from exact import budget
from exact.io.report import readable
from exact.sampling.rows import Integers
from exact.sampling.tails import rough_at_least
from exact.values import Value

_BANDS = 12
_FAMILIES = 3


@dataclass(frozen=True)
class Family:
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
        return np.array([(float(p), float(1 - p)) for p in self.probabilities]).T

    def rough_p_values(self, hits: Integers, runs: int) -> list[float]:
        yes, no = self.floats
        tails = np.minimum(rough_at_least(hits, runs, yes), rough_at_least(runs - hits, runs, no))
        return list((tails * self.correction).tolist())


class Events:
    """The three families for a joint distribution, given as (truth, rival, probability) rows."""

    def __init__(self, rows: Sequence[tuple[Value, Value, Fraction]]) -> None:
        self.pairs = [(truth, rival) for truth, rival, _ in rows]
        self.levels = [sorted({pair[side] for pair in self.pairs}) for side in (0, 1)]
        self._places = []
        for side, levels in enumerate(self.levels):
            place = {level: index for index, level in enumerate(levels)}
            self._places.append([place[pair[side]] for pair in self.pairs])
        self.row_at = {places: row for row, places in enumerate(zip(*self._places, strict=True))}
        self._probabilities = [probability for _, _, probability in rows]
        self._margins = [
            self._summed(places, len(levels))
            for places, levels in zip(self._places, self.levels, strict=True)
        ]
        self.families = (self._single_pairs(), self._single_levels(), self._regions())

    def _summed(self, bins: Sequence[int], size: int) -> list[Fraction]:
        sums = [Fraction(0)] * size
        for place, probability in zip(bins, self._probabilities, strict=True):
            budget.checkpoint()
            sums[place] += probability
        return sums

    def _single_pairs(self) -> Family:
        def name(row: int) -> str:
            truth, rival = map(readable, self.pairs[row])
            return f"truth = {truth}, rival = {rival}"

        return Family(self._probabilities, name, lambda counts: counts)

    def _single_levels(self) -> Family:
        events = [(who, v) for who, side in (("truth", 0), ("rival", 1)) for v in self.levels[side]]
        places = np.array(self._places)
        return Family(
            [*self._margins[0], *self._margins[1]],
            lambda event: f"{events[event][0]} = {readable(events[event][1])}",
            lambda counts: np.concatenate([_counted(side, counts) for side in places]),
        )

    def _regions(self) -> Family:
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

        return Family(grid.cumsum(0).cumsum(1).ravel().tolist(), name, count)


def _band_tops(margin: Sequence[Fraction]) -> list[int]:
    """The last level of each band. A heavy level ends a band and the one before it."""
    bands = [0, *(int(total * _BANDS) for total in accumulate(margin))]
    crossings = [place for place in range(len(margin)) if bands[place + 1] > bands[place]]
    heavy = [place - 1 for place in crossings if place and margin[place] * _BANDS > 1]
    return sorted({*crossings, *heavy})


def _counted(bins: Integers, counts: Integers, size: int = 0) -> Integers:
    # The weights pass through floats, which hold every count up to 2^53 exactly.
    return np.bincount(bins, counts, size).astype(np.int64)
