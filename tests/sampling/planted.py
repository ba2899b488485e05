"""Simulations with a known fault, of xer at N = 10 with models 1 and 2 and pr = 4/5."""

from collections import Counter

import numpy as np

from exact import Model, joint
from exact.measures import LOWER, additive
from exact.sampling import sample

ONE, TWO = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")
EXPERIMENT = ("xer", ONE, TWO, 10)


def pr_off_by_a_hundredth(runs):
    return sample("xer", Model.symmetric(1, "0.81"), Model.symmetric(2, "0.81"), 10, runs=runs)


def rival_independent_of_the_class_count(runs):
    """Both scores keep their distributions, but each rival is moved to another dataset."""
    counts = sample(*EXPERIMENT, runs=runs).counts
    pairs = list(counts)
    own = np.repeat(np.arange(len(pairs)), list(counts.values()))
    other = np.random.default_rng(0).permutation(own)
    shuffled = Counter()
    for code, times in zip(*np.unique(own * len(pairs) + other, return_counts=True), strict=True):
        truth, rival = divmod(code, len(pairs))
        shuffled[pairs[truth][0], pairs[rival][1]] += times
    return shuffled


def ties_as_whole_errors(runs):
    @additive("xer", better=LOWER)
    def harsh(cell):
        fewer, more = sorted(cell.counts)
        return cell.total if more - fewer <= 1 else fewer

    return sample(harsh, ONE, TWO, 10, runs=runs)


def one_row_too_few(runs):
    return sample("xer", ONE, TWO, 9, runs=runs)


def one_row_too_many(runs):
    return sample("xer", ONE, TWO, 11, runs=runs)


def possible_only(counts):
    """Without the pairs that give a fault away at once, so that the statistics must find it."""
    counts = getattr(counts, "counts", counts)
    return {(v, v2): counts.get((v, v2), 0) for v, v2, _ in joint(*EXPERIMENT)}


FAULTS = (
    pr_off_by_a_hundredth,
    rival_independent_of_the_class_count,
    ties_as_whole_errors,
    one_row_too_few,
    one_row_too_many,
)
