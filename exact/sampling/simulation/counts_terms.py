"""The scores of many tables of counts, as sums of numbered terms with known enclosures."""

import math
import time
from collections.abc import Hashable
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exact.measures import HIGHER, Cell, Context, Measure
from exact.measures.families import Comparable, comparable_score
from exact.measures.terms import TERM_BITS, Term
from exact.runtime.budget import Cost, checkpoint, require
from exact.scoring.quotients import Quotient
from exact.values import Factored, ball
from exact.values.balls import working_precision

Integers: TypeAlias = NDArray[np.int64]

_MOST_REMEMBERED = 500_000


class Terms:
    """Numbers the terms as they are met. Terms with one number are equal, and higher is better.

    A measure with a `split` has a term for each count, and any other one for each cell. A product
    is taken by its logarithm.
    """

    def __init__(self, measure: Measure, n: int) -> None:
        self._measure, self._n = measure, n
        self.learning_seconds = 0.0
        self._forget()

    def forget_if_full(self) -> None:
        if len(self._known) > _MOST_REMEMBERED:
            self._forget()

    def of_family(self, table: Integers, k: int, q: int) -> tuple[Integers, Integers]:
        """The terms to add and to take away, [term, dataset], for table[cell, class, dataset]."""
        measure, (cells, r, datasets) = self._measure, table.shape
        sizes = table.sum(axis=1)
        if measure.divisor:
            return self._numbered(table.reshape(1, -1, datasets), k, q, r), sizes[:0]
        facts = np.zeros((0, datasets), np.int64)
        if measure.uses_occupied:
            facts = np.count_nonzero(sizes, axis=0)[None]
        if measure.uses_class_totals:
            facts = np.concatenate([facts, table.sum(axis=0)])
        kinds, which = _distinct(facts)
        contexts = [self._context(k, q, r, kind) for kind in kinds]
        model = np.array([[self._model_term(context, q - cells) for context in contexts]])[:, which]
        if not measure.split:
            rows = np.concatenate([table, np.broadcast_to(facts, (cells, *facts.shape))], axis=1)
            return np.concatenate([model, self._numbered(rows, k, q, r)]), sizes[:0]
        splits = list(map(measure.split, contexts))
        counts = self._counted([s.of_count for s in splits], which, table.reshape(-1, datasets))
        return np.concatenate([model, counts]), self._counted([s[1] for s in splits], which, sizes)

    def rough_scores(self, table: Integers, k: int, q: int) -> NDArray[np.float64]:
        """The sums of the terms of `of_family`, as doubles."""
        if not (self._measure.split and self._measure.is_local):
            added, taken = self.of_family(table, k, q)
            return np.asarray(self._rough[added].sum(axis=0) - self._rough[taken].sum(axis=0))
        # With one context, counts index the terms directly. Terms not met yet show as NaN.
        cells, r, datasets = table.shape
        context = self._context(k, q, r, ())
        model = self._model_term(context, q - cells)
        of_count, of_total = map(self._start, self._measure.split(context))
        scores = np.full(datasets, self._rough[model])
        scores += self._rough[of_count:].take(table.reshape(-1, datasets), mode="clip").sum(axis=0)
        scores -= self._rough[of_total:].take(table.sum(axis=1), mode="clip").sum(axis=0)
        if (new := np.flatnonzero(np.isnan(scores))).size:
            added, taken = self.of_family(table[:, :, new], k, q)
            scores[new] = self._rough[added].sum(axis=0) - self._rough[taken].sum(axis=0)
        return scores

    def margin(self, terms: int) -> float:
        """Two rough sums of so many terms that are further apart than this are in true order.

        A term is off by its ball's radius and 2^−51 of its size, and each addition by 2^−53 of
        the largest sum. The margin is four times their total. Sums of small halves are exact.
        """
        if self._only_halves:
            return 0.0
        return 4 * terms * (self._radius + (terms + 4) * 2.0**-53 * self._size)

    def counts(self, terms: Integers) -> NDArray[np.bool_]:
        """False for the terms that are exactly 0."""
        return np.asarray(self._rough[terms] != 0)

    def sign(self, terms: list[int], times: list[int]) -> int:
        """The sign of Σ times·term if the terms' balls show it, and otherwise 0."""
        with working_precision(TERM_BITS):
            total = sum(self._balls[term] * count for term, count in zip(terms, times, strict=True))
            return int(total > 0) - int(total < 0)

    def _forget(self) -> None:
        self._rough, self._used = np.full(1024, np.nan), 0
        self._size, self._radius, self._only_halves = 0.0, 1e-300, True
        self._balls: dict[int, arb] = {}
        self._known: dict[Hashable, int] = {}
        self._of_value: dict[Hashable, int] = {}

    def _context(self, k: int, q: int, r: int, facts: tuple[int, ...]) -> Context:
        occupied = facts[0] if self._measure.uses_occupied else None
        return self._measure.context(k, q, r, self._n, occupied, facts[-r:])

    def _model_term(self, context: Context, impossible_cells: int) -> int:
        key, measure = (context, impossible_cells), self._measure
        if key not in self._known:
            started = time.thread_time()
            parts = [(measure.of_model(context), 1)]
            if impossible_cells:
                parts.append((measure.of_cell(Cell((0,) * context.r, context)), impossible_cells))
            self._known[key] = self._number(measure.combine(parts))
            self.learning_seconds += time.thread_time() - started
        return self._known[key]

    def _numbered(self, rows: Integers, k: int, q: int, r: int) -> Integers:
        """The term for each rows[cell, :, dataset]: its counts, then the facts of its context."""
        kinds, which = _distinct(rows.transpose(1, 0, 2).reshape(rows.shape[1], -1))
        keys = [(k, q, r, kind) for kind in kinds]
        started = time.thread_time()
        for key in keys:
            if key not in self._known:
                self._known[key] = self._number(self._score(*key))
        self.learning_seconds += time.thread_time() - started
        return np.array([self._known[key] for key in keys])[which].reshape(len(rows), -1)

    def _score(self, k: int, q: int, r: int, kind: tuple[int, ...]) -> Comparable:
        if self._measure.divisor:
            cells = (kind[at : at + r] for at in range(0, len(kind), r))
            return comparable_score(self._measure, cells, k, q)
        return self._measure.of_cell(Cell(kind[:r], self._context(k, q, r, kind[r:])))

    def _counted(self, functions: list[Term], which: Integers, counts: Integers) -> Integers:
        """The terms functions[which[dataset]](counts[:, dataset])."""
        starts = np.array(list(map(self._start, functions)))
        terms = counts + starts[which]
        if (new := terms[np.isnan(self._rough[terms])]).size:
            started = time.thread_time()
            for term in np.unique(new).tolist():
                owner = np.flatnonzero((starts <= term) & (term <= starts + self._n))[0]
                with working_precision(TERM_BITS):
                    self._keep(term, functions[owner](term - int(starts[owner])))
            self._only_halves = False
            self.learning_seconds += time.thread_time() - started
        return np.asarray(terms)

    def _start(self, function: Term) -> int:
        if function not in self._known:
            self._known[function] = self._reserve(self._n + 1)
        return self._known[function]

    def _number(self, score: Comparable) -> int:
        if isinstance(score, Factored) and not score.is_zero:
            score = score.log()
        value = None if isinstance(score, Factored) else score
        if value not in self._of_value:
            term = self._of_value[value] = self._reserve(1)
            if value is None:
                self._rough[term] = -math.inf if self._measure.better is HIGHER else math.inf
                return term
            is_half = isinstance(value, Fraction) and value.denominator <= 2 and abs(value) < 2**30
            self._only_halves &= is_half
            with working_precision(TERM_BITS):
                self._keep(term, value.ball() if isinstance(value, Quotient) else ball(value))
        return self._of_value[value]

    def _keep(self, term: int, enclosure: arb) -> None:
        checkpoint()
        self._balls[term] = enclosure if self._measure.better is HIGHER else -enclosure
        rough, radius = float(self._balls[term]), float(enclosure.rad())
        if not (abs(rough) < 1e290 and radius < 1e290):  # Beyond doubles, so no case is clear.
            rough, radius = 1.0, math.inf
        self._rough[term] = rough if rough or enclosure.is_zero() else math.ulp(0)
        self._size, self._radius = max(self._size, abs(rough)), max(self._radius, radius)

    def _reserve(self, count: int) -> int:
        self._used += count
        if self._used > len(self._rough):
            require(Cost(bytes=32 * self._used), "the tables of scores")
            self._rough = np.append(self._rough, np.full(self._used, np.nan))
        return self._used - count


def _distinct(rows: Integers) -> tuple[list[tuple[int, ...]], Integers]:
    """The distinct columns, and which of them each column is."""
    which, span = np.zeros(rows.shape[1], np.int64), 1
    if not len(rows):
        return [()], which
    for row in rows:
        base = int(row.max()) + 1
        if span * base >= 2**63:
            which, span = np.unique(which, return_inverse=True)[1], len(which)
        which, span = which * base + row, span * base
    _, examples, which = np.unique(which, return_index=True, return_inverse=True)
    return list(map(tuple, rows[:, examples].T.tolist())), which
