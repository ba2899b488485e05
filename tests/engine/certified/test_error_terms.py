"""Each term of an error bound is needed.

Real errors are far below their bounds. So these tests commit one error at the size that is declared
for it, and the bounds must still hold the exact value.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from exact import Model, distribution, measures
from exact.engine.certified.fourier.families import scored_families
from exact.engine.certified.fourier.laws import TotalLaw
from exact.engine.certified.fourier.partitions import partitions
from exact.engine.certified.fourier.totals import Total
from exact.engine.certified.nested import binning
from exact.engine.certified.nested.chance import Nested
from exact.engine.certified.nested.differences import Difference
from exact.engine.certified.nested.one_sided import one_sided
from exact.engine.certified.vectors import LANES
from exact.engine.patterns.sums import Patterns
from exact.engine.planner import Allowance
from exact.engine.poisson import chance_of_rows
from exact.rules.rule import Branch, Decisions
from exact.scoring.fixed_point import UNIT
from tests.engine.slow_nested import won_and_tied

TRUTH, N = Model.symmetric(2, "0.7"), 24
ERRORS = distribution("er", TRUTH, N)


def total_errors(truncated=1e-12, aliased=1e-12, beyond=1e-12):
    """The count of errors, which lies on a lattice. So only the given losses widen its bounds."""
    scored = scored_families(measures.ER, [partitions(TRUTH, [])[0]], N, truncated)
    total = Total(replace(scored, loss=aliased), [scored.families[0].mapped(-1)])
    total.scored = replace(scored, loss=beyond)
    return total


def assert_holds(law):
    law.extend(1023)
    unit = law.total.scored.unit
    for errors in range(N // 2 + 1):
        lower, upper = law.at_most(errors // unit, errors // unit)
        assert lower <= ERRORS.cdf(errors) <= upper


@pytest.mark.parametrize(("truncated", "aliased"), [(0.2, 1e-12), (1e-12, 0.5), (1e-3, 0.2)])
def test_the_truncated_and_the_aliased_mass(truncated, aliased):
    assert_holds(TotalLaw(total_errors(truncated, aliased)))


def test_the_mass_beyond_the_limits():
    total = total_errors(beyond=float(1 - ERRORS.cdf(9)))
    total.limits = lambda: (2 // total.scored.unit, 9 // total.scored.unit)
    assert_holds(TotalLaw(total))


@pytest.mark.parametrize("direction", [1, -1, 1j, -1j])
def test_the_rounding_of_the_characteristic_function(direction):
    law = TotalLaw(total_errors())
    law.total.error, exact = 1e-4, law._spectrum
    law._spectrum = lambda blocks: exact(blocks) + direction * law.total.error
    assert_holds(law)


def test_the_rounding_that_hides_truncated_mass():
    law = TotalLaw(total_errors(truncated=0.2))
    law.extend(1023)
    # The total mass comes out as 1, by an error that only this term is left to cover.
    law.total.error, law._mass, law._bracket.gain = 1 - law._mass, 1.0, 0
    unit = law.total.scored.unit
    for errors in range(N // 2 + 1):
        assert ERRORS.cdf(errors) <= law.at_most(errors // unit, errors // unit)[1]


def test_the_skipped_frequencies():
    law = TotalLaw(total_errors())

    def sizes(first, last):
        found = np.abs(law._spectrum(np.arange(first, last))).reshape(-1, LANES).max(axis=1)
        return np.where(np.arange(first, last) == 0, 1, found)

    law._screen.bounds = sizes
    assert_holds(law)
    assert len(law._values) < LANES


@pytest.mark.parametrize("shift", [-1, 1])
def test_the_rounding_of_scores_moves_the_thresholds(shift):
    total = total_errors()
    total.constant += shift * total.scored.step
    total.rounding_bound = total.scored.step
    assert_holds(TotalLaw(total))


@pytest.mark.parametrize("n", range(2, 9))
def test_the_rounding_of_the_chances_of_patterns(n):
    def by_first_count(counts):
        return Decisions(counts[0].astype(np.int64), list(map(Branch, range(n + 1))))

    patterns = Patterns([3, 4, 6], n)
    exact, lower = (
        patterns.exact(by_first_count),
        patterns.certified(by_first_count, Fraction(1e-10)),
    )
    assert all(lower[branch] <= chance for branch, chance in exact.items())


@pytest.mark.parametrize(("steps", "error"), [(1000, 0), (0, 1000)])
def test_the_rounding_of_binned_masses(steps, error):
    true, unit = Fraction(9, 10), Fraction(1, 2**53)
    computed = true * Fraction(chance_of_rows(7)) * (1 + steps * unit) + error * unit
    chance, rounding = binning.conditioned([computed], 7, steps, error)
    assert true < chance <= true + rounding


@pytest.mark.parametrize("n", range(2, 7))
def test_binned_masses_are_cut_by_their_rounding(n):
    weights = [[[3, 1], [2, 5]]]
    won, tied = won_and_tied(weights, "er", n)
    found = Nested(np.array(weights, object), measures.ER, n, (1, 2)).masses(1e-10, Allowance())
    assert all(ours <= true for ours, true in zip(found, (won, tied, 1 - won - tied), strict=True))


def test_the_rounding_of_scores_widens_a_chernoff_bound(monkeypatch):
    nested = Nested(np.array([[[9, 1], [1, 9]]], object), measures.BIC, 100, (1, 2))
    assert one_sided(nested.means, nested.difference, 100, 1e-6).won > 0.99
    # The mean difference is about 35, so an error of 50 could turn most datasets.
    monkeypatch.setattr(Difference, "rounding", lambda *_: 50 * UNIT)
    assert one_sided(nested.means, nested.difference, 100, 1e-6).won < 0.5
