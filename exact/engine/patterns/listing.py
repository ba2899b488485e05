"""Count patterns, one at a time, for the routes that work in Python's own integers."""

import math
from collections.abc import Iterator, Sequence

from exact.runtime.budget import checkpoint


def weighted_tables(
    weights: Sequence[int], rows: int, start: int = 0
) -> Iterator[tuple[dict[int, int], int]]:
    """Every way to put `rows` rows in the entries from `start` on, with the weight of its orders.

    A table holds only the entries that are occupied. A row in an entry has that entry's weight.

    >>> list(weighted_tables([1, 3], 2))
    [({0: 1, 1: 1}, 6), ({0: 2}, 1), ({1: 2}, 9)]
    """
    if rows == 0:
        yield {}, 1
        return
    checkpoint()
    for entry in range(start, len(weights)):
        for count in range(rows if entry == len(weights) - 1 else 1, rows + 1):
            here = math.comb(rows, count) * weights[entry] ** count
            for rest, weight in weighted_tables(weights, rows - count, entry + 1):
                yield {entry: count, **rest}, here * weight


def tables(rows: int, entries: int) -> Iterator[tuple[int, ...]]:
    """The same tables, each with a count for every entry."""
    for table, _ in weighted_tables([1] * entries, rows):
        yield tuple(table.get(entry, 0) for entry in range(entries))


def cell_multisets(
    rows: int, cells: int, largest: tuple[int, int] | None = None
) -> Iterator[tuple[tuple[int, int], ...]]:
    """The tables of a binary class, up to the order of their `cells`.

    Each lists (rows, rows of class 1) for the occupied cells, descending from `largest`.
    """
    if rows == 0:
        yield ()
        return
    most, most_ones = largest or (rows, rows)
    for size in range(min(rows, most), (rows - 1) // cells, -1):
        for ones in range(most_ones if size == most else size, -1, -1):
            for rest in cell_multisets(rows - size, cells - 1, (size, ones)):
                yield ((size, ones), *rest)
