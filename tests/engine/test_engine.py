"""The engine, the patterns and the row-by-row brute force must all agree."""

from collections import defaultdict
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import InputError, Model, compare, distribution, joint, measures, patterns
from exact.engine.helman.pattern_counts import pattern_count
from tests import brute_force
from tests.cases import NAMES, as_dict, measure, models, rows_within_reach, slow_joint, thetas
from tests.profiles import size


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=size(15, 60))
@given(models(), models(), st.integers(0, 2))
def test_joint_equals_brute_force(name, truth, rival, shared):
    shared = min(shared, truth.k, rival.k)
    n = rows_within_reach(truth, rival, shared)
    rows = as_dict(joint(measure(name), truth, rival, n, shared=shared))
    assert rows == slow_joint(name, truth, rival, n, shared)
    assert list(rows) == sorted(rows)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=size(8, 40))
@given(models(size(3, 4)), st.none() | models(), st.integers(1, size(5, 8)))
def test_distribution_equals_patterns(name, model, truth, n):
    expected = defaultdict(Fraction)
    for pattern in patterns(model, n, truth=truth):
        if pattern.probability:
            expected[pattern.score(measure(name))] += pattern.probability
    assert dict(distribution(measure(name), model, n, truth=truth)) == expected


@given(models(size(3, 4)), st.integers(1, size(5, 8)))
def test_patterns_cover_every_dataset_once(model, n):
    listed = list(patterns(model, n))
    assert len({pattern.cells for pattern in listed}) == len(listed)
    assert len(listed) == pattern_count(model.groups, n)
    assert sum(pattern.datasets for pattern in listed) == (2 * model.cells) ** n
    assert sum(pattern.multiplicity for pattern in listed) == sympy.binomial(
        n + 2 * model.cells - 1, n
    )
    assert sum(pattern.probability for pattern in listed) == 1


@given(st.sampled_from(NAMES), models(size(3, 4)), models(size(3, 4)), st.integers(1, size(6, 9)))
def test_mass_and_marginals(name, truth, rival, n):
    both = joint(measure(name), truth, rival, n)
    sums = defaultdict(Fraction), defaultdict(Fraction)
    for row in both:
        sums[0][row.truth] += row.probability
        sums[1][row.rival] += row.probability
    assert sum(sums[0].values()) == 1
    assert tuple(map(dict, both.marginals())) == sums
    assert dict(distribution(measure(name), truth, n)) == sums[0]


@given(st.sampled_from(NAMES), models(), models(), st.integers(1, size(7, 10)))
def test_swapping_the_classes_changes_nothing(name, truth, rival, n):
    swapped = [Model.of([1 - theta for theta in thetas(model)]) for model in (truth, rival)]
    assert list(joint(measure(name), *swapped, n)) == list(joint(measure(name), truth, rival, n))


@pytest.mark.parametrize("name", ["er", "bd0", "k2", "likelihood"])
def test_many_shared_states_use_the_power_recurrence(name):
    truth, rival = Model.symmetric(4, "4/5"), Model.symmetric(5, "2/3")
    rows = as_dict(joint(measure(name), truth, rival, 2, shared=4))
    assert rows == slow_joint(name, truth, rival, 2, 4)


def test_a_million_cells_rarely_collide():
    scores = distribution("er", Model.symmetric(20, "4/5"), 2)
    assert scores[1] == Fraction(1, 2**20) * 2 * Fraction(4, 5) * Fraction(1, 5)


def test_levels_over_integers_too_large_to_factor():
    first, second = 2**89 - 1, 2**107 - 1
    model = Model.of(
        [Fraction(first, first * second + 2), Fraction(first * second, first * second + 2)]
    )
    assert as_dict(joint("likelihood", model, model, 3)) == slow_joint(
        "likelihood", model, model, 3
    )


def test_levels_closer_than_the_sorting_digits_are_ordered_exactly():
    model = Model.of([Fraction(10**30 + i, 3 * 10**30) for i in (1, 7, 3, 11)])
    scores = list(distribution("likelihood", model, 4))
    assert scores == sorted(set(scores))


@measures.additive("lopsided", better=measures.HIGHER, model_term=lambda context: -context.k)
def lopsided(cell):
    return Fraction(cell.counts[1] ** 2 - 3 * cell.counts[0], 2) + 5


@measures.product("crowded", better=measures.LOWER)
def crowded(cell):
    return cell.total * Fraction(2 + cell.counts[1], 3)


@pytest.mark.parametrize("shared", [0, 1])
@pytest.mark.parametrize(
    ("custom", "of_cells"),
    [
        (lopsided, lambda c: sum(Fraction(b * b - 3 * a, 2) + 5 for a, b in c) - len(c) // 2),
        (crowded, lambda c: Fraction(sympy.prod([(a + b) * (2 + b) for a, b in c]), 3 ** len(c))),
    ],
)
def test_a_users_measure_may_favour_a_class_and_score_empty_cells(custom, of_cells, shared):
    def scorer(rows, listed):
        return of_cells([(rows.count((c, 0)), rows.count((c, 1))) for c in range(len(listed))])

    truth, rival = Model.of(["9/10", "1/3"]), Model.symmetric(1 + shared, "4/5")
    expected = brute_force.joint(scorer, thetas(truth), thetas(rival), 4, shared)
    assert as_dict(joint(custom, truth, rival, 4, shared=shared)) == expected


PR = sympy.Symbol("pr")


@pytest.mark.parametrize("name", ["er", "xer", "bd0", "k2", "mdl"])
@pytest.mark.parametrize("shared", [0, 1])
def test_symbolic_pr_gives_the_numbers_at_every_pr(name, shared):
    def at(pr):
        truth = Model.of([pr, 1 - pr, pr**2 / 3, Fraction(1, 4)])
        return as_dict(joint(measure(name), truth, Model.symmetric(3, pr), 4, shared=shared))

    for pr in (Fraction(4, 5), Fraction(1, 7)):
        assert {scores: chance.subs(PR, pr) for scores, chance in at(PR).items()} == at(pr)


def test_symbolic_ratio_is_a_rational_function():
    pair = compare("er", Model.symmetric(1, PR), Model.symmetric(2, PR), 2)
    assert pair.ratios(0, 0)[0].subs(PR, Fraction(3, 5)) == Fraction(1672, 1725)
    assert pair.odds(0, 0).is_rational_function(PR)
    assert not pair.coherence()


def test_symbolic_likelihood_is_indexed_by_hits():
    both = joint("likelihood", Model.symmetric(1, PR), Model.symmetric(3, PR), 5)
    assert sympy.expand(both.probability(4, 2) - 5 * PR**4 * (1 - PR) * 10 / 32) == 0
    with pytest.raises(InputError, match="move with"):
        list(joint("likelihood", Model.of([PR, PR / 2]), Model.symmetric(1, "4/5"), 2))
