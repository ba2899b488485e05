from fractions import Fraction

import pytest
import sympy

from exact import InputError, Model, measures
from exact.grids import sweep
from exact.grids.points import grid_points
from exact.grids.running import point_key
from exact.values.axes import axis_values

DEFAULTS = {"pr": "4/5", "alpha": None, "features": None, "shared": 0, "prior": "1/2"}


def points(names="er", models=((1, 2),), n=3, **axes):
    return grid_points(names, models, n, **DEFAULTS | axes)


@pytest.mark.parametrize(
    ("axis", "values"),
    [
        (3, [3]),
        (range(3, 0, -1), [1, 2, 3]),
        ("1e1, 2..8:3,5", [2, 5, 8, 10]),
        ("1..6:2", [1, 3, 5]),
        ("0.1..0.3:0.1", ["1/10", "1/5", "3/10"]),
        ([0.8, "4/5"], ["4/5"]),
    ],
)
def test_axes_are_read_exactly(axis, values):
    assert axis_values(axis, "x") == list(map(Fraction, values))


@pytest.mark.parametrize(
    "axis", ["", [], "1,,2", "5..1", "1..5:0", "1..", "1...5", "0.6..0.9", "1..1e12", "1..2..3"]
)
def test_malformed_axes_are_refused(axis):
    with pytest.raises(InputError):
        axis_values(axis, "x")


def test_an_axis_multiplies_only_what_it_applies_to():
    found = points(
        "er,bdeu,mdl,er", [(1, 2), ("0.9,0.2", "0.5,")], pr="0.6,0.7", alpha="1,10", features=9
    )
    assert len(found) == len(set(found)) == 4 * 3


def test_a_measure_keeps_its_own_options():
    ((measure, _),) = points(measures.BDEU.using(alpha=7))
    assert measure.alpha == 7


def test_every_coordinate_is_part_of_the_key():
    found = points(
        "er,xer,bdeu,mdl",
        [(1, 2), (2, 1), (1, 3), ("0.9,0.2", 2), ("0.2,0.9", 2)],
        "2,3",
        pr="0.6,0.7",
        alpha="1,2",
        features="5,6",
        shared="0,1",
        prior="1/2,1/3",
    )
    assert len({point_key(*point) for point in found}) == len(found) == 6 * 5 * 2**4


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"measures": "mdl"}, "number of features"),
        ({"measures": []}, "at least one measure"),
        ({"measures": ["er", measures.additive("er", better=measures.LOWER)(id)]}, "two different"),
        ({"alpha": 2}, "none of these"),
        ({"pr": None}, "needs pr"),
        ({"pr": "0.5,2"}, "between 0 and 1"),
        ({"n": "0..3"}, "N must"),
        ({"shared": "0..2"}, "shared"),
        ({"prior": "0..1:1/2"}, "prior"),
        ({"models": (1, 2)}, "list of pairs"),
        ({"models": [(1, Model.symmetric(1, sympy.Symbol("p")))]}, "symbol"),
        ({"n": "1..1000", "pr": "0..1:0.001"}, "at most 100,000"),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(tmp_path, changes, words):
    arguments = {"measures": "er", "models": [(1, 2)], "n": 3, "pr": "4/5"} | changes
    with pytest.raises(InputError, match=words):
        sweep(**arguments, store=tmp_path / "store")
    assert not list(tmp_path.iterdir())
