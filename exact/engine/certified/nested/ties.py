"""Exact verdicts on the likeliest datasets whose difference is too near 0 for any bins."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from exact.engine.certified.nested import kernels, likely
from exact.engine.certified.nested.binning import Masses, conditioned
from exact.engine.certified.nested.differences import Difference
from exact.engine.certified.nested.states import SharedState
from exact.runtime.arrays import Floats, Integers
from exact.runtime.budget import checkpoint
from exact.runtime.progress import track
from exact.scoring.fixed_point import in_units
from exact.scoring.keys import Keys

# By number of rows and key: the difference in fixed point, and the Poisson mass.
_Levels: TypeAlias = dict[tuple[int, int], tuple[int, float]]

_ANY_DIFFERENCE = int(kernels.FAR)
_SIFTED = 64  # Pairs of levels that are compared roughly, for each that may be added exactly.
_DIFFERENCE_BITS = 44


def near_ties(states: Sequence[SharedState], difference: Difference, most: int) -> Masses:
    """Decide the datasets within twice the rounding bound of a tie, from `most` tables a state."""
    keys, n = Keys(), states[0].truncation.n
    offset, rounding_bound = difference.offset(len(states)), difference.rounding(len(states))
    start: _Levels = {(0, keys.of_value(offset)): (in_units(offset)[0], 1.0)}
    # A state whose own difference is 0 ties in many light tables, as when a cell is empty.
    windows = (
        [(0, rounding_bound), (0, _ANY_DIFFERENCE)]
        if len(states) > 1
        else [(-in_units(offset)[0], rounding_bound)]
    )
    levels = [
        _levels(state, keys, difference, windows, most) for state in track(states, "near ties")
    ]
    ours, theirs = _halves([start, *levels], n, rounding_bound, most)
    by_total = defaultdict(list)
    for (total, key), (units, mass) in theirs.items():
        by_total[n - total].append((-units, key, mass))
    for listed in by_total.values():
        listed.sort()
    sums, budget = [0.0, 0.0, 0.0], 4 * most
    for (total, key), (units, mass) in ours.items():
        listed = by_total[total]
        low = bisect_left(listed, (units - rounding_bound,))
        high = bisect_right(listed, (units + rounding_bound + 1,))
        for _, other, other_mass in listed[low:high][: max(budget, 0)]:
            checkpoint()
            budget -= 1
            sums[1 - keys.sign(key + other)] += mass * other_mass
    steps = sum(state.operations + 4 * most for state in states) + 16 * most
    *chances, rounding = conditioned([Fraction(each) for each in sums], n, steps)
    return Masses(*(max(Fraction(0), chance - rounding) for chance in chances))


def _levels(
    state: SharedState,
    keys: Keys,
    difference: Difference,
    windows: Iterable[tuple[int, int]],
    most: int,
) -> _Levels:
    found = np.concatenate([_likeliest(state, *window, most) for window in windows])
    i, j, differences = np.unique(found, axis=0).T
    tables = np.concatenate([state.counts[0][i], state.counts[1][j]], axis=1)
    masses = state.halves[0].masses[i] * state.halves[1].masses[j]
    columns = tables.tolist(), tables.sum(axis=1).tolist(), differences.tolist(), masses.tolist()
    levels: _Levels = {}
    for cells, merged, units, mass in zip(*columns, strict=True):
        checkpoint()
        key = sum(keys.of_cell(difference.larger, tuple(cell)) for cell in cells)
        key -= keys.of_cell(difference.smaller, tuple(merged))
        level = sum(merged), key
        levels[level] = units, mass + levels.get(level, (0, 0.0))[1]
    return levels


def _likeliest(state: SharedState, centre: int, radius: int, most: int) -> Integers:
    """At most `most` likely tables near `centre`, each as two entries and its difference."""
    found, shallower = np.empty((most, 3), np.int64), 0.0
    if radius == _ANY_DIFFERENCE:
        shallower = state.truncation.depth * (
            1 - min(1, 4 * most / state.truncation.tables) ** 0.25
        )
    while True:
        count = 0
        for total, depth in state.truncation.totals.items():
            checkpoint()
            merged = state.merged[total] + centre
            count += kernels.find_tables(
                *state.halves, total, depth - shallower, merged, float(radius), found[count:]
            )
        if count <= most:
            found[:count, 2] += centre
            return found[:count]
        left = state.truncation.depth - shallower
        shallower += max(0.1, left * (1 - (most / count) ** 0.3))


def _halves(terms: list[_Levels], n: int, rounding_bound: int, most: int) -> list[_Levels]:
    """Two groups' sums, with only such levels as the other group may bring near to 0."""
    terms += [{(0, 0): (0, 1.0)}] * (4 - len(terms))
    while len(terms) > 4:
        first, second = terms.pop(0), terms.pop(0)
        terms.append(_added(first, second, *_likeliest_pairs(first, second, most)))
    groups = terms[::2], terms[1::2]
    pairs = [_likeliest_pairs(first, second, _SIFTED * most) for first, second in groups]
    # Rows and differences in one number. Where two collide, a pair is kept in vain.
    ours, theirs = (
        _marks(first)[i] + _marks(second)[j]
        for (first, second), (i, j) in zip(groups, pairs, strict=True)
    )
    theirs = (n << _DIFFERENCE_BITS) - theirs
    halves = []
    for (first, second), (i, j), own, other in zip(
        groups, pairs, (ours, theirs), (theirs, ours), strict=True
    ):
        order, ordered = np.argsort(own), np.sort(other)
        low, high = (
            np.searchsorted(ordered, own[order] + end)
            for end in (-rounding_bound, rounding_bound + 1)
        )
        kept = order[low < high]
        kept = kept[np.argsort(_depths(first)[i[kept]] + _depths(second)[j[kept]])[: 4 * most]]
        halves.append(_added(first, second, i[kept], j[kept]))
    return halves


def _marks(levels: _Levels) -> Integers:
    return np.array(
        [(total << _DIFFERENCE_BITS) + units for (total, _), (units, _) in levels.items()], np.int64
    )


def _depths(levels: _Levels) -> Floats:
    return np.asarray(-np.log([max(mass, 1e-300) for _, mass in levels.values()]))


def _likeliest_pairs(ours: _Levels, theirs: _Levels, most: int) -> tuple[Integers, Integers]:
    first, second = _depths(ours), _depths(theirs)
    ordered, low, high = np.sort(second), 0.0, 2000.0
    for _ in range(20):
        middle = (low + high) / 2
        fits = np.searchsorted(ordered, middle - first, side="right").sum() <= most
        low, high = (middle, high) if fits else (low, middle)
    return likely.pairs_within(first, second, low)


def _added(ours: _Levels, theirs: _Levels, i: Integers, j: Integers) -> _Levels:
    """The levels of a sum of two differences, from those pairs of their levels."""
    left, right = list(ours.items()), list(theirs.items())
    levels: _Levels = {}
    for first, second in zip(i.tolist(), j.tolist(), strict=True):
        checkpoint()
        ((total, key), (units, mass)), ((more, other), (added, factor)) = left[first], right[second]
        level = total + more, key + other
        levels[level] = units + added, mass * factor + levels.get(level, (0, 0.0))[1]
    return levels
