"""Pictures of a distribution, a joint distribution and a comparison."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke

from exact.analysis.coherence.comparisons import Coherence, ModelComparison
from exact.analysis.distributions.joints import Joint
from exact.analysis.distributions.marginals import Distribution
from exact.plots.drawing.bins import Bins, log10
from exact.plots.drawing.canvas import draw, new_figure, wrapped
from exact.runtime.arrays import Floats
from exact.values import Value

_MOST_BARS = 70
_MOST_SQUARES = 36
_DECADES_IN_COLOUR = 12
_IMPOSSIBLE = "#c8c8c8"


@draw.register
def _distribution(result: Distribution) -> Figure:
    figure = new_figure(7, 5)
    above, below = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    masses = np.array([float(chance) for chance in result.probabilities])
    bins = Bins.of(result.scores, _MOST_BARS, masses)
    heights = np.bincount(bins.of_level, masses, len(bins))
    above.bar(bins.centres, heights, 0.85 * np.diff(bins.edges))
    above.set_ylabel("probability of each bin" if bins.merges else "probability")
    above.set_title(wrapped(result.title))
    left, right = bins.edges[[0, -1]]
    totals = np.cumsum(masses)
    steps = [left, *bins.places.clip(left, right), right]
    below.step(steps, [0, *totals, totals[-1]], where="post")
    below.set(ylabel="P(score ≤ x)", ylim=(-0.05, 1.05))
    below.grid(axis="y", alpha=0.25)
    bins.label(below.xaxis, f"{result.measure.name} score")
    return figure


@draw.register
def _joint(result: Joint) -> Figure:
    rows = list(iter(result))
    figure = new_figure(7, 5.4)
    squares = _ScoreMap(figure.subplots(), [(row.truth, row.rival) for row in rows])
    masses = squares.log_sums(row.probability for row in rows)
    masses[np.isneginf(masses)] = np.nan
    faintest = np.nanmax(masses) - _DECADES_IN_COLOUR
    cut = np.nanmin(masses) < faintest
    image = squares.show(masses, cmap=_colours("viridis"), vmin=faintest if cut else None)
    squares.label("truth's score", "rival's score", result.title)
    label = f"log₁₀ probability{squares.per_bin} (grey: impossible)"
    figure.colorbar(image, label=label, extend="min" if cut else "neither")
    figure.legend(handles=[squares.mark_ties()], loc="outside lower center")
    return figure


@draw.register
def _comparison(result: ModelComparison) -> Figure:
    rows = result.rows()
    figure = new_figure(7, 5.6)
    squares = _ScoreMap(figure.subplots(), [row.scores for row in rows])
    first, second = (squares.log_sums(row.probabilities[side] for row in rows) for side in (0, 1))
    with np.errstate(invalid="ignore"):  # An impossible square is 0/0.
        odds = first - second
    reach = np.abs(odds[np.isfinite(odds)]).max(initial=0) or 1
    colours = _colours("RdBu").with_extremes(over="#00132e", under="#33000f")
    image = squares.show(
        odds.clip(-2 * reach, 2 * reach), cmap=colours, norm=CenteredNorm(0, reach)
    )
    squares.label("first model's score", "second model's score", result.title)
    label = f"log₁₀ odds{squares.per_bin} (above 0 favours the first model)"
    figure.colorbar(image, label=label, extend="both" if np.isinf(odds).any() else "neither")
    keys = [squares.mark_incoherent(np.array([not row.coherent for row in rows]))]
    keys.append(squares.mark_ties())
    if np.isnan(odds).any():
        keys.append(Patch(color=_IMPOSSIBLE, label="impossible"))
    figure.legend(handles=keys, loc="outside lower center", ncols=2)
    return figure


@draw.register
def _coherence(result: Coherence) -> Figure:
    return draw(result.comparison)


class _ScoreMap:
    """Squares that hold score pairs: the first score runs across, the second up.

    Both axes have one scale, so that the ties lie on the diagonal.
    """

    def __init__(self, axes: Axes, pairs: Sequence[tuple[Value, Value]]) -> None:
        self._axes = axes
        self._bins, of_score = _binned([score for pair in pairs for score in pair])
        self._square = of_score[1::2], of_score[::2]
        self._shape = len(self._bins), len(self._bins)
        self.per_bin = " of a bin" if self._bins.merges else ""

    def log_sums(self, probabilities: Iterable[object]) -> Floats:
        """log₁₀ of each square's probability, which may be too small for a float."""
        sums = np.full(self._shape, -np.inf)
        terms = np.array([log10(each) for each in probabilities]) * np.log(10)
        np.logaddexp.at(sums, self._square, terms)
        return np.asarray(sums / np.log(10))

    def show(self, values: Floats, **look: Any) -> AxesImage:
        low, high = self._bins.edges[[0, -1]]
        extent = low, high, low, high
        return self._axes.imshow(
            values, origin="lower", aspect="auto", interpolation="nearest", extent=extent, **look
        )

    def label(self, across: str, up: str, title: str) -> None:
        self._bins.label(self._axes.xaxis, across)
        self._bins.label(self._axes.yaxis, up)
        self._axes.set_title(wrapped(title, 66))

    def mark_ties(self) -> Line2D:
        """The diagonal, with a pale edge that shows on every colour. Returns its key."""
        ends = self._bins.edges[[0, -1]]
        edge = withStroke(linewidth=2.5, foreground="white")
        self._axes.plot(ends, ends, color="black", lw=0.9, path_effects=[edge], zorder=1)
        return Line2D([], [], color="black", lw=0.9, label="equal scores")

    def mark_incoherent(self, incoherent: Any) -> Line2D | Patch:
        """Crosses, larger where more of a square's pairs are incoherent. Returns their key."""
        marked, pairs = np.zeros(self._shape), np.zeros(self._shape)
        np.add.at(marked, self._square, incoherent)
        np.add.at(pairs, self._square, 1)
        rows, columns = marked.nonzero()
        shares = marked[rows, columns] / pairs[rows, columns]
        sizes = min(60, (260 / max(self._shape)) ** 2) * (0.2 + 0.8 * shares)
        places = self._bins.centres[columns], self._bins.centres[rows]
        look: dict[str, Any] = {"edgecolors": "white", "linewidths": 0.4, "zorder": 2}
        self._axes.scatter(*places, sizes, "black", marker="X", **look)
        label = f"incoherent score pairs: {incoherent.sum():,}"
        if self.per_bin:
            label += " (size: their share of a bin's pairs)"
        return Line2D([], [], ls="", marker="X", color="black", label=label)


def _binned(scores: Sequence[Value]) -> tuple[Bins, Any]:
    """The bins of these scores' levels, and the bin of each score."""
    distinct = {id(score): score for score in scores}  # Hashing an exact score is slow.
    levels = sorted(set(distinct.values()))
    bins = Bins.ranked(levels) if len(levels) <= _MOST_SQUARES else Bins.of(levels, _MOST_SQUARES)
    of_level = dict(zip(levels, bins.of_level, strict=True))
    of_object = {key: of_level[score] for key, score in distinct.items()}
    return bins, np.array([of_object[id(score)] for score in scores])


def _colours(name: str) -> Any:
    return colormaps[name].with_extremes(bad=_IMPOSSIBLE)
