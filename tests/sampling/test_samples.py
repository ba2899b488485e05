import math
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy
from scipy.stats import binom

from exact import BudgetError, InputError, Model, compare, limits
from exact.measures import LOWER, additive
from exact.runtime import pacing
from exact.sampling import assert_consistent, sample, sample_comparison, sample_selection
from exact.sampling.intervals import proportion, quotient_of_proportions
from exact.sampling.simulation import chunks
from tests.sampling.test_scoring import BUILT_IN, brier

ONE, TWO, FIVE = (Model.symmetric(k, "4/5") for k in (1, 2, 5))
SKEWED = Model.of(["0.9", "0.9", "0.5", "0.1"])


@pytest.mark.parametrize("measure", [*BUILT_IN, brier], ids=str)
@pytest.mark.parametrize(("truth", "rival", "shared"), [(ONE, FIVE, 0), (SKEWED, TWO, 1)])
def test_every_measure_passes_validation(measure, truth, rival, shared):
    drawn = sample(measure, truth, rival, 6, shared=shared, runs=30_000)
    assert_consistent(drawn, measure, truth, rival, 6, shared=shared)


@pytest.mark.parametrize("measure", ["er", "likelihood"])
@pytest.mark.parametrize(("k", "rival_k", "shared"), [(40, 2, 0), (2, 200, 1), (33, 34, 33)])
def test_many_parents(measure, k, rival_k, shared):
    models = Model.symmetric(k, "0.9"), Model.symmetric(rival_k, "0.7")
    drawn = sample(measure, *models, 5, shared=shared, runs=10_000)
    assert_consistent(drawn, measure, *models, 5, shared=shared)


def test_wholly_shared_parents_always_tie():
    drawn = sample("bic", SKEWED, TWO, 9, shared=2, runs=2000)
    assert len(drawn.counts) > 5 and all(truth == rival for truth, rival in drawn.counts)


def test_the_seed_alone_decides_the_result(monkeypatch):
    mixed = additive("mixed", better=LOWER)(lambda cell: int(min(cell.counts) > 0))

    def counts(**settings):
        return list(sample(mixed, ONE, FIVE, 50, runs=20_001, **settings).counts.items())

    alone = counts(workers=1)
    assert sum(count for _, count in alone) == 20_001
    assert counts(workers=1, seed=1) != alone
    monkeypatch.setattr(pacing, "_TIMED_SECONDS", 0)
    monkeypatch.setattr(chunks, "_SECONDS_WORTH_PROCESSES", 0)
    assert counts(workers=2) == counts(workers=3) == alone


def test_the_sampler_loads_nothing_of_the_engine():
    script = (
        "import sys; from exact.sampling import sample, sample_selection; "
        "print([m for m in sys.modules if m.startswith(('exact.engine', 'exact.analysis'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_intervals_hold_the_exact_ratios():
    sampled = sample_comparison("xer", ONE, TWO, 4, runs=20_000, confidence="0.9999")
    exact = compare("xer", ONE, TWO, 4)
    assert len(sampled.rows()) > 10
    for row in sampled.rows():
        true = exact.row(*row.scores)
        for estimate, value in zip((*row.ratios, row.odds), (*true.ratios, true.odds), strict=True):
            assert estimate.lower <= value <= estimate.upper
    commonest = max(sampled.rows(), key=lambda row: min(row.hits))
    odds = sampled.odds(*commonest.scores)
    assert odds == commonest.odds and odds.upper < 1.5 * odds.lower
    assert sampled.ratios(0, 99) == (None, None)


@pytest.mark.parametrize("p", [0.001, 0.03, 0.5, 0.97])
def test_an_interval_covers_as_often_as_it_says(p):
    intervals = [proportion(hits, 60, Fraction(9, 10)) for hits in range(61)]
    covered = [hits for hits, each in enumerate(intervals) if each.lower <= p <= each.upper]
    assert 0.9 <= binom.pmf(covered, 60, p).sum() < 0.9999


def test_quotients_without_hits():
    assert quotient_of_proportions((0, 9), (0, 9), Fraction(1, 2)) is None
    assert quotient_of_proportions((3, 9), (0, 9), Fraction(1, 2)).value == math.inf
    assert quotient_of_proportions((0, 9), (3, 9), Fraction(1, 2)).lower == 0


@pytest.mark.parametrize("measure", ["er", "k2", "bic"])
def test_among_equals_the_truth_wins_its_share(measure):
    noise = Model.symmetric(2, "1/2")
    for row in sample_selection(measure, noise, noise, 5, [1, 2, 40], runs=4000).rows:
        assert abs(row.s.value - Fraction(1, row.w)) <= 4 * math.sqrt((row.w - 1) / 4000) / row.w


def test_too_much_work_is_refused_with_a_size_that_fits(monkeypatch):
    monkeypatch.setattr(pacing, "_TIMED_SECONDS", 0)
    with pytest.raises(BudgetError, match="runs would fit"):
        sample("er", ONE, FIVE, 10, runs="1e12")
    with limits(gigabytes=0.5), pytest.raises(BudgetError, match="one dataset"):
        sample("er", ONE, FIVE, "1e7", runs=1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"runs": 0}, "number of runs"),
        ({"seed": -1}, "seed"),
        ({"workers": 0}, "workers"),
        ({"confidence": 95}, "confidence"),
        ({"shared": 2}, "shared parents"),
        ({"truth": 1}, "must be a Model"),
        ({"truth": Model.symmetric(1, sympy.Symbol("p"))}, "not a symbol"),
        ({"measure": "mdl"}, "number of features"),
    ],
)
def test_bad_arguments(changes, message):
    with pytest.raises(InputError, match=message):
        sample(**{"measure": "er", "truth": ONE, "rival": FIVE, "n": 10} | changes)
