"""The certified chances hold the exact engine's values, and are as narrow as they say."""

import math
import random
import re
from fractions import Fraction
from itertools import accumulate, product

import pytest

from exact import Model, distribution, joint, measures, select
from exact.engine.certified.fourier import chances, refinement
from exact.engine.certified.fourier.chances import ScoreBounds
from exact.engine.certified.fourier.misses import tilted_misses
from exact.engine.certified.fourier.partitions import Cells, Partition, partitions
from exact.engine.planner import Allowance
from exact.errors import BudgetError, ExactError
from exact.problems import ModelProblem
from exact.runtime.budget import limits
from exact.values import enclose
from tests import cases

TINY = Fraction(1, 10**12)
THETAS = [Fraction(each) for each in ("0", "1", "1/2", "4/5", "1/3", "9/10")] + [TINY]
NAMES = ["bic", "aic", "mdl", "k2", "bdeu", "bdj", "ml", "fnml", "qnml", "er", "xer", "likelihood"]


@pytest.fixture(autouse=True)
def brief_trials(monkeypatch):
    monkeypatch.setattr(refinement, "_TRIAL_DEGREE", 1024)


def selection_chances(measure, truth, rivals, n, ws, tolerance, shares=None, shared=0):
    problem = ModelProblem.among(measure, truth, rivals, n, shared, shares)
    return chances.selection_chances(problem, ws, tolerance, Allowance())


def cumulative_chances(measure, family, n, scores, tolerance, minus=None):
    families = [family, minus] if minus else [family]
    return ScoreBounds(measure, n, families, tolerance).at_most(scores, tolerance)


def misses(measure, truth, rival, n, ws):
    found = tilted_misses(ModelProblem.of(measure, truth, rival, n), ws, Allowance())
    return [enclose(*ends) for ends in found]


def reached(function, *arguments, **options):
    return function(*arguments, **options).enclosures


def met(function, *arguments):
    enclosures, shortfall = function(*arguments)
    assert not shortfall
    return enclosures


def short(words, *arguments):
    enclosures, shortfall = selection_chances(*arguments)
    assert re.search(words, shortfall.reason)
    assert shortfall.width == pytest.approx(max(map(width, enclosures)))
    return enclosures


def width(enclosure):
    return enclosure.upper - enclosure.lower


def assert_hold(enclosures, values, widest=1):
    for enclosure, value in zip(enclosures, values, strict=True):
        assert enclosure.lower <= value <= enclosure.upper
        assert width(enclosure) <= widest


def drawn(name, seed):
    """A truth and a rival. A rival's likelihood must stay above 0."""
    draw = random.Random(f"{name} {seed}")
    truth = Model.of(draw.choices(THETAS, k=2 ** draw.randint(1, 2)))
    rival = Model.of(draw.choices(THETAS[2:6], k=2 ** draw.randint(1, 2)))
    return cases.measure(name), truth, rival, draw.randint(1, 7)


def exact_chances(measure, truth, rivals, n, ws, **options):
    return [row.s for row in select(measure, truth, rivals, n, ws, **options).rows]


def additive(measure, score):
    return measures.ln(score) if measure.is_product else score


@pytest.mark.parametrize("shared", [0, 1])
@pytest.mark.parametrize("name", NAMES)
def test_two_models_are_bounded_to_within_their_ties(name, shared):
    measure, truth, rival, n = drawn(name, 2 * shared)
    found = reached(selection_chances, measure, truth, [rival], n, [2], 0.01, shared=shared)
    rows = joint(measure, truth, rival, n, shared=shared)
    gaps = [(additive(measure, a) - additive(measure, b), chance) for a, b, chance in rows]
    close = sum(chance for gap, chance in gaps if abs(float(gap)) < 0.02)
    exact = exact_chances(measure, truth, rival, n, [2], shared=shared)
    assert_hold(found, exact, close + Fraction(1, 100))


@pytest.mark.parametrize("name", NAMES)
def test_many_models(name):
    measure, truth, rival, n = drawn(name, "many")
    ws = [7, 1, 2, 60]
    found = reached(selection_chances, measure, truth, [rival], n, ws, 0.01)
    assert_hold(found, exact_chances(measure, truth, rival, n, ws))


@pytest.mark.parametrize(("name", "n", "tolerance"), [("bic", 12, 1e-3), ("xer", 30, 1e-7)])
def test_a_mixture_of_rivals_meets_the_tolerance(name, n, tolerance):
    truth, rivals = Model.of(["0.9", "0.3"]), [Model.symmetric(k, "0.6") for k in (2, 3)]
    measure, shares = measures.named(name), [Fraction(1), Fraction(3)]
    for ws in [2], [3, 100]:
        found = met(selection_chances, measure, truth, rivals, n, ws, tolerance, shares)
        assert_hold(found, exact_chances(measure, truth, rivals, n, ws, shares=shares), tolerance)


@pytest.mark.parametrize("shared", [0, 1, 2])
@pytest.mark.parametrize("loss", [0.03, 0.001])
def test_bounds_hold_when_much_is_truncated_and_aliased(monkeypatch, loss, shared):
    """On a lattice nothing else widens them."""
    monkeypatch.setattr(chances, "truncation_loss", lambda *_: loss)
    truth, rival, n = Model.symmetric(2, "0.7"), Model.symmetric(3, "0.7"), 10 if shared else 24
    ours, _ = partitions(truth, [rival], shared)
    for ws in [2], [3]:
        found = reached(selection_chances, measures.ER, truth, [rival], n, ws, 1e-9, shared=shared)
        assert_hold(found, exact_chances("er", truth, rival, n, ws, shared=shared))
        assert width(found[0]) > loss / 10
    if not shared:
        scores, masses = zip(*distribution("er", truth, n).items(), strict=True)
        found = reached(cumulative_chances, measures.ER, ours, n, scores, 1e-9)
        assert_hold(found, accumulate(masses), 20 * loss)


def test_rivals_with_only_shared_parents_all_tie():
    truth, rival, ws = Model.of(["0.9", "0.4", "0", "1"]), Model.symmetric(1, "0.5"), [2, 5, 90]
    found = met(selection_chances, measures.XER, truth, [rival], 12, ws, 1e-6, None, 1)
    assert_hold(found, exact_chances("xer", truth, rival, 12, ws, shared=1), 1e-6)


def test_many_rivals_with_shared_parents_get_coarse_bounds():
    truth, ws = Model.symmetric(2, "0.9"), [2, 4]
    found = short(r"through S\(2\) alone", measures.ER, truth, [truth], 12, ws, 1e-6, None, 1)
    assert_hold(found, exact_chances("er", truth, truth, 12, ws, shared=1), 0.3)
    assert width(found[0]) <= 1e-6


@pytest.mark.parametrize("name", ["mdl", "bdeu", "xer"])
def test_distribution_functions_and_quantiles(name):
    measure, truth, n = cases.measure(name), Model.of(["0.9", "0.3", "0", "1/2"]), 7
    rival = Model.symmetric(1, "2/3")
    ours, (theirs,) = partitions(truth, [rival])
    differences = {}
    for first, second, chance in joint(measure, truth, rival, n):
        difference = additive(measure, first) - additive(measure, second)
        differences[difference] = differences.get(difference, 0) + chance
    alone = {additive(measure, score): p for score, p in distribution(measure, truth, n).items()}
    for law, minus in (alone, None), (differences, theirs):
        scores = sorted(law)
        sums = list(accumulate(law[score] for score in scores))
        some = slice(None, None, 1 + len(scores) // 6)
        found = reached(cumulative_chances, measure, ours, n, scores[some], 0.1, minus)
        assert_hold(found, sums[some], max(law.values()) + Fraction(1, 10))
        beyond = [scores[0] - 1000, scores[-1] + 1]
        assert_hold(met(cumulative_chances, measure, ours, n, beyond, 1e-3, minus), [0, 1], 1e-3)
        levels = [Fraction(1, 101), Fraction(50, 101), Fraction(97, 101)]
        least = [next(x for x, p in zip(scores, sums, strict=True) if p >= at) for at in levels]
        score = ScoreBounds(measure, n, [ours, minus] if minus else [ours], 0.1 / n)
        assert_hold(map(score.quantile, levels), least, 0.1)


def test_cells_of_tiny_and_zero_probability():
    rare, n = Fraction(1, 1000), 3
    cells = [(1 - rare - TINY, Fraction(1, 3)), (rare, Fraction(1)), (TINY, Fraction(1, 2)), (0, 0)]
    family = Partition(2, (tuple(Cells(Fraction(p), Fraction(theta)) for p, theta in cells),))
    context, law = measures.BIC.context(2, 4, 2, n), {}
    for rows in product(product(range(3), (0, 1)), repeat=n):
        counts = [(rows.count((cell, 0)), rows.count((cell, 1))) for cell in range(3)]
        score = measures.BIC.score([measures.Cell(each, context) for each in counts], context)
        chance = math.prod(cells[c][0] * (cells[c][1] if y else 1 - cells[c][1]) for c, y in rows)
        law[score] = law.get(score, 0) + chance
    scores = sorted(law)
    between = [score + Fraction(1, 10) for score in scores]
    found = met(cumulative_chances, measures.BIC, family, n, between, 1e-4)
    assert_hold(found, accumulate(law[score] for score in scores), 1e-4)


def test_hundreds_of_rows_against_the_closed_form():
    """Both scores count hits, so ties have a floor, and a binomial sum gives it."""
    model, n = Model.symmetric(1, "0.55"), 200
    ours, theirs = model, [model]
    found = reached(selection_chances, measures.LIKELIHOOD, ours, theirs, n, [2, 30], 0.07)
    assert_hold(found, exact_chances("likelihood", model, model, n, [2, 30]), 0.07)


@pytest.mark.parametrize(
    ("name", "thetas", "n", "widest"),
    [
        ("xer", "0.95,0.02", 60, 0.05),
        ("bic", "0.9,0.2", 16, 0.05),
        ("k2", "1,0", 24, 9),
        ("ml", "0,", 3, 2),
    ],
)
def test_tiny_chances_of_a_miss(name, thetas, n, widest):
    measure, truth, rival = cases.measure(name), Model.parse(thetas), Model.symmetric(2, "0.7")
    ws = [2, 1, 10]
    found = misses(measure, truth, rival, n, ws)
    exact = [1 - chance for chance in exact_chances(measure, truth, rival, n, ws)]
    assert_hold(found, exact)
    assert width(found[0]) <= widest * exact[0]


def test_a_miss_near_the_least_chance_against_binomial_sums():
    """With θ of 1 and 0 the truth makes no error, so only a rival without one can tie with it."""
    truth, n = Model.parse("1,0"), 96
    once, twice = Fraction(0), Fraction(0)
    for ones in range(n + 1):
        flawless = Fraction(2, 2**n) if 0 < ones < n else 1
        once += Fraction(math.comb(n, ones), 2**n) * flawless / 2
        twice += Fraction(math.comb(n, ones), 2**n) * (flawless - flawless**2 / 3)
    found = misses(measures.ER, truth, truth, n, [2, 3])
    assert_hold(found, [once, twice])
    assert width(found[0]) < once / 20 and once < 1e-28


@pytest.mark.slow
def test_a_rare_miss_is_in_reach_with_three_parents_and_hundreds_of_rows():
    model = Model.symmetric(3, "0.9")
    miss = select("bic", model, model, 200, 2, miss=True).miss
    assert 1.3e-17 < miss.lower < miss.upper < 1.06 * miss.lower


def test_a_width_past_the_budget_names_one_that_fits():
    ours, theirs = Model.symmetric(3, "0.69"), [Model.symmetric(2, "0.69")]
    found = short(
        r"needs about .* of about \S+ would fit", measures.BIC, ours, theirs, 100, [1, 2], 1e-10
    )
    assert [round(float(each), 2) for each in found] == [1, 0.5]


def test_ties_name_the_width_that_can_be_had():
    model = Model.symmetric(1, "0.7")
    short(
        r"ties .* set tolerance to 0\.\d+ or more",
        measures.BIC,
        model,
        [model],
        5,
        [2],
        1e-3,
    )


@pytest.mark.parametrize("constant", [0, 2**300])
@pytest.mark.parametrize("scale", [Fraction(1, 10**400), Fraction(1, 2**1000)])
def test_scores_that_underflow_are_not_taken_for_ties(scale, constant):
    @measures.additive("faint", better=measures.LOWER, model_term=lambda _: constant)
    def faint(cell):
        return scale * min(cell.counts)

    model = Model.symmetric(1, "0.9")
    found = short("use exact or sampled values", faint, model, [model], 8, [2], 0.01)
    assert_hold(found, exact_chances("er", model, model, 8, [2]))


def test_refusals():
    truth = Model.symmetric(1, "0.7")
    ours, theirs = truth, [Model.symmetric(1, "1")]
    assert "sum or product of cell scores" in chances.obstacle(measures.BDS, 9, 2)
    assert "rows" in chances.obstacle(measures.BIC, 10**6, 2)
    with pytest.raises(ExactError, match="products above 0"):
        selection_chances(measures.LIKELIHOOD, ours, theirs, 9, [2], 0.1)
    with limits(seconds=0.5), pytest.raises(BudgetError, match="likely cells needs"):
        selection_chances(measures.ER, ours, theirs, 10**5, [2], 0.1)
