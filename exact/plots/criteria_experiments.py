"""Pictures of the experiments on classifier criteria."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from exact.classifiers import CRITERIA
from exact.classifiers.experiments.effects import Effects
from exact.classifiers.experiments.ranking import Ranking
from exact.plots.criteria import margins
from exact.plots.drawing.canvas import COLOURS, MARKERS, draw, literal, new_figure
from exact.values import Estimate

_WIDEST_LINEAR_RMSE = 5


@draw.register
def _ranking(ranking: Ranking) -> Figure:
    """Synthetic groups lie along an axis of complexity; a network's classes get a panel each."""
    if ranking.pooled:
        sizes = ranking.design.rows
        panels = {f"{n} rows": [s for s in ranking.by_subject if s.rows == n] for n in sizes}
    else:
        names = dict.fromkeys(ranked.subject for ranked in ranking.by_subject)
        panels = {name: [s for s in ranking.by_subject if s.subject == name] for name in names}
    figure, grid = _panels(len(panels), 2 if len(panels) == 4 else 3)
    for axes, (title, by_subject) in zip(grid, panels.items(), strict=True):
        for at, name in enumerate(CRITERIA):
            _series(axes, [ranked.rmse.get(name) for ranked in by_subject], at, len(CRITERIA), name)
        ticks = [s.subject.split()[0] if ranking.pooled else str(s.rows) for s in by_subject]
        axes.set_xticks(range(len(ticks)), ticks)
        axes.set_xlabel(_complexity(by_subject[0].subject) if ranking.pooled else "training rows")
        axes.set_title(literal(title))
        axes.axhline(1, color="0.6", linewidth=0.8)
        if axes.get_ylim()[1] > _WIDEST_LINEAR_RMSE:
            axes.set_yscale("log")
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.yaxis.set_major_formatter(FormatStrFormatter("%g"))
            axes.yaxis.set_minor_formatter(NullFormatter())
    return _labelled(figure, ranking.report().title, "relative error, with 95% interval")


@draw.register
def _effects(effects: Effects) -> Figure:
    """A row for each criterion and a column for each size, with the groups along each panel."""
    names = list(dict.fromkeys(effect.criterion for effect in effects.pooled))
    figure = new_figure(3 + 2.6 * max(len(effects.design.rows), 2), 1.2 + 2.2 * len(names))
    grid = figure.subplots(len(names), len(effects.design.rows), sharex=True, sharey=True)
    for axes, pooled in zip(np.ravel(grid), effects.pooled, strict=True):
        case = pooled.criterion, pooled.rows
        groups = [each for each in effects.by_subject if (each.criterion, each.rows) == case]
        for at, contrast in enumerate(pooled.differences):
            differences = [group.differences[contrast] for group in groups]
            _series(axes, differences, at, len(pooled.differences), contrast)
        axes.set_xticks(range(len(groups)), [group.subject.split()[0] for group in groups])
        axes.set_title(f"{pooled.criterion}, {pooled.rows} rows")
        axes.axhline(0, color="0.6", linewidth=0.8)
    figure.supxlabel(_complexity(effects.by_subject[0].subject), fontsize=10)
    return _labelled(figure, effects.report().title, "difference in error, with 95% interval")


def _complexity(group: str) -> str:
    return f"{group.split()[-1]} in the true blanket"


def _panels(count: int, most_columns: int) -> tuple[Figure, list[Axes]]:
    columns = min(count, most_columns)
    rows = -(-count // columns)
    figure = new_figure(10 if columns > 1 else 7, 0.6 + 3.3 * rows)
    return figure, [figure.add_subplot(rows, columns, at + 1) for at in range(count)]


def _series(axes: Axes, means: Sequence[Estimate | None], at: int, among: int, label: str) -> None:
    """One line with error bars, shifted sideways so that the bars do not hide each other."""
    shift = 0.05 * (at - (among - 1) / 2)
    axes.errorbar(
        [place + shift for place in range(len(means))],
        [float("nan") if mean is None else float(mean) for mean in means],
        margins(means),
        color=COLOURS[at],
        marker=MARKERS[at],
        markersize=4.5,
        linewidth=1.1,
        elinewidth=0.7,
        label=label,
    )


def _labelled(figure: Figure, title: str, quantity: str) -> Figure:
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    figure.supylabel(quantity, fontsize=10)
    figure.suptitle(literal(title))
    return figure
