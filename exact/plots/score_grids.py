"""Pictures of a distribution, a joint distribution and a comparison."""

import math
import textwrap
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from exact.analysis.coherence.comparisons import Coherence, Comparison
from exact.analysis.distributions.joints import Joint
from exact.analysis.distributions.marginals import Distribution
from exact.errors import InputError
from exact.plots.canvas import draw, literal, new_figure
from exact.results import readable
from exact.values import Value, approximate_text

_MOST_TICKS = 11
_MOST_CROSSED_LEVELS = 60
_IMPOSSIBLE = "#c8c8c8"


@draw.register
def _distribution(result: Distribution) -> Figure:
    _require_numbers(result.method)
    figure = new_figure(7, 3.8)
    axes = figure.subplots()
    heights = [float(chance) for chance in result.probabilities]
    axes.bar(range(len(heights)), heights, width=0.8 if len(heights) < 100 else 1.0)
    _label_levels(axes.xaxis, result.scores, f"{result.measure.name} score")
    axes.set_ylabel("probability")
    _title(axes, result.title)
    return figure


@draw.register
def _joint(result: Joint) -> Figure:
    _require_numbers(result.method)
    cells = {(row.truth, row.rival): _log10(row.probability) for row in result}
    figure, axes, grid = _score_grid(cells, "truth's score", "rival's score", result.title)
    image = axes.imshow(grid.values, origin="lower", aspect="auto", cmap=_colours("viridis"))
    figure.colorbar(image, label="log₁₀ probability (grey: impossible)")
    return figure


@draw.register
def _comparison(result: Comparison) -> Figure:
    _require_numbers(result.method)
    rows = result.rows()
    cells = {row.scores: _log10(row.odds) for row in rows}
    figure, axes, grid = _score_grid(
        cells, "first model's score", "second model's score", result.title
    )
    reach = max((abs(v) for v in cells.values() if math.isfinite(v)), default=0) or 1
    colours = _colours("RdBu").with_extremes(over="#00132e", under="#33000f")
    clipped = np.clip(grid.values, -2 * reach, 2 * reach)
    image = axes.imshow(clipped, colours, CenteredNorm(0, reach), origin="lower", aspect="auto")
    certain = any(math.isinf(value) for value in cells.values())
    label = "log₁₀ odds (above 0 favours the first model)"
    figure.colorbar(image, label=label, extend="both" if certain else "neither")
    places = np.array([grid.place(*row.scores) for row in rows if not row.coherent]).reshape(-1, 2)
    levels = max(grid.values.shape)
    marks: dict[str, Any] = {"s": min(60, (170 / levels) ** 2), "color": "black"}
    if levels <= _MOST_CROSSED_LEVELS:
        marks |= {"marker": "X", "edgecolors": "white", "linewidths": 0.5}
    else:
        marks |= {"linewidths": 0}
    crosses = axes.scatter(*places.T, label=f"incoherent score pairs: {len(places):,}", **marks)
    impossible = [Patch(color=_IMPOSSIBLE, label="impossible")] * (len(rows) < grid.values.size)
    figure.legend(handles=[crosses, *impossible], loc="outside lower center", ncols=2)
    return figure


@draw.register
def _coherence(result: Coherence) -> Figure:
    return draw(result.comparison)


class _Grid:
    """Score pairs laid out by rank: the first score runs across, the second up."""

    def __init__(self, cells: dict[tuple[Value, Value], float]) -> None:
        self.across = {v: i for i, v in enumerate(sorted({first for first, _ in cells}))}
        self.up = {v: i for i, v in enumerate(sorted({second for _, second in cells}))}
        self.values = np.full((len(self.up), len(self.across)), np.nan)
        for scores, value in cells.items():
            self.values[self.place(*scores)[::-1]] = value

    def place(self, first: Value, second: Value) -> tuple[int, int]:
        return self.across[first], self.up[second]


def _score_grid(
    cells: dict[tuple[Value, Value], float], across: str, up: str, title: str
) -> tuple[Figure, Axes, _Grid]:
    grid, figure = _Grid(cells), new_figure(7, 5.4)
    axes = figure.subplots()
    _label_levels(axes.xaxis, list(grid.across), across)
    _label_levels(axes.yaxis, list(grid.up), up)
    _title(axes, title)
    return figure, axes, grid


def _label_levels(axis: Axis, levels: Sequence[Value], name: str) -> None:
    ticks = range(0, len(levels), math.ceil(len(levels) / _MOST_TICKS))
    words = [readable(levels[tick]) for tick in ticks]
    if max(map(len, words)) > 7:
        words = [approximate_text(levels[tick], 4) for tick in ticks]
    slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    crowded = isinstance(axis, XAxis) and max(map(len, words)) > 5
    axis.set_ticks(ticks, words, **(slant if crowded else {}))
    axis.set_label_text(literal(f"{name} (each possible level, in order)"))


def _title(axes: Axes, title: str) -> None:
    axes.set_title("\n".join(textwrap.wrap(literal(title), 72, max_lines=3)))


def _colours(name: str) -> Any:
    return colormaps[name].with_extremes(bad=_IMPOSSIBLE)


def _log10(value: Fraction | float) -> float:
    if not isinstance(value, Fraction):
        return value
    return math.log10(value.numerator) - math.log10(value.denominator) if value else -math.inf


def _require_numbers(method: str) -> None:
    if method == "symbolic":
        raise InputError("a picture needs numbers for θ, not a symbol")
