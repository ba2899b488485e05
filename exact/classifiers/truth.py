"""The 0/1 error of a classifier, summed over the true network rather than sampled."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from exact.classifiers.learning.prediction import sum_where_predicted, tie_scale
from exact.errors import InputError, quoted
from exact.networks.factors import Factor
from exact.networks.network import Network
from exact.runtime.arrays import Array


def class_position(network: Network, class_name: str) -> int:
    target = network.structure.index(class_name)
    if network.structure.sizes[target] < 2:
        raise InputError(f"the class {quoted(class_name)} has only one state")
    return target


class ClassJoint:
    """The true joint law of the class with each of these blankets. Errors share a `denominator`."""

    def __init__(
        self, network: Network, class_name: str, blankets: Sequence[tuple[int, ...]]
    ) -> None:
        target = class_position(network, class_name)
        structure = network.structure
        joints: list[tuple[set[int], Factor, int]] = []
        self._chances: dict[tuple[int, ...], tuple[Array, int]] = {}
        # From wide to narrow, since a narrow joint is a cheap sum over a wider one.
        for blanket in sorted(dict.fromkeys(blankets), key=len, reverse=True):
            scope = {target, *blanket}
            if wider := [known for known in joints if scope < known[0]]:
                joint, total = wider[-1][1].onto(scope), wider[-1][2]
            else:
                what = f"{quoted(class_name)} with its blanket of {len(blanket)} variables"
                joint, total = network.eliminator.marginal(scope, what=what)
            joints.append((scope, joint, total))
            chances = np.moveaxis(joint.values, joint.scope.index(target), 0)
            chances = chances.reshape(len(chances), -1, 1)
            self._chances[blanket] = chances.astype(np.int64) if total < 1 << 63 else chances, total
        self._scale = math.lcm(*(total for _, _, total in joints))
        self.denominator = self._scale * tie_scale(structure.sizes[target])

    def bayes_error(self, blanket: tuple[int, ...]) -> Fraction:
        """The error of always predicting the class that is most probable given the blanket."""
        chances, total = self._chances[blanket]
        return 1 - Fraction(int(chances.max(axis=0).sum()), total)

    def errors(self, blanket: tuple[int, ...], predicted: Array) -> Array:
        """The numerator of each classifier's error, given its `predictions`."""
        chances, total = self._chances[blanket]
        right = sum_where_predicted(chances, predicted) * (self._scale // total)
        return np.asarray(self.denominator - right)
