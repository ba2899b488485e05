"""The recurrence over subsets (Silander and Myllymäki 2006), in doubles.

`rest[placed]` is the best merit of the variables outside the set `placed`, which may take any
variable in it as a parent. One of them has no other parents, so

    rest[placed] = max over c of (the best merit of c with parents in placed) + rest[placed + c].
"""

import numpy as np
from numpy.typing import NDArray

from exact.rules.optimum.parent_sets import ParentSets, Spread
from exact.runtime.arrays import Floats
from exact.runtime.budget import checkpoint
from exact.runtime.compiling import UNCHECKED, compiled

_BLOCK_BITS = 13  # A block's tables of best parents then fit in a core's cache.
_WORK_PER_CHECKPOINT = 1 << 26


def fill(sets: ParentSets, rest: Floats, spread: Spread) -> None:
    """Fill `rest`, in blocks that share their high bits. A block needs those with one more bit."""
    size = len(sets.starts) - 1
    low = min(size, _BLOCK_BITS)

    def block(high: int) -> None:
        _fill_block(sets, high << low, low, np.empty((size, 1 << low)), rest)

    for count in reversed(range(size - low + 1)):
        highs = [high for high in range(1 << size - low) if high.bit_count() == count]
        list(spread(block, highs, "subsets"))


def contenders(sets: ParentSets, rest: Floats, tolerance: float) -> ParentSets:
    """The sets on some path through the recurrence whose every step is within `tolerance`."""
    is_reached, is_used = np.zeros(len(rest), np.bool_), np.zeros(len(sets.merits), np.bool_)
    is_reached[0] = True
    placed = 0
    while placed < len(rest):
        checkpoint()
        placed = _mark(sets, rest, tolerance, placed, is_reached, is_used)
    kept = np.flatnonzero(is_used)
    return ParentSets(np.searchsorted(kept, sets.starts), sets.parents[kept], sets.merits[kept])


@compiled(**UNCHECKED)
def _fill_block(sets: ParentSets, first: int, low: int, best: Floats, rest: Floats) -> None:
    """Fill the 2^`low` places from `first`. `best[child, at]` is for parents in `first + at`."""
    size, width = best.shape
    block = rest[first : first + width]
    for at in range(width):
        block[at] = -np.inf
    if first + width == len(rest):
        block[width - 1] = 0.0
    for child in range(size):
        if first >> child & 1:
            continue
        own = best[child]
        for at in range(width):
            own[at] = -np.inf
        for at in range(sets.starts[child], sets.starts[child + 1]):
            if not sets.parents[at] & ~(first + width - 1):
                own[sets.parents[at] & (width - 1)] = sets.merits[at]  # Better ones come later.
        for bit in range(low):
            step = np.uint64(1 << bit)
            for start in range(0, width, 2 << bit):
                for at in range(start, start + (1 << bit)):
                    without = np.uint64(at)
                    own[without + step] = max(own[without + step], own[without])
        if child >= low:
            later = rest[first + (1 << child) :]
            for at in range(width):
                block[at] = max(block[at], own[at] + later[at])
    for at in range(width - 1, -1, -1):
        for child in range(low):
            if not at >> child & 1:
                block[at] = max(block[at], best[child, at] + block[at | 1 << child])


@compiled(**UNCHECKED)
def _mark(
    sets: ParentSets,
    rest: Floats,
    tolerance: float,
    placed: int,
    is_reached: NDArray[np.bool_],
    is_used: NDArray[np.bool_],
) -> int:
    """Follow the close steps from `placed` on. Gives the place at which it paused."""
    work = 0
    while placed < len(rest) and work < _WORK_PER_CHECKPOINT:
        for child in range(len(sets.starts) - 1 if is_reached[placed] else 0):
            after = placed | 1 << child
            if after == placed or rest[after] == -np.inf:
                continue
            needed = rest[placed] - rest[after]
            at, stop = sets.starts[child], sets.starts[child + 1]
            end = stop
            while at < end:
                middle = (at + end) // 2
                if sets.merits[middle] < needed - tolerance:
                    at = middle + 1
                else:
                    end = middle
            while at < stop and sets.merits[at] <= needed + tolerance:
                if not sets.parents[at] & ~placed:
                    is_used[at] = is_reached[after] = True
                at += 1
            work += 16 + at - end
        placed += 1
    return placed
