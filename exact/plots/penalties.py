"""The chance of picking the truth, against the penalty."""

import math
from itertools import cycle

from matplotlib.figure import Figure

from exact.analysis.coherence.penalties import Penalties
from exact.plots.drawing.canvas import COLOURS, draw, literal, new_figure, wrapped


@draw.register
def _penalties(found: Penalties) -> Figure:
    figure = new_figure(8.5, 4.5)
    axes = figure.add_subplot()
    steps = [(float(penalty), float(chance)) for penalty, chance in found.curve()]
    finite = [0.0, *(penalty for penalty, _ in steps if math.isfinite(penalty))]
    left, right = min(finite) - 1, max(finite) + 1
    penalties = [*(max(penalty, left) for penalty, _ in steps), right]
    chances = [*(chance for _, chance in steps), steps[-1][1]]
    axes.step(penalties, chances, where="post", linewidth=2, label="with the penalty")
    axes.plot(0, float(found.raw), "o", color="black", label="raw score")
    for index, (lower, upper) in enumerate(found.best):
        span = max(float(lower), left), min(float(upper), right)
        axes.axvspan(*span, color=COLOURS[0], alpha=0.2, label=None if index else "best penalties")
    levels = {
        "known θ": found.ceiling,
        "best rule on the scores": found.best_rule,
        **found.criteria,
    }
    # Rules that do equally well share a line, since one would hide the other.
    lines: dict[float, list[str]] = {}
    for name, level in levels.items():
        if level is not None:
            lines.setdefault(float(level), []).append(name)
    styles = zip(cycle(COLOURS[1:]), cycle(["-", "--", ":", "-."]), strict=False)
    for (height, names), (colour, dashes) in zip(lines.items(), styles, strict=False):
        label = wrapped(", ".join(names), 26)
        axes.axhline(height, color=colour, linestyle=dashes, label=label, zorder=1.5)
    axes.set(xlabel=literal(f"penalty on the second model, in {found.unit}"), xlim=(left, right))
    axes.set_ylabel("chance of picking the truth")
    figure.suptitle(wrapped(found.title, 90), fontsize=11)
    figure.legend(loc="outside right center")
    return figure
