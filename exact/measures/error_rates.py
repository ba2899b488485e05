"""Measures that count misclassified rows."""

from fractions import Fraction

from exact.measures.definition import LOWER, Cell, additive


@additive("er", better=LOWER, unit="rows")
def apparent_error(cell: Cell) -> int:
    """t − max n_c: the rows outside the cell's majority class (Helman 2005)."""
    return cell.total - max(cell.counts)


@additive("xer", better=LOWER, unit="rows")
def leave_one_out_error(cell: Cell) -> Fraction:
    """Rows that the majority of the cell's other rows gets wrong (Helman 2005).

    A tie of j classes that includes the row's own costs 1 − 1/j.
    """
    largest = max(cell.counts)
    if cell.counts.count(largest) > 1:
        return Fraction(cell.total)
    # Only the sole leader's rows can be right, and they tie with every class one row behind.
    return cell.total - Fraction(largest, 1 + cell.counts.count(largest - 1))
