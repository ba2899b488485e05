"""The climb counts unweighted rows by bit sets, and weighted ones row by row."""

import numpy as np
import pytest

from exact import measures
from exact.data.variables import Variable
from exact.rules.climb import Climb
from exact.rules.rule import Datasets


@pytest.mark.parametrize("measure", [measures.BIC, measures.K2, measures.LL], ids=str)
@pytest.mark.parametrize("n", [63, 64, 65, 200])
def test_both_ways_of_counting_end_at_one_graph(measure, n):
    sizes, random = (2, 3, 1, 70, 4, 2, 9), np.random.default_rng(n)
    hidden = random.integers(1000, size=n)
    rows = np.array([(hidden + (random.random(n) < 0.2)) % size for size in sizes], np.uint16)
    variables = [Variable(str(at), tuple(map(str, range(size)))) for at, size in enumerate(sizes)]
    # One more row, which never occurs, makes the same table a weighted one.
    weighted = Datasets.of_counts(np.hstack([rows, rows[:, :1]]), np.array([[1]] * n + [[0]]), n)
    rule, ends = Climb(measure, variables, first_tie=True), []
    for datasets in Datasets.of_rows(rows[None]), weighted:
        labels, branches, _ = rule.decide(datasets, None)
        ends.append(branches[labels[0]].outcome)
    assert ends[0] == ends[1] and ends[0].edges
