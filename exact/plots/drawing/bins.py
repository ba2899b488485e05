"""A score's levels along an axis: each in a place of its own, or gathered into bins."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from exact.plots.drawing.canvas import literal
from exact.results import readable
from exact.runtime.arrays import Floats
from exact.values import Value, approximate_text

_MOST_TICKS = 11
_DECADES_FOR_LOGARITHMS = 2
_UNSEEN_TAIL = 1e-6
_LARGEST = 10**300


@dataclass(frozen=True)
class Bins:
    """Level i of the ascending `levels` lies at `places[i]`, in the bin `of_level[i]`.

    On a logarithmic axis a score of 0 has the first bin to itself.
    """

    levels: Sequence[Value]
    places: Floats
    edges: Floats
    of_level: NDArray[np.intp]
    by_rank: bool = False
    logarithmic: bool = False

    @staticmethod
    def ranked(levels: Sequence[Value]) -> "Bins":
        """Evenly spaced, whatever their values."""
        ranks = np.arange(len(levels))
        return Bins(
            levels,
            ranks.astype(float),
            np.arange(-0.5, len(levels), dtype=float),
            ranks,
            by_rank=True,
        )

    @staticmethod
    def of(levels: Sequence[Value], most: int, masses: Floats | None = None) -> "Bins":
        """About `most` bins of one width, over the score or its logarithm.

        With more levels than that, tails whose `masses` could not be seen join the end bins.
        """
        logarithmic = _spans_decades(levels)
        zeros = int(logarithmic and levels[0] == 0)
        places = np.array([log10(v) if logarithmic else float(v) for v in levels[zeros:]])
        shown = places
        if masses is not None and len(places) > most:
            below = np.cumsum(masses[zeros:])
            ends = np.searchsorted(below, below[-1] * np.array([_UNSEEN_TAIL, 1 - _UNSEEN_TAIL]))
            shown = places[ends[0] : ends[1] + 1]
        edges = _edges(shown, most)
        of_level = np.searchsorted(edges, places).clip(1, len(edges) - 1) - 1
        if zeros:
            width, added = edges[1] - edges[0], max(2, len(edges) // 8)
            edges = np.concatenate([edges[0] - width * np.arange(added, 0, -1), edges])
            places = np.concatenate([[edges[0] + width / 2], places])
            of_level = np.concatenate([[0], of_level + added])
        return Bins(levels, places, edges, of_level, logarithmic=logarithmic)

    def __len__(self) -> int:
        return len(self.edges) - 1

    @property
    def centres(self) -> Floats:
        return (self.edges[:-1] + self.edges[1:]) / 2

    @property
    def merges(self) -> bool:
        """Whether some bin holds several levels."""
        return bool((np.diff(self.of_level) == 0).any())

    def label(self, axis: Axis, name: str) -> None:
        if self.by_rank:
            ticks = range(0, len(self), math.ceil(len(self) / _MOST_TICKS))
            words = [readable(self.levels[tick]) for tick in ticks]
            if max(map(len, words)) > 7:
                words = [approximate_text(self.levels[tick], 4) for tick in ticks]
            axis.set_ticks(ticks, words)
            name += " (each possible level, in order)"
        elif self.logarithmic:
            name = f"log₁₀ {name}"
            if self.levels[0] == 0:
                low, high = self.edges[self.of_level[1]], self.edges[-1]
                marks = [t for t in MaxNLocator(7).tick_values(low, high) if low <= t <= high]
                words = [f"{mark:g}".replace("-", "−") for mark in marks]
                axis.set_ticks([self.places[0], *marks], ["−∞", *words])
        else:
            whole = (self.places % 1 == 0).all()
            locator = MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1)
            axis.set_major_locator(locator)
        axis.set_label_text(literal(name))


def log10(value: Any) -> float:
    """Also for a rational beyond the range of floats."""
    if not value:
        return -math.inf
    if isinstance(value, Fraction):
        return math.log10(value.numerator) - math.log10(value.denominator)
    return math.log10(value)


def _spans_decades(levels: Sequence[Value]) -> bool:
    """Whether these look like products: far apart in size, and not counts of anything."""
    if levels[0] < 0 or levels[-1] == 0 or not all(isinstance(v, Fraction) for v in levels):
        return False
    if not Fraction(1, _LARGEST) < levels[-1] < _LARGEST:
        return True
    decades = log10(levels[-1]) - log10(levels[0] or levels[1])
    return decades > _DECADES_FOR_LOGARITHMS and not _step(np.array(list(map(float, levels))))


def _step(places: Floats) -> float | None:
    """The spacing of `places`, if they fill most of an even grid."""
    gaps = np.diff(places)
    step = float(gaps.min()) if len(gaps) else 1.0
    if places[-1] - places[0] > 4 * len(places) * step or not step:
        return None
    return step if np.allclose(gaps / step, np.rint(gaps / step)) else None


def _edges(places: Floats, most: int) -> Floats:
    """Bins over an even grid hold equally many of its points, or they would show false stripes."""
    span = places[-1] - places[0]
    step = _step(places) or span / (most - 1) or 1.0
    points = round(span / step) + 1
    per_bin = math.ceil(points / most)
    return np.asarray(places[0] + step * (per_bin * np.arange(-(-points // per_bin) + 1) - 0.5))
