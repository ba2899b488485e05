"""The picture of a sweep: each measure's regret, above its chance of picking the truth."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from exact.grids import Sweep
from exact.grids.evaluation import PointResult
from exact.measures import Measure
from exact.plots.drawing.canvas import draw, layered, literal, new_figure, wrapped
from exact.reports.grids import common_words, setting_words, varying

# The first of these that varies runs across, or alpha if it takes more values; else the measures.
_ACROSS = {
    "n": "rows, N",
    "pr": "pr",
    "prior": "first model's prior",
    "shared": "shared parents",
    "alpha": "α, the equivalent sample size",
}
_QUANTITIES = {"regret": "regret", "p_correct": "chance of picking the truth"}
_MOST_PANELS, _MOST_COLUMNS = 9, 3
_LINEAR_BELOW = 1e-3
_HOLLOW: dict[str, Any] = {"ls": "", "mfc": "white"}


@draw.register
def _sweep(result: Sweep) -> Figure:
    across = _across(result)
    panels = _panels(result, across)
    shown = list(panels.items())[:_MOST_PANELS]
    curves = dict.fromkeys(_curve(each.measure, across) for each in result.measures)
    styles = {name: layered(index, len(curves)) for index, name in enumerate(curves)}
    if across is None:
        styles = {name: style | {"ms": 7} for name, style in styles.items()}
    alphas = _alphas(result)
    columns = min(len(shown), _MOST_COLUMNS)
    bands = math.ceil(len(shown) / columns)
    per_line = max(3, columns + 1)
    legend_height = 0.25 * math.ceil((len(styles) + 1) / per_line)
    figure = new_figure(max(7, 3.6 * columns), 5.8 * bands + 0.25 + legend_height)
    grid = figure.subplots(2 * bands, columns, squeeze=False, sharey="row")
    for index in range(bands * columns):
        band, column = divmod(index, columns)
        pair = list(grid[2 * band : 2 * band + 2, column])
        if index < len(shown):
            _draw_panel(pair, *shown[index], across, styles, alphas)
        for axes, label in zip(pair, _QUANTITIES.values(), strict=True):
            axes.set_visible(index < len(shown))
            axes.set_ylabel("" if column else label)
    for axes in grid[::2, 0]:
        axes.set_ylim(-_LINEAR_BELOW / 10, max(1.5 * axes.get_ylim()[1], _LINEAR_BELOW))
    cut = f" (the first {len(shown)} of {len(panels)} panels)" * (len(shown) < len(panels))
    heading = "; ".join(filter(None, ["Exact regret and chance of success", common_words(result)]))
    figure.suptitle(wrapped(heading, 70) + cut)
    handles = [Line2D([], [], label=literal(name), **style) for name, style in styles.items()]
    hollow = Line2D([], [], label="hollow: coherent", marker="o", c="black", **_HOLLOW)
    legend = [*handles, hollow] if across else [hollow]
    figure.legend(handles=legend, loc="outside lower center", ncols=per_line)
    return figure


def _across(result: Sweep) -> str | None:
    with_pr = all(point.setting.pr is not None for point in result.points)
    names = varying(result)
    first = next((n for n in _ACROSS if n in names and (n != "pr" or with_pr)), None)
    values = {getattr(point.setting, first) for point in result.points} if first else {None}
    return "alpha" if len(_alphas(result)) > len(values) else first


def _alphas(result: Sweep) -> list[float]:
    measures = [each.measure for each in result.measures if "alpha" in each.measure.options]
    return sorted({float(measure.alpha) for measure in measures})


def _curve(measure: Measure, across: str | None) -> str:
    """The name of the curve that a measure's points lie on."""
    options = tuple(option for option in measure.options if option != across)
    return str(replace(measure, options=options))


def _panels(result: Sweep, across: str | None) -> dict[str, list[PointResult]]:
    names = [name for name in varying(result) if name != across]
    if {"first", "second"} & set(names):
        names = list(dict.fromkeys(["first", "second", *names]))
    panels: dict[str, list[PointResult]] = {}
    for point in result.points:
        panels.setdefault(setting_words(point.setting, names), []).append(point)
    return panels


def _draw_panel(
    pair: Sequence[Axes],
    title: str,
    points: Sequence[PointResult],
    across: str | None,
    styles: dict[str, dict[str, Any]],
    alphas: Sequence[float],
) -> None:
    pair[0].set_title(wrapped(title, 38))
    pair[0].set_yscale("symlog", linthresh=_LINEAR_BELOW, linscale=0.4)
    pair[0].yaxis.set_major_formatter("{x:g}")
    for axes, quantity in zip(pair, _QUANTITIES, strict=True):
        for place, (name, style) in enumerate(styles.items()):
            own = [point for point in points if _curve(point.measure, across) == name]
            if across != "alpha":
                xs = [float(getattr(point.setting, across)) if across else place for point in own]
            elif "alpha" in own[0].measure.options:
                own.sort(key=lambda point: point.measure.alpha)
                xs = [float(point.measure.alpha) for point in own]
            else:  # Level from end to end, for comparison.
                own, xs = own * 2, [alphas[0], alphas[-1]]
            ys = [float(getattr(p, quantity)) if p.status == "done" else math.nan for p in own]
            axes.plot(xs, ys, **style)
            coherent = [index for index, point in enumerate(own) if point.coherent]
            axes.plot(xs, ys, **style | _HOLLOW, markevery=coherent)
        axes.grid(axis="y", color="#e6e6e6")
        if across is None:
            names = list(map(literal, styles))
            axes.set_xticks(range(len(names)), names)
            axes.margins(x=0.15, y=0.1)
        elif across in ("n", "shared"):
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        elif across == "alpha" and alphas[-1] >= 10 * alphas[0]:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
    pair[1].set_xlabel(_ACROSS[across] if across else "measure")
