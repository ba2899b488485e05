import re

import pytest

from exact import BudgetError, Model, joint, limits, patterns
from exact.runtime import budget
from exact.runtime.budget import Cost

MODELS = Model.symmetric(2, "4/5"), Model.symmetric(4, "4/5")


@pytest.mark.parametrize("name", ["er", "k2", "likelihood"])
def test_the_size_that_would_fit_is_accepted_and_runs(name):
    with limits(gigabytes=0.002), pytest.raises(BudgetError) as refusal:
        iter(joint(name, *MODELS, 10**9))
    fitting = int(re.search(r"N = (\d+) would fit", str(refusal.value))[1])
    assert fitting > 3
    assert sum(row.probability for row in joint(name, *MODELS, fitting)) == 1


def test_memory_is_a_budget_too():
    with limits(gigabytes=0.001), pytest.raises(BudgetError, match=r"limits\(gigabytes="):
        iter(joint("k2", *MODELS, 16))
    with pytest.raises(BudgetError, match="would fit"):
        patterns(MODELS[1], 1000)


def test_the_size_that_is_named_fits_half_the_budget():
    with limits(seconds=100), pytest.raises(BudgetError, match="N = 7 would fit"):
        budget.require_size(lambda n: Cost(float(n) ** 2), 10**200, "this")


def test_a_running_job_is_stopped_by_the_clock(monkeypatch):
    ticks = iter(range(10**9))
    monkeypatch.setattr(budget.time, "monotonic", lambda: 100.0 * next(ticks))
    with pytest.raises(BudgetError, match="stopped at the time budget"):
        len(joint("bdj", *MODELS, 11))


def test_a_running_job_is_stopped_by_its_memory(monkeypatch):
    monkeypatch.setattr(budget, "_SECONDS_BETWEEN_MEMORY_READINGS", -1)
    with limits(gigabytes=0.01), budget.job(), pytest.raises(BudgetError, match="memory budget"):
        budget.checkpoint()
        ballast = b"x" * 100_000_000
        budget.checkpoint()
    assert ballast
