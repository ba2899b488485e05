"""What a search ends with: the distance from the truth, by its law or against N."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exact.analysis.recovery.recover import Recovery
from exact.analysis.recovery.rows import RecoveryRow
from exact.plots.canvas import COLOURS, draw, layered, literal, new_figure, wrapped
from exact.reports.analysis.recovery import name, title
from exact.values import bounds


@draw.register
def _recovery(found: Recovery) -> Figure:
    rows = [row for row in found.rows if row.at]
    figure = new_figure()
    axes = figure.add_subplot()
    if found.target is None and len({row.at for row in rows}) > 1:
        _curves(axes, rows)
    else:
        _laws(axes, rows)
    figure.suptitle(wrapped(f"{title(found)} ({found.method})", 72), fontsize=11)
    return figure


def _curves(axes: Axes, rows: Sequence[RecoveryRow]) -> None:
    by_measure: defaultdict[str, list[Any]] = defaultdict(list)
    for row in rows:
        by_measure[name(row)].append(row)
    for at, (label, own) in enumerate(by_measure.items()):
        sizes, look = [row.at for row in own], layered(at, len(by_measure))
        axes.plot(sizes, [float(row.mean_shd) for row in own], label=literal(label), **look)
        lower, upper = ([float(bounds(row.mean_shd)[end]) for row in own] for end in (0, 1))
        axes.fill_between(sizes, lower, upper, color=look["color"], alpha=0.2, linewidth=0)
    if max(sizes) >= 20 * min(sizes):
        axes.set_xscale("log")
    axes.set(xlabel="N, the rows", ylabel="mean distance from the true class", ylim=(0, None))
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
