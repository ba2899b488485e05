"""Every cell that a model can have, coded as an integer key; and summed keys read as scores."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from exact.errors import InputError
from exact.measures import HIGHER, Measure
from exact.models import Groups, Model
from exact.runtime.budget import Cost, checkpoint, require
from exact.runtime.progress import track
from exact.scoring.lattice import Lattice, common_logarithm
from exact.scoring.merits import summand
from exact.values import LogSum, Value, ball, working_precision
from exact.values.logsum import log_sum
from exact.values.symbolic import Theta, numeric

# keys[rows][ones]. None marks a cell that is left out: its score is 0, or past a cut-off.
CellKeys: TypeAlias = tuple[tuple[int | None, ...], ...]
_ANY_THETA = Fraction(1, 2)


class ScoreKeys:
    """Keys that add over cells, are never negative, and grow as the score gets worse.

    A product is coded by its logarithm. The empty cell's score is factored out, so its key is 0.
    """

    def __init__(self, measure: Measure, k: int, groups: Groups, n: int) -> None:
        self._measure, self._n = measure, n
        self._sign = -1 if measure.better is HIGHER else 1
        self._context = measure.binary_context(k, n)
        empties = {theta: self._cell(theta, 0, 0) for theta, _ in groups}
        constants = [(empties[theta], count) for theta, count in groups]
        constants.append((summand(measure.of_model(self._context)), 1))
        self._always_zero = constants[-1][0] is None
        values = self._nonempty_values(empties)
        self._logarithm = common_logarithm([*values.values(), *(part for part, _ in constants)])
        self._base = sum((part * count for part, count in constants if part), start=Fraction(0))
        self._lattice = Lattice(list(values.values()), [rows for _, rows, _ in values], n)
        keys = dict(zip(values, self._lattice.keys, strict=True))
        # Every dataset has n rows, so a shift per row moves all totals alike.
        self._shift = min((key // rows for (_, rows, _), key in keys.items()), default=0)
        self._keys = {
            theta: self._arranged(keys, index, empties[theta] is not None)
            for index, (theta, _) in enumerate(groups)
        }
        self.has_zero = any(None in row for table in self._keys.values() for row in table)
        self.is_line = self._lattice.is_line
        if measure.is_product and isinstance(self._base, LogSum):
            bits = sum(min(abs(int(c)), 10**30) * i.bit_length() for i, c in self._base.terms)
            require(Cost(bytes=float(bits)), f"one value of {measure.name}")

    def keys(self, theta: Theta, bound: int | None = None) -> CellKeys:
        """The keys of the cells with this θ, without those above `bound`."""
        table = self._keys[theta if self._measure.uses_theta else _ANY_THETA]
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
            return max(0, self._lattice.key_bound(limit) - self._shift * self._n)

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
        rational, terms = self._lattice.terms(self._sign * (key + self._shift * self._n))
        base = self._base
        terms += base.terms if isinstance(base, LogSum) else ()
        if self._measure.is_product:
            above = math.prod(integer ** int(c) for integer, c in terms if c > 0)
            return Fraction(above, math.prod(integer ** int(-c) for integer, c in terms if c < 0))
        rational += base.rational if isinstance(base, LogSum) else base
        return log_sum(rational, terms, self._logarithm)

    def _nonempty_values(
        self, empties: dict[Theta, Value | None]
    ) -> dict[tuple[int, int, int], Value]:
        """(group, rows, ones) to how much worse than empty that cell is, unless it scores 0."""
        values = {}
        for index, (theta, empty) in enumerate(empties.items()):
            for rows in track(range(1, self._n + 1), "scoring cells"):
                checkpoint()
                for ones in range(rows + 1):
                    value = self._cell(theta, rows - ones, ones)
                    if value is None or self._always_zero:
                        continue
                    if empty:
                        common_logarithm([value, empty])
                        value -= empty
                    values[index, rows, ones] = value if self._sign > 0 else -value
        return values

    def _arranged(
        self, keys: dict[tuple[int, int, int], int], group: int, may_be_empty: bool
    ) -> CellKeys:
        table: list[tuple[int | None, ...]] = [(0 if may_be_empty else None,)]
        for rows in range(1, self._n + 1):
            row = (keys.get((group, rows, ones)) for ones in range(rows + 1))
            table.append(tuple(None if key is None else key - self._shift * rows for key in row))
        return tuple(table)

    def _cell(self, theta: Theta, zeros: int, ones: int) -> Value | None:
        cell = self._measure.binary_cell(self._context, zeros, ones, numeric(theta))
        return summand(self._measure.of_cell(cell))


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


_cached_keys = lru_cache(maxsize=16)(ScoreKeys)
