"""The difference in merit between a family and one with fewer parents, in fixed point."""

from dataclasses import dataclass

from exact.scoring.fixed_point import LARGEST_SUM, UNIT, FixedCells, OutOfRangeError, in_units
from exact.values import Value


@dataclass(frozen=True)
class Difference:
    """The merit of the `larger` family less that of the `smaller`.

    Their shared parents have so many `states`, and the other parents `extras`.
    """

    larger: FixedCells
    smaller: FixedCells
    states: int
    extras: int

    @property
    def is_separable(self) -> bool:
        return self.larger.cells.separable is not None

    def offset(self, occupied: int) -> Value:
        """The part of the difference that is there whatever rows fall in the `occupied` states."""
        offset = self.larger.model - self.smaller.model
        if not self.is_separable:
            empty = (0,) * self.larger.cells.context.r
            each = self.larger.exact(empty) * self.extras - self.smaller.exact(empty)
            offset += each * (self.states - occupied)
        if abs(offset) > LARGEST_SUM // UNIT:
            raise OutOfRangeError
        return offset

    def rounding(self, occupied: int) -> int:
        """σ of Lemma 2: the most by which rounding moves the whole difference, in units."""
        cells = self.extras * self.larger.error + self.smaller.error
        return occupied * cells + in_units(self.offset(occupied))[1]
