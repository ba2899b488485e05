"""The bounds on which exactness rests, and promises that hold at the edges."""

import copy
import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from exact import (
    BudgetError,
    ExactError,
    InputError,
    Model,
    compare,
    greedy,
    limits,
    penalties,
    select,
)
from exact.analysis.coherence.margins import Margins
from exact.analysis.coherence.thresholds import thresholds
from exact.engine.helman import ranks_of, score_pairs
from exact.engine.helman.needs import Odds, Ranks
from exact.engine.helman.ranks import in_mpmath
from exact.engine.helman.tables.modular.residues import primes_past
from exact.measures import LOWER, additive
from exact.problems import ModelProblem
from exact.scoring.lattice import Lattice
from exact.values import ln

ONE, TWO = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")


@pytest.mark.parametrize("terms", [1, 2, 17, 400, 4003])
def test_sums_of_the_largest_residues_stay_where_doubles_are_exact(terms):
    for prime in primes_past(10**40, terms):
        largest = prime // 2 + 1  # Rounding the quotient may leave a residue one past the half.
        assert terms * largest**2 <= 2**52
        assert (
            int(np.full(terms, float(largest)) @ np.full(terms, float(largest)))
            == terms * largest**2
        )


def test_equal_margins_form_one_group_although_their_marks_differ():
    pairs = score_pairs(ModelProblem.of("k2", ONE, TWO, 6), Odds.MARGINS)
    groups = Margins.of(
        pairs, ModelProblem.of("k2", ONE, TWO, 6).measure, pairs.leads(Fraction(1, 2))
    ).groups
    ratios = [{second / first for (first, second), _ in group} for group in groups]
    assert all(len(each) == 1 for each in ratios)
    listed = [each.pop() for each in ratios]
    assert listed == sorted(set(listed))


def test_keys_that_are_out_of_order_are_within_the_rounding_bound():
    # 2^a and 3^b from a convergent of log2(3): their logarithms differ by less than the keys see.
    values = [ln(2) * 630138897, ln(3) * 397573379, ln(2), ln(3)]
    lattice = Lattice(values, [1] * 4, 1)
    exact_gap = float(values[0] - values[1]) * 2**40 * lattice._span
    error = abs(lattice.keys[0] - lattice.keys[1] - exact_gap)
    assert lattice.rounding_bound / 20 < error <= 2 * lattice.rounding_bound


@pytest.mark.parametrize("thetas", [{0: 0.1, 1: 0.2}, {0.1, 0.2}, 0.5, b"\x00\x01"])
def test_a_model_takes_only_an_ordered_list(thetas):
    with pytest.raises(InputError, match="in the order of the cells"):
        Model.of(thetas)


@pytest.mark.parametrize("arguments", [(2, None), (2, 0.8), ("2", Fraction(1)), (-1, Fraction(1))])
def test_a_half_built_model_is_refused(arguments):
    with pytest.raises(InputError, match="build a model with"):
        Model(*arguments)


@pytest.mark.parametrize("n", [1, 2, 4])
@pytest.mark.parametrize("shared", [0, 1])
def test_a_forecast_scores_no_cell_of_more_rows_than_were_asked_for(n, shared):
    seen = set()

    @additive("watched", better=LOWER)
    def watched(cell):
        seen.add(cell.total)
        return min(cell.counts)

    for ask in (
        lambda: thresholds(watched, 2, 3, n, shared=shared),
        lambda: select(watched, TWO, TWO, n, 3, shared=shared),
    ):
        with limits(gigabytes=1e-9), pytest.raises(BudgetError):
            ask()
    assert max(seen, default=0) <= n


def test_a_pilot_does_not_carry_the_weights_of_the_whole_job(monkeypatch):
    from exact.engine.helman.tables.weights import WeightScale

    weigh, bits = WeightScale.class_weights, []
    monkeypatch.setattr(
        WeightScale, "class_weights", lambda self, t: bits.append(self.bits) or weigh(self, t)
    )
    with pytest.raises(BudgetError, match="would fit"):
        thresholds("er", 1, 2, 10**7)
    assert max(bits) < 1000


def test_penalties_pickle_and_copy():
    found = penalties("er", ONE, TWO, 4)
    for twin in (pickle.loads(pickle.dumps(found)), copy.deepcopy(found)):
        assert (twin.penalized, dict(twin.criteria)) == (found.penalized, dict(found.criteria))


def test_coherence_names_its_method():
    assert compare("er", ONE, TWO, 3).coherence().method == "exact"


@pytest.mark.parametrize("name", ["likelihood", "er", "k2"])
@pytest.mark.parametrize("w", [2, 7, 400])
def test_mpmath_gives_the_exact_chance(name, w):
    ranks, mp = ranks_of(ModelProblem.of(name, ONE, TWO, 5), Ranks()), mpmath.MPContext()
    mp.dps = 60
    exact = ranks.exact(w)
    value = in_mpmath.chance_in(mp, ranks, w) * exact.denominator / exact.numerator
    assert abs(value - 1) < mp.mpf(10) ** -55


@pytest.mark.parametrize(("name", "w"), [("likelihood", 10**6), ("bic", 10**30)])
def test_a_disagreement_in_the_last_digit_is_an_error(monkeypatch, name, w):
    before, right = mpmath.mp.prec, in_mpmath.chance_in
    assert select(name, TWO, ONE, 5, w, digits=30).method == "certified"
    assert mpmath.mp.prec == before
    monkeypatch.setattr(
        in_mpmath, "chance_in", lambda mp, *rest: right(mp, *rest) * (1 + mp.mpf(10) ** -29)
    )
    with pytest.raises(ExactError, match="mpmath and Arb disagree"):
        select(name, TWO, ONE, 5, w, digits=30)


def test_no_budget_lifts_a_hard_limit():
    with limits(float("inf"), float("inf")), pytest.raises(BudgetError, match="any budget"):
        greedy("k2", ONE, 4, 100, method="exact")


def test_a_size_offered_for_a_poor_score_is_not_refused_in_turn():
    def offer(n):
        with limits(3), pytest.raises(BudgetError, match="would fit") as refusal:
            compare("k2", TWO, Model.symmetric(3, "4/5"), n).odds("1/10000000", "1/10000000")
        return str(refusal.value).partition("; ")[2]

    assert offer(10**5) == offer(60)
