"""Signs that a table is not simply one observation in each row."""

import math
import re
from collections.abc import Collection
from itertools import islice

from exact.data.sources import Source, label

MOST_STATES = 10**6
_WHOLE = re.compile(r"[0-9]{1,18}(?:\.0*|(?:\.[0-9]+)?e\+[0-9]+)?")
_SURELY_COUNTS = re.compile(r"(?i)(?:.*[_. ])?(?:freqs?|frequency|frequencies)|counts?")
_PERHAPS_COUNTS = re.compile(
    r"(?i)(?:.*[_. ])?(?:counts?|n|num|number|size|w|wt|weights?|total|cases|times)"
)
_LARGEST_GRID = 20_000


def state_counts_in(source: Source, missing: Collection[str]) -> list[int] | None:
    """The first row, if in every column it is a number of states that fits the labels below it.

    GOBNILP and benchpress write such a row. A `missing` label is no state.
    """
    sizes = first_row_numbers(source)
    if sizes is None:
        return None
    for column, size in enumerate(sizes):
        first, *below = source.labels(column)
        labels = set(below).difference(missing)
        if first in labels or not 0 < len(labels) <= size:
            return None
    return sizes


def first_row_numbers(source: Source) -> list[int] | None:
    """The first row, if each of its entries could be a number of states."""
    firsts = [label(next(iter(column), "")) for column in source.columns]
    if not all(map(_WHOLE.fullmatch, firsts)):
        return None
    numbers = list(map(float, firsts))
    if not numbers or not all(n.is_integer() and 1 <= n <= MOST_STATES for n in numbers):
        return None
    return list(map(int, numbers))


def header_is_a_row(source: Source) -> bool:
    """Whether each column's name is also one of its labels."""
    return all(name in source.labels(column) for column, name in enumerate(source.names))


def count_columns(source: Source) -> list[int]:
    """The columns of whole numbers that may say how often each row was seen.

    Either the name says so, or the other columns list each combination of states at most once.
    """
    rows = len(source.columns[0]) if source.columns else 0
    sizes = []
    if 4 <= rows <= _LARGEST_GRID and 3 <= len(source.names) <= 20:
        sizes = [len(set(source.labels(column))) for column in range(len(source.names))]
    found = []
    for column, name in enumerate(source.names):
        # Rows that fill half of a grid without a repeat are hardly independent draws.
        grid = sizes[:column] + sizes[column + 1 :]
        is_grid = bool(grid) and max(grid) < rows <= math.prod(grid) <= 2 * rows
        surely = bool(_SURELY_COUNTS.fullmatch(name))
        if (surely or is_grid or _PERHAPS_COUNTS.fullmatch(name)) and _may_count(source, column):
            others = (source.labels(at) for at in range(len(source.names)) if at != column)
            if surely or (len(set(zip(*others, strict=True))) == rows and _varies(source, column)):
                found.append(column)
    return found


def _may_count(source: Source, column: int) -> bool:
    return all(_WHOLE.fullmatch(label(entry)) for entry in islice(source.columns[column], 1000))


def _varies(source: Source, column: int) -> bool:
    """Whether the numbers are more than row numbers, or than codes of a few states."""
    numbers = [float(text) for text in source.labels(column)[:1000]]
    numbering = numbers[0] <= 1 and all(n == numbers[0] + at for at, n in enumerate(numbers))
    return not numbering and max(numbers) > 2
