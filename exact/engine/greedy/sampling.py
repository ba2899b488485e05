"""Greedy and beam search, run on random columns."""

from collections import Counter

import numpy as np

from exact.data.variables import Variable
from exact.measures import Measure
from exact.problems import GreedyProblem
from exact.rules.greedy import Greedy, search_cost
from exact.rules.rule import Datasets
from exact.runtime import rates
from exact.runtime.arrays import Array
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.progress import track
from exact.sampling.simulation.rows import WORD_BITS, Features, Thetas

_ENTRIES_PER_BATCH = 1 << 21


def sampled_endings(problem: GreedyProblem, runs: int, seed: int) -> Counter[tuple[int, int]]:
    """How many of `runs` searches end with each number of true and of false parents."""
    random, thetas = np.random.default_rng(seed), Thetas(problem.truth)
    k, n, features = problem.truth.k, problem.n, problem.features
    rule = binary_search_rule(problem.measure, features, problem.depth, problem.beam)
    batch = max(1, _ENTRIES_PER_BATCH // (n * features * problem.beam))
    endings: Counter[tuple[int, int]] = Counter()
    for start in track(range(0, runs, batch), "searches"):
        checkpoint()
        size = min(batch, runs - start)
        columns = random.integers(2, size=(size, n, features), dtype=np.uint8)
        true = np.argsort(random.random((size, features)), axis=1)[:, :k]
        bits = np.take_along_axis(columns, true[:, None], axis=2)
        cells = bits[..., -WORD_BITS:] @ (1 << np.arange(min(k, WORD_BITS)))[::-1]
        labels = thetas.classes(Features(k, cells, bits.sum(axis=2, dtype=np.int64) & 1), random)
        found = searched(rule, np.concatenate([columns, labels[..., None]], axis=2))
        hits = np.take_along_axis(found, true, axis=1).sum(axis=1)
        endings.update(zip(hits.tolist(), (found.sum(axis=1) - hits).tolist(), strict=True))
    return endings


def sampling_cost(problem: GreedyProblem, n: int, runs: int) -> Cost:
    entries = n * problem.features
    drawing = rates.work(20.0 * max(entries, _ENTRIES_PER_BATCH), state_draw=runs * entries)
    shape = problem.features, problem.depth, problem.beam
    # The searches run on one core.
    searching = search_cost(problem.measure, n, *shape, 2 * runs)
    return drawing + searching + rates.work(outcome=runs / 4)


def binary_search_rule(measure: Measure, features: int, depth: int, beam: int = 1) -> Greedy:
    """The search for the parents of a binary class among so many binary `features`."""
    variables = [Variable(str(column), ("0", "1")) for column in range(features + 1)]
    return Greedy(measure, variables, depth, beam)


def searched(rule: Greedy, rows: Array) -> Array:
    """found[dataset, feature] for the searches on rows[dataset, row, column], class last."""
    labels, branches, _ = rule.decide(Datasets.of_rows(rows.transpose(0, 2, 1)), None)
    distinct, which = np.unique(labels, return_inverse=True)
    found = np.zeros((len(distinct), rows.shape[2] - 1), np.bool_)
    for marks, label in zip(found, distinct.tolist(), strict=True):
        marks[list(branches[label].outcome)] = True
    return found[which]
