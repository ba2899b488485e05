"""What a search ends with: the true graph with its chances, and the distance from it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exact.analysis.recovery.recover import Recovery
from exact.analysis.recovery.rows import RecoveryRow
from exact.graphs.dag import Dag
from exact.plots.drawing.canvas import COLOURS, draw, layered, literal, new_figure, wrapped
from exact.plots.graphs import MOST_NODES, Edge, draw_graph, inches_for
from exact.reports.analysis.recovery import name, title
from exact.values import bounds

_LEAST_EXTRA = 0.2


@draw.register
def _recovery(found: Recovery) -> Figure:
    rows = [row for row in found.rows if row.at]
    side = inches_for(len(found.truth))
    has_curves = found.target is None and len({row.at for row in rows}) > 1
    widths = [3.4, 3.4] if has_curves else [4.5]
    if len(found.truth) > MOST_NODES:
        figure = new_figure()
        panels = list(figure.subplots(1, len(widths), squeeze=False)[0])
    else:
        figure = new_figure(side + sum(widths), side + 0.8)
        left, *panels = figure.subplots(1, 1 + len(widths), width_ratios=[side, *widths])
        _graph(left, found.truth, next(row for row in rows if row.at == rows[-1].at))
    if has_curves:
        _curves(panels[0], rows, "p_true")
        _curves(panels[1], rows, "mean_shd")
        panels[0].set(ylabel="chance of the true class", ylim=(0, 1))
        panels[1].set(ylabel="mean distance from the true class", ylim=(0, None))
    else:
        _laws(panels[0], rows)
    figure.suptitle(wrapped(f"{title(found)} ({found.method})", 90), fontsize=11)
    return figure


def _graph(axes: Axes, truth: Dag, row: RecoveryRow) -> None:
    """Each true edge has its chance to be right, and an extra one its chance to be added."""
    edges = []
    for first, second, link, adjacent, right in row.pairs:
        if link != "absent":
            colour = COLOURS[0] if float(right) >= 0.5 else COLOURS[1]
            edges.append(Edge(first, second, link == "directed", f"{float(right):.2f}", colour))
        elif float(adjacent) >= _LEAST_EXTRA:
            label = f"{float(adjacent):.2f}"
            edges.append(Edge(first, second, False, label, COLOURS[-1], "--", bend=0.2))
    draw_graph(axes, list(truth), edges, truth.edges)
    words = f"{name(row)}, N = {row.at}: the chance to be right, or (dashed) to be added"
    if any(edge.colour == COLOURS[1] for edge in edges):
        words += "; orange is under 1/2"
    axes.set_title(wrapped(words, 50), fontsize=9)


def _curves(axes: Axes, rows: Sequence[RecoveryRow], quantity: str) -> None:
    by_measure: defaultdict[str, list[Any]] = defaultdict(list)
    for row in rows:
        by_measure[name(row)].append(row)
    for at, (label, own) in enumerate(by_measure.items()):
        sizes, look = [row.at for row in own], layered(at, len(by_measure))
        values = [getattr(row, quantity) for row in own]
        axes.plot(sizes, list(map(float, values)), label=literal(label), **look)
        lower, upper = ([float(bounds(value)[end]) for value in values] for end in (0, 1))
        axes.fill_between(sizes, lower, upper, color=look["color"], alpha=0.2, linewidth=0)
    if max(sizes) >= 20 * min(sizes):
        axes.set_xscale("log")
    axes.set_xlabel("N, the rows")
    axes.grid(alpha=0.25)
    axes.legend()


def _laws(axes: Axes, rows: Sequence[RecoveryRow]) -> None:
    width = 0.8 / len(rows)
    for at, row in enumerate(rows):
        axes.bar(
            [distance - 0.4 + (at + 0.5) * width for distance, _ in row.shd],
            [float(chance) for _, chance in row.shd],
            width,
            color=COLOURS[at % len(COLOURS)],
            label=literal(f"{name(row)}, N = {row.at}"),
        )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="distance from the true class", ylabel="chance")
    axes.legend()
