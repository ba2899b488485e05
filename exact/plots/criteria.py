"""Pictures of the classifier criteria on one network."""

import math
from collections.abc import Sequence
from fractions import Fraction

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from exact.classifiers import Curves, Selection
from exact.plots.drawing.canvas import COLOURS, MARKERS, draw, literal, new_figure
from exact.results import Method
from exact.values import Estimate

_CANDIDATE, _TRUE = "candidate structure", "true structure"
_PANELS_IN_A_ROW = 4


@draw.register
def _curves(curves: Curves) -> Figure:
    lines = -(-len(curves.scores) // _PANELS_IN_A_ROW)
    figure = new_figure(10, 0.8 + 2.3 * lines)
    grid = figure.subplots(lines, _PANELS_IN_A_ROW, sharex=True, sharey=True)
    for unused in grid.flat[len(curves.scores) :]:
        unused.set_visible(False)
    errors = [float(error) for error in curves.errors]
    for axes, name in zip(grid.flat, curves.scores, strict=False):
        for at in _true_places(curves):
            axes.axvspan(at - 0.3, at + 0.3, color=COLOURS[2], alpha=0.2, lw=0, label=_TRUE)
        heights = _normalized([float(score) for score in curves.scores[name]])
        axes.plot(_normalized(errors), "s--", color="0.45", markersize=3, label="true error")
        axes.plot(heights, "o-", color=COLOURS[0], markersize=3, label="criterion")
        picks = curves.picks[name]
        picked = [heights[at] for at in picks]
        axes.plot(picks, picked, "*", color=COLOURS[1], markersize=13, label="its pick")
        rmse = curves.rmse[name]
        ratio = "undefined" if rmse is None else f"{float(rmse):.3g}"
        axes.set_title(f"{literal(name)}: relative error {ratio}", fontsize=10)
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right center")
    figure.supxlabel(_CANDIDATE, fontsize=10)
    figure.supylabel("each curve scaled to 0–1 (lower is better)", fontsize=10)
    spread = f"true error from {min(errors):.3g} to {max(errors):.3g}"
    figure.suptitle(f"{literal(curves.report().title)}; {spread}")
    return figure


@draw.register
def _selection(selection: Selection) -> Figure:
    count, names = len(selection.errors), list(selection.rmse)
    figure = new_figure(5 + 0.55 * min(max(count, 6), 24), 1.2 + 0.4 * len(names))
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=[8, max(count, 6)])
    for at, name in enumerate(names):
        rmse = selection.rmse[name]
        if rmse is not None:
            style = {"color": COLOURS[at % len(COLOURS)], "marker": MARKERS[at % len(MARKERS)]}
            left.errorbar(float(rmse), at, xerr=margins([rmse]), capsize=3, **style)
    left.axvline(1, color="0.6", linewidth=0.8)
    left.set_yticks(range(len(names)), list(map(literal, names)))
    kind = "exact" if selection.method is Method.EXACT else "with 95% interval"
    left.set_xlabel(f"mean relative model selection error\n({kind}; 1 is perfect)")
    _chances(right, [[float(chance) for chance in selection.picks[name]] for name in names])
    labels = [f"{at}\n{float(error):.2g}" for at, error in enumerate(selection.errors)]
    for at in _true_places(selection):
        labels[at] += "\ntrue"
        frame = Rectangle((at - 0.5, -0.5), 1, len(names), fill=False, ec=COLOURS[2], lw=2)
        right.add_patch(frame).set_clip_on(False)
    right.set_xticks(range(count), labels, fontsize=8)
    right.set_xlabel(f"{_CANDIDATE}, and its mean true error")
    right.set_title("chance of picking each candidate")
    figure.suptitle(literal(selection.report().title))
    return figure


def margins(means: Sequence[Fraction | Estimate | None]) -> list[list[float]]:
    """The lengths of error bars below and above. An exact or unbounded side gets none."""

    def reach(mean: Fraction | Estimate | None, side: str) -> float:
        length = abs(getattr(mean, side) - mean.value) if isinstance(mean, Estimate) else 0
        return float(length) if math.isfinite(length) else 0.0

    return [[reach(mean, side) for mean in means] for side in ("lower", "upper")]


def _true_places(result: Curves | Selection) -> list[int]:
    return [at for at, each in enumerate(result.problem.structures) if result.problem.is_true(each)]


def _chances(axes: Axes, chances: list[list[float]]) -> None:
    axes.imshow(chances, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for row, own in enumerate(chances):
        for column, chance in enumerate(own):
            colour = "white" if chance > 0.55 else "black"
            axes.text(column, row, f"{chance:.2f}", ha="center", va="center", color=colour, size=8)


def _normalized(values: Sequence[float]) -> list[float]:
    finite = list(filter(math.isfinite, values)) or [0.0]
    low, high = min(finite), max(finite)
    return [(value - low) / (high - low) if high > low else 0.0 for value in values]
