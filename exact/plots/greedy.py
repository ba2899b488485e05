"""Where a greedy search ends, against the number of features and against N."""

import math
import textwrap
from collections import defaultdict
from dataclasses import replace
from itertools import cycle
from statistics import median_high

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exact.analysis.greedy import GreedyRow, GreedySearch
from exact.plots.drawing.bars import labelled_bars
from exact.plots.drawing.canvas import COLOURS, MARKERS, draw, literal, new_figure, wrapped
from exact.results import readable

_AXES = {"features": "features F", "n": "rows N", "alpha": "alpha"}
_KINDS = (
    "the true set",
    "part of it, or no parent",
    "all of it, and false parents",
    "false parents, without all of it",
)


@draw.register
def _outcomes(result: GreedySearch) -> Figure:
    if result.target is not None:
        return _sizes(result)
    result = replace(result, rows=tuple(row for row in result.rows if row.outcomes), cautions=())
    varied = [name for name in _AXES if len({getattr(row, name) for row in result.rows}) > 1]
    figure = new_figure(max(7.0, 4.5 * len(varied)), 4.5)
    panels = figure.subplots(1, max(1, len(varied)), sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, varied, strict=False):
        _curves(axes, result, name, [other for other in varied if other != name])
    if varied:
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    else:
        labels = [f"{true} true\n{false} false" for true, false, _ in result.outcomes]
        panels[0].bar(labels, [float(ending.probability) for ending in result.outcomes])
        panels[0].tick_params(axis="x", labelrotation=90 if len(labels) > 9 else 0)
        panels[0].set_xlabel("parents that the search ends with")
    panels[0].set(ylabel="probability", ylim=(-0.02, 1.02))
    figure.suptitle(literal(textwrap.fill(f"{result.title} ({result.method})", 75)), fontsize=11)
    return figure


def _sizes(result: GreedySearch) -> Figure:
    needed = f"rows N for the true set with chance {readable(result.target)}"
    if len(result.rows) == 1:
        [row] = result.rows
        return labelled_bars([(f"F = {readable(row.features)}", row.n)], needed, result.title)
    figure = new_figure()
    axes = figure.add_subplot()
    for alpha in dict.fromkeys(row.alpha for row in result.rows):
        points = [(float(r.features), r.n or math.nan) for r in result.rows if r.alpha == alpha]
        label = "" if alpha is None else f"alpha = {readable(alpha)}"
        axes.plot(*zip(*points, strict=True), marker="o", label=label)
    if result.rows[0].alpha is not None:
        axes.legend()
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xscale="log", xlabel=_AXES["features"], ylabel=needed, title=wrapped(result.title))
    return figure


def _curves(axes: Axes, result: GreedySearch, name: str, fixed: list[str]) -> None:
    """Along one axis, with every other at its middle value."""
    middle = {at: median_high({getattr(row, at) for row in result.rows}) for at in fixed}
    rows = [row for row in result.rows if all(getattr(row, at) == middle[at] for at in fixed)]
    places = [float(getattr(row, name)) for row in rows]
    shares = [_by_kind(row, result.truth.k) for row in rows]
    for kind, colour, marker in zip(_KINDS, COLOURS, cycle(MARKERS), strict=False):
        heights = [share[kind] for share in shares]
        axes.plot(places, heights, color=colour, marker=marker, fillstyle="none", label=kind)
    if max(places) >= 30 * min(places):
        axes.set_xscale("log")
    elif name != "alpha":
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    held = ", ".join(f"{_AXES[at]} = {readable(middle[at])}" for at in fixed)
    axes.set(xlabel=_AXES[name], title=held)


def _by_kind(row: GreedyRow, k: int) -> dict[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for true, false, chance in row.outcomes:
        shares[_KINDS[2 * bool(false) + (true < k)]] += float(chance)
    return shares
