"""The 0/1 error of a classifier, summed over the true network rather than sampled."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction

import numpy as np

from exact.errors import InputError, quoted
from exact.networks.elimination import marginal, require_entries
from exact.networks.factors import Array, Factor, multiplied
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.networks.tables import Table
from exact.values import quotient


class ClassJoint:
    """A true network and its class. It remembers the marginals that it has computed."""

    def __init__(self, network: Network, class_name: str) -> None:
        self.network, self.class_name = network, class_name
        self.target = network.structure.index(class_name)
        if network.structure.sizes[self.target] < 2:
            raise InputError(f"the class {quoted(class_name)} has only one state")
        self._joints: dict[frozenset[int], tuple[Factor, int]] = {}

    def bayes_error(self) -> Fraction:
        """The error of always predicting the most probable class."""
        joint, denominator = self.joint(self.network.structure.blanket_of(self.target))
        return 1 - quotient(int(self._by_class(joint).max(axis=0).sum()), denominator)

    def error(self, structure: Structure, tables: Sequence[Table]) -> Fraction:
        """The error of a classifier on the same variables. Tied classes share the prediction."""
        joint, denominator = self.joint(structure.blanket_of(self.target))
        touching = structure.tables_touching(self.target)
        factors = [self._class_weights(structure, child, tables[child]) for child in touching]
        bits = sum(factor.values.max().bit_length() for factor in factors)
        require_entries(joint.values.size, bits, "the classifier's blanket")

        weights, chances = self._by_class(multiplied(factors)), self._by_class(joint)
        predicted = weights == weights.max(axis=0)
        tied = predicted.sum(axis=0)
        right = sum(
            Fraction(int(chances[predicted & (tied == ways)].sum()), ways)
            for ways in set(tied.tolist())
        )
        return 1 - Fraction(right, denominator)

    def joint(self, blanket: Collection[int]) -> tuple[Factor, int]:
        """P(class, blanket). Asking for the widest blanket first makes the others cheap."""
        scope = frozenset([self.target, *blanket])
        if scope not in self._joints:
            if wider := [known for known in self._joints if scope < known]:
                joint, denominator = self._joints[min(wider, key=len)]
                self._joints[scope] = joint.onto(scope), denominator
            else:
                what = f"{quoted(self.class_name)} with its blanket of {len(scope) - 1} variables"
                network = self.network
                self._joints[scope] = marginal(network.structure, network.tables, scope, what=what)
        return self._joints[scope]

    def _by_class(self, factor: Factor) -> Array:
        """A matrix with one row per class and one column per state of the blanket."""
        values = np.moveaxis(factor.values, factor.scope.index(self.target), 0)
        return values.reshape(len(values), -1)

    def _class_weights(self, structure: Structure, child: int, table: Table) -> Factor:
        """The table's probabilities, each times a number that does not depend on the class."""
        if child != self.target:
            parents = structure.parents[child]
            later = parents[parents.index(self.target) + 1 :]
            stride = math.prod(structure.sizes[parent] for parent in later)
            rows = np.array(table, object)
            rows = rows.reshape(-1, structure.sizes[self.target], stride, rows.shape[1])
            totals = rows.sum(axis=3, keepdims=True)
            return Factor.of_table(
                structure, child, rows * (totals.prod(axis=1, keepdims=True) // totals)
            )
        return Factor.of_table(structure, child, table)
