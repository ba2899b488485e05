"""The class that a fitted classifier predicts, with ties found exactly."""

import math
import operator
from collections.abc import Sequence
from functools import reduce

import numpy as np

from exact.networks.elimination import require_entries
from exact.networks.structure import Structure
from exact.runtime.arrays import Array
from exact.runtime.caching import cached_property

EXACT_IN_FLOATS = 1 << 53
SAFE_BITS = 900
"""A product of this many bits, or its inverse, is far from overflow and underflow."""


class FittedTable:
    """One variable's table for each training set: integer `weights` by row, state and set."""

    def __init__(self, structure: Structure, child: int, weights: Array, target: int) -> None:
        self.structure, self.child, self.weights, self.target = structure, child, weights, target

    @cached_property
    def totals(self) -> Array:
        """Beside each weight, the sum of its row."""
        return np.repeat(self.weights.sum(axis=1, keepdims=True), self.weights.shape[1], axis=1)

    @cached_property
    def class_weights(self) -> Array:
        """Integers: the probabilities, each times a number that does not depend on the class."""
        if self.child == self.target:
            return self.weights
        sizes, parents = self.structure.sizes, self.structure.parents[self.child]
        later = math.prod(sizes[parent] for parent in parents[parents.index(self.target) + 1 :])
        shape = -1, sizes[self.target], later, *self.weights.shape[1:]
        totals = self.totals.reshape(shape)[:, :, :, :1]
        if int(totals.max()).bit_length() * sizes[self.target] > 62:
            totals = totals.astype(object)
        scaled = self.weights.reshape(shape) * (totals.prod(axis=1, keepdims=True) // totals)
        return np.asarray(scaled.reshape(self.weights.shape))


def predictions(structure: Structure, tables: Sequence[FittedTable]) -> Array:
    """Whether a class is predicted: by class, joint state of the blanket, and training set.

    `tables` are those that touch the class.
    """
    target, sizes = tables[0].target, structure.sizes
    scope = [target, *(member for member in structure.blanket_of(target) if sizes[member] > 1)]
    factors = []
    for table in tables:
        family = *structure.parents[table.child], table.child
        axes = [scope.index(member) for member in family if member in scope]
        values = table.class_weights.reshape(*(sizes[scope[axis]] for axis in axes), -1)
        shape = (sizes[member] if member in family else 1 for member in scope)
        factors.append(values.transpose(*np.argsort(axes), -1).reshape(*shape, -1))
    predicted = greatest_products(factors)
    return predicted.reshape(len(predicted), -1, predicted.shape[-1])


def greatest_products(factors: Sequence[Array]) -> Array:
    """Where the product of these arrays of integers ≥ 0 is greatest along its first axis.

    A float product below 2^53 is exact. Above that, t factors take under 2t roundings of 2^-53
    each, so only products within t·2^-50 of the greatest are multiplied again as integers.
    """
    shape = np.broadcast_shapes(*(factor.shape for factor in factors))
    bits = sum(int(factor.max()).bit_length() for factor in factors)
    if bits > SAFE_BITS:
        greatest, close = np.ones(shape, bool), np.ones(shape[1:], bool)
    else:
        products = reduce(operator.mul, (factor.astype(float) for factor in factors))
        best = products.max(axis=0)
        rounded = best >= EXACT_IN_FLOATS
        greatest = products >= best * (1 - rounded * (len(factors) * 2.0**-50))
        close = rounded & (greatest.sum(axis=0) > 1)
    if close.any():
        require_entries(int(close.sum()) * shape[0], bits, "the classifier's blanket")
        where: tuple[slice | Array, ...] = slice(None), *np.nonzero(close)
        integers = (np.broadcast_to(factor, shape)[where].astype(object) for factor in factors)
        products = reduce(operator.mul, integers)
        greatest[where] = products == products.max(axis=0)
    return greatest


def sum_where_predicted(amounts: Array, predicted: Array) -> Array:
    """For each set, the sum of `amounts` over the predicted classes, times `tie_scale`.

    Both are indexed by class, case and set. Classes that tie share their case evenly.
    """
    tied, scale = predicted.sum(axis=0), tie_scale(len(predicted))
    amounts, total = np.broadcast_to(amounts, predicted.shape), np.zeros(tied.shape[1], object)
    for ways in np.flatnonzero(np.bincount(tied.ravel())).tolist():
        part = amounts.sum(axis=(0, 1), where=predicted & (tied == ways), initial=0)
        total += part.astype(object) * (scale // ways)
    return total


def tie_scale(rivals: int) -> int:
    """A number that any tie among this many rivals divides."""
    return math.lcm(*range(1, rivals + 1))
