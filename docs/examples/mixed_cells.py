"""A measure of one's own: pass it as `-m mixed_cells.py:mixed`."""

from exact.measures import LOWER, Cell, additive


@additive("mixed", better=LOWER)
def mixed_cells(cell: Cell) -> int:
    """1 for each cell that holds more than one class."""
    return int(max(cell.counts) < cell.total)
