"""The joint states of the variables that some families name, with their weights under a truth."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from exact.errors import InputError
from exact.graphs.dag import Family
from exact.networks.truths import Truth

MOST_JOINT_STATES = 1 << 16
_MOST_MEMBERSHIPS = 1 << 23


@dataclass(frozen=True, eq=False)
class JointStates:
    """The joint states that can occur, in ascending order: `states[variable, joint state]`."""

    names: tuple[str, ...]
    sizes: tuple[int, ...]
    states: NDArray[np.int64]
    weights: tuple[int, ...]

    @staticmethod
    def of(truth: Truth, families: Iterable[Family]) -> "JointStates":
        """Raises InputError past MOST_JOINT_STATES, counting those that cannot occur."""
        distinct = set(families)
        named = {name for family in distinct for name in (family.child, *family.parents)}
        names = tuple(name for name in truth.names if name in named)
        sizes = tuple(len(truth.variable(name).states) for name in names)
        if math.prod(sizes) > MOST_JOINT_STATES:
            raise InputError(
                f"the candidates differ in {len(names)} variables with over "
                f"{MOST_JOINT_STATES:,} joint states; name fewer variables"
            )
        weights = truth.weights(names)
        possible = weights != 0
        if len(distinct) * np.count_nonzero(possible) > _MOST_MEMBERSHIPS:
            raise InputError(f"{len(distinct):,} families are too many for so many joint states")
        states = np.array(np.nonzero(possible), np.int64)
        return JointStates(names, sizes, states, tuple(map(int, weights[possible])))

    def size(self, names: Sequence[str]) -> int:
        """How many combinations of states these variables have, possible or not."""
        return math.prod(self.sizes[self.names.index(name)] for name in names)

    def cells(self, names: Sequence[str]) -> NDArray[np.int64]:
        """The combination that each joint state has, as a number below `size(names)`."""
        cells = np.zeros(len(self.weights), np.int64)
        for at in map(self.names.index, names):
            cells = cells * self.sizes[at] + self.states[at]
        return cells
