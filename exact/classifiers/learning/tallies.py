"""Many sets of rows side by side. The last axis of every array runs over the sets."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from exact.data.counts import Row
from exact.networks.structure import Structure
from exact.networks.tables import row_index
from exact.runtime.arrays import Array

_LARGEST_CODE = 1 << 40


class Tallies:
    """Sets of equal size. A set's distinct rows fill its first slots, and the others occur 0 times.

    `states` is indexed by variable, slot and set, and `times` by slot and set.
    """

    def __init__(self, states: Array, times: Array) -> None:
        self.states, self.times = states, times
        self.sets = times.shape[1]
        self.rows = int(times[:, 0].sum())
        self.known: dict[Hashable, Array] = {}  # What has been worked out for a family.

    @staticmethod
    def of(sets: Sequence[Sequence[Row]]) -> "Tallies":
        repeats = [Counter(rows) for rows in sets]
        distinct = np.array([len(own) for own in repeats])
        filled = np.arange(distinct.max()) < distinct[:, np.newaxis]
        states = np.zeros((*filled.shape, len(sets[0][0])), np.int64)
        times = np.zeros(filled.shape, np.int64)
        states[filled] = [row for own in repeats for row in own]
        times[filled] = [count for own in repeats for count in own.values()]
        return Tallies(states.T.copy(), times.T.copy())

    @staticmethod
    def of_patterns(states: Array, patterns: Array) -> "Tallies":
        """Set i holds the row `states[:, j]` as often as `patterns[i, j]` says."""
        slots = int(np.count_nonzero(patterns, axis=1).max())
        occupied = np.argsort(patterns == 0, axis=1, kind="stable")[:, :slots]
        times = np.take_along_axis(patterns, occupied, axis=1).astype(np.int64)
        return Tallies(states.take(occupied.T, axis=1), times.T.copy())

    def take(self, sets: Array) -> "Tallies":
        """Only these sets."""
        times = self.times[:, sets]
        slots = np.count_nonzero(times.any(axis=1))
        return Tallies(self.states[:, :slots, sets], times[:slots])

    def counts(self, structure: Structure, child: int) -> Array:
        """How many rows fall on each entry of the child's table, by its row, state and set."""
        family = child, structure.parents[child]
        if family not in self.known:
            shape = structure.row_count(child), structure.sizes[child], self.sets
            counts = np.zeros(shape, np.int64)
            np.add.at(counts.ravel(), self.places(structure, child).ravel(), self.times.ravel())
            self.known[family] = counts
        return self.known[family]

    def places(self, structure: Structure, child: int, target: int | None = None) -> Array:
        """Where each slot falls in a flattened array such as `counts` gives.

        With `target`, a first axis puts that variable in each of its states in turn.
        """
        states = list(self.states)
        if target is not None:
            states[target] = np.arange(structure.sizes[target]).reshape(-1, 1, 1)
        entry = row_index(structure, child, states) * structure.sizes[child] + states[child]
        return np.asarray(entry * self.sets + np.arange(self.sets) + np.zeros_like(self.times))

    def alike_apart_from(self, target: int) -> Array:
        """For each slot, how many rows of its set agree with it on every other variable."""
        others = np.delete(self.states, target, axis=0)
        sets = np.broadcast_to(np.arange(self.sets), self.times.shape)
        groups = distinct_labels([sets, *others]).ravel()
        totals = np.zeros(groups.size, np.int64)
        np.add.at(totals, groups, self.times.ravel())
        return totals[groups].reshape(self.times.shape)


def distinct_labels(columns: Sequence[Array]) -> Array:
    """Labels 0, 1, ... that are equal just where all these arrays of small integers ≥ 0 are."""
    codes, bound = np.zeros(columns[0].shape, np.int64), 1
    for column in columns:
        size = int(column.max()) + 1
        if bound * size > _LARGEST_CODE:
            codes, bound = _ranks(codes), codes.size
        codes, bound = codes * size + column, bound * size
    return _ranks(codes)


def _ranks(codes: Array) -> Array:
    return np.unique(codes, return_inverse=True)[1].reshape(codes.shape)
