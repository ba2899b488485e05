"""What the engines multiply out: groups of alike cells, with their weights and keys."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from exact.engine.helman.tables.weights import Weight, WeightScale
from exact.models import Groups
from exact.scoring.cell_keys import CellKeys
from exact.values.symbolic import Theta

# total key → number of class-1 rows → the weight of all such datasets, never 0.
Columns: TypeAlias = dict[int, dict[int, Weight]]


@dataclass(frozen=True)
class CellGroup:
    """`count` cells, in each of which a row weighs `zero` or `one` by its class."""

    count: int
    zero: int
    one: int
    keys: CellKeys

    def mirrored(self) -> "CellGroup":
        """The group with its classes swapped."""
        return CellGroup(self.count, self.one, self.zero, tuple(row[::-1] for row in self.keys))


def row_weights(groups: Sequence[CellGroup]) -> tuple[int, int]:
    """The weights of one row of class 0 and of class 1, over all cells."""
    return sum(g.count * g.zero for g in groups), sum(g.count * g.one for g in groups)


def cell_groups(
    groups: Groups, keys_of: Callable[[Theta], CellKeys], scaling: WeightScale | None
) -> list[CellGroup]:
    """A truth's cells if there is a `scaling`. A rival's cells say nothing of the class."""
    return [
        CellGroup(count, *(scaling.class_weights(theta) if scaling else (1, 1)), keys_of(theta))
        for theta, count in groups
    ]
