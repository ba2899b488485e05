"""From OFE's tables to ELR's, for many training sets."""

import math
from collections.abc import Sequence

import numpy as np

from exact.classifiers.learning.prediction import FittedTable
from exact.classifiers.learning.tallies import Tallies
from exact.networks.structure import Structure
from exact.runtime.arrays import Array
from exact.runtime.budget import checkpoint

WEIGHT_BITS = 30


def elr_tables(
    structure: Structure, start: Sequence[FittedTable], tallies: Tallies
) -> tuple[FittedTable, ...]:
    """The tables that touch the class, improved by L-BFGS and rounded to rationals.

    Rows that no data reach stay put.
    """
    # Importing numba takes longer than most fits by OFE.
    from exact.classifiers.learning.elr.lbfgs import fit_rows

    target, sets = start[0].target, tallies.sets
    # The tables are laid end to end, so that one number names an entry of any of them.
    weights = np.concatenate([table.weights.reshape(-1, sets) for table in start])
    lengths = [table.weights.size // sets for table in start]
    offsets = np.cumsum([0, *lengths])
    row_sizes = np.array([structure.sizes[table.child] for table in start])
    places = np.array([tallies.places(structure, table.child, target) for table in start])
    entries = np.ascontiguousarray((places // sets).T)
    logits = np.ascontiguousarray(_logarithms(weights).T)
    classes = np.ascontiguousarray(tallies.states[target].T)
    times = np.ascontiguousarray(tallies.times.T)

    chances = np.full(logits.shape, np.nan)
    for at in range(sets):
        checkpoint()
        fit_rows(logits[at], offsets, row_sizes, entries[at], classes[at], times[at], chances[at])
    fitted = ~np.isnan(chances.T)
    rounded = np.rint(np.ldexp(chances.T[fitted], WEIGHT_BITS)).astype(np.int64)
    weights[fitted] = np.maximum(rounded, 1)
    return tuple(
        FittedTable(structure, table.child, own.reshape(table.weights.shape), target)
        for table, own in zip(start, np.split(weights, offsets[1:-1]), strict=True)
    )


def _logarithms(weights: Array) -> Array:
    if weights.dtype == object:  # These integers may be too large for a float.
        return np.asarray(np.frompyfunc(math.log, 1, 1)(weights), float)
    return np.asarray(np.log(weights))
