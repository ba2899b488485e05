"""The compiled walk over all sets of one size. The child is a dataset's last variable.

Features are walked in *places*, sorted by their numbers of states. A set is a *prefix* and a last
member, and sets with one prefix are taken in blocks.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.rules.counting import (
    Dataset,
    load,
    more_cells,
    partition,
    refine,
    score_cells,
    score_family,
)
from exact.rules.ranked_sets import Sets, insert_spare, order_of
from exact.rules.rule import Datasets
from exact.rules.subsets.bit_filter import MOST_STATES, BitSets, Tables, estimate, pack, split_masks
from exact.runtime.arrays import Floats, Integers
from exact.runtime.compiling import UNCHECKED, compiled, subroutine
from exact.runtime.memo import Memo, recall
from exact.scoring.kernels import Terms, checkpoint, margin

# The places in `Leaders.state`, and in `Leaders.scale`.
LISTED, TIED, _IS_BEATEN = range(3)
EXPONENT, ERROR = range(2)
LN2 = 0.6931471805599453
LEAST_LOG_SHARE = -64.0
_WORK_PER_CHECKPOINT = 1 << 26


class Walk(NamedTuple):
    """The sets of `len(prefix)` + 1 features whose first place is from `first` up to `last`.

    `features[place]` is a variable, and `ends[place]` the first place that has more states.
    `prefix` holds places, `parents` their variables, and `cells` each row's cell by them.
    """

    features: Integers
    ends: Integers
    first: int
    last: int
    prefix: Integers
    parents: Integers
    cells: NDArray[np.uint32]


class Leaders(NamedTuple):
    """The `best` sets so far, or if `held` has a set, only how that one fares against them.

    The `shares`, unless empty, add up to Σ exp(merit)/2^EXPONENT. `rough` is scratch for a block.
    """

    best: Sets
    held: Sets
    state: Integers
    rough: Floats
    shares: Floats
    scale: Floats


@compiled(**UNCHECKED)
def search_each(
    terms: Terms,
    dataset: Dataset,
    labeller: Memo,
    walk: Walk,
    tables: Tables,
    bits: BitSets,
    leaders: Leaders,
    datasets: Datasets,
    winners: Sets,
    tied: Integers,
) -> None:
    """Find each dataset's winner, and how many sets tie with it. `leaders` keeps the last's.

    For a held set, `tied` counts the sets that tie with that, and is −1 if one beats it.
    """
    best, held, child = leaders.best, leaders.held, len(dataset.sizes) - 1
    for at in range(datasets.size):
        load(dataset, datasets, at)
        if len(tables.qs):
            pack(bits, dataset, dataset.state[0], walk.features)
        leaders.state[LISTED] = leaders.state[TIED] = leaders.state[_IS_BEATEN] = 0
        leaders.scale[EXPONENT], leaders.scale[ERROR] = -np.inf, 0.0
        for lane in range(len(leaders.shares)):
            leaders.shares[lane] = 0
        if len(held.merits):
            held.merits[0], held.weights[0] = score_family(
                terms, dataset, child, held.members[0], 0
            )
        if best.members.shape[1]:
            _search(terms, dataset, walk, tables, bits, leaders)
        else:
            _offer(terms, dataset, leaders)
        tied[at] = -1 if leaders.state[_IS_BEATEN] else leaders.state[TIED]
        winners.merits[at], winners.weights[at] = best.merits[0], best.weights[0]
        for member in range(best.members.shape[1]):
            winners.members[at, member] = best.members[0, member]


@subroutine
def _search(
    terms: Terms, dataset: Dataset, walk: Walk, tables: Tables, bits: BitSets, leaders: Leaders
) -> None:
    work, start, stop = 0, _first_prefix(walk), _stop(walk)
    while start >= 0:
        cells, has_masks = 1, False
        for parent in walk.parents:
            cells = more_cells(cells, dataset.sizes[parent])
        while start < stop:
            size = dataset.sizes[walk.features[start]]
            rough = leaders.rough[: min(stop, walk.ends[start]) - start]
            q, table = more_cells(cells, size), -1
            for at in range(len(tables.qs)):
                if tables.qs[at] == q and size <= MOST_STATES:
                    table = at
            if table < 0:
                error = _score_block(terms, dataset, walk, q, start, rough)
            else:
                if not has_masks:
                    _mask_prefix(dataset, walk, bits)
                    has_masks = True
                estimate(bits, tables, table, size, start, rough)
                error = tables.errors[table]
                work += len(rough) * q * bits.masks.shape[1]
            _offer_block(terms, dataset, walk, leaders, start, rough, error)
            if leaders.state[_IS_BEATEN]:
                return
            if len(leaders.shares):
                _add_shares(leaders, rough, error)
            if work > _WORK_PER_CHECKPOINT:
                work = 0
                checkpoint(terms)
            start += len(rough)
        start = _next_prefix(walk)


@subroutine
def _first_prefix(walk: Walk) -> int:
    """Set the first prefix, and give the place of its first last member."""
    for at in range(len(walk.prefix)):
        walk.prefix[at] = walk.first + at
        walk.parents[at] = walk.features[walk.first + at]
    return walk.first + len(walk.prefix)


@subroutine
def _next_prefix(walk: Walk) -> int:
    """Likewise for the next prefix, or −1 if there is none."""
    length, at = len(walk.prefix), len(walk.prefix) - 1
    while at >= 0 and walk.prefix[at] + length - at == len(walk.features) - 1:
        at -= 1
    if at < 0 or (at == 0 and walk.prefix[0] + 1 == walk.last):
        return -1
    place = walk.prefix[at] + 1
    for later in range(at, length):
        walk.prefix[later] = place
        walk.parents[later] = walk.features[place]
        place += 1
    return place  # type: ignore[no-any-return]


@subroutine
def _stop(walk: Walk) -> int:
    return len(walk.features) if len(walk.prefix) else walk.last


@subroutine
def _mask_prefix(dataset: Dataset, walk: Walk, bits: BitSets) -> None:
    cells = 1
    for at in range(len(walk.prefix)):
        size = dataset.sizes[walk.parents[at]]
        split_masks(bits, cells, walk.prefix[at], size)
        cells *= size


@subroutine
def _prefix_cells(dataset: Dataset, walk: Walk) -> tuple[int, int]:
    count, q = partition(dataset, walk.parents)
    for row in range(len(walk.cells)):
        walk.cells[row] = dataset.cells[row]
    return count, q


@subroutine
def _score_block(
    terms: Terms, dataset: Dataset, walk: Walk, q: int, start: int, rough: Floats
) -> float:
    """Score a block row by row, and give a bound on the error of its finite merits."""
    count, heaviest = _prefix_cells(dataset, walk)[0], 0.0
    child, size = len(dataset.sizes) - 1, len(walk.prefix) + 1
    for at in range(len(rough)):
        finer = refine(dataset, walk.cells, count, walk.features[start + at])
        rough[at], weight = score_cells(terms, dataset, child, finer, size, q, 0)
        if not np.isinf(rough[at]):
            heaviest = max(heaviest, weight)
    return margin(terms, heaviest, 1)


@subroutine
def _limit(terms: Terms, leaders: Leaders, error: float) -> float:
    """A set whose rough merit is below this is surely worse than every set that matters."""
    sets = leaders.held if len(leaders.held.merits) else leaders.best
    last = max(len(sets.merits) - 2, 0)
    if not len(leaders.held.merits) and leaders.state[LISTED] <= last:
        return -np.inf
    # Doubling the errors covers the rounding of this line.
    return sets.merits[last] - 2 * (error + margin(terms, sets.weights[last], 1))  # type: ignore[no-any-return]


@subroutine
def _offer_block(
    terms: Terms,
    dataset: Dataset,
    walk: Walk,
    leaders: Leaders,
    start: int,
    rough: Floats,
    error: float,
) -> None:
    limit, ruled_out = _limit(terms, leaders, error), 0
    for at in range(len(rough)):
        ruled_out += rough[at] < limit
    if ruled_out == len(rough):
        return
    members = leaders.best.members[len(leaders.best.merits) - 1]
    for at in range(len(rough)):
        if rough[at] < limit:
            continue
        for length in range(len(walk.parents)):
            _insert(members, length, walk.parents[length])
        _insert(members, len(walk.parents), walk.features[start + at])
        _offer(terms, dataset, leaders)
        if leaders.state[_IS_BEATEN]:
            return
        limit = _limit(terms, leaders, error)


@subroutine
def _insert(ascending: Integers, length: int, value: int) -> None:
    while length and ascending[length - 1] > value:
        ascending[length] = ascending[length - 1]
        length -= 1
    ascending[length] = value


@subroutine
def _offer(terms: Terms, dataset: Dataset, leaders: Leaders) -> None:
    """Compare the set in the spare place of `leaders.best` exactly."""
    best, state, is_held = leaders.best, leaders.state, len(leaders.held.merits) > 0
    spare, size, child = len(best.merits) - 1, best.members.shape[1], len(dataset.sizes) - 1
    found = score_family(terms, dataset, child, best.members[spare], 0)
    best.merits[spare], best.weights[spare] = found
    order, leading = 1, leaders.held if is_held else best
    if is_held or state[LISTED]:
        order = order_of(terms, dataset, best, spare, size, leading, 0, leading.members.shape[1])
    if order >= 0:
        state[TIED] = 1 if order else state[TIED] + 1
    if is_held:
        state[_IS_BEATEN] = order > 0
    else:
        state[LISTED] = insert_spare(terms, dataset, best, state[LISTED], size)


@subroutine
def _add_shares(leaders: Leaders, rough: Floats, error: float) -> None:
    """Add exp(merit)/2^EXPONENT for each set of a block, as in Lemma S1 of docs/tails.md."""
    shares, scale = leaders.shares, leaders.scale
    exponent = np.ceil(leaders.best.merits[0] / LN2)
    if np.isinf(exponent):
        return
    if exponent > scale[EXPONENT]:
        factor = math.ldexp(1.0, int(max(scale[EXPONENT] - exponent, -200.0)))
        for at in range(len(shares)):
            shares[at] *= factor
        scale[EXPONENT] = exponent
    scale[ERROR] = max(scale[ERROR], error)
    reference = scale[EXPONENT] * LN2
    for at in range(len(rough)):
        x = rough[at] - reference
        y = (x if x > LEAST_LOG_SHARE else LEAST_LOG_SHARE) * (1 / 1024)
        share = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120)))))
        for _ in range(10):
            share *= share
        shares[at] += share


@compiled(**UNCHECKED)
def count_shapes(
    terms: Terms, dataset: Dataset, labeller: Memo, walk: Walk, datasets: Datasets, sets: Integers
) -> bool:
    """Count the `sets` by the label of q and their ascending cell totals, if there is room."""
    load(dataset, datasets, 0)
    shape, totals, rows = labeller.question, dataset.counts, dataset.state[0]
    start, stop = _first_prefix(walk), _stop(walk)
    while start >= 0:
        count, q = _prefix_cells(dataset, walk)
        for place in range(start, stop):
            cells = refine(dataset, walk.cells, count, walk.features[place])
            for cell in range(cells):
                totals[cell] = 0
            for row in range(rows):
                totals[dataset.cells[row]] += dataset.weights[row]
            shape[0], occupied = q * dataset.sizes[walk.features[place]], 0
            for cell in range(cells):
                if totals[cell]:
                    _insert(shape[1:], occupied, totals[cell])
                    occupied += 1
            recall(labeller, occupied + 1)
            if labeller.answer[0] >= len(sets):
                return False
            sets[labeller.answer[0]] += 1
        start = _next_prefix(walk)
    return True
