"""The best few parent sets of a dataset's last variable, in their exact order."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.rules.counting import Dataset, score_family
from exact.runtime.arrays import Integers
from exact.runtime.compiling import subroutine
from exact.scoring.kernels import UNDECIDED, Terms, margin, rough_order, sign_of_difference


class Sets(NamedTuple):
    """Sets of parents, best first, with the merits and weights of `family_score`."""

    members: Integers
    merits: NDArray[np.float64]
    weights: NDArray[np.float64]

    @staticmethod
    def empty(count: int, depth: int) -> "Sets":
        return Sets(np.empty((count, depth), np.int64), np.empty(count), np.empty(count))


@subroutine
def insert_spare(terms: Terms, dataset: Dataset, sets: Sets, listed: int, size: int) -> int:
    """Sort the set in the last place, which is scratch, into the `listed` ones; give their number.

    Of tied sets, the one with the earlier variables is the better.
    """
    spare, rank = len(sets.merits) - 1, listed
    while rank and _precedes(terms, dataset, sets, spare, rank - 1, size):
        rank -= 1
    if rank < spare:
        listed = min(listed + 1, spare)
        for later in range(listed - 1, rank, -1):
            copy_set(sets, later - 1, sets, later, size)
        copy_set(sets, spare, sets, rank, size)
    return listed


@subroutine
def _precedes(
    terms: Terms, dataset: Dataset, sets: Sets, ours: int, theirs: int, size: int
) -> bool:
    order = order_of(terms, dataset, sets, ours, size, sets, theirs, size)
    at = 0
    while not order:
        order = sets.members[theirs, at] - sets.members[ours, at]
        at += 1
    return order > 0


@subroutine
def order_of(
    terms: Terms,
    dataset: Dataset,
    first: Sets,
    ours: int,
    our_size: int,
    second: Sets,
    theirs: int,
    their_size: int,
) -> int:
    """1 if our set scores better than theirs, −1 if it scores worse, and 0 if they tie."""
    error = margin(terms, first.weights[ours] + second.weights[theirs], 2)
    order = rough_order(first.merits[ours], second.merits[theirs], error)
    if order != UNDECIDED:
        return order
    child = len(dataset.sizes) - 1
    score_family(terms, dataset, child, first.members[ours, :our_size], 1)
    score_family(terms, dataset, child, second.members[theirs, :their_size], -1)
    return sign_of_difference(terms)


@subroutine
def copy_set(source: Sets, at: int, target: Sets, to: int, size: int) -> None:
    target.merits[to], target.weights[to] = source.merits[at], source.weights[at]
    for member in range(size):
        target.members[to, member] = source.members[at, member]
