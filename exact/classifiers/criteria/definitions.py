"""The seven criteria of Guo and Greiner (2005), and CLL. Lower is better."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np
from flint import fmpq

from exact.classifiers.criteria.floats import logarithm, precision
from exact.classifiers.criteria.folds import Fold, TrainingSets
from exact.classifiers.learning.prediction import tie_scale
from exact.networks.structure import Structure
from exact.runtime.arrays import Array
from exact.values import Factored, Value, exact_sum, factored_product, ln, power, quotient

_FEW_ROWS = 500


class Criterion(ABC):
    """A score of a structure on each of several training sets, in three forms of rising cost."""

    @abstractmethod
    def enclose(self, sets: TrainingSets, structure: Structure) -> tuple[Array, Array]:
        """Lower and upper bounds that are proved, up to a positive factor common to all."""

    def signatures(self, sets: TrainingSets, structure: Structure) -> Sequence[object]:
        """Exact objects whose equality proves a tie. `sets` must compute with fractions."""
        return self.scores(sets, structure)

    @abstractmethod
    def scores(self, sets: TrainingSets, structure: Structure) -> Sequence[Value | float]:
        """The exact scores; a float is infinite. `sets` must compute with fractions."""


@dataclass(frozen=True)
class LogLoss(Criterion):
    """−LL or −CLL, plus a charge for each parameter: nothing, 1, or half the log of the rows."""

    conditional: bool
    charge: Literal["none", "one", "log"]
    by_elr: bool
    whole_blanket: bool = False

    def enclose(self, sets: TrainingSets, structure: Structure) -> tuple[Array, Array]:
        total = np.zeros(sets.whole.tallies.sets)
        parameters = self._parameters(structure, sets.whole.target)
        for fold in sets.folds:
            if self.conditional:
                total += fold.conditional_loss(fold.training.touching(structure, self.by_elr))
            else:
                total += sum(map(fold.table_loss, fold.training.tables(structure, self.by_elr)))
            half_log = logarithm(np.array(fold.scored.rows, float)) / 2
            total += parameters * (half_log if self.charge == "log" else 1)
        terms = sets.whole.tallies.rows * len(structure.variables) + parameters * len(sets.folds)
        radius = _precision(sets, structure) * (terms + total)
        return total - radius, total + radius

    def signatures(self, sets: TrainingSets, structure: Structure) -> Sequence[object]:
        if sets.whole.tallies.rows > _FEW_ROWS:  # The likelihood is too long to multiply out.
            return self.scores(sets, structure)
        parameters = self._parameters(structure, sets.whole.target)
        likelihoods = math.prod(
            (chances**fold.scored.times).prod(axis=0)
            for fold in sets.folds
            for chances in self._chances(fold, structure)
        )
        if self.charge == "log":
            rows = math.prod(fold.scored.rows for fold in sets.folds)
            return list(np.square(likelihoods) / rows**parameters)
        return [(likelihood, parameters) for likelihood in np.asarray(likelihoods)]

    def scores(self, sets: TrainingSets, structure: Structure) -> list[Value]:
        charges = (ln(fold.scored.rows) / 2 if self.charge == "log" else 1 for fold in sets.folds)
        penalty = exact_sum(charges) * self._parameters(structure, sets.whole.target)
        likelihoods = (
            factored_product(
                factor for fold in sets.folds for factor in self._factors(fold, structure, at)
            )
            for at in range(sets.whole.tallies.sets)
        )
        return [penalty - ln(likelihood) for likelihood in likelihoods]

    def _factors(self, fold: Fold, structure: Structure, at: int) -> Iterator[Factored]:
        """The likelihood of one set: a factor for each distinct row, or each entry of a table."""
        if self.conditional:
            chances = fold.conditionals(fold.training.touching(structure, self.by_elr))[:, at]
            yield from map(power, map(_fraction, chances), fold.scored.times[:, at].tolist())
            return
        for table in fold.training.tables(structure, self.by_elr):
            counts = fold.scored.counts(structure, table.child)[:, :, at]
            seen = counts > 0
            weights, totals = table.weights[seen, at].tolist(), table.totals[seen, at].tolist()
            yield from map(power, map(Fraction, weights, totals), counts[seen].tolist())

    def _chances(self, fold: Fold, structure: Structure) -> Iterator[Array]:
        if self.conditional:
            yield fold.conditionals(fold.training.touching(structure, self.by_elr))
        else:
            yield from map(fold.chances, fold.training.tables(structure, self.by_elr))

    def _parameters(self, structure: Structure, target: int) -> int:
        if self.charge == "none":
            return 0
        if not self.conditional:
            return structure.parameters
        if self.whole_blanket:
            return structure.blanket_size(structure.variables[target].name)
        return structure.parameters_of(structure.tables_touching(target))


@dataclass(frozen=True)
class Misclassified(Criterion):
    """CE, the share of rows misclassified. A t-way tie that holds the class costs 1 − 1/t."""

    by_elr: bool

    def enclose(self, sets: TrainingSets, structure: Structure) -> tuple[Array, Array]:
        misses, denominator = self._misses(sets, structure)
        misses = misses.astype(np.int64) if denominator < 1 << 60 else misses
        return misses, misses

    def scores(self, sets: TrainingSets, structure: Structure) -> list[Value]:
        misses, denominator = self._misses(sets, structure)
        return [Fraction(own, denominator) for own in misses]

    def _misses(self, sets: TrainingSets, structure: Structure) -> tuple[Array, int]:
        rows = math.lcm(*(fold.scored.rows for fold in sets.folds))
        denominator = rows * tie_scale(structure.sizes[sets.whole.target])
        hits = sum(
            fold.hits(fold.training.touching(structure, self.by_elr)) * (rows // fold.scored.rows)
            for fold in sets.folds
        )
        return np.asarray(len(sets.folds) * denominator - hits), denominator


class BiasAndVariance(Criterion):
    """BV, the mean over rows of (t − μ)² + σ² (Van Allen, Greiner and Hooper, 2001)."""

    def enclose(self, sets: TrainingSets, structure: Structure) -> tuple[Array, Array]:
        total = sum(terms.sum(axis=0) for terms in self._terms(sets, structure))
        largest = len(sets.folds) * float(1 + len(structure.variables) / sets.whole.smoothing)
        radius = _precision(sets, structure) * largest
        return np.asarray(total - radius), np.asarray(total + radius)

    def scores(self, sets: TrainingSets, structure: Structure) -> list[Value]:
        return list(map(_fraction, balanced_sum(np.concatenate(self._terms(sets, structure)))))

    def _terms(self, sets: TrainingSets, structure: Structure) -> list[Array]:
        return [fold.squared_errors(fold.training.touching(structure)) for fold in sets.folds]


def _precision(sets: TrainingSets, structure: Structure) -> float:
    slots = len(sets.whole.tallies.times)
    return precision(len(structure.variables), structure.sizes[sets.whole.target], slots)


def _fraction(value: fmpq) -> Fraction:
    return quotient(value.p, value.q)


def balanced_sum(terms: Array) -> Array:
    """Adding halves keeps the fractions short for as long as possible."""
    half = len(terms) // 2
    return balanced_sum(terms[:half]) + balanced_sum(terms[half:]) if half else terms[0]
