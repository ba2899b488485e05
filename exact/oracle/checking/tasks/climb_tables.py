"""Tables on which a hill climb needs every kind of move. Random tables seldom do.

Each gives the counts of the rows 0000, 0001, ..., 1111. They were found by a search. From no edges,
and however it settles ties, a climb by AIC, BIC, K2 or BDeu that lacks the move ends at a graph
that the move improves.
"""

from collections.abc import Sequence
from itertools import product

from exact.oracle.cases import Case


def binary_table(counts: Sequence[int]) -> Case:
    """The table with so many of each row of binary digits, in their order as numbers."""
    columns = len(counts).bit_length() - 1
    kinds = zip(product((0, 1), repeat=columns), counts, strict=True)
    return Case((2,) * columns, tuple(row for row, count in kinds for _ in range(count)), ())


NEED_A_DELETION = (
    binary_table([0, 8, 3, 0, 3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 6]),
    binary_table([0, 2, 7, 0, 1, 0, 0, 2, 0, 1, 0, 1, 6, 0, 0, 1]),
)
NEED_A_REVERSAL = (
    binary_table([3, 12, 0, 0, 0, 1, 8, 0, 7, 0, 0, 3, 0, 5, 0, 8]),
    binary_table([1, 10, 6, 0, 0, 2, 2, 0, 0, 0, 6, 0, 10, 3, 0, 10]),
)
# BIC's penalty for the one edge is 1.50, and the edge gains 1.59 in one and 1.27 in the other.
JUST_WORTH_AN_EDGE = binary_table([6, 3, 3, 8])
NEARLY_WORTH_AN_EDGE = binary_table([9, 6, 1, 4])

CLIMB_TABLES = (*NEED_A_DELETION, *NEED_A_REVERSAL, JUST_WORTH_AN_EDGE, NEARLY_WORTH_AN_EDGE)
