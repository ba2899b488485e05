"""Labels count patterns by their winners. Floats sort out the clear cases, under a proved bound."""

import math
import threading
from collections.abc import Hashable, Iterator
from fractions import Fraction

import numpy as np
from flint import arb

from exact.engine.patterns import kernels
from exact.engine.patterns.kernels import Array
from exact.engine.patterns.layout import Layout
from exact.measures import HIGHER
from exact.measures.families import Comparable, compare_scores
from exact.measures.terms import TERM_BITS, Term
from exact.runtime.budget import checkpoint
from exact.scoring.quotients import Quotient
from exact.values import Factored, LogSum, ball
from exact.values.balls import working_precision

_SCALE = 720_720  # Makes whole numbers of halves, thirds and so on up to sixteenths.
_WHOLE_BELOW = 2**32
_MOST_AMOUNT = 2**42  # With under 2^20 parts in a score, no sum overflows.
_CLOSE_PLACES_AT_ONCE = 1 << 20


class Judge:
    """A labelling for `Patterns`. `winners[label]` are the candidates that share the win.

    The table holds each part that has been met as a double, within 2^−51·M + ρ of the truth, for
    the largest size M and the largest radius ρ of a ball. A sum of T parts is then off by less
    than T·ρ + (T + 2)²·2^−52·M, and twice that is the margin of a clear win. While all parts are
    small whole numbers the sums are exact, and the margin is 0.
    """

    def __init__(self, layout: Layout) -> None:
        self.winners: list[tuple[int, ...]] = [(at,) for at in range(len(layout.candidates))]
        self._layout, self._measure = layout, layout.measure
        self._parts = [layout.parts(candidate) for candidate in range(len(self.winners))]
        self._table = np.full(layout.size, np.nan)
        self._most_parts, self._margin = max(map(len, self._parts)), 0.0
        self._largest, self._radius, self._all_whole = 0.0, 1e-300, True
        self._terms: dict[tuple[Term, int], arb] = {}
        self._values: dict[int, Comparable] = {}
        self._vectors = _Vectors(layout.size)
        self._labels = {winners: label for label, winners in enumerate(self.winners)}
        self._orders: dict[tuple[bytes, bytes], int] = {}
        self._turn = threading.Lock()

    def __call__(self, patterns: Array) -> Array:
        counts, layout = np.ascontiguousarray(patterns.T), self._layout
        step = max(1, _CLOSE_PLACES_AT_ONCE // int(layout.first_parts[-1]))
        while True:
            margin = self._margin
            labels, near = kernels.find_leaders(
                counts, *layout.arrays, self._table, layout.candidates, margin
            )
            unclear = np.flatnonzero(labels < 0)
            unscored = unclear[labels[unclear] == kernels.UNSCORED]
            for start in range(0, len(unscored), step):
                self._learn(layout.places(counts.take(unscored[start : start + step], axis=1)))
            with self._turn:  # Another thread may have widened the margin meanwhile.
                if not len(unscored) and margin == self._margin:
                    break
        for start in range(0, len(unclear), step):
            close = unclear[start : start + step]
            leaders = near.take(close, axis=1)
            if margin:
                self._settle(layout.places(counts.take(close, axis=1)), leaders)
            labels[close] = self._labelled(leaders)
        return labels

    def _learn(self, places: Array) -> None:
        with self._turn:
            for place in np.unique(places[np.isnan(self._table[places])]).tolist():
                checkpoint()
                rough = self._rough(place)
                self._table[place] = rough if self._measure.better is HIGHER else -rough
            if not self._all_whole:
                parts = self._most_parts
                error = parts * self._radius + (parts + 2) ** 2 * 2.0**-52 * self._largest
                # A power of two changes seldom, and covers the rounding of this line.
                self._margin = error if math.isinf(error) else 2.0 ** (math.frexp(error)[1] + 2)

    def _rough(self, place: int) -> float:
        """A part, or a factor's logarithm, times the scale."""
        cell = self._layout.cell(place) if self._measure.split else None
        value = None if cell else self._value(place)
        if isinstance(value, Factored):
            if value.is_zero:
                return -math.inf
            value = value.log()
        whole = isinstance(value, Fraction) and _is_whole(value * _SCALE)
        self._all_whole &= whole
        with working_precision(TERM_BITS):
            if cell and self._measure.split:
                of_count, of_total = self._measure.split(cell.context)
                enclosure = -self._term(of_total, cell.total)
                enclosure += sum(self._term(of_count, count) for count in cell.counts)
            else:
                assert value is not None
                enclosure = value.ball() if isinstance(value, Quotient) else ball(value)
            enclosure *= _SCALE
            rough, radius = float(enclosure), float(enclosure.rad())
        if not (abs(rough) < 1e290 and radius < 1e290):
            rough, radius = 0.0, math.inf  # Doubles cannot hold it, so no case is clear.
        self._largest, self._radius = max(self._largest, abs(rough)), max(self._radius, radius)
        return float(round(rough)) if whole else rough

    def _term(self, term: Term, count: int) -> arb:
        if (term, count) not in self._terms:
            self._terms[term, count] = term(count)
        return self._terms[term, count]

    def _value(self, place: int) -> Comparable:
        if place not in self._values:
            self._values[place] = self._layout.value(place)
        return self._values[place]

    def _settle(self, places: Array, near: Array) -> None:
        """Leave only the exact winners in near[candidate, pattern]."""
        layout, vectors = self._layout, self._vectors
        with self._turn:
            if new := np.unique(places[vectors.slots[places] == 0]).tolist():
                vectors.add({place: self._value(place) for place in new})
            arrays, balance = vectors.arrays, np.zeros(len(vectors.atoms), np.int64)
        proved, parts = np.ones(near.shape[1], np.bool_), (layout.candidates, layout.first_parts)
        kernels.prove_ties(vectors.slots[places], near, *parts, *arrays, balance, proved)
        doubtful = np.flatnonzero(~proved)
        if self._measure.is_product:  # Near an infinite logarithm is only another.
            leaders = near[:, doubtful].argmax(axis=0)
            for leader in np.unique(leaders):
                ours = np.flatnonzero(leaders == leader)
                rough = self._table[places[np.ix_(self._parts[leader], doubtful[ours])]]
                proved[doubtful[ours]] = np.isinf(rough).any(axis=0)
        with self._turn:
            for at in np.flatnonzero(~proved):
                checkpoint()
                first, *others = np.flatnonzero(near[:, at]).tolist()
                best = [first]
                for other in others:
                    order = self._order(*(places[self._parts[c], at] for c in (other, best[0])))
                    best = best if order < 0 else [other] if order else [*best, other]
                near[:, at] = False
                near[best, at] = True

    def _order(self, first: Array, second: Array) -> int:
        key = (np.sort(first).tobytes(), np.sort(second).tobytes())
        if key not in self._orders:
            ours, theirs = (list(map(self._value, side.tolist())) for side in (first, second))
            self._orders[key] = compare_scores(self._measure, ours, theirs)
        return self._orders[key]

    def _labelled(self, near: Array) -> Array:
        kinds = np.zeros(near.shape[1], np.int64)
        involved = near[near.any(axis=1)]
        for start in range(0, len(involved), 32):
            for marks in involved[start : start + 32]:
                kinds = kinds << 1 | marks
            _, examples, kinds = np.unique(kinds, return_index=True, return_inverse=True)
        found = [tuple(np.flatnonzero(near[:, at]).tolist()) for at in examples]
        with self._turn:
            for winners in found:
                if self._labels.setdefault(winners, len(self.winners)) == len(self.winners):
                    self.winners.append(winners)
            return np.array([self._labels[winners] for winners in found])[kinds]


class _Vectors:
    """Exact parts as whole multiples of atoms, such as ln 3. Equal multiples prove equal sums."""

    def __init__(self, size: int) -> None:
        self.slots = np.zeros(size, np.int32)
        empty = np.zeros(0, np.int64)
        self.arrays = (np.zeros(2, np.int64), empty, empty)  # Slot 0 stands for none yet.
        self.atoms: dict[Hashable, int] = {}

    def add(self, values: dict[int, Comparable]) -> None:
        starts, atoms, amounts = self.arrays
        ends, terms = [], []
        for value in values.values():
            checkpoint()
            for atom, coefficient in _atoms_of(value):
                scaled = coefficient * _SCALE
                amount, unit = scaled.numerator, (atom, 1, scaled.denominator)
                if abs(amount) > _MOST_AMOUNT:
                    amount, unit = 1, (atom, amount, scaled.denominator)
                if amount:
                    terms.append((self.atoms.setdefault(unit, len(self.atoms)), amount))
            ends.append(len(atoms) + len(terms))
        more = np.array(terms, np.int64).reshape(-1, 2)
        atoms, amounts = np.append(atoms, more[:, 0]), np.append(amounts, more[:, 1])
        self.arrays = (np.append(starts, ends), atoms, amounts)
        self.slots[list(values)] = len(starts) - 1 + np.arange(len(values))


def _atoms_of(value: Comparable) -> Iterator[tuple[Hashable, Fraction | int]]:
    if isinstance(value, Factored):
        yield from [("zero", 1)] if value.is_zero else _atoms_of(value.log())
    elif isinstance(value, Quotient):
        if value.above:
            yield (None if value.above == value.below else value), 1
    elif isinstance(value, LogSum):
        yield None, value.rational
        yield from (((value.logarithm, integer), amount) for integer, amount in value.terms)
    else:
        yield None, value


def _is_whole(value: Fraction) -> bool:
    return value.denominator == 1 and abs(value) < _WHOLE_BELOW
