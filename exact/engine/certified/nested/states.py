"""One state of the shared parents: its likely tables of counts, and the difference of each.

The state's cells are cut into two halves, each listed in full. A table is a pair of entries, so
only the kernels ever see the tables.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.engine.certified.nested import kernels, likely
from exact.engine.certified.nested.differences import Difference
from exact.engine.certified.nested.kernels import Half
from exact.engine.poisson import poisson_masses
from exact.runtime import rates
from exact.runtime.arrays import Floats, Integers
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.caching import cached_property
from exact.scoring.fixed_point import as_doubles

Means: TypeAlias = Sequence[Sequence[Fraction]]  # Expected counts, by cell and class.
Counts: TypeAlias = NDArray[np.int32]  # By entry, cell and class.

_FEWEST_ENTRIES = 400


@dataclass(frozen=True)
class Truncation:
    """What to list of a state whose cells expect `means` of the `n` rows, losing `skipped`."""

    means: Means
    n: int
    skipped: float

    @cached_property
    def share(self) -> Fraction:
        return sum(self._of(range(len(self.means))), Fraction(0)) / self.n

    @cached_property
    def depth(self) -> float:
        return likely.depth_for(self._of(range(len(self.means))), self.skipped)

    @cached_property
    def totals(self) -> dict[int, float]:
        """The likely numbers of rows, each with the depth that its tables may have."""
        totals, depths = likely.likely_totals(self.share, self.n, self.skipped / 8)
        return dict(zip(totals.tolist(), (self.depth - depths).tolist(), strict=True))

    @cached_property
    def halves(self) -> tuple[list[int], list[int]]:
        """The cells in two groups of about equal size, the smaller first."""
        halves: tuple[list[int], list[int]] = [], []
        for cell in sorted(range(len(self.means)), key=lambda cell: -self._count([cell])):
            min(halves, key=self._count).append(cell)
        first, second = sorted(halves, key=self._count)
        return first, second

    @cached_property
    def tables(self) -> float:
        thinning = max(math.sqrt(1 - self.share), 1 / math.sqrt(2 * self.depth * self.n))
        return self._count(range(len(self.means))) * thinning

    def cost(self, is_separable: bool) -> Cost:
        """The cost of listing the halves and binning the tables once."""
        entries = sum(map(self._count, self.halves))
        spans = sorted(
            len(likely.count_depths(sum(column, Fraction(0)), self.n, self.depth)[0])
            for column in zip(*self.means, strict=True)
        )
        merged = len(self.totals) * math.prod(1.5 * span for span in spans[:-1])
        cells = sum(self._count([cell]) for cell in range(len(self.means)))
        return rates.work(
            entries * (120 + 6 * len(self.means) * len(spans)) + 8 * merged,
            binned_table=self.tables,
            half_entry=entries + merged / 8,
            cell_merit=0 if is_separable else cells + merged,
        )

    def _of(self, cells: Sequence[int]) -> list[Fraction]:
        return [mean for cell in cells for mean in self.means[cell]]

    def _count(self, cells: Sequence[int]) -> float:
        return likely.count_within(self._of(cells), self.n, self.depth)


@dataclass(frozen=True)
class SharedState:
    """The listed tables. `merged[total]` holds the smaller family's scores, by place."""

    truncation: Truncation
    halves: tuple[Half, Half]
    counts: tuple[Counts, Counts]
    merged: dict[int, Floats]

    @classmethod
    def listing(cls, truncation: Truncation, difference: Difference) -> Self:
        left, right = (_listed(truncation, cells, difference) for cells in truncation.halves)
        sums = [entries.counts.sum(axis=1) for entries in (left, right)]
        lows = [each.min(axis=0) for each in sums]
        corner = lows[0] + lows[1]
        spans = sums[0].max(axis=0) + sums[1].max(axis=0) - corner + 1
        # The total fixes one class's count; leaving out the widest keeps the scores few.
        *free, fixed = np.argsort(spans).tolist()
        strides = np.array([math.prod(spans[free[at + 1 :]]) for at in range(len(free))], np.int64)
        box = np.zeros((math.prod(spans[free]), len(spans)), np.int64)
        box[:, free] = np.arange(len(box))[:, None] // strides % spans[free] + corner[free]
        taken, merged = box.sum(axis=1), {}
        assert len(box) < 1 << 32
        for total in truncation.totals:
            checkpoint()
            box[:, fixed] = total - taken
            merged[total] = np.zeros(len(box))
            merged[total][taken <= total] = as_doubles(
                difference.smaller.of_cells(box[taken <= total])
            )
        (ours, our_counts), (theirs, their_counts) = (
            entries.as_half((each - low)[:, free] @ strides)
            for entries, each, low in zip((left, right), sums, lows, strict=True)
        )
        return cls(truncation, (ours, theirs), (our_counts, their_counts), merged)

    @cached_property
    def operations(self) -> int:
        """The most roundings on the way from the Poisson chances to the sum of a row's bins."""
        left, right = (np.diff(half.starts) for half in self.halves)
        tables = int(np.convolve(np.trim_zeros(left), np.trim_zeros(right)).max())
        return tables + 5 * sum(map(len, self.truncation.means))

    def binned(self, total: int, floor: int, width: int, count: int) -> tuple[Floats, int]:
        """Poisson masses of the tables with `total` rows, in bins of `width` units from `floor`.

        Before the `count` bins comes the mass below them, and after them the mass above. The
        least difference is returned too.
        """
        bins = np.zeros(count + 2)
        depth, merged = self.truncation.totals[total], self.merged[total] + floor
        least = kernels.bin_tables(*self.halves, total, depth, merged, 1 / width, bins)
        return bins, int(least) + floor

    def thinned(self, stride: float) -> Self:
        """A rough stand-in with a `stride`-th of the tables, for choosing the bins."""
        left, right = self.halves
        stride = min(stride, len(left.masses) / _FEWEST_ENTRIES)
        if stride <= 1:
            return self
        # Steps of the golden ratio spread evenly over the totals and the depths alike.
        kept = np.flatnonzero(np.arange(len(left.masses)) * 0.6180339887 % 1 < 1 / stride)
        starts, masses = np.searchsorted(kept, left.starts), left.masses[kept] * stride
        few = Half(starts, left.depths[kept], masses, left.scores[kept], left.places[kept])
        return replace(self, halves=(few, right))


@dataclass(frozen=True)
class _Entries:
    counts: Counts
    depths: Floats
    masses: Floats
    scores: Integers

    @classmethod
    def nothing(cls, cells: int, classes: int) -> Self:
        counts = np.zeros((1, cells, classes), np.int32)
        return cls(counts, np.zeros(1), np.ones(1), np.zeros(1, np.int64))

    def beside(self, other: "_Entries", axis: int, depth: float) -> "_Entries":
        """The likely pairs of entries: more cells on axis 1, or more classes on axis 2."""
        checkpoint()
        i, j = likely.pairs_within(self.depths, other.depths, depth)
        return _Entries(
            np.concatenate([self.counts[i], other.counts[j]], axis),
            self.depths[i] + other.depths[j],
            self.masses[i] * other.masses[j],
            self.scores[i] + other.scores[j],
        )

    def as_half(self, places: Integers) -> tuple[Half, Counts]:
        totals = self.counts.sum(axis=(1, 2))
        order = np.lexsort((self.depths, totals))
        starts = np.searchsorted(totals[order], np.arange(totals.max() + 2))
        depths, masses, scores = self.depths[order], self.masses[order], self.scores[order]
        half = Half(starts, depths, masses, as_doubles(scores), places[order].astype(np.uint32))
        return half, self.counts[order]


def _listed(truncation: Truncation, cells: list[int], difference: Difference) -> _Entries:
    half = _Entries.nothing(0, len(truncation.means[0]))
    for cell in cells:
        entries = _Entries.nothing(1, 0)
        for mean in truncation.means[cell]:
            counts, depths = likely.count_depths(mean, truncation.n, truncation.depth)
            masses = poisson_masses(mean, int(counts[0]), int(counts[-1]))
            one = _Entries(counts.astype(np.int32)[:, None, None], depths, masses, 0 * counts)
            entries = entries.beside(one, 2, truncation.depth)
        kept = entries.counts.sum(axis=(1, 2)) <= truncation.n
        listed = entries.counts[kept]
        scores = difference.larger.of_cells(listed[:, 0])
        entries = _Entries(listed, entries.depths[kept], entries.masses[kept], scores)
        half = half.beside(entries, 1, truncation.depth)
    return half
