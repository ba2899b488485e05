"""The compiled loops. `counts[state, pattern]` is a batch of patterns, so that loops vectorize.

Nothing here is compiled with fast-math: the error bounds count on IEEE arithmetic.
"""

import numpy as np

from exact.runtime.arrays import Array
from exact.runtime.compiling import compiled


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
