"""A floating-point filter: rough merits of many sets at once, from bit sets and tables of terms.

The sets differ only in their last member, and every inner loop runs along those members. A rough
merit is within the bound of Lemma 1, so it can only rule a set out.
"""

# mypy: disable-error-code="untyped-decorator"

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.measures import Measure
from exact.rules.bit_counts import population
from exact.rules.counting import Dataset
from exact.runtime import rates
from exact.runtime.arrays import Floats, Integers
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.compiling import subroutine
from exact.scoring.cells import CellMerits, is_additively_separable
from exact.scoring.doubles import HUGE, rounded, rounded_cell, rounded_count, sum_error

Words: TypeAlias = NDArray[np.uint64]

MOST_STATES = 8
MOST_CELLS = 256
_WORD = 64
_LEAST_SETS_TO_SPLIT = 128  # For fewer, scoring every split costs more than it saves.
_MOST_CODES = 1 << 20
_MOST_CODES_IF_SEPARABLE = 1 << 15  # A longer table would leave the processor's cache.


class Tables(NamedTuple):
    """The terms of the sets with `qs[i]` cells. Their sum is within `errors[i]` of the merit.

    A cell's *code* is Σ stride·(class count), and it has the term `of_code[i, code]`. If that is
    not its whole merit, each class count has a term in `of_count`, which is otherwise empty.
    """

    qs: Integers
    models: Floats
    errors: Floats
    of_code: Floats
    of_count: Floats
    strides: Words


class BitSets(NamedTuple):
    """A dataset's rows as bits, sorted by class: `planes[state, word, feature]`, and `classes`.

    Class c lies in the words from `spans[c, 0]` up to `spans[c, 1]`. `masks` has the cells of all
    but the last member. For two classes in one word, `codes` has the code of each feature's first
    state, and in general `margins[state, class, feature]` counts rows. The rest is scratch.
    """

    planes: Words
    classes: Words
    spans: Integers
    masks: Words
    codes: Words
    margins: Words
    unplaced: Words
    rows: Integers
    counts: Words
    splits: Floats

    @staticmethod
    def empty(tables: Tables, sizes: Sequence[int], n: int, block: int) -> "BitSets":
        """Room for variables of these `sizes`, the child last."""
        n *= bool(len(tables.qs))
        words, classes = -(-n // _WORD), sizes[-1]
        states = min(max(sizes), MOST_STATES) * bool(n)
        return BitSets(
            margins=np.empty((states, classes, len(sizes) - 1), np.uint64),
            unplaced=np.empty((states, classes, block), np.uint64),
            planes=np.empty((states, words, len(sizes) - 1), np.uint64),
            classes=np.empty((classes, words), np.uint64),
            spans=np.empty((classes, 2), np.int64),
            masks=np.empty((tables.qs.max(initial=1), words), np.uint64),
            codes=np.empty(len(sizes) - 1, np.uint64),
            rows=np.empty(n, np.int64),
            counts=np.empty((classes + 2, block), np.uint64),
            splits=np.empty((2, _WORD * (_WORD + 1) + 1)),
        )


def table_cost(measure: Measure, n: int, r: int) -> Cost:
    """Of the table for one number of cells. It is infinite if the filter does not apply."""
    if measure.is_local and is_additively_separable(measure):
        return rates.work(16.0 * n, count_merit=n / 2)
    if not measure.is_local or measure.is_product or not _has_codes(measure, n, r):
        return Cost(math.inf)  # A product may be 0.
    return rates.work(cell_merit=math.comb(n + r, r))


def filter_cost(measure: Measure, n: int, r: int, q: int, last: int) -> Cost:
    """Of one set with `q` cells, whose last member has `last` states."""
    if n <= _WORD and r == last == 2:
        return rates.work(vector_lookup=q / 2)
    words = (n / _WORD + r) * (q / last - 1) * (last - 1)
    lookups = q if _has_codes(measure, n, r) else q * (r + 1)
    return rates.work(vector_addition=2 * words + 2 * q * r, vector_lookup=lookups)


def tables_for(measure: Measure, n: int, r: int, k: int, qs: Sequence[int]) -> Tables:
    """The tables for sets of `k` parents, with each of these numbers of cells."""
    has_codes = bool(qs) and _has_codes(measure, n, r)
    length = (n + 1) ** (r if has_codes else 1) if qs else 0
    tables = Tables(
        qs=np.array(qs, np.int64),
        models=np.empty(len(qs)),
        errors=np.empty(len(qs)),
        of_code=np.zeros((len(qs), length)),
        of_count=np.zeros((len(qs), 0 if has_codes else length)),
        strides=np.array([(n + 1) ** c if has_codes else 1 for c in range(r)], np.uint64),
    )
    for at, q in enumerate(qs):
        cells = CellMerits(measure, measure.context(k, q, r, n))
        tables.models[at] = rounded(cells.of_model())
        size = _fill(cells, tables.of_code[at], tables.of_count[at])
        size = q * size + abs(tables.models[at])
        tables.errors[at] = sum_error(q * (r + 1) + 1, size) if size < HUGE else math.inf
    return tables


def _has_codes(measure: Measure, n: int, r: int) -> bool:
    most = _MOST_CODES_IF_SEPARABLE if is_additively_separable(measure) else _MOST_CODES
    return r < 20 and (n + 1) ** r <= most


def _fill(cells: CellMerits, of_code: Floats, of_count: Floats) -> float:
    """Write one context's terms, and give a bound on the sizes of one cell's."""
    n, r = cells.context.n, cells.context.r
    if not cells.separable:
        for code, digits in enumerate(product(range(n + 1), repeat=r)):
            if sum(digits) <= n:
                of_code[code] = rounded_cell(cells, digits[::-1])
        return float(np.abs(of_code).max())
    checkpoint()
    f, g = (np.array([rounded_count(term, c) for c in range(n + 1)]) for term in cells.separable)
    if len(of_count):
        of_count[:] = f
        of_code[:] = -g
    else:
        counts = np.indices((n + 1,) * r).reshape(r, -1)
        of_code[:] = f[counts].sum(axis=0) - g[np.minimum(counts.sum(axis=0), n)]
    return float(r * np.abs(f).max() + np.abs(g).max())


@subroutine
def pack(bits: BitSets, dataset: Dataset, rows: int, features: Integers) -> None:
    """Turn the dataset's `rows` into bits. Plane f is that of the variable `features[f]`."""
    labels, words, n = dataset.rows[len(dataset.sizes) - 1], bits.classes.shape[1], 0
    for label in range(len(bits.classes)):
        for word in range(words):
            bits.classes[label, word] = 0
        bits.spans[label, 0] = n // _WORD
        for row in range(rows):
            if labels[row] == label:
                for _ in range(dataset.weights[row]):
                    bits.rows[n] = row
                    bits.classes[label, n // _WORD] |= np.uint64(1) << np.uint64(n % _WORD)
                    n += 1
        bits.spans[label, 1] = (n + _WORD - 1) // _WORD
    for place in range(len(features)):
        column, size = dataset.rows[features[place]], dataset.sizes[features[place]]
        if size > MOST_STATES:
            break
        for word in range(words):
            own = bits.rows[word * _WORD : word * _WORD + _WORD]
            rest = ~np.uint64(0)  # The classes cut off the bits past the last row.
            for state in range(size - 1):
                found = np.uint64(0)
                for bit in range(len(own)):
                    found |= np.uint64(column[np.uint64(own[bit])] == state) << np.uint64(bit)
                bits.planes[state, word, place] = found
                rest &= ~found
            bits.planes[size - 1, word, place] = rest
        for state in range(size - 1):
            for label in range(len(bits.classes)):
                total = np.uint64(0)
                for word in range(bits.spans[label, 0], bits.spans[label, 1]):
                    total += population(bits.planes[state, word, place] & bits.classes[label, word])
                bits.margins[state, label, place] = total
        if words == 1:
            bits.codes[place] = _code(
                bits.planes[0, 0, place], bits.classes[0, 0], bits.classes[1, 0]
            )


@subroutine
def _code(rows: np.uint64, zeros: np.uint64, ones: np.uint64) -> np.uint64:
    """Where `splits` has the `rows` among these `zeros` and `ones`."""
    return population(rows & zeros) + np.uint64(_WORD) * population(rows & ones)  # type: ignore[no-any-return]


@subroutine
def split_masks(bits: BitSets, cells: int, place: int, size: int) -> None:
    """Split so many `cells` of the masks by the feature at `place`, which has `size` states."""
    for word in range(bits.masks.shape[1]):
        for cell in range(cells - 1, -1, -1):
            whole = bits.masks[cell, word] if cells > 1 else ~np.uint64(0)
            for state in range(size):
                bits.masks[cell * size + state, word] = whole & bits.planes[state, word, place]


@subroutine
def estimate(
    bits: BitSets, tables: Tables, table: int, size: int, start: int, rough: Floats
) -> None:
    """The rough merits of the masks split by each feature from `start` on. All have one `size`."""
    of_code, of_count, model = tables.of_code[table], tables.of_count[table], tables.models[table]
    is_small = bits.masks.shape[1] == 1 and size == 2 and len(bits.classes) == 2
    if is_small and tables.qs[table] == 4 and len(rough) >= _LEAST_SETS_TO_SPLIT:
        _set_pairs(bits, of_code, tables.strides[1], model, start, rough)
        return
    for at in range(len(rough)):
        rough[at] = model
    cells = tables.qs[table] // size
    for cell in range(cells):
        if is_small:
            _add_halves(bits, cell, of_code, tables.strides[1], start, rough)
        else:
            for state in range(size):
                _add_part(
                    bits, cell, cells, state, size, of_code, of_count, tables.strides, start, rough
                )


@subroutine
def _set_pairs(
    bits: BitSets, of_code: Floats, stride: np.uint64, model: float, start: int, rough: Floats
) -> None:
    """The merits of four cells, for two classes in one word. This is Helman's own case.

    Every way to split each of the two masks is scored first. What a feature's first state does not
    have in one mask, it has in the other.
    """
    for cell in range(2):
        zeros = population(bits.masks[cell, 0] & bits.classes[0, 0])
        ones = population(bits.masks[cell, 0] & bits.classes[1, 0])
        whole, constant = zeros + stride * ones, 0.0 if cell else model
        for some_ones in range(ones + np.uint64(1)):
            splits, first = bits.splits[cell, np.uint64(_WORD) * some_ones :], stride * some_ones
            for some_zeros in range(zeros + np.uint64(1)):
                code = first + some_zeros
                splits[some_zeros] = constant + of_code[code] + of_code[whole - code]
    zeros, ones = bits.masks[0, 0] & bits.classes[0, 0], bits.masks[0, 0] & bits.classes[1, 0]
    plane, codes = bits.planes[0, 0, start:], bits.codes[start:]
    of_first, of_second = bits.splits[0], bits.splits[1]
    for at in range(len(rough)):
        code = _code(plane[at], zeros, ones)
        rough[at] = of_first[code] + of_second[codes[at] - code]


@subroutine
def _add_halves(
    bits: BitSets, cell: int, of_code: Floats, stride: np.uint64, start: int, rough: Floats
) -> None:
    """Add the two halves of a cell, for two classes in one word."""
    zeros = bits.masks[cell, 0] & bits.classes[0, 0]
    ones = bits.masks[cell, 0] & bits.classes[1, 0]
    whole = population(zeros) + stride * population(ones)
    plane = bits.planes[0, 0, start:]
    for at in range(len(rough)):
        code = population(plane[at] & zeros) + stride * population(plane[at] & ones)
        rough[at] += of_code[code] + of_code[whole - code]


@subroutine
def _add_part(
    bits: BitSets,
    cell: int,
    cells: int,
    state: int,
    size: int,
    of_code: Floats,
    of_count: Floats,
    strides: Words,
    start: int,
    rough: Floats,
) -> None:
    """Add the part of a cell that has this `state`. The last of each gets the rows left over."""
    classes, sets = len(bits.classes), len(rough)
    codes = bits.counts[classes]
    for at in range(sets):
        codes[at] = 0
    for label in range(classes):
        left = counts = bits.counts[label]
        if state == 0:
            rows = np.uint64(0)
            for word in range(bits.spans[label, 0], bits.spans[label, 1]):
                rows += population(bits.masks[cell, word] & bits.classes[label, word])
            for at in range(sets):
                left[at] = rows
        if state < size - 1:
            unplaced = bits.unplaced[state, label] if cell else bits.margins[state, label, start:]
            counts = unplaced
            if cell < cells - 1:
                counts, later = bits.counts[classes + 1], bits.unplaced[state, label]
                _count(bits, cell, label, state, start, counts[:sets])
                if cell:
                    for at in range(sets):
                        later[at] -= counts[at]
                else:
                    for at in range(sets):
                        later[at] = unplaced[at] - counts[at]
            for at in range(sets):
                left[at] -= counts[at]
        stride = strides[label]
        for at in range(sets):
            codes[at] += counts[at] * stride
        if len(of_count):
            for at in range(sets):
                rough[at] += of_count[counts[at]]
    for at in range(sets):
        rough[at] += of_code[codes[at]]


@subroutine
def _count(bits: BitSets, cell: int, label: int, state: int, start: int, counts: Words) -> None:
    """The rows of this cell and class in which each feature from `start` on has this state."""
    masks, classes, planes = bits.masks[cell], bits.classes[label], bits.planes[state]
    word, last = bits.spans[label, 0], bits.spans[label, 1]
    for at in range(len(counts)):
        counts[at] = 0
    while word + 3 <= last:
        first = planes[word, start:]
        second = planes[word + 1, start:]
        third = planes[word + 2, start:]
        in_first = masks[word] & classes[word]
        in_second = masks[word + 1] & classes[word + 1]
        in_third = masks[word + 2] & classes[word + 2]
        for at in range(len(counts)):
            # A full adder turns three words into two, which saves a population count.
            a, b, c = first[at] & in_first, second[at] & in_second, third[at] & in_third
            twos = population((a & b) | ((a ^ b) & c))
            counts[at] += population(a ^ b ^ c) + twos + twos
        word += 3
    while word < last:
        plane, mask = planes[word, start:], masks[word] & classes[word]
        for at in range(len(counts)):
            counts[at] += population(plane[at] & mask)
        word += 1
