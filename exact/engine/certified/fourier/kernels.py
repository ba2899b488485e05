"""The compiled loops: transform each cell over its rows and its rows of class 1, and multiply.

The four lanes of a vector hold four frequencies of the score.
"""

from typing import NamedTuple

from exact.engine.certified.fft import Plan, root, times_phase, transform
from exact.engine.certified.vectors import LANES, conjugate, load, store, zero
from exact.runtime.arrays import Complexes, Floats, Integers
from exact.runtime.compiling import UNCHECKED, compiled

TILE = 7


class Entries(NamedTuple):
    """The entries of several tables, folded onto a grid and ordered by table and row.

    Table t has the runs from `table_starts[t]`. Run r lies in the row `run_rows[r]`, and has the
    entries from `run_starts[r]`.
    """

    copies: Integers
    table_starts: Integers
    run_rows: Integers
    run_starts: Integers
    columns: Integers
    scores: Integers


class Workspace(NamedTuple):
    """Vectors to work in: one line of the grid, another, a table's rows, a product, an answer."""

    line: Floats
    spare: Floats
    rows: Floats
    product: Floats
    wanted: Floats


@compiled(inline="always")
def _tiled(run: int, column: int, height: int) -> int:
    """Where an entry of `work.rows` is kept, so that both rows and columns suit the cache."""
    return (column // TILE * height + run) * TILE + column % TILE


@compiled(**UNCHECKED)
def _transform_rows(
    entries: Entries,
    weights: Floats,
    table: int,
    phase: int,
    roots: Complexes,
    plan: Plan,
    work: Workspace,
) -> None:
    """Weigh a table by exp(2πi·score·phase/2^64), and transform its rows into `work.rows`."""
    first, last = entries.table_starts[table], entries.table_starts[table + 1]
    line, rows, columns, scores = work.line, work.rows, entries.columns, entries.scores
    width, height = len(plan.places), last - first
    for run in range(first, last):
        for column in range(width):
            store(line, column, zero())
        for entry in range(entries.run_starts[run], entries.run_starts[run + 1]):
            term = load(weights, entry) * root(roots, times_phase(scores[entry], phase))
            store(line, columns[entry], load(line, columns[entry]) + term)
        transform(line, plan.radices, plan.twiddles)
        for column in range(width):
            store(rows, _tiled(run - first, column, height), load(line, plan.places[column]))


@compiled(**UNCHECKED)
def _transform_column(
    entries: Entries, table: int, column: int, plan: Plan, work: Workspace
) -> None:
    """Finish one column of the table's transform, into `work.line`."""
    first, last = entries.table_starts[table], entries.table_starts[table + 1]
    line, rows, height = work.line, work.rows, last - first
    for row in range(len(plan.places)):
        store(line, row, zero())
    for run in range(first, last):
        store(line, entries.run_rows[run], load(rows, _tiled(run - first, column, height)))
    transform(line, plan.radices, plan.twiddles)


@compiled(**UNCHECKED)
def _raise(line: Floats, size: int, exponent: int, spare: Floats) -> None:
    bit = 1
    while 2 * bit <= exponent:
        bit *= 2
    if bit < exponent:
        for index in range(size):
            store(spare, index, load(line, index))
    while bit > 1:
        bit //= 2
        for index in range(size):
            square = load(line, index) * load(line, index)
            store(line, index, square * load(spare, index) if exponent & bit else square)


@compiled(**UNCHECKED)
def _invert_column(column: int, width: int, rows: Integers, plan: Plan, work: Workspace) -> None:
    """Transform `work.line` back, at `rows` only, into a column of `work.wanted`."""
    line, spare, size = work.line, work.spare, len(plan.places)
    if len(rows) == 1:
        total, turn, back = zero(), 0, -rows[0] % size
        for frequency in range(size):
            total = total + load(line, plan.places[frequency]) * plan.twiddles[turn]
            turn += back - size if turn + back >= size else back
        store(work.wanted, column, total)
        return
    for frequency in range(size):
        store(spare, frequency, load(line, plan.places[frequency]))
    transform(spare, plan.radices, plan.twiddles)
    for index in range(len(rows)):
        store(work.wanted, index * width + column, load(spare, plan.places[-rows[index] % size]))


@compiled(**UNCHECKED)
def convolve(
    entries: Entries,
    weights: Floats,
    phases: Integers,
    roots: Complexes,
    row_plan: Plan,
    ones_plan: Plan,
    rows: Integers,
    starts: Integers,
    places: Integers,
    work: Workspace,
    out: Complexes,
) -> None:
    """The cyclic convolution of all cells, for each phase and lane.

    Row `rows[i]` fills the columns of `out` from `starts[i]`, each from its entry of `places`.
    """
    height, width, tables = len(row_plan.places), len(ones_plan.places), len(entries.copies)
    line, product, scale = work.line, work.product, 1 / (height * width)
    for block in range(len(phases)):
        for table in range(tables):
            _transform_rows(entries, weights, table, phases[block], roots, ones_plan, work)
            for column in range(width):
                _transform_column(entries, table, column, row_plan, work)
                _raise(line, height, entries.copies[table], work.spare)
                if table > 0:
                    for row in range(height):
                        store(line, row, load(line, row) * load(product, column * height + row))
                if table < tables - 1:
                    for row in range(height):
                        store(product, column * height + row, load(line, row))
                else:
                    _invert_column(column, width, rows, row_plan, work)
        for index in range(len(rows)):
            for column in range(width):
                store(line, column, load(work.wanted, index * width + column))
            transform(line, ones_plan.radices, ones_plan.twiddles)
            for pair in range(starts[index], starts[index + 1]):
                for lane in range(LANES):
                    real, imaginary = line[places[pair], lane], line[places[pair], LANES + lane]
                    out[block * LANES + lane, pair] = complex(real * scale, imaginary * scale)


@compiled(**UNCHECKED)
def power_sums(
    entries: Entries,
    weights: Floats,
    phases: Integers,
    roots: Complexes,
    row_plan: Plan,
    ones_plan: Plan,
    order: int,
    work: Workspace,
    out: Floats,
) -> None:
    """Add Σ |transform|^order over the grid to `out`, for the last table, each phase and lane."""
    line, height, table = work.line, len(row_plan.places), len(entries.copies) - 1
    for block in range(len(phases)):
        _transform_rows(entries, weights, table, phases[block], roots, ones_plan, work)
        for column in range(len(ones_plan.places)):
            _transform_column(entries, table, column, row_plan, work)
            _raise(line, height, order // 2, work.spare)
            total = zero()
            for row in range(height):
                total = total + load(line, row) * conjugate(load(line, row))
            store(work.spare, 0, total)
            for lane in range(LANES):
                out[block * LANES + lane] += work.spare[0, lane]
