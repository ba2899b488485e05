"""A few named numbers as bars, for results that would give a curve only one point."""

from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exact.plots.drawing.canvas import literal, new_figure, wrapped
from exact.results import readable


def labelled_bars(bars: Sequence[tuple[str, Any]], quantity: str, title: str) -> Figure:
    """A bar for each name and value. It bears the value, which may be too small to see."""
    figure = new_figure(7, 1.6 + 0.35 * len(bars))
    axes = figure.add_subplot()
    names, values = zip(*bars, strict=True)
    drawn = axes.barh(range(len(bars)), [float(value or 0) for value in values])
    axes.set_yticks(range(len(bars)), map(literal, names))
    words = ["no answer" if value is None else readable(value) for value in values]
    axes.bar_label(drawn, words, padding=3)
    axes.margins(x=0.3)
    axes.invert_yaxis()
    if all(isinstance(value, int | None) for value in values):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=quantity, xlim=(0, None))
    figure.suptitle(wrapped(title), fontsize=11)
    return figure
