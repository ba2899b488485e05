"""The vectorized scorer against scoring one dataset at a time, cell by cell."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import measures
from exact.errors import InputError
from exact.measures import HIGHER, LOWER, additive, ln, product
from exact.measures.definition import multiplied_out
from exact.models import Model
from exact.sampling import sample
from exact.sampling.simulation.codes import equal_sums
from exact.sampling.simulation.rows import Features, Thetas
from exact.sampling.simulation.scoring import Scorer, SeenLevels


@additive("brier", better=LOWER)
def brier(cell):
    return Fraction(cell.counts[0] * cell.counts[1], cell.total or 1)


@additive("tilted", better=HIGHER, uses_theta=True, model_term=lambda context: -context.k)
def tilted(cell):
    return 10**30 * cell.theta[1] * (cell.counts[1] - 2) - ln(cell.total + 2)


@product("crowded", better=HIGHER)
def crowded(cell):
    return Fraction(cell.total, 2**89 - 1)


@product("halving", better=HIGHER)
def halving(cell):
    return Fraction(1, 2 + cell.total)


@additive(
    "watchful",
    better=HIGHER,
    uses_occupied=True,
    uses_class_totals=True,
    model_term=lambda context: context.class_totals[0] * context.occupied,
)
def watchful(cell):
    return Fraction(cell.counts[1] ** 2 + cell.context.occupied, 1 + cell.context.class_totals[1])


BUILT_IN = [
    measure.using(features=100) if "features" in measure.options else measure
    for measure in measures.ALL
    if measure.is_local
]
MODELS = [
    Model.of(["0.3"]),
    Model.symmetric(1, "4/5"),
    Model.symmetric(2, 1),
    Model.symmetric(4, "0.7"),
    Model.of(["0", "1/3", "1/3", "0.9", "1", "0.5", "0.25", "0.1"]),
]


def slow_score(measure, model, cells, classes):
    totals = classes.count(0), classes.count(1)
    context = measure.binary_context(model.k, len(cells), len(set(cells)), totals)
    rows = list(zip(cells, classes, strict=True))
    listed = [
        measure.binary_cell(context, rows.count((c, 0)), rows.count((c, 1)), model.theta(c))
        for c in range(model.cells)
    ]
    return multiplied_out(measure.score(listed, context))


@pytest.mark.parametrize(
    "measure", [*BUILT_IN, brier, tilted, crowded, halving, watchful, measures.BDS], ids=str
)
@pytest.mark.parametrize("n", [1, 6, 25])
def test_each_dataset_gets_its_exact_score(measure, n):
    random = np.random.default_rng(n)
    for model in MODELS:
        levels = SeenLevels()
        scorer = Scorer(measure, model, n, levels)
        for datasets in (2, 25):  # The second batch meets cells that need new bit fields.
            features = Features.none(datasets, n).extended(model.k, random)
            classes = random.random((datasets, n)) < 0.6
            fast = [levels.values[number] for number in scorer.score(features, classes)]
            rows = zip(features.cells.tolist(), classes.tolist(), strict=True)
            assert fast == [slow_score(measure, model, *dataset) for dataset in rows]
        assert [levels.values[i] for i in np.argsort(levels.ranks())] == sorted(levels.values)


@given(
    st.lists(st.integers(-(2**70), 2**70) | st.integers(-3, 3), min_size=1, max_size=5), st.data()
)
def test_sums_of_codes_are_compared_whole(codes, data):
    cells = st.lists(st.integers(0, len(codes) - 1), min_size=1, max_size=4)
    datasets = data.draw(st.lists(cells, min_size=1, max_size=12))
    starts = np.cumsum([0, *map(len, datasets)])[:-1]
    numbers = equal_sums(codes, 74, np.concatenate(datasets), starts).tolist()
    sums = [sum(codes[kind] for kind in dataset) for dataset in datasets]
    assert len(set(numbers)) == len(set(sums)) == len(set(zip(numbers, sums, strict=True)))


class Coins:
    """Stands in for the random generator: hands out the given words."""

    def __init__(self, *words):
        self.words = iter(words)

    def integers(self, low, high, shape):
        return np.array([next(self.words)])


def test_many_features_keep_equality_and_parity():
    words = [2**32 - 1, 2**32 - 1, 0, 2**32 - 1], [5, 5, 5, 5], [1, 1, 1, 3]
    features = Features.none(1, 4).extended(70, Coins(*words))
    first, same, other, last = features.cells[0]
    assert first == same and len({first, other, last}) == 3
    assert features.odd.tolist() == [[1, 1, 1, 0]]


def test_a_theta_with_a_huge_denominator():
    thetas = Thetas(Model.of([Fraction(1, 4) + Fraction(1, 10**40)]))
    classes = thetas.classes(Features.none(100, 100), np.random.default_rng(0))
    assert abs(classes.mean() - 0.25) < 0.02


def test_a_score_too_long_to_write_is_refused():
    with pytest.raises(InputError, match=r"2\^50 empty cells"):
        Scorer(halving, Model.symmetric(50, "0.8"), 5, SeenLevels())


def test_bds_is_sampled_with_the_cells_that_each_dataset_fills():
    """Two rows of one class: 3/8 if they share a cell, and else 1/4. The rival's never share."""
    drawn = sample("bds", Model.of([1, 1]), Model.symmetric(60, 1), 2, runs=4000, confidence=0.999)
    together, apart = Fraction(3, 8), Fraction(1, 4)
    assert list(drawn.counts) == [(apart, apart), (together, apart)]
    assert drawn.probability(apart, apart).lower < 0.5 < drawn.probability(apart, apart).upper
