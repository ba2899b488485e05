"""Counting a child against its parents and one more variable, by population counts of bit sets.

It serves datasets in which no row has a weight, and families with few cells.
"""

# mypy: disable-error-code="import-untyped, untyped-decorator"

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from exact.runtime.arrays import Integers
from exact.runtime.compiling import subroutine

_WORD = 64
# Past so many intersections, one pass over the rows is quicker.
MOST_INTERSECTIONS = 128


class RowSets(NamedTuple):
    """Sets of rows, as bits. `states[starts[variable] + state]` has the rows in that state.

    A variable's last state has no set, and nor has a variable with too many. `entries` has a set
    for each cell and class of one family, and `totals` their sizes.
    """

    starts: Integers
    states: NDArray[np.uint64]
    entries: NDArray[np.uint64]
    totals: Integers

    @staticmethod
    def empty(sizes: Integers, rows: int) -> "RowSets":
        """With no `rows`, the sets are not in use."""
        starts = np.cumsum([0, *np.where(sizes <= MOST_INTERSECTIONS // 2, sizes - 1, 0)])
        words = -(-rows // _WORD)
        return RowSets(
            starts,
            states=np.empty((starts[-1], words), np.uint64),
            entries=np.empty((MOST_INTERSECTIONS, words), np.uint64),
            totals=np.empty(MOST_INTERSECTIONS, np.int64),
        )


@intrinsic
def population(_: Any, word: Any) -> Any:
    """How many bits of an unsigned word are set."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.uint64(types.uint64), emit


@subroutine
def pack_states(sets: RowSets, rows: NDArray[np.uint16]) -> None:
    """Fill `sets.states` from rows[variable, row]."""
    for variable in range(len(rows)):
        first, column = sets.starts[variable], rows[variable]
        for state in range(sets.starts[variable + 1] - first):
            for word in range(sets.states.shape[1]):
                bits, block = np.uint64(0), column[word * _WORD : (word + 1) * _WORD]
                for bit in range(len(block)):
                    bits |= np.uint64(block[bit] == state) << np.uint64(bit)
                sets.states[first + state, word] = bits


@subroutine
def pack_entries(
    sets: RowSets, cells: NDArray[np.uint32], count: int, classes: NDArray[np.uint16], r: int
) -> bool:
    """Fill `sets.entries` from each row's cell and class, and say whether there was room."""
    words = sets.entries.shape[1]
    if not words or count * r > MOST_INTERSECTIONS:
        return False
    for entry in range(count * r):
        sets.totals[entry] = 0
        for word in range(words):
            sets.entries[entry, word] = 0
    for row in range(len(cells)):
        place = np.uint64(cells[row] * r + classes[row])
        sets.entries[place, row // _WORD] |= np.uint64(1) << np.uint64(row % _WORD)
    for entry in range(count * r):
        for word in range(words):
            sets.totals[entry] += np.int64(population(sets.entries[entry, word]))
    return True


@subroutine
def count_split(
    sets: RowSets, count: int, r: int, variable: int, size: int, counts: Integers
) -> bool:
    """Split the `count` packed cells by a variable, into `counts`, if that is quick."""
    first, entries, states = sets.starts[variable], sets.entries, sets.states
    is_packed = sets.starts[variable + 1] - first == size - 1
    if not is_packed or count * r * (size - 1) > MOST_INTERSECTIONS:
        return False
    if count * r * size > len(counts):
        return False
    for cell in range(count):
        for label in range(r):
            entry = cell * r + label
            left = sets.totals[entry]
            for state in range(size - 1):
                both = 0
                for word in range(states.shape[1] if left else 0):
                    shared = (
                        entries[np.uint64(entry), word] & states[np.uint64(first + state), word]
                    )
                    both += np.int64(population(shared))  # type: ignore[assignment]
                counts[(cell * size + state) * r + label] = both
                left -= both
            counts[(cell * size + size - 1) * r + label] = left
    return True
