"""The walk over count patterns, and its sums by label."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.engine.patterns.listing import tables, weighted_tables
from exact.engine.patterns.sums import Patterns
from exact.engine.patterns.walk import pattern_count, weighted_batches
from exact.rules.rule import Branch, Decisions

weight_lists = st.lists(st.sampled_from([0, 1, 2, 7, 10**30]), min_size=1, max_size=4).filter(any)


def deciding(label):
    """A rule whose outcome is the `label` of counts[pattern, state]."""

    def decide(counts):
        outcomes, labels = np.unique(label(counts.T), return_inverse=True)
        return Decisions(labels, list(map(Branch, outcomes.tolist())))

    return decide


def by_rows(weights, n):
    ways = Counter()
    for rows in product(range(len(weights)), repeat=n):
        ways[tuple(map(rows.count, range(len(weights))))] += math.prod(weights[s] for s in rows)
    return +ways


@settings(max_examples=30)
@given(weight_lists, st.integers(1, 5), st.integers(1, 9))
def test_batches_hold_each_pattern_once_with_its_weight(weights, n, size):
    batches = weighted_batches(weights, n, size)
    found = [(tuple(c), w) for batch in batches for c, w in zip(*batch, strict=True)]
    assert dict(found) == by_rows(weights, n)
    assert len(found) == len(dict(found)) == pattern_count(weights, n)


@settings(max_examples=30)
@given(weight_lists, st.integers(1, 5), st.sampled_from([1, 10**9]))
def test_chances_are_summed_by_label(weights, n, scale):
    expected = Counter()
    for counts, ways in by_rows(weights, n).items():
        expected[Branch(scale * max(counts))] += Fraction(ways, sum(weights) ** n)
    found = Patterns(weights, n).exact(
        deciding(lambda counts: scale * counts.max(axis=1).astype(np.int64))
    )
    assert found == expected


@pytest.mark.parametrize("tolerance", [Fraction(1, 10), Fraction(1, 10**10)])
@pytest.mark.parametrize(("weights", "n"), [([1, 1000, 3], 400), ([5, 0, 4, 3, 2], 30), ([2], 9)])
def test_certified_sums_enclose_the_exact_ones(weights, n, tolerance):
    patterns = Patterns(weights, n)
    exact = patterns.exact(deciding(lambda counts: counts[:, 0] % 3))
    bounds = patterns.certified(deciding(lambda counts: counts[:, 0] % 3), tolerance)
    missing = 1 - sum(bounds.values())
    assert 0 < missing <= tolerance
    for label, chance in exact.items():
        assert 0 <= chance - bounds.get(label, 0) <= missing


def test_a_symmetry_spares_labels_and_changes_no_chance():
    seen = []

    @deciding
    def label(counts):
        seen.append(len(counts))
        return counts[:, :3].max(axis=1)

    turns = np.array([[0, 1, 2, 3], [1, 2, 0, 3], [2, 0, 1, 3]])
    assert Patterns([2, 2, 2, 5], 12, turns).exact(label) == Patterns([2, 2, 2, 5], 12).exact(label)
    assert seen == [155, 455]


@given(st.lists(st.integers(1, 9), min_size=1, max_size=4), st.integers(0, 4))
def test_the_plain_lister_holds_each_table_once_with_its_weight(weights, n):
    found = [weight for _, weight in weighted_tables(weights, n)]
    assert dict(zip(tables(n, len(weights)), found, strict=True)) == by_rows(weights, n)
