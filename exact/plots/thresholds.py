"""Where along pr each score pair is coherent."""

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from exact.analysis.coherence.thresholds import Thresholds
from exact.plots.drawing.canvas import COLOURS, draw, new_figure, wrapped
from exact.results import readable

_MOST_PAIRS = 30
_KINDS = {"reversed": COLOURS[1], "a mismatched tie": "#DDDDDD", "coherent": COLOURS[0]}


@draw.register
def _thresholds(found: Thresholds) -> Figure:
    every = found.violating or found.rows
    rows = every[:_MOST_PAIRS]
    figure = new_figure(7.5, 2 + 0.24 * len(rows))
    axes = figure.add_subplot()
    reversed_colour, *colours = _KINDS.values()
    for height, row in enumerate(rows):
        axes.barh(height, 0.5, 0.7, left=0.5, color=reversed_colour)
        for parts, colour in zip((row.unreversed, row.coherent), colours, strict=True):
            for part in parts:
                lower, upper = float(part.lower), float(part.upper)
                axes.barh(height, upper - lower, 0.7, left=lower, color=colour)
                if part.is_point:
                    axes.plot(lower, height, "o", color=colour, clip_on=False)
    labels = [", ".join(readable(score, 5) for score in row.scores) for row in rows]
    axes.set_yticks(range(len(rows)), labels)
    cut = f" (the first {len(rows)} of {len(every):,})" * (len(rows) < len(every))
    axes.set(xlabel="pr", ylabel="score pair" + cut, xlim=(0.5, 1), ylim=(len(rows) - 0.4, -0.6))
    axes.set_title(wrapped(found.title, 66))
    keys = [Patch(color=colour, label=name) for name, colour in _KINDS.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))
    return figure
