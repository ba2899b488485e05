import math

import numpy as np
import pytest

from exact import InputError, Model, compare
from exact.sampling import plan
from exact.sampling.simulation.experiment import Experiment
from exact.sampling.validation.targets import ratio_targets

RARE = ("bd0", Model.symmetric(3, 1), Model.symmetric(5, 1), 10)
COMMON = ("er", Model.symmetric(1, "4/5"), Model.symmetric(5, "4/5"), 10)


def simulated_ratios(experiment, scores, which, runs, times, inflated=1):
    """Estimates from the three counts, drawn from their exact distributions."""
    chances = ratio_targets(Experiment.of(*experiment), scores).chances[which]
    random = np.random.default_rng(0)
    own = random.binomial(runs, float(chances.own), times)
    other = random.binomial(runs, float(chances.other), times)
    return own / runs * other / random.binomial(other, chances.joint / chances.other / inflated)


def test_the_papers_rare_ratio_is_explained():
    scores = ("1/16", "1/16")
    first, second = plan(
        *RARE, scores=scores, runs="1e8", observed=("6.159124", "45.166910")
    ).ratios
    assert (first.ratio, second.ratio) == compare(*RARE).ratios(*scores)
    assert round(float(second.ratio), 6) == 19.769715
    assert [round(float(each.expected_hits), 1) for each in (first, second)] == [17.2, 7.1]
    assert [round(each.implied_hits) for each in (first, second)] == [23, 3]
    poisson = sum(math.exp(-7.06) * 7.06**hits / math.factorial(hits) for hits in range(4))
    assert float(second.p_value) == pytest.approx(2 * poisson, rel=0.02)


@pytest.mark.parametrize("which", [0, 1])
@pytest.mark.parametrize(("experiment", "scores"), [(RARE, ("1/16", "1/16")), (COMMON, (0, 0))])
@pytest.mark.parametrize("error", [0.02, 0.2])
def test_the_planned_runs_give_the_planned_error(experiment, scores, which, error):
    planned = plan(*experiment, scores=scores, error=error).ratios[which]
    estimates = simulated_ratios(experiment, scores, which, planned.runs_needed, 20_000)
    assert 0.945 < np.mean(abs(estimates / float(planned.ratio) - 1) <= error) < 0.97


def test_an_infinite_ratio_needs_no_plan():
    models = Model.symmetric(1, 1), Model.symmetric(2, "4/5")
    second = plan("er", *models, 4, scores=(1, 0)).ratios[0]
    assert (second.ratio, second.runs_needed) == (0, None)


def test_bad_questions():
    with pytest.raises(InputError, match="cannot occur together"):
        plan(*COMMON, scores=(9, 0))
    with pytest.raises(InputError, match="the runs that"):
        plan(*COMMON, scores=(0, 0), observed=(1, 2))
    with pytest.raises(InputError, match="relative error"):
        plan(*COMMON, scores=(0, 0), error=5)
