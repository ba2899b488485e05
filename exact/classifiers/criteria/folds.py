"""What the criteria are made of: parameters fitted to some rows, and looked up for others.

The same formulas run on floats, to order most candidates, and on fractions, to settle the rest.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import wraps
from typing import TypeAlias, TypeVar

import numpy as np
from flint import fmpq

from exact.classifiers.criteria.floats import logarithm
from exact.classifiers.learning.fitting import Training
from exact.classifiers.learning.prediction import (
    FittedTable,
    greatest_products,
    sum_where_predicted,
)
from exact.classifiers.learning.procedure import FOLDS, Procedure
from exact.classifiers.learning.tallies import Tallies
from exact.data.counts import Row
from exact.runtime.arrays import Array
from exact.runtime.caching import cached_property

Tables: TypeAlias = tuple[FittedTable, ...]
_Key = TypeVar("_Key", bound=Hashable)
_fractions = np.frompyfunc(fmpq, 2, 1)


def _remembered(method: Callable[["Fold", _Key], Array]) -> Callable[["Fold", _Key], Array]:
    """Candidates share most of their tables, and criteria most of their parts."""

    @wraps(method)
    def recall(fold: "Fold", key: _Key) -> Array:
        if (method, key) not in fold.known:
            fold.known[method, key] = method(fold, key)
        return fold.known[method, key]

    return recall


class Fold:
    """Rows to fit on and rows to score. Arrays are indexed by class, if they need it, slot and set.

    A method's `tables` are those that touch the class, its own first.
    """

    def __init__(self, training: Training, scored: Tallies, exact: bool = False) -> None:
        self.training, self.scored, self.target = training, scored, training.target
        self.known: dict[Hashable, Array] = {}
        self._ratio = _fractions if exact else np.divide

    @_remembered
    def chances(self, table: FittedTable) -> Array:
        """θ, the probability of each row's state in this table."""
        places = self.scored.places(table.structure, table.child)
        return np.asarray(self._ratio(table.weights.take(places), table.totals.take(places)))

    @_remembered
    def conditionals(self, tables: Tables) -> Array:
        """μ, the probability of each row's class given its evidence."""
        return self._observed(self._posterior(tables))

    @_remembered
    def table_loss(self, table: FittedTable) -> Array:
        """This table's part of −LL, in floats."""
        return np.asarray(-(logarithm(self.chances(table)) * self.scored.times).sum(axis=0))

    @_remembered
    def conditional_loss(self, tables: Tables) -> Array:
        """−CLL, in floats."""
        return np.asarray(-(logarithm(self.conditionals(tables)) * self.scored.times).sum(axis=0))

    @_remembered
    def hits(self, tables: Tables) -> Array:
        """The rows classified correctly, times the classes' `tie_scale`. Always exact."""
        predicted = greatest_products([t.class_weights.take(self._places(t)) for t in tables])
        return sum_where_predicted(self._is_class(len(predicted)) * self.scored.times, predicted)

    @_remembered
    def squared_errors(self, tables: Tables) -> Array:
        """(t − μ)² + σ², times each row's share. The tables must be OFE's, the posterior mean."""
        bias = self._frequencies - self.conditionals(tables)
        return np.asarray((bias * bias + self.variances(tables)) * self._shares)

    def variances(self, tables: Tables) -> Array:
        """σ² of each row's P(class | evidence), by the delta method.

        With complete evidence, each class c reaches one entry of each table that touches the
        class, and u = P(c | e)·([c is the row's class] − μ) there. Every other u is 0.
        """
        posterior = self._posterior(tables)
        u = posterior * (self._is_class(len(posterior)) - self.conditionals(tables))
        first, *others = map(self._spread, tables)
        return np.asarray((u * u * sum(others, first)).sum(axis=0))

    @_remembered
    def _posterior(self, tables: Tables) -> Array:
        joint = self._class_chances(tables[0])
        for table in tables[1:]:
            joint = joint * self._class_chances(table)
        return np.asarray(joint / joint.sum(axis=0))

    @_remembered
    def _class_chances(self, table: FittedTable) -> Array:
        places = self._places(table)
        return np.asarray(self._ratio(table.weights.take(places), table.totals.take(places)))

    @_remembered
    def _spread(self, table: FittedTable) -> Array:
        """What multiplies u² in this table. It is at most 1/smoothing.

        In the class's own table all classes share a row, and their u sum to 0. In a child's
        table each class has a row to itself, so (Σu)² is u².
        """
        places = self._places(table)
        weights, totals = table.weights.take(places), table.totals.take(places)
        scale = self.training.smoothing.denominator  # A row's total weight is A times this.
        inverse = self._ratio(totals if table.child == self.target else totals - weights, weights)
        return np.asarray(inverse * self._ratio(scale, totals + scale))

    @_remembered
    def _places(self, table: FittedTable) -> Array:
        return self.scored.places(table.structure, table.child, self.target)

    @_remembered
    def _is_class(self, classes: int) -> Array:
        own = np.arange(classes).reshape(-1, 1, 1) == self.scored.states[self.target]
        return np.asarray(own, np.int64)

    def _observed(self, by_class: Array) -> Array:
        classes = self.scored.states[self.target, np.newaxis]
        return np.asarray(np.take_along_axis(by_class, classes, axis=0)[0])

    @cached_property
    def _shares(self) -> Array:
        return np.asarray(self._ratio(self.scored.times, self.scored.rows))

    @cached_property
    def _frequencies(self) -> Array:
        """t = #(class, evidence) / #(evidence) among the scored rows."""
        alike = np.maximum(self.scored.alike_apart_from(self.target), 1)
        return np.asarray(self._ratio(self.scored.times, alike))


class TrainingSets:
    """Training sets of one size: each `whole`, and split into its `folds`."""

    def __init__(self, whole: Training, folds: Sequence[Fold] = (), exact: bool = False) -> None:
        self.whole, self.is_split = whole, bool(folds)
        self.folds = folds or [Fold(whole, whole.tallies, exact)]

    @staticmethod
    def of(sets: Sequence[Sequence[Row]], procedure: Procedure, target: int) -> "TrainingSets":
        def training(rows: Sequence[Sequence[Row]]) -> Training:
            return Training(Tallies.of(rows), procedure.smoothing, target)

        procedure.require_rows(len(sets[0]))
        folds = [
            Fold(
                training([[r for at, r in enumerate(own) if at % FOLDS != fold] for own in sets]),
                Tallies.of([own[fold::FOLDS] for own in sets]),
            )
            for fold in range(FOLDS if procedure.split == "5cv" else 0)
        ]
        return TrainingSets(training(sets), folds)

    def exactly(self, sets: Array) -> "TrainingSets":
        """Only these sets, computing with fractions."""
        folds = [
            Fold(fold.training.take(sets), fold.scored.take(sets), exact=True)
            for fold in (self.folds if self.is_split else ())
        ]
        return TrainingSets(self.whole.take(sets), folds, exact=True)
