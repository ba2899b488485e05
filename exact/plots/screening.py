"""A table's best scores, over the law of the best score when the child is shuffled."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exact.analysis.screening.screen import Screening, SizeRow
from exact.plots.drawing.canvas import COLOURS, draw, literal, new_figure, wrapped
from exact.reports.analysis.screening import verdict

_BINS = 30


@draw.register
def _best_scores(result: Screening) -> Figure:
    figure = new_figure(7.0, 1.5 + 2.6 * len(result.rows))
    panels = figure.subplots(len(result.rows), 1, squeeze=False)[:, 0]
    for axes, row in zip(panels, result.rows, strict=True):
        _panel(axes, result, row)
    figure.suptitle(wrapped(verdict(result)), fontsize=11)
    return figure


def _panel(axes: Axes, result: Screening, row: SizeRow) -> None:
    shuffled = result.shuffled.get(row.size, np.zeros(0))
    finite = shuffled[np.isfinite(shuffled)]  # A score of 0 has no logarithm to draw.
    if len(finite):
        shares = np.full(len(finite), 1 / len(shuffled))
        label = f"the best of each of {len(shuffled):,} shuffles"
        # Equal scores may differ in their last bits, and would then leave the bins no width.
        axes.hist(finite.round(9), _BINS, weights=shares, color=COLOURS[-1], label=label)
    for rank, each in enumerate(row.best):
        score = float(each.value if each.log is None else each.log)
        if np.isfinite(score):
            names = wrapped(f"the table's best: {', '.join(each.parents)}", 40, 2)
            label = [names, "the next best", ""][min(rank, 2)]
            axes.axvline(score, color=COLOURS[not rank], lw=0.8 if rank else 2, label=label)
    scale = "ln of " if result.measure.is_product else ""
    better = result.measure.better.value
    axes.set(
        xlabel=literal(f"{scale}{result.measure.name}, for sets of {row.size}; {better} is better"),
        ylabel="share of shuffles",
    )
    if axes.get_legend_handles_labels()[0]:
        axes.legend(fontsize=9, frameon=True)
