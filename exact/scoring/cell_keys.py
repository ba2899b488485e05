"""Every cell that a model can have, coded as an integer key; and summed keys read as scores."""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from operator import floordiv
from typing import TypeAlias

from exact.errors import InputError
from exact.measures import Cell, Context, Measure
from exact.models import Groups, Model
from exact.runtime.budget import Cost, checkpoint, require
from exact.runtime.progress import track
from exact.scoring.lattice import Lattice, common_logarithm
from exact.scoring.merits import direction, summand
from exact.values import LogSum, Value, ball, working_precision
from exact.values.logsum import log_sum
from exact.values.symbolic import Theta, numeric

# keys[rows][place], where the place of a binary cell is its number of rows of class 1. None marks
# a cell that is left out: its score is 0, or past a cut-off.
CellKeys: TypeAlias = tuple[tuple[int | None, ...], ...]
# A cell's chance of each class, for a measure that reads them. It is empty for any other.
Believed: TypeAlias = tuple[Fraction, ...]
_ANY_THETA = Fraction(1, 2)


class ScoreKeys:
    """Keys that add over cells, are never negative, and grow as the score gets worse.

    `groups` counts a family's cells by what they believe, and `cells_of(rows)` lists the class
    counts that one can hold. A product is coded by its logarithm. The empty cell's score is
    factored out, so its key is 0.
    """

    def __init__(
        self,
        measure: Measure,
        context: Context,
        groups: Mapping[Believed, int],
        cells_of: Callable[[int], Iterable[tuple[int, ...]]],
    ) -> None:
        self._measure = measure
        self._context = context
        self._sign = -direction(measure)
        empties = {theta: self._cell((0,) * context.r, theta) for theta in groups}
        constants = [(empties[theta], count) for theta, count in groups.items()]
        constants.append((summand(measure.of_model(context)), 1))
        self._always_zero = constants[-1][0] is None
        sizes = range(1, context.n + 1)
        excesses = {
            theta: [self._excesses(cells_of(rows), theta, empty) for rows in track(sizes, "cells")]
            for theta, empty in empties.items()
        }
        scored = [
            (value, rows)
            for table in excesses.values()
            for rows, values in enumerate(table, 1)
            for value in values
            if value is not None
        ]
        values, rows_of = [value for value, _ in scored], [rows for _, rows in scored]
        self._logarithm = common_logarithm([*values, *(part for part, _ in constants)])
        self._base = sum((part * count for part, count in constants if part), start=Fraction(0))
        self._lattice = Lattice(values, rows_of, context.n)
        # Every dataset has n rows, so a shift per row moves all totals alike.
        self._shift = min(map(floordiv, self._lattice.keys, rows_of), default=0)
        shifted = [
            k - self._shift * rows for k, rows in zip(self._lattice.keys, rows_of, strict=True)
        ]
        keys = iter(shifted)
        self.tables: dict[Believed, CellKeys] = {}
        for theta, table in excesses.items():
            keyed = (tuple(None if value is None else next(keys) for value in row) for row in table)
            self.tables[theta] = ((None if empties[theta] is None else 0,), *keyed)
        self.span = context.n * max(shifted, default=0) + 1  # No total key reaches this.
        self.has_zero = any(None in row for table in self.tables.values() for row in table)
        self.is_line = self._lattice.is_line
        if measure.is_product and isinstance(self._base, LogSum):
            bits = sum(min(abs(int(c)), 10**30) * i.bit_length() for i, c in self._base.terms)
            require(Cost(bytes=float(bits)), f"one value of {measure.name}")

    def keys(self, theta: Theta, bound: int | None = None) -> CellKeys:
        """The keys of the binary cells with this θ, without those above `bound`."""
        table = self.tables[_believed(self._measure, theta)]
        if bound is None:
            return table
        return tuple(tuple(None if k is None or k > bound else k for k in row) for row in table)

    def bound(self, worst: Value | None) -> int | None:
        """A key that no score as good as `worst` exceeds, or None if no cut-off is safe."""
        if worst is None:
            return None
        if self._measure.is_product and (worst <= 0 or (self.has_zero and self._sign > 0)):
            return None  # The chance of 0 is found by subtracting all the others.
        with working_precision(128):
            coded = ball(worst).log() if self._measure.is_product else ball(worst)
            limit = self._sign * (coded - ball(self._base))
            return max(0, self._lattice.key_bound(limit) - self._shift * self._context.n)

    def levels(self, keys: Iterable[int]) -> dict[int, Value]:
        """The score of each total key, in ascending order of score."""
        ordered: dict[int, Value] = {}
        close: list[tuple[Value, int]] = []
        for key in track(sorted(keys, reverse=self._sign < 0), "score levels"):
            # Keys over twice the rounding bound apart are surely in order. Others are compared.
            if close and abs(key - close[-1][1]) > 2 * self._lattice.rounding_bound:
                checkpoint()
                ordered.update((key, score) for score, key in sorted(close))
                close = []
            close.append((self._score(key), key))
        ordered.update((key, score) for score, key in sorted(close))
        return ordered

    def _score(self, key: int) -> Value:
        rational, terms = self._lattice.terms(self._sign * (key + self._shift * self._context.n))
        base = self._base
        terms += base.terms if isinstance(base, LogSum) else ()
        if self._measure.is_product:
            above = math.prod(integer ** int(c) for integer, c in terms if c > 0)
            return Fraction(above, math.prod(integer ** int(-c) for integer, c in terms if c < 0))
        rational += base.rational if isinstance(base, LogSum) else base
        return log_sum(rational, terms, self._logarithm)

    def _excesses(
        self, cells: Iterable[tuple[int, ...]], theta: Believed, empty: Value | None
    ) -> list[Value | None]:
        """How much worse than an empty one each cell is, or None where the score is then 0."""
        checkpoint()
        found: list[Value | None] = []
        for counts in cells:
            value = None if self._always_zero else self._cell(counts, theta)
            if value is not None and empty:
                common_logarithm([value, empty])
                value -= empty
            found.append(value if value is None or self._sign > 0 else -value)
        return found

    def _cell(self, counts: tuple[int, ...], theta: Believed) -> Value | None:
        return summand(self._measure.of_cell(Cell(counts, self._context, theta)))


def scored_groups(measure: Measure, model: Model) -> Groups:
    """The model's cells as the measure tells them apart."""
    if not measure.uses_theta:
        return ((_ANY_THETA, model.cells),)
    if model.is_symbolic:
        raise InputError(
            f"the levels of {measure.name} move with a symbolic θ; only likelihood on symmetric "
            "models without shared parents can be symbolic, as hit counts"
        )
    return model.groups


def score_keys(measure: Measure, model: Model, n: int) -> ScoreKeys:
    return _cached_keys(measure, model.k, scored_groups(measure, model), n)


@lru_cache(maxsize=16)
def _cached_keys(measure: Measure, k: int, groups: Groups, n: int) -> ScoreKeys:
    def binary_cells(rows: int) -> list[tuple[int, int]]:
        return [(rows - ones, ones) for ones in range(rows + 1)]

    believing = {_believed(measure, theta): count for theta, count in groups}
    return ScoreKeys(measure, measure.binary_context(k, n), believing, binary_cells)


def _believed(measure: Measure, theta: Theta) -> Believed:
    return (1 - numeric(theta), numeric(theta)) if measure.uses_theta else ()
