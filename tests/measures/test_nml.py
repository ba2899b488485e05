import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from exact.errors import BudgetError
from exact.measures import FNML, QNML, Cell
from exact.measures.nml import normalizer
from exact.runtime import budget


def best_fit(sequence):
    return math.prod(Fraction(n, len(sequence)) ** n for n in Counter(sequence).values())


@pytest.mark.parametrize("states", [1, 2, 3, 5])
@pytest.mark.parametrize("rows", range(6))
def test_the_normalizer_sums_the_best_fit_of_every_sequence(states, rows):
    total = sum(map(best_fit, product(range(states), repeat=rows)))
    assert normalizer(states, rows).fraction() == total


@pytest.mark.parametrize("n", [64, 97, 360])
def test_long_sequences_follow_the_binomial_sum_and_the_recurrence(n):
    binomial = sum(math.comb(n, j) * j**j * (n - j) ** (n - j) for j in range(n + 1))
    assert normalizer(2, n).fraction() == Fraction(binomial, n**n)
    for r in (1, 2, 10**30):
        low, middle, high = (normalizer(r + step, n).fraction() for step in range(3))
        assert high == middle + Fraction(n, r) * low


def scored(measure, cells, q):
    context = measure.context(1, q, len(cells[0]), sum(map(sum, cells)), len(cells))
    return measure.score([Cell(counts, context) for counts in cells], context).fraction()


def test_fnml_is_a_distribution_over_the_classes_given_the_parents():
    total = 0
    for labels in product(range(3), repeat=5):
        cells = [tuple(map(part.count, range(3))) for part in (labels[:2], labels[2:])]
        total += scored(FNML, cells, q=4)
    assert total == 1


def test_qnml_is_the_nml_of_the_family_over_that_of_the_parents():
    def nml(sequence, states):
        return best_fit(sequence) / sum(map(best_fit, product(range(states), repeat=4)))

    assert scored(QNML, [(2, 1), (0, 1)], q=3) == nml("aabd", 6) / nml("xxxy", 3)


def test_a_normalizer_past_the_budget_is_refused():
    with budget.limits(seconds=1), pytest.raises(BudgetError, match="NML normalizer"):
        normalizer(2**1000, 10**6)
