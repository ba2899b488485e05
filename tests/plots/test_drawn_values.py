"""What a picture draws is what its result holds."""

import math
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest

from exact import Model, compare, distribution, joint, plot, select, sweep
from exact.plots.drawing.bins import Bins
from exact.plots.drawing.canvas import draw, new_figure, wrapped

ONE, TWO = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")


@pytest.mark.parametrize(
    ("measure", "n", "logarithmic"),
    [("er", 1, False), ("bic", 9, False), ("bd0", 6, False), ("bdeu", 20, True)],
)
def test_the_bars_of_a_distribution_hold_all_its_mass(measure, n, logarithmic):
    found = distribution(measure, TWO, n)
    above, below = plot(found).axes
    bars = above.patches
    assert sum(bar.get_height() for bar in bars) == pytest.approx(1, abs=1e-12)
    assert min(bar.get_window_extent().width for bar in bars) > 3  # Pixels, so that none vanishes.
    assert below.get_xlabel().startswith("log") == logarithmic
    place = math.log10 if logarithmic else float
    mean = sum(place(score) * float(chance) for score, chance in found.items())
    drawn = sum(bar.get_center()[0] * bar.get_height() for bar in bars)
    assert drawn == pytest.approx(mean, abs=bars[0].get_width() / 1.7)


@pytest.mark.parametrize(("measure", "n"), [("xer", 4), ("k2", 10)])
def test_the_squares_of_a_joint_hold_all_its_mass(measure, n):
    squares = plot(joint(measure, TWO, ONE, n)).axes[0].images[0].get_array()
    assert max(squares.shape) <= 36
    assert (10**squares).sum() == pytest.approx(1, abs=1e-12)


def test_the_odds_of_a_bin_are_those_of_its_pairs_together():
    pair = compare("k2", TWO, ONE, 12)
    image = plot(pair).axes[0].images[0]
    odds, (left, right, bottom, top) = image.get_array(), image.get_extent()
    width = (right - left) / len(odds)
    squares = defaultdict(list)
    for row in pair.rows():
        across, up = (int((math.log10(score) - left) // width) for score in row.scores)
        squares[up, across].append(row.probabilities)
    fullest = max(squares, key=lambda square: len(squares[square]))
    first, second = map(sum, zip(*squares[fullest], strict=True))
    assert (left, right) == (bottom, top) and len(squares[fullest]) > 1
    assert odds[fullest] == pytest.approx(math.log10(first / second))


@pytest.mark.parametrize("n", [3, 8])
def test_both_scores_share_a_scale_so_that_ties_are_on_the_diagonal(n):
    axes = plot(compare("bdeu", ONE, Model.symmetric(3, "4/5"), n)).axes[0]
    [ties] = axes.lines
    assert axes.get_xlim() == axes.get_ylim() == tuple(ties.get_xdata()) == tuple(ties.get_ydata())
    assert axes.get_xlabel().replace("first", "second") == axes.get_ylabel()


def test_one_w_is_drawn_as_bars():
    found = select("er,k2", TWO, ONE, 4, 2)
    bars = plot(found).axes[0].patches
    assert [bar.get_width() for bar in bars] == [float(row.s) for row in found.rows]


def test_bins_over_whole_numbers_are_equally_full():
    assert set(np.bincount(Bins.of(list(map(Fraction, range(300))), 70).of_level)) == {5}


def test_scores_below_the_range_of_floats_and_zero():
    bins = Bins.of([Fraction(0), *(Fraction(1, 10**power) for power in (900, 700, 400))], 70)
    assert list(bins.places[1:]) == pytest.approx([-900, -700, -400])
    assert bins.of_level[0] == 0 and not bins.merges


def test_alpha_runs_across_a_sweep():
    result = sweep("bdeu,er", [(1, 2)], 4, pr="4/5", alpha="10,1/10,1", workers=1)
    bdeu, _, er, _ = plot(result).axes[1].lines
    chances = [float(point.p_correct) for point in result.points]
    assert (list(bdeu.get_xdata()), list(bdeu.get_ydata())) == ([0.1, 1, 10], chances[:3])
    assert list(er.get_ydata()) == [chances[3]] * 2
    assert list(result.to_pandas()["p_correct"]) == chances


@pytest.mark.parametrize("width", range(16, 70, 7))
def test_a_title_never_breaks_inside_a_formula(width):
    title = "bdeu (alpha = 1/10), N = 20; truth: k = 2, pr = 4/5; least N with S(W) ≥ 9/10"
    lines = wrapped(title, width, 99).splitlines()
    assert " ".join(lines) == title
    assert not any(line[0] in "=≥" or line[-1] in "=≥" for line in lines)


@pytest.mark.parametrize(("label", "slant"), [("a", 0), ("a long name for a tick", 40)])
def test_only_crowded_ticks_are_slanted(label, slant):
    class Ticks:
        pass

    figure = new_figure()
    figure.subplots().set_xticks(range(9), [label] * 9)
    draw.register(Ticks, lambda _: figure)
    assert plot(Ticks()).axes[0].get_xticklabels()[0].get_rotation() == slant
