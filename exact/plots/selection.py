"""S(W), PSelect(W) and the least N, against W."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exact.analysis.selection.oversearch import Oversearch
from exact.analysis.selection.select import SelectionChances
from exact.analysis.selection.target import LeastRows
from exact.engine.helman import order_of_magnitude
from exact.errors import InputError
from exact.plots.drawing.bars import labelled_bars
from exact.plots.drawing.canvas import COLOURS, draw, layered, literal, new_figure, wrapped
from exact.results import readable
from exact.values import Estimate

_LOG_W = "log₁₀ W, the models evaluated"
_MOST_MARKERS = 20


@draw.register
def _selection(selection: SelectionChances) -> Figure:
    if len({row.w for row in selection.rows}) == 1:
        bars = [(f"{row.measure}, N = {row.n}", row.s) for row in selection.rows]
        return labelled_bars(bars, f"S({readable(selection.rows[0].w)})", selection.title)
    quantities = ["s"] if selection.q is None else ["s", "p_select"]
    figure = new_figure(3 + 3.5 * len(quantities), 4.2)
    for index, quantity in enumerate(quantities, 1):
        _curves(figure.add_subplot(1, len(quantities), index), [selection], quantity)
    if len({row[:2] for row in selection.rows}) > 1:
        figure.axes[-1].legend()
    figure.suptitle(wrapped(selection.title), fontsize=11)
    return figure


@draw.register(list)
def _panels(results: list[SelectionChances]) -> Figure:
    """A panel for each setting, with a curve for each N."""
    if not results or not all(isinstance(each, SelectionChances) for each in results):
        raise InputError("several results make one picture only if they are those of select")
    if len({each.q is None for each in results}) > 1:
        raise InputError("give q to every selection, to draw PSelect, or to none, to draw S")
    panels: dict[str, list[SelectionChances]] = {}
    for each in results:
        panels.setdefault(each.setting, []).append(each)
    across = min(2, len(panels))
    down = math.ceil(len(panels) / across)
    figure = new_figure(1 + 4 * across, 0.5 + 3.2 * down)
    for index, (setting, selections) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(down, across, index)
        _curves(axes, selections, "s" if selections[0].q is None else "p_select")
        axes.set_title(wrapped(setting, 40), fontsize=10)
        axes.legend()
    return figure


@draw.register
def _least_rows(least: LeastRows) -> Figure:
    needed = f"least N with S(W) ≥ {readable(least.target)}"
    if len({row.w for row in least.rows}) == 1:
        bars = [(f"{row.measure}, W = {readable(row.w)}", row.n) for row in least.rows]
        return labelled_bars(bars, needed, least.title)
    figure = new_figure()
    axes = figure.add_subplot()
    rows = sorted(least.rows, key=lambda row: row.w)
    names = list(dict.fromkeys(row.measure for row in rows))
    for name in names:
        points = [(math.log10(row.w), row.n or math.nan) for row in rows if row.measure == name]
        axes.plot(*zip(*points, strict=True), marker="o", label=literal(name) if names[1:] else "")
    if missed := [math.log10(row.w) for row in rows if row.n is None]:
        label = f"not reached by N = {least.max_n}"
        axes.plot(missed, [least.max_n] * len(missed), "^", label=label)
    if missed or names[1:]:
        axes.legend()
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=_LOG_W, ylabel=needed)
    axes.set_title(wrapped(least.title))
    return figure


@draw.register
def _oversearch(found: Oversearch) -> Figure:
    figure = new_figure()
    axes = figure.add_subplot()
    points = [(math.log10(w), order_of_magnitude(gain)) for w, gain in found.curve()]
    # A fall to 0 is exponential, and would flatten all before it.
    shown = [(x, y) for x, y in points if y > -2]
    axes.plot(*zip(*shown, strict=True), marker=".")
    axes.axhline(0, color=COLOURS[-1], linewidth=0.8)
    right = shown[-1][0] + 0.3
    for index, fall in enumerate(found.falls):
        stop = right if fall.stop is None else min(right, math.log10(fall.stop))
        label = None if index else "PSelect falls"
        axes.axvspan(math.log10(fall.start), stop, color=COLOURS[1], alpha=0.15, label=label)
    if found:
        axes.legend()
    axes.set(xlabel=_LOG_W, ylabel="log₁₀ of PSelect(W)/PSelect(1)", xlim=(-0.02 * right, right))
    axes.set_title(wrapped(found.title))
    return figure


def _height(chance: Any) -> float:
    return order_of_magnitude(Fraction(chance.value) if isinstance(chance, Estimate) else chance)


def _curves(axes: Axes, selections: Sequence[SelectionChances], quantity: str) -> None:
    curves = [
        [row for row in each.rows if row[:2] == curve and row.s is not None]
        for each in selections
        for curve in dict.fromkeys(row[:2] for row in each.rows)
    ]
    has_measures = len({row.measure for each in selections for row in each.rows}) > 1
    for index, rows in enumerate(filter(None, curves)):
        rows.sort(key=lambda row: row.w)
        heights = [_height(getattr(row, quantity)) for row in rows]
        widths = [math.log10(row.w) for row in rows]
        look = layered(index, len(curves))
        look["markevery"] = math.ceil(len(rows) / _MOST_MARKERS)
        measure = f"{literal(rows[0].measure)}, " if has_measures else ""
        axes.plot(widths, heights, label=f"{measure}N = {rows[0].n}", **look)
    axes.set(xlabel=_LOG_W, ylabel="log₁₀ S(W)" if quantity == "s" else "log₁₀ PSelect(W)")
    axes.grid(alpha=0.25)
