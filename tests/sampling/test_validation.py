from fractions import Fraction

import numpy as np
import pandas
import pytest
from scipy.stats import binom

from exact import InputError, Model, joint, measures, plot
from exact.sampling import assert_consistent, sample, validate
from exact.values import ln, match_level
from tests.sampling.planted import EXPERIMENT, FAULTS, ONE, TWO, possible_only

SMALL = ("er", ONE, TWO, 4)


def ideal(experiment, runs):
    return {(v, v2): round(runs * p) for v, v2, p in joint(*experiment)}


@pytest.mark.parametrize("fault", FAULTS)
def test_planted_faults_are_caught(fault):
    counts = fault(10**6)
    verdict = validate(counts, *EXPERIMENT)
    assert verdict.rejected and verdict.conclusive and verdict.findings
    assert 0 < float(validate(possible_only(counts), *EXPERIMENT).p_value) < 1e-9


def test_correct_samples_are_seldom_rejected():
    samples = (sample(*SMALL, runs=500, seed=seed, workers=1) for seed in range(1000))
    p_values = np.array([float(validate(drawn, *SMALL).p_value) for drawn in samples])
    for rate in (0.001, 0.01, 0.1, 0.5):
        assert (p_values <= rate).sum() <= 1000 * rate
    assert (p_values <= 0.5).any()


def test_a_rare_pair_is_judged_by_its_exact_tail():
    experiment = ("er", ONE, Model.symmetric(5, "4/5"), 10)
    counts = ideal(experiment, 10**5)
    v, v2, p = min(joint(*experiment), key=lambda row: abs(row.probability * 10**5 - 0.01))
    # One hit is ten standard errors too many, yet happens once in a hundred.
    assert validate(counts | {(v, v2): 1}, *experiment).consistent
    verdict = validate(counts | {(v, v2): 5}, *experiment)
    assert [(each.scores, each.observed) for each in verdict.findings if each.scores] == [
        ((v, v2), 5)
    ]
    tail = binom.sf(4, verdict.runs, float(p))
    assert float(verdict.p_value) == pytest.approx(3 * 2 * len(counts) * tail)


def test_a_missing_pair_is_named():
    counts = ideal(EXPERIMENT, 10**5)
    pair = min(counts, key=lambda each: abs(counts[each] - 40))
    del counts[pair]
    first = validate(counts, *EXPERIMENT).findings[0]
    assert (first.scores, first.observed) == (pair, 0)


def test_a_fault_spread_thin_shows_in_a_region():
    experiment = ("k2", Model.symmetric(3, "0.6"), Model.symmetric(3, "0.6"), 8)
    rows = list(joint(*experiment))
    p = np.array([float(row.probability) for row in rows])
    p *= np.where(np.cumsum(p) < 0.5, 1.04, 0.96)
    counts = {row[:2]: round(share * 10**5) for row, share in zip(rows, p, strict=True)}
    verdict = validate(counts, *experiment)
    assert verdict.rejected and all(each.scores is None for each in verdict.findings)
    assert any("≤" in each.event for each in verdict.findings)


def test_an_impossible_pair_fails_at_once():
    verdict = validate({(0, 0): 1, (3, 0): 1, (9, 9): 0}, *SMALL)
    assert (verdict.consistent, verdict.conclusive, verdict.p_value) == (False, True, 0)
    assert [each.scores for each in verdict.findings] == [(3, 0)]
    assert "the truth never scores 3 (the nearest level is 2)" in verdict.notes[0]
    apart = validate([(0, 1)], "er", ONE, ONE, 4, shared=1)
    assert apart.p_value == 0 and "never with the other" in apart.notes[0]
    assert "nearest level is -" in validate([(-9, -9)], "k2", ONE, TWO, 4).notes[0]


def test_only_an_impossible_pair_has_a_p_value_of_zero():
    assert float(validate({(0, 0): 10**12}, *SMALL).p_value) == 1e-300


def test_too_few_runs_are_inconclusive():
    few = sample(*SMALL, runs=20)
    verdict = validate(few, *SMALL)
    assert verdict.consistent is None and not verdict.rejected and not verdict
    with pytest.raises(AssertionError, match="Too few runs"):
        assert_consistent(few, *SMALL)
    assert validate(sample(*SMALL, runs=verdict.runs_needed), *SMALL)


def test_the_runs_asked_for_do_catch_an_error_of_the_tolerance():
    rows = sorted(joint(*SMALL), key=lambda row: -row.probability)
    p = np.array([float(row.probability) for row in rows])
    p[:2] += 0.05, -0.05
    runs = validate([(0, 0)], *SMALL).runs_needed
    draws = np.random.default_rng(0).multinomial(runs, p, 50)
    tables = (dict(zip((row[:2] for row in rows), draw, strict=True)) for draw in draws)
    assert sum(validate(table, *SMALL).rejected for table in tables) >= 45


def test_the_assertion_names_what_is_off():
    with pytest.raises(AssertionError, match=r"(?s)rejected.*truth = 0, rival = 0 +9000"):
        assert_consistent({(0, 0): 9000}, *SMALL)


def test_counts_in_any_container():
    counts = sample(*SMALL, runs=300).counts
    runs = np.array([pair for pair, times in counts.items() for _ in range(times)], float)
    frame = pandas.DataFrame(runs, columns=["truth", "rival"])
    expected = validate(counts, *SMALL).points
    for form in (runs, runs.tolist(), iter(runs), frame.value_counts()):
        assert validate(form, *SMALL).points == expected
    for wrong in (frame, [1, 2], [(1, 2, 3)], {0: 5}, 7):
        with pytest.raises(InputError, match="counts must be"):
            validate(wrong, *SMALL)


@pytest.mark.parametrize("measure", ["xer", "bdeu", "bic", measures.MDL.using(features=1000)])
@pytest.mark.parametrize("written", [float, "{:g}".format, "{:.17g}".format, "{:.7e}".format])
def test_decimals_match_their_levels(measure, written):
    drawn = sample(measure, ONE, TWO, 7, runs=2000)
    noisy = {
        tuple(written(float(score) * (1 + 4e-16)) for score in pair): count
        for pair, count in drawn.counts.items()
    }
    verdicts = (validate(counts, measure, ONE, TWO, 7) for counts in (drawn, noisy))
    assert len({verdict.points for verdict in verdicts}) == 1


@pytest.mark.parametrize("measure", ["xer", "bdeu", "bic"])
@pytest.mark.parametrize("written", [np.float32, float, str, "{:.9g}".format, "{:.18e}".format])
def test_scores_stored_in_single_precision_match_their_levels(measure, written):
    drawn = sample(measure, ONE, TWO, 7, runs=2000)
    stored = {
        tuple(written(np.float32(float(score))) for score in pair): count
        for pair, count in drawn.counts.items()
    }
    verdicts = (validate(counts, measure, ONE, TWO, 7) for counts in (drawn, stored))
    assert len({verdict.points for verdict in verdicts}) == 1


def test_a_score_is_matched_within_the_precision_of_its_type_and_no_further():
    third = Fraction(1, 3)
    assert match_level([third], np.float16(1 / 3)) == 0
    assert match_level([third], np.float32(0.333356)) is None
    assert match_level([Fraction(1, 10**50), third], np.float32(1e-50)) == 0
    twins = [third, third + Fraction(1, 10**8)]
    assert match_level(twins, 1 / 3) == 0
    with pytest.raises(InputError, match="ambiguous"):
        match_level(twins, np.float32(1 / 3))


LEVELS = [Fraction(0), Fraction(1, 6), Fraction(1, 2), ln(3), ln(Fraction(3001, 1000)), Fraction(2)]


@pytest.mark.parametrize(
    ("typed", "place"),
    [("0.5", 2), ("0.167", 1), (-1e-16, 0), ("1.098612", 3), ("2.0", 5), ("3", None), (0.7, None)],
)
def test_matching_a_typed_score(typed, place):
    assert match_level(LEVELS, typed) == place


@pytest.mark.parametrize(
    ("typed", "why"),
    [("0.2", "too few digits"), ("1.1", "ambiguous"), ("0.16666669", "single precision")],
)
def test_a_doubtful_score_says_why(typed, why):
    with pytest.raises(InputError, match=why):
        match_level(LEVELS, typed)


def test_the_picture_holds_every_observed_pair():
    counts = ideal(SMALL, 10**5) | {(0, 0): 1, (3, 3): 7}
    left = plot(validate(counts, *SMALL)).axes[0]
    drawn = {line.get_label(): list(line.get_ydata()) for line in left.lines}
    assert sorted(drawn["a pair of scores"] + drawn["impossible"]) == sorted(counts.values())
    assert drawn["impossible"] == [7]
