"""Edges' chances against N, or side by side; and the rows that each edge needs."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from exact.analysis.edges.chances import ends
from exact.analysis.edges.power import EdgeChance, EdgePower
from exact.errors import InputError
from exact.plots.drawing.canvas import COLOURS, MARKERS, draw, literal, new_figure, wrapped
from exact.reports.analysis.edges import has_ranges, title
from exact.results import Method, readable

_MOST_PANELS = 12
_MOST_BARS = 60
_NAMED = len(COLOURS) - 1
_CHANCE = "chance that the edge improves the score"


@draw.register
def _edges(power: EdgePower) -> Figure:
    power = replace(
        power, edges=tuple(row for row in power.edges if row.probability is not None), cautions=()
    )
    panels = [list(rows) for _, rows in groupby(power.edges, lambda row: row.alpha)]
    if len(panels) > _MOST_PANELS:
        raise InputError(f"a picture holds at most {_MOST_PANELS} values of alpha")
    as_curves = power.target is None and len({row.n for row in power.edges}) > 1
    height = 3.8 if as_curves else 0.9 + 0.22 * min(len(panels[0]), _MOST_BARS)
    figure = new_figure(8.5, 0.6 + height * len(panels))
    named = _weakest(power.edges)[:_NAMED]
    for at, rows in enumerate(panels, 1):
        axes = figure.add_subplot(len(panels), 1, at)
        if has_ranges(power):
            _ranges(axes, rows, power.max_n or 1)
        elif as_curves:
            _curves(axes, rows, named)
        else:
            _bars(axes, rows, power.max_n)
        if len(panels) > 1:
            axes.set_title(f"alpha = {readable(rows[0].alpha)}")
    figure.suptitle(wrapped(f"{title(power)} ({_methods(power)})", 90), fontsize=11)
    return figure


def _methods(power: EdgePower) -> str:
    if has_ranges(power):
        return Method.SAMPLED
    methods = sorted({row.method for row in power.edges})
    if Method.SAMPLED in methods and len(methods) > 1:
        return ", ".join(methods) + ": hollow"
    return ", ".join(methods)


def _chance_range(rows: Sequence[EdgeChance]) -> tuple[float, float]:
    """The part of [0, 1] that holds the chances, with a margin."""
    lows, highs = zip(*(ends(row.probability) for row in rows), strict=True)
    low, high = float(min(lows)), float(max(highs))
    margin = max(0.05 * (high - low), 1e-3 * high, 1e-6)
    return low - margin, high + margin


def _weakest(rows: Sequence[EdgeChance]) -> list[str]:
    """The edges, from the one that is most often decided wrongly."""
    wrong: dict[str, float] = defaultdict(float)
    for row in rows:
        wrong[_name(row)] += abs(row.present - _chance(row))
    return sorted(wrong, key=lambda name: -wrong[name])


def _curves(axes: Axes, rows: Sequence[EdgeChance], named: Sequence[str]) -> None:
    by_edge = defaultdict(list)
    for row in rows:
        by_edge[_name(row)].append(row)
    lines = {}
    for name, points in by_edge.items():
        sizes, chances = [row.n or 0 for row in points], [_chance(row) for row in points]
        style = "-" if points[0].present else "--"
        if name not in named:
            axes.plot(sizes, chances, style, color=COLOURS[-1], linewidth=0.7, zorder=1)
            continue
        colour, marker = COLOURS[named.index(name)], MARKERS[named.index(name)]
        [lines[name]] = axes.plot(sizes, chances, style, color=colour, marker=marker, markersize=4)
        for row in points:
            if row.method is Method.SAMPLED:
                axes.plot(row.n or 0, _chance(row), marker, color=colour, ms=5, mfc="w")
        lower, upper = ([float(ends(row.probability)[end]) for row in points] for end in (0, 1))
        axes.fill_between(sizes, lower, upper, color=colour, alpha=0.2, linewidth=0)
    legend = {name: lines[name] for name in named}
    if others := len(by_edge) - len(named):
        legend[f"{others} more"] = Line2D([], [], color=COLOURS[-1], linewidth=0.7)
    axes.legend(legend.values(), legend, loc="center left", bbox_to_anchor=(1, 0.5))
    if max(sizes) >= 20 * min(sizes):
        axes.set_xscale("log")
    axes.set(xlabel="N, the rows", ylabel=_CHANCE, ylim=_chance_range(rows))
    axes.grid(alpha=0.25)


def _bars(axes: Axes, rows: Sequence[EdgeChance], max_n: int | None) -> None:
    chosen = _weakest(rows)[:_MOST_BARS]
    shown = rows[:_MOST_BARS] if max_n else [row for row in rows if _name(row) in chosen]
    if max_n:
        lengths = [float(row.n or max_n) for row in shown]
        labels = [f"{row.n:,}" if row.n else f"over {max_n:,}" for row in shown]
        axes.set(xscale="log", xlim=(0.8, 5 * max(lengths)))
    else:
        lengths = [_chance(row) for row in shown]
        labels = [_label(row) for row in shown]
        longest = max(*lengths, 1e-3)
        ticks = MaxNLocator(6).tick_values(0, longest)
        axes.set(xticks=[tick for tick in ticks if tick <= 1], xlim=(0, 1.25 * longest))
    colours = [COLOURS[0 if row.present and row.n else 1] for row in shown]
    bars = axes.barh(range(len(shown)), lengths, color=colours, edgecolor=colours)
    for bar, row in zip(bars, shown, strict=True):
        bar.set_fill(row.method is not Method.SAMPLED)
    axes.bar_label(bars, labels, padding=3, size=8)
    axes.set_yticks(range(len(shown)), [_name(row) for row in shown], size=9)
    cut = f" (the weakest {len(shown)} of {len(rows)} edges)" if len(shown) < len(rows) else ""
    axes.set(xlabel=("rows needed" if max_n else _CHANCE) + cut, ylim=(len(shown) - 0.4, -0.6))


def _ranges(axes: Axes, rows: Sequence[EdgeChance], max_n: int) -> None:
    spans = {_name(row): row.n_range for row in rows[:_MOST_BARS] if row.n_range}
    bars = axes.barh(
        range(len(spans)),
        [(high or 2 * max_n) - low for low, high in spans.values()],
        left=[low for low, _ in spans.values()],
        color=[COLOURS[0 if high else 1] for _, high in spans.values()],
    )
    labels = [f"{low:,} to {high:,}" if high else "no bound" for low, high in spans.values()]
    axes.bar_label(bars, labels, padding=3, size=8)
    axes.set_yticks(range(len(spans)), list(spans), size=9)
    longest = max(high or 2 * max_n for _, high in spans.values())
    cut = f" (the weakest {len(spans)} of {len(rows)} edges)" if len(spans) < len(rows) else ""
    axes.set(xscale="log", xlim=(0.8, 10 * longest), ylim=(len(spans) - 0.4, -0.6))
    axes.set_xlabel(f"rows needed{cut}")


def _label(row: EdgeChance) -> str:
    lower, upper = ends(row.probability)
    if upper < 0.001 or lower > 0.999:
        return "< 0.001" if upper < 0.001 else "> 0.999"
    if round(lower, 3) == round(upper, 3):
        return f"{float(round(lower, 3)):.3f}"
    return f"{math.floor(lower * 1000) / 1000:.3f} to {math.ceil(upper * 1000) / 1000:.3f}"


def _name(row: EdgeChance) -> str:
    return literal(f"{row.parent} → {row.child}") + ("" if row.present else " (absent)")


def _chance(row: EdgeChance) -> float:
    return math.nan if row.probability is None else float(row.probability)
