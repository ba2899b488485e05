"""A measure as a criterion: its score summed over a structure's families. BDe is one."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from flint import fmpq

from exact.classifiers.criteria.definitions import Criterion
from exact.classifiers.criteria.folds import TrainingSets
from exact.classifiers.learning.tallies import Tallies, distinct_labels
from exact.measures import Cell, Context, Measure
from exact.networks.structure import Structure
from exact.runtime.arrays import Array
from exact.runtime.caching import cached_property
from exact.scoring.cells import CellMerits
from exact.scoring.doubles import HUGE, rounded, rounded_cell, sum_error
from exact.scoring.merits import merit_of
from exact.values import Factored, Value

_REMEMBERED_PARTS = 1 << 15


class _Part:
    """What a cell with these `counts` adds to a score, or without them what the model does.

    `merit` is its rounded merit.
    """

    def __init__(self, measure: Measure, context: Context, counts: tuple[int, ...] | None) -> None:
        self._measure, self._context, self._counts = measure, context, counts
        cells = CellMerits(measure, context)
        self.merit = rounded(cells.of_model()) if counts is None else rounded_cell(cells, counts)

    @cached_property
    def value(self) -> Value | Factored:
        if self._counts is None:
            return self._measure.of_model(self._context)
        return self._measure.of_cell(Cell(self._counts, self._context))

    @cached_property
    def factor(self) -> fmpq:
        assert isinstance(self.value, Factored)
        return fmpq(*self.value.fraction().as_integer_ratio())


class Measured(Criterion):
    """The measure's score, or the logarithm of a product, with the sign that makes lower better.

    As a `prior` it is a marginal likelihood, which under 5CV predicts each fold from the others.
    Any other measure scores the whole training set.
    """

    def __init__(self, measure: Measure, *, prior: bool = False) -> None:
        self._measure, self._prior = measure, prior
        self._part = lru_cache(_REMEMBERED_PARTS)(self._new_part)

    def enclose(self, sets: TrainingSets, structure: Structure) -> tuple[Array, Array]:
        loss, size = np.zeros((2, sets.whole.tallies.sets))
        terms = 0
        for tallies, child, times in self._families(sets, structure):
            key = self, child, structure.parents[child]
            if key not in tallies.known:
                parts, labels = self._parts(tallies, structure, child)
                merits = np.array([part.merit for part in parts])
                sizes = np.where(np.isinf(merits), 0, np.abs(merits))
                tallies.known[key] = np.array([-merits, sizes]).take(labels, axis=1).sum(axis=1)
            loss += tallies.known[key][0] * times
            size += tallies.known[key][1] * abs(times)
            terms += structure.row_count(child) + 2
        # Two more terms stand for the rounding of the ends themselves.
        radius = sum_error(terms + 2, size)
        is_known = size < HUGE
        return np.where(is_known, loss - radius, -np.inf), np.where(is_known, loss + radius, np.inf)

    def signatures(self, sets: TrainingSets, structure: Structure) -> Sequence[object]:
        if not self._measure.is_product:
            return self.scores(sets, structure)
        product = np.full(sets.whole.tallies.sets, fmpq(1))
        for tallies, child, times in self._families(sets, structure):
            parts, labels = self._parts(tallies, structure, child)
            product *= np.array([part.factor for part in parts])[labels].prod(axis=0) ** times
        return list(product)

    def scores(self, sets: TrainingSets, structure: Structure) -> list[Value | float]:
        terms: list[list[tuple[Value | Factored, int]]] = [[] for _ in sets.whole.tallies.times.T]
        for tallies, child, times in self._families(sets, structure):
            parts, labels = self._parts(tallies, structure, child)
            for own, column in zip(terms, labels.T, strict=True):
                repeats = enumerate(np.bincount(column).tolist())
                own += [(parts[label].value, count * times) for label, count in repeats if count]
        return [-merit_of(self._measure, self._measure.combine(own)) for own in terms]

    def _families(
        self, sets: TrainingSets, structure: Structure
    ) -> Iterator[tuple[Tallies, int, int]]:
        """The rows and the child of each family's score, and how often that score counts."""
        samples = [(sets.whole.tallies, 1)]
        if self._prior and sets.is_split:  # P(fold | the others) is P(whole) / P(the others).
            samples = [(sets.whole.tallies, len(sets.folds))]
            samples += [(fold.training.tallies, -1) for fold in sets.folds]
        for tallies, times in samples:
            for child in range(len(structure.variables)):
                yield tallies, child, times

    def _parts(
        self, tallies: Tallies, structure: Structure, child: int
    ) -> tuple[list[_Part], Array]:
        """A family's distinct parts, and which of them each set has: a row for each of its own."""
        counts = tallies.counts(structure, child)
        cells, states, _ = counts.shape
        if self._prior:  # It sees only the table's shape, so many more cells can share a part.
            distinct, labels = _distinct(list(counts.swapaxes(0, 1)))
            return [self._part((0, cells, states, sum(own)), own) for own in distinct], labels
        shape = len(structure.parents[child]), cells, states, tallies.rows
        # What else a cell may see: the occupied cells, then the total of each state.
        facts = [counts.any(axis=1).sum(axis=0) * self._measure.uses_occupied]
        facts += list(counts.sum(axis=0) * self._measure.uses_class_totals)
        models, model_labels = _distinct(facts)
        distinct, labels = _distinct([np.tile(model_labels, (cells, 1)), *counts.swapaxes(0, 1)])
        parts = [self._part(shape + models[own[0]], own[1:]) for own in distinct]
        labels = np.vstack([labels, model_labels + len(parts)])
        return parts + [self._part(shape + own, None) for own in models], labels

    def _new_part(self, facts: tuple[int, ...], counts: tuple[int, ...] | None) -> _Part:
        parents, cells, states, rows, *more = facts
        occupied = more[0] if self._measure.uses_occupied else None
        context = self._measure.context(parents, cells, states, rows, occupied, tuple(more[1:]))
        return _Part(self._measure, context, counts)


def _distinct(columns: Sequence[Array]) -> tuple[list[tuple[int, ...]], Array]:
    """The distinct tuples that these arrays form, entry by entry, and each entry's tuple."""
    labels = distinct_labels(columns)
    examples = np.empty((len(columns), int(labels.max()) + 1), np.int64)
    examples[:, labels] = columns
    return list(map(tuple, examples.T.tolist())), labels
