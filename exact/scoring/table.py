"""The Python side of `kernels`: it numbers the terms, rounds them, and settles close calls."""

import math
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from flint import arb

from exact.measures import Context, Measure
from exact.measures.terms import TERM_BITS
from exact.runtime.budget import Cost, checkpoint, require
from exact.runtime.memo import Answerer
from exact.scoring import kernels
from exact.scoring.cells import CellMerits, CountMerit, is_additively_separable
from exact.scoring.doubles import rounded, rounded_count
from exact.scoring.merits import Merit, family_merit, merit_ball, sign
from exact.values import working_precision

Found = TypeVar("Found")
# What the terms of a run are: a function of a count, the cells of a context, or a single merit.
_Run: TypeAlias = CountMerit | CellMerits | Callable[[], Merit]

_LONGEST_RUN_OF_CELLS = 1 << 18
_MOST_REMEMBERED = 500_000
_BYTES_PER_TERM = 12


def has_runs(measure: Measure, n: int, r: int) -> bool:
    """Whether a cell's terms stand in runs, so that its counts say where they are."""
    is_short = r < 20 and (n + 1) ** r <= _LONGEST_RUN_OF_CELLS
    return measure.is_local and (is_additively_separable(measure) or is_short)


class _OutgrownError(Exception):
    """The kernel's arrays were replaced by longer ones."""


class TermTable:
    """The `terms` of `measure` on `n` rows, for one thread at a time.

    A difference of families may have `most_terms` terms, before any cancel. Each table numbers its
    terms in its own way, and has its own `identity`.
    """

    def __init__(self, measure: Measure, n: int, most_terms: int) -> None:
        self._measure = measure
        self._answerer = Answerer(self._reply, 2 * most_terms + 8)
        self._numbers: dict[Hashable, int] = {}
        self._contexts: list[CellMerits] = []
        self._starts: list[int] = []
        self._runs: list[_Run] = []
        self._used = 0
        self.identity = object()
        self.terms = kernels.Terms(
            values=np.full(1 << 14, np.nan),
            balance=np.zeros(1 << 14, np.int32),
            touched=np.empty(most_terms, np.int64),
            state=np.array([1, 0], np.int64),
            largest=np.zeros(1),
            memo=self._answerer.memo,
            n=n,
            # Empty cells may score, so the model's term depends on how many there are.
            uses_occupied=measure.uses_occupied or not is_additively_separable(measure),
            uses_class_totals=measure.uses_class_totals,
            is_quotient=measure.divisor is not None,
        )

    @property
    def is_full(self) -> bool:
        """Whether a fresh table should take this one's place, to keep memory bounded."""
        return len(self._numbers) > _MOST_REMEMBERED

    def run(self, kernel: Callable[..., Found], *arguments: Any) -> Found:
        """`kernel(terms, *arguments)`. It is started again if the arrays must grow."""
        while True:
            try:
                with self._answerer.answering():
                    return kernel(self.terms, *arguments)
            except _OutgrownError:
                self.terms.state[kernels.TOUCHED] = 0

    def context(self, k: int, q: int, r: int, occupied: int, *totals: int) -> tuple[int, int, int]:
        """The term of the model with its empty cells, and two numbers that find the cells' terms.

        They are the starts of the runs of f and g for a separable merit. Otherwise the second is
        −1, and the first is the start of a run of cells or, if negative, names the context.
        """
        measure, n = self._measure, self.terms.n
        seen = occupied if measure.uses_occupied else None
        cells = _cell_merits(measure, measure.context(k, q, r, n, seen, totals))
        empty = 0 if cells.separable else q - occupied
        model = self._single((cells.context, empty), partial(_model, cells, empty))
        if cells.separable:
            of_count, of_total = (self._run(each, each, n + 1) for each in cells.separable)
            return model, of_count, of_total
        if has_runs(measure, n, r):
            return model, self._run(cells.context, cells, (n + 1) ** r), -1
        if cells.context not in self._numbers:
            self._contexts.append(cells)
            self._numbers[cells.context] = -len(self._contexts)
        return model, self._numbers[cells.context], -1

    def _learn(self, term: int) -> None:
        """Round `term` into `terms.values`."""
        run, offset = self._locate(term)
        if isinstance(run, CountMerit):
            value, is_dyadic = rounded_count(run, offset), False
        else:
            merit = self._merit(term)
            value = rounded(merit)
            is_dyadic = isinstance(merit, float) or (
                isinstance(merit, Fraction) and (merit * kernels.DYADIC).denominator == 1
            )
        self.terms.values[term] = value
        self.terms.state[kernels.ALL_DYADIC] &= is_dyadic
        if math.isfinite(value):
            self.terms.largest[0] = max(self.terms.largest[0], abs(value))

    def _reply(self, question: list[int]) -> Sequence[int]:
        kind, *facts = question
        values = self.terms.values
        answer: Sequence[int] = ()
        match kind:
            case kernels.TERM:
                self._learn(facts[0])
            case kernels.CONTEXT:
                answer = self.context(*facts)
            case kernels.CELL:
                cells, counts = self._contexts[-facts[0] - 1], tuple(facts[1:])
                answer = [self._single((facts[0], counts), partial(_cell, cells, counts))]
            case kernels.TABLE:
                k, q, r, *flat = facts
                table = tuple(sorted(tuple(flat[at : at + r]) for at in range(0, len(flat), r)))
                whole = partial(_family, self._measure, table, k, q)
                answer = [self._single((k, q, table), whole)]
            case kernels.SIGN:
                answer = [self._sign(list(zip(facts[::2], facts[1::2], strict=True)))]
        checkpoint()
        if self.terms.values is not values:
            raise _OutgrownError
        return answer

    def _sign(self, terms: list[tuple[int, int]]) -> int:
        with working_precision(TERM_BITS):  # Balls settle a near miss without long exact values.
            total = sum((self._ball(term) * times for term, times in terms), arb(0))
            if not total.contains(0):
                return 1 if total > 0 else -1
        return sign((self._merit(term), times) for term, times in terms)

    def _ball(self, term: int) -> arb:
        run, offset = self._locate(term)
        return run.ball(offset) if isinstance(run, CountMerit) else merit_ball(self._merit(term))

    def _merit(self, term: int) -> Merit:
        run, offset = self._locate(term)
        if isinstance(run, CountMerit):
            return run.exact(offset)
        if isinstance(run, CellMerits):
            digits = np.unravel_index(offset, (self.terms.n + 1,) * run.context.r)
            return _cell(run, tuple(map(int, digits)))
        return run()

    def _locate(self, term: int) -> tuple[_Run, int]:
        at = bisect_right(self._starts, term) - 1
        return self._runs[at], term - self._starts[at]

    def _single(self, key: Hashable, merit: Callable[[], Merit]) -> int:
        return self._run(key, merit, 1)

    def _run(self, key: Hashable, meaning: _Run, length: int) -> int:
        if key not in self._numbers:
            self._numbers[key] = self._used
            self._starts.append(self._used)
            self._runs.append(meaning)
            self._used += length
            if self._used > len(self.terms.values):
                self._grow()
        return self._numbers[key]

    def _grow(self) -> None:
        size = 2 * self._used
        require(Cost(bytes=size * _BYTES_PER_TERM), "the tables of scores")
        values = np.full(size, np.nan)
        values[: len(self.terms.values)] = self.terms.values
        self.terms = self.terms._replace(values=values, balance=np.zeros(size, np.int32))


# The threads' tables share these, so that a user's measure is not called once for each thread.
_cell_merits: Callable[[Measure, Context], CellMerits] = lru_cache(maxsize=1 << 12)(CellMerits)
_cell = lru_cache(maxsize=1 << 16)(CellMerits.of_cell)
_model = lru_cache(maxsize=1 << 12)(CellMerits.of_model)
_family = lru_cache(maxsize=1 << 14)(family_merit)
