"""The look that all pictures share, and the way they reach a file or a notebook."""

import io
import os
import re
import textwrap
from collections.abc import Callable
from contextvars import ContextVar
from functools import singledispatch
from itertools import pairwise
from typing import Any, cast

import matplotlib
import matplotlib.rcsetup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exact.errors import InputError
from exact.plots.drawing.fonts import cover_scripts
from exact.plots.drawing.inset import Inset
from exact.runtime.atomic import replacing

# Okabe and Ito's colours, which stay apart under colour blindness. Markers repeat the distinction.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
_STYLE: Any = {
    "axes.prop_cycle": matplotlib.rcsetup.cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "font.size": 10,
    "legend.frameon": False,
}
_DOTS_PER_INCH = 110
# Where a title may break, best first: between phrases, clauses, and families or plain words.
_BREAKS = (
    r"(?<=; )",
    r"(?<= )(?=and )",
    r"(?<=[,:] )(?![\d.e-]+\])",  # Not inside an interval.
    r"(?<=\])(?=\[)|(?<=[^=<>≤≥−+→] )(?![=<>≤≥−+→])",
    r"(?<=,)",
)
_TICK_GAP = 4
_users_axes: ContextVar[Axes | None] = ContextVar("users_axes", default=None)


class _NotebookFigure(Figure):
    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=_DOTS_PER_INCH)
        return picture.getvalue()


def new_figure(width: float = 7.0, height: float = 4.5) -> Figure:
    """A figure outside pyplot's global state, sized in inches; or the user's axes in its place."""
    if axes := _users_axes.get():
        return cast(Figure, Inset(axes))
    return _NotebookFigure(figsize=(width, height), layout="constrained")


def literal(text: object) -> str:
    """User text that matplotlib will not read as a formula."""
    return str(text).replace("$", r"\$")


def wrapped(title: object, width: int = 72, most_lines: int = 4) -> str:
    """A title as `literal` lines. They break between phrases if they can, and never in "N = 5".

    >>> print(wrapped("er, N = 10; truth: k = 1, pr = 4/5", 26))
    er, N = 10;
    truth: k = 1, pr = 4/5
    """
    lines: list[str] = []
    for piece in _pieces(str(title), width, _BREAKS):
        if lines and len(lines[-1]) + len(piece.rstrip()) <= width:
            lines[-1] += piece
        else:
            lines.append(piece)
    kept = "\n".join(line.rstrip() for line in lines[:most_lines])
    return literal(kept + " …" if len(lines) > most_lines else kept)


def _pieces(text: str, width: int, breaks: tuple[str, ...]) -> list[str]:
    """`text` cut at the best kind of break, and further only where a piece is too long."""
    if len(text.rstrip()) <= width:
        return [text]
    if not breaks:
        return textwrap.wrap(text, width, drop_whitespace=False)
    return [each for part in re.split(breaks[0], text) for each in _pieces(part, width, breaks[1:])]


def layered(index: int, count: int) -> dict[str, Any]:
    """The look of curve `index` of `count`. Later ones are thinner, so none hides an equal one."""
    turn, place = divmod(index, len(COLOURS))
    size = (count - index) / max(count, 3)
    return {
        "color": COLOURS[place],
        "marker": MARKERS[(place + 3 * turn) % len(MARKERS)],
        "ls": ("-", "--", ":")[turn % 3],
        "lw": 0.7 + 1.8 * size,
        "ms": 2.5 + 4.5 * size,
    }


@singledispatch
def draw(result: object) -> Figure:
    """Register a function here, with `@draw.register`, to make a kind of result plottable."""
    raise InputError(f"there is no picture of a {type(result).__name__}")


def render(
    picture: Callable[[], Figure], path: str | os.PathLike[str] | None, ax: Axes | None
) -> Figure:
    if not isinstance(ax, Axes | None):
        raise InputError(f"ax must be matplotlib's Axes, not a {type(ax).__name__}")
    with matplotlib.rc_context(_STYLE):
        token = _users_axes.set(ax)
        try:
            figure = picture()
        finally:
            _users_axes.reset(token)
        figure = ax.figure.figure if ax else figure
        cover_scripts(figure)
        if not ax:
            _slant_crowded_ticks(figure)
        if path is not None:
            with replacing(path) as scratch:
                figure.savefig(scratch, format=scratch.suffix[1:] or "png", dpi=_DOTS_PER_INCH)
    return figure


def _slant_crowded_ticks(figure: Figure) -> None:
    figure.draw_without_rendering()
    for axes in figure.axes:
        low, high = sorted(axes.get_xlim())
        labels = [*axes.get_xticklabels(), *axes.get_xticklabels(minor=True)]
        level = [
            label
            for label in labels
            if label.get_text()
            and not label.get_rotation()
            and low <= label.get_position()[0] <= high
        ]
        spans = sorted(tuple(label.get_window_extent().intervalx) for label in level)
        if any(left[1] + _TICK_GAP > right[0] for left, right in pairwise(spans)):
            for label in labels:
                label.set(rotation=40, ha="right", rotation_mode="anchor")
