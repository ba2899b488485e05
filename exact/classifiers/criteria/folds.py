"""What the criteria are made of: one training set's fit, measured on one set of rows."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np
from flint import fmpq

from exact.classifiers.criteria.scores import LazyScore, known, log_loss, rational_sum, total
from exact.classifiers.learning.fitting import Training
from exact.data.datasets import Tally
from exact.networks.factors import Array
from exact.networks.structure import Structure
from exact.networks.tables import Table, row_index

_Family: TypeAlias = tuple[int, tuple[int, ...], Table]
_ratios = np.frompyfunc(fmpq, 2, 1)


class Fold:
    """Rows to fit on and rows to score. Arrays have a row per class and a column per scored row.

    Neighbouring candidates differ in one table, so whatever depends on one table is remembered.
    """

    def __init__(self, training: Training, scored: Tally, target: int, classes: int) -> None:
        self.training, self.target = training, target
        self.size = int(scored.times.sum())
        self._scored, self._times = scored, scored.times.tolist()
        self._states = scored.under_each_class(target, classes)
        self._observed = scored.columns[target], np.arange(len(self._times))
        self._entries: dict[_Family, tuple[Array, Array]] = {}
        self._spreads: dict[_Family, Array] = {}
        self._losses: dict[_Family, LazyScore] = {}

    def posterior(self, structure: Structure, tables: Sequence[Table]) -> Array:
        """P(class | evidence), for each class and each row's evidence."""
        target, *children = structure.tables_touching(self.target)
        joint = self._lookup(structure, target, tables[target])[0]
        for child in children:
            joint = joint * self._lookup(structure, child, tables[child])[0]
        return np.asarray(joint / joint.sum(axis=0))

    def joint_loss(self, structure: Structure, tables: Sequence[Table]) -> LazyScore:
        """−LL."""
        return total(self._loss(structure, child, table) for child, table in enumerate(tables))

    def conditional_loss(self, posterior: Array) -> LazyScore:
        """−CLL."""
        return log_loss(posterior[self._observed].tolist(), self._times)

    def misclassified(self, posterior: Array) -> LazyScore:
        """The share of rows misclassified. A t-way tie that holds the class costs 1 − 1/t."""
        predicted = posterior == posterior.max(axis=0)
        hits, tied = predicted[self._observed] * self._scored.times, predicted.sum(axis=0)
        right = sum(Fraction(int(hits[tied == ways].sum()), ways) for ways in set(tied.tolist()))
        return known(1 - Fraction(right, self.size))

    def bias_and_variance(self, structure: Structure, posterior: Array) -> LazyScore:
        """The mean of (t − μ)² + σ². `posterior` must be that of OFE, the posterior mean."""
        bias = self._frequencies - posterior[self._observed]
        terms = (bias * bias + self.variances(structure, posterior)) * self._shares
        return rational_sum(terms.tolist())

    def variances(self, structure: Structure, posterior: Array) -> Array:
        """σ² of each row's P(class | evidence), by the delta method.

        With complete evidence, each class c reaches one entry of each table that touches the
        class, and u = P(c | e)·([c is the row's class] − μ) there. Every other u is 0.
        """
        own = self._states[self.target] == self._observed[0]
        u = posterior * (own.astype(int).astype(object) - posterior[self._observed])
        touching = structure.tables_touching(self.target)
        spread = sum(self._spread(structure, child) for child in touching)
        return np.asarray((u * u * spread).sum(axis=0))

    @cached_property
    def _shares(self) -> Array:
        return np.asarray(_ratios(self._scored.times.astype(object), self.size))

    @cached_property
    def _frequencies(self) -> Array:
        """t = #(class, evidence) / #(evidence) among the scored rows."""
        evidence = list(map(tuple, self._states[:, 0].T.tolist()))
        counts: Counter[tuple[int, ...]] = Counter()
        for states, times in zip(evidence, self._times, strict=True):
            counts[states] += times
        return np.array(list(map(fmpq, self._times, map(counts.__getitem__, evidence))), object)

    def _lookup(self, structure: Structure, child: int, table: Table) -> tuple[Array, Array]:
        """The table's probability θ for each class and row, and the weight of its table row."""
        family = child, structure.parents[child], table
        if family not in self._entries:
            weights = np.array(table, object)
            index = row_index(structure, child, self._states)
            sums = weights.sum(axis=1)[index]
            self._entries[family] = _ratios(weights[index, self._states[child]], sums), sums
        return self._entries[family]

    def _spread(self, structure: Structure, child: int) -> Array:
        """What multiplies u² in this table.

        In the class's own table all classes share a row, and their u sum to 0. In a child's
        table each class has a row to itself, so (Σu)² is u².
        """
        table = self.training.ofe(structure, child)
        family = child, structure.parents[child], table
        if family not in self._spreads:
            theta, sums = self._lookup(structure, child, table)
            scale = self.training.smoothing.denominator  # A row's weight is A times this.
            inverse = 1 / theta if child == self.target else 1 / theta - 1
            self._spreads[family] = inverse * _ratios(scale, sums + scale)
        return self._spreads[family]

    def _loss(self, structure: Structure, child: int, table: Table) -> LazyScore:
        family = child, structure.parents[child], table
        if family not in self._losses:
            chances: list[fmpq] = []
            times: list[int] = []
            for weights, counts in zip(table, self._scored.counts(structure, child), strict=True):
                if any(counts):
                    chances += [fmpq(weight, sum(weights)) for weight in weights]
                    times += counts
            self._losses[family] = log_loss(chances, times)
        return self._losses[family]
