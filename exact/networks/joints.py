"""The joint states of some variables, with their weights under a truth."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from exact.networks.truths import Truth
from exact.runtime.arrays import Array
from exact.runtime.budget import Cost
from exact.runtime.caching import cached_property

MOST_JOINT_STATES = 1 << 16


class JointStates:
    """The law of the variables called `names`. It is worked out when it is first read."""

    def __init__(self, truth: Truth, names: tuple[str, ...]) -> None:
        self.truth = truth
        self.names = names
        self.sizes = tuple(len(truth.variable(name).states) for name in names)
        self._array: Array | None = None

    @property
    def obstacle(self) -> str | None:
        """Why the joint states cannot be listed, if they cannot."""
        if math.prod(self.sizes) <= MOST_JOINT_STATES:
            return None
        return f"{len(self.names)} variables have over {MOST_JOINT_STATES:,} joint states"

    @property
    def cost(self) -> Cost:
        """The forecast for the first reading, and nothing after it."""
        return self._first_cost if self._array is None else Cost()

    @cached_property
    def _first_cost(self) -> Cost:
        return self.truth.weights_cost(self.names)

    def array(self, names: Sequence[str]) -> Array:
        """Integers in proportion to the law of some of the variables, with an axis for each."""
        if self._array is None:
            self._array = self.truth.weights(self.names)
        axes = [self.names.index(name) for name in names]
        others = [axis for axis in range(len(self.names)) if axis not in axes]
        ordered = self._array.transpose([*axes, *others])
        return np.asarray(ordered.reshape(*ordered.shape[: len(axes)], -1).sum(axis=-1), object)

    @cached_property
    def states(self) -> NDArray[np.uint16]:
        """The joint states that can occur, in ascending order: states[variable, joint state]."""
        return np.array(np.nonzero(self.array(self.names) != 0), np.uint16, order="C")

    @cached_property
    def weights(self) -> tuple[int, ...]:
        """The weight of each of `states`."""
        return tuple(weight for weight in self.array(self.names).flat if weight)

    def size(self, names: Sequence[str]) -> int:
        """How many combinations of states these variables have, possible or not."""
        return math.prod(self.sizes[self.names.index(name)] for name in names)

    def cells(self, names: Sequence[str]) -> NDArray[np.int64]:
        """The combination that each joint state has, as a number below `size(names)`."""
        cells = np.zeros(len(self.weights), np.int64)
        for at in map(self.names.index, names):
            cells = cells * self.sizes[at] + self.states[at]
        return cells
