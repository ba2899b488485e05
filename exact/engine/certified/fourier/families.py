"""Families as tables of their cells' likely counts, with merits in whole units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np

from exact.engine.certified.fourier.partitions import Partition, distinct_cells
from exact.engine.certified.fourier.windows import likely_counts
from exact.engine.certified.memory import charge
from exact.engine.planner import Allowance
from exact.measures import LIKELIHOOD, Measure
from exact.runtime import rates
from exact.runtime.arrays import Floats, Integers
from exact.runtime.budget import Cost, checkpoint
from exact.scoring.cells import CellMerits, is_additively_separable
from exact.scoring.doubles import RoundedMerits, rounded_binary_cells, rounded_merits
from exact.scoring.fixed_point import OutOfRangeError, in_relative_units

# No total of scores passes 2^50 units, which leaves 64-bit integers room to centre them.
_BITS = 50


class CellTable(NamedTuple):
    """`copies` cells, each with `rows[i]` rows, `ones[i]` of class 1, with chance `weights[i]`.

    `means` are a cell's expected class counts.
    """

    copies: int
    means: tuple[Fraction, Fraction]
    rows: Integers
    ones: Integers
    weights: Floats
    scores: Integers

    def at(self, indices: Integers) -> "CellTable":
        counts = self.rows[indices], self.ones[indices]
        return CellTable(
            self.copies, self.means, *counts, self.weights[indices], self.scores[indices]
        )


@dataclass(frozen=True)
class ScoredFamily:
    """A merit is `constant` plus those of the cells in all states, within `rounding_bound`."""

    states: tuple[tuple[CellTable, ...], ...]
    constant: int
    rounding_bound: int

    def mapped(self, sign: int, slope: int = 0) -> "ScoredFamily":
        """The family whose score is this one's less `slope` per row of class 1, times `sign`."""
        states = tuple(
            tuple(t._replace(scores=sign * (t.scores - slope * t.ones)) for t in state)
            for state in self.states
        )
        return replace(self, states=states, constant=sign * self.constant)


@dataclass(frozen=True)
class ScoredFamilies:
    """Families on the same `n` rows. `means[i]` are the class counts expected in state i.

    Scores count `unit`s, and are multiples of `step`, which is 1 unless all are exact. Each
    truncation aims to lose `loss`; what it does lose is bounded separately. All work on the
    families is charged to the `allowance`.
    """

    n: int
    means: tuple[tuple[Fraction, Fraction], ...]
    repeats: tuple[int, ...]
    families: tuple[ScoredFamily, ...]
    unit: Fraction
    step: int
    loss: float
    allowance: Allowance


def scored_families(
    measure: Measure,
    partitions: Sequence[Partition],
    n: int,
    loss: float,
    allowance: Allowance | None = None,
) -> ScoredFamilies:
    allowance = allowance or Allowance()
    charge(allowance, _cost(measure, partitions, n, loss), "scoring the likely cells")
    scored = [_Scored(measure, partition, n, loss) for partition in partitions]
    unit = 2.0 ** (math.frexp(max(*(each.size for each in scored), 1e-100))[1] - _BITS)
    families = tuple(each.in_units(unit) for each in scored)
    step = 1
    if not any(family.rounding_bound for family in families):
        tables = (table for family in families for state in family.states for table in state)
        bits = [int(np.bitwise_or.reduce(table.scores)) for table in tables]
        union = reduce(int.__or__, [*bits, *(family.constant for family in families)], 1 << _BITS)
        step = union & -union
    first = partitions[0]
    means = tuple((n * zero, n * one) for zero, one in first.class_chances)
    return ScoredFamilies(n, means, first.repeats, families, Fraction(unit), step, loss, allowance)


def _cost(measure: Measure, partitions: Sequence[Partition], n: int, loss: float) -> Cost:
    assert len({(each.repeats, each.class_chances) for each in partitions}) == 1
    groups = [
        g
        for each in partitions
        for state in each.states
        for g in distinct_cells(state, measure.uses_theta)
    ]
    # A cell's likely counts fill an ellipse.
    spreads = (math.sqrt(g.theta * (1 - g.theta)) * float(g.probability) * n + 1 for g in groups)
    entries = 2 * math.pi * -math.log(loss) * sum(spreads)
    is_quick = is_additively_separable(measure) or measure == LIKELIHOOD
    scoring = rates.work(cell_merit=0 if is_quick else entries / 3)
    listing = rates.work(entries * 200, fourier_cell=entries, cell_group=len(groups))
    return scoring + listing


class _Scored:
    """A family's tables while their scores are still floats."""

    def __init__(self, measure: Measure, partition: Partition, n: int, loss: float) -> None:
        cells = CellMerits(measure, measure.context(partition.parents, partition.cells, 2, n))
        self._repeats, self._constant = partition.repeats, rounded_merits([cells.of_model()])
        self._states: list[list[tuple[CellTable, RoundedMerits]]] = []
        self.size = _size(self._constant)
        for repeats, state in zip(partition.repeats, partition.states, strict=True):
            self._states.append([])
            for chance, theta, count, believed in distinct_cells(state, measure.uses_theta):
                checkpoint()
                means = n * chance * (1 - theta), n * chance * theta
                rows, ones, weights = likely_counts(means, n, loss / partition.cells)
                scores = rounded_binary_cells(cells, believed or Fraction(0), rows - ones, ones)
                self._states[-1].append(
                    (CellTable(count, means, rows, ones, weights, rows), scores)
                )
                self.size += repeats * count * _size(scores)

    def in_units(self, unit: float) -> ScoredFamily:
        constant, rounding_bound = in_relative_units(self._constant, unit)
        states = []
        for repeats, state in zip(self._repeats, self._states, strict=True):
            tables = []
            for table, scores in state:
                whole, error = in_relative_units(scores, unit)
                tables.append(table._replace(scores=whole))
                rounding_bound += repeats * table.copies * error
            states.append(tuple(tables))
        return ScoredFamily(tuple(states), int(constant[0]), rounding_bound)


def _size(scores: RoundedMerits) -> float:
    """What the unit must leave room for. Scores that cancel to 0 still have their error."""
    size = float(np.abs(scores.values).max()) + 1024 * scores.error
    if not size < 1e100:
        raise OutOfRangeError("certified bounds need scores below 1e100, and products above 0")
    return size
