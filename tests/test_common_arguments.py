"""What works alike in every function: `alpha`, `plot(ax=)`, and chances of any method."""

import inspect

import pytest
from matplotlib.figure import Figure

import exact
from exact import InputError, Model, measures, plot, sampling

ONE, TWO = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")
FUNCTIONS = [getattr(module, name) for module in (exact, sampling) for name in module.__all__]


@pytest.mark.parametrize("function", list(filter(inspect.isfunction, FUNCTIONS)))
def test_alpha_goes_wherever_a_measure_does(function):
    names = inspect.signature(function).parameters
    assert ("alpha" in names) == bool({"measure", "measures", "estimator"} & set(names))


def test_alpha_is_the_measures_own():
    odds = exact.compare("bdeu", ONE, TWO, 3, alpha=7).coherence().regret
    assert odds == exact.compare(measures.BDEU.using(alpha=7), ONE, TWO, 3).coherence().regret
    assert exact.distribution("bdeu", ONE, 3, alpha=7) != exact.distribution("bdeu", ONE, 3)
    with pytest.raises(InputError, match="takes no alpha"):
        exact.joint("er", ONE, TWO, 3, alpha=7)


@pytest.mark.parametrize("method", ["exact", "certified", "sampled"])
def test_a_chance_behaves_alike_by_any_method(method):
    p = exact.edges("bic", "example", 9, edges=[("humid", "blight")], method=method).probability
    lower, upper = exact.bounds(1 - p)
    assert 0.1 < p < 0.9 and 0.1 < lower <= upper < 0.9
    assert round(float(p), 1) == float(round(p, 1))


@pytest.mark.parametrize(
    ("result", "panels"),
    [
        (lambda: exact.select("er", ONE, TWO, [2, 3], [2, 5]), 0),
        (lambda: exact.choose("k2", "example", [2, 3], child="blight", all_structures=True), 0),
        (lambda: exact.distribution("er", ONE, 3), 2),
        (lambda: [exact.select(name, ONE, TWO, 2, [2, 5]) for name in ("er", "k2")], 2),
        (lambda: exact.joint("er", ONE, TWO, 3), 1),
    ],
)
def test_a_picture_goes_on_a_users_axes(result, panels):
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert plot(result(), ax=right) is figure
    assert len(figure.axes) == 2 + panels and not left.has_data()
    assert any(axes.has_data() for axes in figure.axes[1:])
