"""The picture of a sweep: each measure's regret, above its chance of picking the truth."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from exact.grids import Sweep
from exact.grids.evaluation import PointResult
from exact.measures import Measure
from exact.plots.canvas import COLOURS, MARKERS, draw, literal, new_figure
from exact.reports.grids import common_words, setting_words, varying

# The first of these that varies runs across. If none does, the measures do.
_ACROSS = {"n": "rows, N", "pr": "pr", "prior": "first model's prior", "shared": "shared parents"}
_QUANTITIES = {"regret": "regret", "p_correct": "chance of picking the truth"}
_MOST_PANELS, _MOST_COLUMNS = 9, 3
_LINEAR_BELOW = 1e-3
_HOLLOW: dict[str, Any] = {"ls": "", "mfc": "white"}


@draw.register
def _sweep(result: Sweep) -> Figure:
    across = _across(result)
    panels = _panels(result, across)
    shown = list(panels.items())[:_MOST_PANELS]
    styles = {each.measure: _style(index) for index, each in enumerate(result.measures)}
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
            _draw_panel(pair, *shown[index], across, styles)
        for axes, label in zip(pair, _QUANTITIES.values(), strict=True):
            axes.set_visible(index < len(shown))
            axes.set_ylabel("" if column else label)
    for axes in grid[::2, 0]:
        axes.set_ylim(-_LINEAR_BELOW / 10, max(axes.get_ylim()[1], _LINEAR_BELOW))
    cut = f" (the first {len(shown)} of {len(panels)} panels)" * (len(shown) < len(panels))
    heading = "; ".join(filter(None, ["Exact regret and chance of success", common_words(result)]))
    figure.suptitle(_wrapped(heading, 70) + cut)
    handles = [Line2D([], [], label=literal(name), **style) for name, style in styles.items()]
    hollow = Line2D([], [], label="hollow: coherent", marker="o", c="black", **_HOLLOW)
    legend = [*handles, hollow] if across else [hollow]
    figure.legend(handles=legend, loc="outside lower center", ncols=per_line)
    return figure


def _across(result: Sweep) -> str | None:
    with_pr = all(point.setting.pr is not None for point in result.points)
    names = varying(result)
    return next((n for n in _ACROSS if n in names and (n != "pr" or with_pr)), None)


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
    styles: dict[Measure, dict[str, Any]],
) -> None:
    pair[0].set_title(_wrapped(title, 38))
    pair[0].set_yscale("symlog", linthresh=_LINEAR_BELOW, linscale=0.4)
    pair[0].yaxis.set_major_formatter("{x:g}")
    for axes, quantity in zip(pair, _QUANTITIES, strict=True):
        for place, (measure, style) in enumerate(styles.items()):
            own = [point for point in points if point.measure == measure]
            xs = [float(getattr(point.setting, across)) if across else place for point in own]
            ys = [float(getattr(p, quantity)) if p.status == "done" else math.nan for p in own]
            axes.plot(xs, ys, **style)
            coherent = [index for index, point in enumerate(own) if point.coherent]
            axes.plot(xs, ys, **style | _HOLLOW, markevery=coherent)
        axes.grid(axis="y", color="#e6e6e6")
        if across is None:
            names = list(map(literal, styles))
            axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
        elif across in ("n", "shared"):
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    pair[1].set_xlabel(_ACROSS[across] if across else "measure")


def _style(index: int) -> dict[str, Any]:
    turn, place = divmod(index, len(COLOURS))
    marker, line = MARKERS[(place + 3 * turn) % len(MARKERS)], ("-", "--", ":")[turn % 3]
    return {"color": COLOURS[place], "marker": marker, "ls": line, "lw": 1.2, "ms": 4}


def _wrapped(text: str, width: int) -> str:
    """Lines break between phrases, and not inside one."""
    phrases = "; ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in text.split("; "))
    return "\n".join(textwrap.wrap(literal(phrases), width, max_lines=3))
