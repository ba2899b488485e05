"""The compiled loops. Sums of masses may be reordered, which the error bounds allow for."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.runtime.arrays import Floats, Integers
from exact.runtime.compiling import compiled

FAR = (
    2.0**53
)  # Beyond every difference. Scores are whole numbers below it, so their sums are exact.
_BLOCK = 16
_kernel = compiled(fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")


class Half(NamedTuple):
    """The likely counts of some of a state's cells, by total and then from likeliest to least.

    Those with the total t are at starts[t]:starts[t + 1]. A depth is −ln of a mass over the
    largest mass. The `places` of two halves add up to the place of their merged cell's score.
    """

    starts: Integers
    depths: Floats
    masses: Floats
    scores: Floats
    places: NDArray[np.uint32]


@compiled(fastmath={"nnan", "nsz"}, error_model="numpy")
def bin_tables(
    left: Half, right: Half, total: int, depth: float, merged: Floats, scale: float, bins: Floats
) -> float:
    """Add the mass of each table with `total` rows to bin 1 + ⌊difference · scale⌋.

    The first bin and the last take all that lies beyond them.
    """
    last, least = len(bins) - 1.0, FAR
    depths, masses, scores, places = right.depths, right.masses, right.scores, right.places
    chosen = np.empty(len(masses), np.uint32)
    for ours in range(max(0, total + 2 - len(right.starts)), min(total + 1, len(left.starts) - 1)):
        start, stop = right.starts[total - ours], right.starts[total - ours + 1]
        for i in range(left.starts[ours], left.starts[ours + 1]):
            while stop > start and depths[stop - 1] + left.depths[i] > depth:
                stop -= 1
            if stop == start:
                break
            score, mass, place = left.scores[i], left.masses[i], np.uint64(left.places[i])
            # Two loops take half the time of one, whose loads would wait for its stores.
            for step in range(np.uint64(stop - start)):
                j = np.uint64(start) + step
                difference = score + scores[j] - merged[place + places[j]]
                least = min(least, difference)
                chosen[step] = np.int32(min(max(difference * scale + 1.0, 0.0), last))
            for step in range(np.uint64(stop - start)):
                bins[chosen[step]] += mass * masses[np.uint64(start) + step]
    return least


@_kernel
def find_tables(
    left: Half, right: Half, total: int, depth: float, merged: Floats, most: float, found: Integers
) -> int:
    """Count the tables with `total` rows and |difference| ≤ `most`, and list those that fit."""
    count = 0
    for ours in range(max(0, total + 2 - len(right.starts)), min(total + 1, len(left.starts) - 1)):
        for i in range(left.starts[ours], left.starts[ours + 1]):
            for j in range(right.starts[total - ours], right.starts[total - ours + 1]):
                if left.depths[i] + right.depths[j] > depth:
                    break
                difference = (
                    left.scores[i] + right.scores[j] - merged[left.places[i] + right.places[j]]
                )
                if abs(difference) <= most:
                    if count < len(found):
                        found[count, 0], found[count, 1], found[count, 2] = i, j, int(difference)
                    count += 1
    return count


@_kernel
def mass_below(first: Floats, second: Floats, lower: int) -> tuple[float, float]:
    """The mass of pairs of bins whose numbers sum to less than `lower`, and than their count."""
    count = len(first)
    below_lower = below_count = short = long = 0.0
    for at in range(count):
        long += second[at]
        below_count += first[count - 1 - at] * long
        if at < lower:
            short += second[at]
            below_lower += first[lower - 1 - at] * short
    return below_lower, below_count


@_kernel
def convolve_rows(
    first: Floats, second: Floats, skipped: int, start: int, stop: int, product: Floats
) -> None:
    """product[k] = Σ first[i]·second[k + skipped − i], in the complex columns `start` to `stop`.

    Each array has the axes row, real or imaginary part, and column.
    """
    ours, theirs = np.empty((_BLOCK, 2, len(first))), np.empty((_BLOCK, 2, len(second)))
    sums, last = np.empty((_BLOCK, 2, len(product))), len(second) - 1
    for block in range(start, stop, _BLOCK):
        width = min(_BLOCK, stop - block)
        for part in range(2):
            for row in range(len(first)):
                for column in range(width):
                    ours[column, part, row] = first[row, part, block + column]
            for row in range(len(second)):
                for column in range(width):
                    theirs[column, part, last - row] = second[row, part, block + column]
        for column in range(width):
            for row in range(len(product)):
                total = row + skipped
                low, high = max(0, total - last), min(len(first), total + 1)
                real = imaginary = 0.0
                for step in range(np.uint64(max(0, high - low))):
                    i, j = np.uint64(low) + step, np.uint64(last - total + low) + step
                    a, b = ours[column, 0, i], ours[column, 1, i]
                    c, d = theirs[column, 0, j], theirs[column, 1, j]
                    real += a * c - b * d
                    imaginary += a * d + b * c
                sums[column, 0, row], sums[column, 1, row] = real, imaginary
        for part in range(2):
            for row in range(len(product)):
                for column in range(width):
                    product[row, part, block + column] = sums[column, part, row]
