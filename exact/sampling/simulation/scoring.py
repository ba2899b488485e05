"""Counting the cells of many datasets at once, and giving each dataset its exact score."""

from bisect import insort
from collections import Counter
from collections.abc import Sequence

import numpy as np

from exact.errors import InputError
from exact.measures.definition import Context, Measure, multiplied_out
from exact.models import Model
from exact.runtime.arrays import Integers
from exact.runtime.budget import checkpoint
from exact.sampling.simulation.codes import Packing, difference, equal_sums
from exact.sampling.simulation.rows import WORD_BITS, Classes, Features, Thetas, renumbered
from exact.values import Factored, Value

_MOST_EMPTY_FACTORS = 1 << 24


class SeenLevels:
    """The exact scores met so far, numbered as they came."""

    def __init__(self) -> None:
        self.values: list[Value] = []
        self._numbers: dict[Value, int] = {}
        self._ascending: list[int] = []

    def number(self, value: Value) -> int:
        number = self._numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number

    def ranks(self) -> Integers:
        """Each level's place in ascending order."""
        for number in range(len(self._ascending), len(self.values)):
            insort(self._ascending, number, key=self.values.__getitem__)
        return np.argsort(self._ascending)


class Scorer:
    """Scores one model on datasets of `n` rows."""

    def __init__(self, measure: Measure, model: Model, n: int, levels: SeenLevels) -> None:
        self.thetas = Thetas(model)
        self._measure, self._k, self._n, self._levels = measure, model.k, n, levels
        self._by_facts: dict[int, _ContextScorer] = {}
        if measure.is_local:
            self._scorer(0)

    def score(self, features: Features, classes: Classes) -> Integers:
        """Each dataset's score, as its number in the levels."""
        if self._measure.is_local:
            return self._scorer(0).score(features, classes)
        facts, scores = self._facts(features, classes), np.empty(len(classes), np.int64)
        for each in np.unique(facts).tolist():
            alike = np.flatnonzero(facts == each)
            part = Features(features.count, features.cells[alike], features.odd[alike])
            scores[alike] = self._scorer(each).score(part, classes[alike])
        return scores

    def _facts(self, features: Features, classes: Classes) -> Integers:
        """(occupied cells, rows of class 1) in base N + 1, with 0 for what the measure ignores."""
        facts = np.zeros(len(classes), np.int64)
        if self._measure.uses_occupied:
            changes = np.count_nonzero(np.diff(np.sort(features.cells)), axis=1)
            facts += (1 + changes) * (self._n + 1)
        if self._measure.uses_class_totals:
            facts += classes.sum(axis=1)
        return facts

    def _scorer(self, facts: int) -> "_ContextScorer":
        if facts not in self._by_facts:
            measure, n = self._measure, self._n
            occupied, ones = divmod(facts, n + 1)
            context = measure.binary_context(self._k, n, occupied or None, (n - ones, ones))
            self._by_facts[facts] = _ContextScorer(measure, context, self.thetas, self._levels)
        return self._by_facts[facts]


class _ContextScorer:
    """Scores datasets of one context. It asks the measure once for each θ and pair of counts."""

    def __init__(
        self, measure: Measure, context: Context, thetas: Thetas, levels: SeenLevels
    ) -> None:
        self._measure, self._context, self._thetas, self._levels = measure, context, thetas, levels
        self._n = context.n
        self._model_part = measure.of_model(self._context)
        groups = self._thetas.groups
        self._groups = groups if measure.uses_theta else ((groups[0][0], context.q),)
        self._empty = [self._part(group, 0, 0) for group in range(len(self._groups))]
        grows = measure.is_product and any(multiplied_out(e) not in (0, 1) for e in self._empty)
        if grows and context.q > _MOST_EMPTY_FACTORS:
            raise InputError(
                f"{measure.name} has a factor for each of 2^{context.k} empty cells, "
                "so its scores are too long to write"
            )
        self._packing = Packing(context.n)
        self._parts: dict[int, Value | Factored] = {}
        self._codes: dict[int, int] = {}
        self._level_of_sum: dict[int, int] = {}

    def score(self, features: Features, classes: Classes) -> Integers:
        """Each dataset's score, as its number in the levels."""
        count_cells = self._all_cells if self._context.q <= self._n else self._occupied_cells
        cells, starts = count_cells(features, classes)
        distinct, places = renumbered(cells)
        kinds = distinct.tolist()
        self._learn([kind for kind in kinds if kind not in self._codes])
        codes = [self._codes[kind] for kind in kinds]
        ties = equal_sums(codes, self._packing.bits, places, starts)
        examples = np.empty(ties.max() + 1, np.int64)
        examples[ties] = np.arange(len(ties))
        ends = np.append(starts[1:], len(cells))
        spans = zip(starts[examples].tolist(), ends[examples].tolist(), strict=True)
        return np.array([self._level(cells[a:b].tolist()) for a, b in spans], np.int64)[ties]

    def _all_cells(self, features: Features, classes: Classes) -> tuple[Integers, Integers]:
        """The kind of every cell, dataset after dataset, and where each dataset starts."""
        datasets, cells = len(classes), self._context.q
        starts = np.arange(0, datasets * cells, cells)
        slots = (features.cells + starts[:, None]) << 1 | classes
        counts = np.bincount(slots.ravel(), minlength=2 * datasets * cells).reshape(-1, cells, 2)
        kinds = counts[..., 0] * (self._n + 1) + counts[..., 1] * (self._n + 2)
        if len(self._groups) > 1:
            kinds += self._thetas.group(Features.every_cell(self._context.k)) * (self._n + 1) ** 2
        return kinds.ravel(), starts

    def _occupied_cells(self, features: Features, classes: Classes) -> tuple[Integers, Integers]:
        """The same for the occupied cells alone, found by sorting each dataset's rows."""
        n, group_bits = self._n, (len(self._groups) - 1).bit_length()
        keys = features.cells
        if group_bits:
            keys = keys << group_bits | self._thetas.group(features)
        narrow = features.count + group_bits < WORD_BITS - 1
        rows = (keys.astype(np.int32) if narrow else keys) << 1 | classes
        rows.sort(axis=1)
        keys = rows.ravel() >> 1
        closes = np.empty(len(keys), np.bool_)
        closes[:-1] = keys[1:] != keys[:-1]
        closes[n - 1 :: n] = True
        lasts = np.flatnonzero(closes)
        running = np.cumsum((rows.ravel() & 1).astype(np.int64) + (n + 1))
        kinds = np.diff(running[lasts], prepend=0)
        if group_bits:
            kinds += (keys[lasts].astype(np.int64) & (1 << group_bits) - 1) * (n + 1) ** 2
        return kinds, np.searchsorted(lasts, np.arange(0, len(keys), n))

    def _describe(self, kind: int) -> tuple[int, int, int]:
        """A kind is (group, rows, rows of class 1), as the digits of a number in base N + 1."""
        rest, ones = divmod(kind, self._n + 1)
        return (*divmod(rest, self._n + 1), ones)

    def _part(self, group: int, rows: int, ones: int) -> Value | Factored:
        cell = self._measure.binary_cell(self._context, rows - ones, ones, self._groups[group][0])
        return self._measure.of_cell(cell)

    def _learn(self, kinds: Sequence[int]) -> None:
        vectors = []
        for kind in kinds:
            checkpoint()
            group, rows, ones = self._describe(kind)
            self._parts[kind] = self._part(group, rows, ones)
            vectors.append((difference(self._parts[kind], self._empty[group]), max(rows, 1)))
        self._codes.update(zip(kinds, self._packing.codes(vectors), strict=True))

    def _level(self, kinds: Sequence[int]) -> int:
        total = sum(map(self._codes.__getitem__, kinds))
        if total not in self._level_of_sum:
            checkpoint()
            listed = Counter(self._describe(kind)[0] for kind in kinds)
            parts = [(self._parts[kind], times) for kind, times in Counter(kinds).items()]
            for group, (_, cells) in enumerate(self._groups):
                parts.append((self._empty[group], cells - listed[group]))
            score = self._measure.combine([(self._model_part, 1), *parts])
            self._level_of_sum[total] = self._levels.number(multiplied_out(score))
        return self._level_of_sum[total]
