"""The compiled loops. `counts[state, pattern]` is a batch of patterns, so that loops vectorize.

Nothing here is compiled with fast-math: the error bounds count on IEEE arithmetic.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.runtime.compiling import compiled

Array: TypeAlias = NDArray[Any]

CLOSE, UNSCORED = -1, -2
_BLOCK = 256  # Patterns scored together, so that their sums stay in the first cache.


@compiled()
def advance(
    current: Array,
    highest: Array,
    left: Array,
    products: Array,
    level: int,
    factors: Array,
    tails: Array,
    shares: Array,
    band: tuple[float, float],
    order: Array,
    counts: Array,
    chances: Array,
) -> tuple[int, int]:
    """Fill a batch with the next patterns whose chance is in `band`, depth first.

    Returns the level to resume at, −1 at the end, and the number of patterns written. A level
    whose count is −1 has yet to find its range. See `Walk` for the tables.
    """
    cut, ceiling = band
    inner, filled = len(order) - 2, 0
    while level >= 0 and filled < len(chances):
        rest, before = left[level], products[level]
        if current[level] < 0:  # A binomial falls away on both sides of its mode.
            low = min(rest, int((rest + 1) * shares[level]))
            high = low + 1
            while low >= 0 and before * factors[level, low] * tails[level, rest - low] >= cut:
                low -= 1
            while high <= rest and before * factors[level, high] * tails[level, rest - high] >= cut:
                high += 1
            current[level], highest[level] = low + 1, high - 1
        count = current[level]
        if count > highest[level]:
            level -= 1
            if level >= 0:
                current[level] += 1
        elif level < inner:
            products[level + 1] = before * factors[level, count]
            level += 1
            current[level], left[level] = -1, rest - count
        else:
            start, high = filled, min(highest[level], count + len(chances) - filled - 1)
            ours, last = np.uint64(order[inner]), np.uint64(order[inner + 1])
            for each in range(count, high + 1):
                chance = before * factors[level, each] * tails[level, rest - each]
                at = np.uint64(filled)
                counts[ours, at], counts[last, at], chances[at] = each, rest - each, chance
                filled += chance < ceiling
            current[level] = high + 1
            for outer in range(inner):
                state, value = np.uint64(order[outer]), current[outer]
                for each in range(start, filled):
                    counts[state, np.uint64(each)] = value
    return level, filled


@compiled()
def orbit_sizes(counts: Array, group: Array) -> Array:
    """The size of each pattern's orbit if it is the orbit's first pattern, and 0 otherwise."""
    sizes = np.empty(counts.shape[1], np.int64)
    for at in range(counts.shape[1]):
        fixing, lead = 0, np.int64(0)
        for member in range(len(group)):
            for state in range(len(counts)):
                lead = np.int64(counts[group[member, state], at]) - np.int64(counts[state, at])
                if lead:
                    break
            if lead < 0:
                break
            fixing += lead == 0
        sizes[at] = 0 if lead < 0 else len(group) // fixing
    return sizes


@compiled()
def add_residues(
    counts: Array,
    labels: Array,
    times: Array,
    order: Array,
    factors: Array,
    primes: Array,
    inverses: Array,
    sums: Array,
) -> None:
    """Add times·∏ factors[state, count] to the pattern's label, modulo each prime.

    The factors are in Montgomery's form (1985), and `inverses` are −1/prime modulo 2^32. A
    pattern reuses the product over the states in which it agrees with the one before.
    """
    low_bits, shift = np.uint64(2**32 - 1), np.uint64(32)
    products = np.empty((len(order) + 1, len(primes)), np.uint32)
    for p in range(len(primes)):
        products[0, p] = 1
    for at in range(len(labels)):
        same = 0
        while at and same < len(order) and counts[order[same], at] == counts[order[same], at - 1]:
            same += 1
        for level in range(same, len(order)):
            count = counts[order[level], at]
            for p in range(len(primes)):
                whole = np.uint64(products[level, p]) * np.uint64(factors[level, count, p])
                multiple = ((whole & low_bits) * np.uint64(inverses[p])) & low_bits
                products[level + 1, p] = (whole + multiple * np.uint64(primes[p])) >> shift
        for p in range(len(primes)):
            sums[labels[at], p] += times[at] * np.int64(products[len(order), p])


@compiled()
def add_chances(labels: Array, chances: Array, sums: Array) -> None:
    for at in range(len(labels)):
        sums[np.uint64(labels[at])] += chances[at]


@compiled()
def find_places(
    counts: Array,
    start: int,
    size: int,
    families: Array,
    bounds: Array,
    members: Array,
    ranks: Array,
    places: Array,
) -> None:
    """places[part, j]: where each part of pattern start + j is in the table. See `Layout`."""
    rows, occupied = np.empty(size, np.uint32), np.empty(size, np.uint32)
    part, group, first = 0, 0, np.uint64(start)
    for family in range(len(families)):
        base, block, cells = families[family, 0], families[family, 1], families[family, 2]
        width, totals, uses_occupied = families[family, 3], families[family, 4], families[family, 5]
        has_context = uses_occupied + totals > 0
        for j in range(size * has_context):
            occupied[j], places[part + cells, j] = 0, base
        for cell in range(cells + (totals > 0)):  # The class totals are ranked like a cell.
            at = part + cell
            for j in range(size):
                rows[j] = 0
            for step in range(width if cell < cells else totals):
                for member in range(bounds[group], bounds[group + 1]):
                    state = members[member]
                    for j in range(size):
                        rows[j] += counts[state, first + np.uint64(j)]
                group += 1
                if step == 0:
                    for j in range(size):
                        places[at, j] = base + rows[j]
                elif step == 1:
                    for j in range(size):
                        places[at, j] += np.uint32(rows[j] * (rows[j] + 1)) >> 1
                else:
                    for j in range(size):
                        places[at, j] += ranks[step, rows[j]]
            for j in range(size * uses_occupied * (cell < cells)):
                occupied[j] += rows[j] > 0
        if has_context:
            for j in range(size):
                context = (places[part + cells, j] - base) * (cells * uses_occupied + 1)
                rows[j] = (context + occupied[j]) * block
        for j in range(size):
            places[part + cells, j] = base + block - 1
        for cell in range((cells + 1) * has_context):
            for j in range(size):
                places[part + cell, j] += rows[j]
        part += cells + 1


@compiled()
def find_leaders(
    counts: Array,
    families: Array,
    bounds: Array,
    members: Array,
    ranks: Array,
    table: Array,
    candidates: Array,
    margin: float,
) -> tuple[Array, Array]:
    """Each pattern's clear winner, CLOSE or UNSCORED; and who is within `margin` of the best."""
    total, parts = counts.shape[1], 0
    for family in range(len(families)):
        parts += families[family, 2] + 1
    labels, near = np.empty(total, np.int64), np.empty((len(candidates), total), np.bool_)
    places = np.empty((parts, _BLOCK), np.uint32)
    sums, scores = np.empty((len(families), _BLOCK)), np.empty((len(candidates), _BLOCK))
    best, check, own = np.empty(_BLOCK), np.empty(_BLOCK), np.empty(_BLOCK)
    leaders, leader = np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32)
    for start in range(0, total, _BLOCK):
        size, part, first = min(_BLOCK, total - start), 0, np.uint64(start)
        find_places(counts, start, size, families, bounds, members, ranks, places)
        for j in range(size):
            best[j], check[j], own[j], leaders[j], leader[j] = -np.inf, 0.0, 0.0, 0, 0
        for family in range(len(families)):
            for _ in range(families[family, 2] + 1):
                for j in range(size):
                    own[j] += table[places[part, j]]
                part += 1
            for j in range(size):
                sums[family, j], check[j], own[j] = own[j], check[j] + own[j], 0.0
        for candidate in range(len(candidates)):
            for member in range(candidates.shape[1]):
                family = candidates[candidate, member]
                for j in range(size if family < len(families) else 0):  # Else it is padding.
                    own[j] += sums[family, j]
            for j in range(size):
                score, own[j] = own[j], 0.0
                scores[candidate, j], best[j] = score, score if score > best[j] else best[j]
        for candidate in range(len(candidates)):
            for j in range(size):
                is_near = scores[candidate, j] >= best[j] - margin
                near[candidate, first + np.uint64(j)] = is_near
                leaders[j] += is_near
                leader[j] += is_near * candidate
        for j in range(size):
            alone = np.int64(leader[j]) if leaders[j] == 1 else CLOSE
            labels[first + np.uint64(j)] = alone if check[j] == check[j] else UNSCORED
    return labels, near


@compiled()
def prove_ties(
    slots: Array,
    near: Array,
    candidates: Array,
    first_parts: Array,
    starts: Array,
    atoms: Array,
    amounts: Array,
    balance: Array,
    proved: Array,
) -> None:
    """Clear proved[pattern] unless all near candidates are the same combination of the atoms.

    The part at slots[part, pattern] has the `amounts` of `atoms` from starts[slot] to the next.
    `balance` has a 0 for each atom.
    """
    for at in range(near.shape[1]):
        leader = -1
        for other in range(len(candidates)):
            if near[other, at] and leader < 0:
                leader = other
            elif near[other, at]:
                for stage in range(4):  # Add the one, take away the other, then inspect both.
                    for member in range(candidates.shape[1]):
                        family = candidates[other if stage % 2 else leader, member]
                        for part in range(first_parts[family], first_parts[family + 1]):
                            for term in range(starts[slots[part, at]], starts[slots[part, at] + 1]):
                                if stage < 2:
                                    balance[atoms[term]] += (1 - 2 * stage) * amounts[term]
                                elif balance[atoms[term]]:
                                    proved[at], balance[atoms[term]] = False, 0
