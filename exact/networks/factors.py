"""Arrays of integers of any size, with one axis per variable."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from exact.networks.structure import Structure
from exact.networks.tables import Table
from exact.runtime.arrays import Array
from exact.runtime.budget import checkpoint


@dataclass(frozen=True)
class Factor:
    """`scope` ascends. A variable with a single state needs no axis, and may be left out."""

    scope: tuple[int, ...]
    values: Array

    @staticmethod
    def of_table(structure: Structure, child: int, table: Table | Array) -> "Factor":
        """The `table` of the variable at `child` in `structure`."""
        axes = [axis for axis in (*structure.parents[child], child) if structure.sizes[axis] > 1]
        values = np.asarray(table, object).reshape([structure.sizes[axis] for axis in axes])
        scope = sorted(axes)
        return Factor(tuple(scope), values.transpose([axes.index(axis) for axis in scope]))

    def over(self, scope: Sequence[int]) -> Array:
        """The values, shaped to broadcast over a wider scope."""
        sizes = dict(zip(self.scope, self.values.shape, strict=True))
        return self.values.reshape([sizes.get(axis, 1) for axis in scope])

    def __mul__(self, other: "Factor") -> "Factor":
        scope = tuple(sorted({*self.scope, *other.scope}))
        return Factor(scope, np.asarray(self.over(scope) * other.over(scope), object))

    def onto(self, kept: Collection[int]) -> "Factor":
        """Sum out every variable that is not kept."""
        dropped = tuple(at for at, axis in enumerate(self.scope) if axis not in kept)
        if not dropped:
            return self
        scope = tuple(axis for axis in self.scope if axis in kept)
        return Factor(scope, np.asarray(self.values.sum(axis=dropped), object))

    def given(self, evidence: Mapping[int, int]) -> "Factor":
        """The slice in which the observed variables have their observed states."""
        where = tuple(evidence.get(axis, slice(None)) for axis in self.scope)
        scope = tuple(axis for axis in self.scope if axis not in evidence)
        return Factor(scope, np.asarray(self.values[where], object))

    def total(self) -> int:
        """The sum of all values."""
        return int(self.values.sum())


def multiplied(factors: Iterable[Factor]) -> Factor:
    """The product, taken in an order that keeps it small for as long as possible."""
    pending = list(factors)
    product = Factor((), np.array(1, object))
    while pending:
        checkpoint()
        added = [len(set(factor.scope).difference(product.scope)) for factor in pending]
        product = product * pending.pop(added.index(min(added)))
    return product
