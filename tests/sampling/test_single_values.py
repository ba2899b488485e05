import csv
import math
from fractions import Fraction

import pytest
from scipy.stats import binom

from exact import InputError, Model, compare, joint, plot
from exact.sampling import (
    sample_selection,
    validate_probability,
    validate_ratio,
    validate_selection,
)
from exact.sampling.validation import single_values
from exact.values import Enclosure
from tests.sampling.test_planning import COMMON, RARE, simulated_ratios
from tests.sampling.test_scoring import BUILT_IN

P = joint(*COMMON).probability(0, 0)


def probability(estimate, runs, scores=(0, 0)):
    return validate_probability(estimate, *COMMON, scores=scores, runs=runs)


def test_a_probability_gets_its_doubled_binomial_tail():
    verdict = probability(5400 / 10**5, 10**5)
    assert verdict and verdict.exact == P
    assert float(verdict.p_value) == pytest.approx(2 * binom.cdf(5400, 10**5, float(P)))
    assert probability("5100/100000", 10**5).rejected


def test_one_models_score_alone():
    assert probability(0.1, 1000, (0, None)).exact == Fraction(
        sum(row.probability for row in joint(*COMMON) if row.truth == 0)
    )
    assert probability(0.5, 1000, (None, 0)).quantity == "P(rival = 0)"


def test_an_impossible_event():
    assert probability("1/1000", 1000, (9, 0)).p_value == 0
    assert probability(0, 1000, (9, 0)).consistent


def test_rounding_never_causes_a_rejection_or_earns_a_pass():
    assert probability(f"{float(P):.7f}", 10**10)
    short = probability(f"{float(P):.2f}", 10**10)
    assert short.consistent is None and "too few digits" in short.notes[0]
    assert probability("0.07", 10**10).rejected


def test_an_estimate_that_no_count_gives():
    with pytest.raises(InputError, match="no count out of 100 runs"):
        probability("0.0552", 100)
    with pytest.raises(InputError, match="cannot be above 1"):
        probability("5.5", 100)


def test_few_runs_are_inconclusive():
    verdict = probability(0, 20)
    assert verdict.consistent is None
    with pytest.raises(AssertionError, match="Too few runs"):
        verdict.assert_consistent()


def test_the_papers_rare_ratio_is_consistent_but_proves_little():
    def verdict(estimate):
        return validate_ratio(estimate, *RARE, scores=("1/16", "1/16"), runs="1e8", which="second")

    printed = verdict("45.166910")
    assert printed.exact == compare(*RARE).ratios("1/16", "1/16")[1]
    assert printed.consistent is None
    assert float(verdict("inf").p_value) == pytest.approx(2 * math.exp(-7.06), rel=0.01)
    assert verdict("4.5").rejected and verdict(0).rejected


@pytest.mark.parametrize("inflated", [Fraction(5, 4), Fraction(3, 4)])
def test_the_runs_asked_for_catch_a_wrong_ratio(inflated):
    def verdict(estimate, runs):
        return validate_ratio(estimate, *COMMON, scores=(0, 0), runs=runs)

    runs = verdict(22, 10).runs_needed
    assert all(verdict(each, runs) for each in simulated_ratios(COMMON, (0, 0), 0, runs, 10))
    wrong = simulated_ratios(COMMON, (0, 0), 0, runs, 20, inflated)
    assert sum(not verdict(each, runs).rejected for each in wrong) <= 2


def test_ratios_of_zero_and_infinity():
    models = Model.symmetric(1, 1), Model.symmetric(2, "4/5")
    settings = {"scores": (1, 0), "runs": 1000}
    assert validate_ratio(0, "er", *models, 4, **settings).consistent
    assert validate_ratio(0.1, "er", *models, 4, **settings).p_value == 0
    with pytest.raises(InputError, match="undefined"):
        validate_ratio(1, "er", *models, 4, which="second", **settings)


def test_the_papers_sampled_bd_ratios_all_pass(shared):
    with (shared / "printed-values.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["id"] == "ex-4.3-bd"]
    assert len(rows) >= 14
    for row in rows:
        models = (Model.symmetric(row[k], row["pr"]) for k in ("k", "k2"))
        settings = {"scores": (row["v"], row["v2"]), "runs": row["runs"], "which": row["which"]}
        assert not validate_ratio(row["printed"], "bd0", *models, row["n"], **settings).rejected


@pytest.mark.parametrize("measure", BUILT_IN, ids=str)
def test_sampled_selection_passes_validation(measure):
    experiment = (measure, Model.symmetric(1, "0.9"), Model.symmetric(1, "0.8"), 6)
    (row,) = sample_selection(*experiment, 4, runs=20_000).rows
    assert validate_selection(row.s.value, *experiment, w=4, runs=20_000)
    assert validate_selection(row.s.value, *experiment, w=6, runs=20_000).rejected


def test_selection_among_many_models():
    experiment = ("likelihood", Model.symmetric(1, "0.9"), Model.symmetric(1, "0.9"), 12)
    (row,) = sample_selection(*experiment, 300, runs=2000).rows
    assert validate_selection(row.s.value, *experiment, w=300, runs=2000)
    assert validate_selection(0.9, *experiment, w=300, runs=2000).rejected


def test_a_ratio_beyond_the_range_of_floats():
    model = Model.symmetric(1, 1)
    verdict = validate_ratio("inf", "likelihood", model, model, 1100, scores=(1, 1), runs=10)
    assert verdict.exact == 2**1100 and verdict.consistent is None
    assert "Too few runs" in repr(verdict)


def test_the_picture_shows_both_values():
    lines = plot(probability(0.06, 1000)).axes[0].lines
    assert [line.get_xdata()[0] for line in lines] == [float(P), 0.06]


def against_bounds(monkeypatch, lower, upper, estimate, runs):
    bounds = Enclosure(Fraction(lower), Fraction(upper), 1)
    monkeypatch.setattr(single_values, "_exact_selection", lambda *_: bounds)
    coin = Model.symmetric(1, "1/2")
    return validate_selection(Fraction(estimate), "er", coin, coin, 5, w=2, runs=runs)


@pytest.mark.parametrize(("estimate", "kindest"), [("0.48", "0.5"), ("0.53", "0.51")])
def test_bounds_are_judged_at_their_kindest_end(monkeypatch, estimate, kindest):
    wide = against_bounds(monkeypatch, "0.5", "0.51", estimate, 10**4)
    sharp = against_bounds(monkeypatch, kindest, kindest, estimate, 10**4)
    assert wide.p_value == sharp.p_value and wide.rejected
    assert "between 0.5 and 0.51" in wide.notes[0]
    assert wide.report().columns[2] == "certified"
    assert against_bounds(monkeypatch, "0.5", "0.51", "0.509", 10**12).p_value == 1


def test_wide_bounds_weaken_an_agreement(monkeypatch):
    sharp, wide = (against_bounds(monkeypatch, "0.5", top, "0.5", 10**4) for top in ("0.5", "0.6"))
    assert wide.runs_needed > 5 * sharp.runs_needed
    for lower, upper in (("0.4", "0.6"), ("0", "0.001")):
        verdict = against_bounds(monkeypatch, lower, upper, upper, 10**12)
        assert verdict.consistent is None
