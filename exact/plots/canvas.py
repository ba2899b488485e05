"""The look that all pictures share, and the way they reach a file or a notebook."""

import io
import os
from functools import singledispatch
from typing import Any

import matplotlib
import matplotlib.rcsetup
from matplotlib.figure import Figure

from exact.errors import InputError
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


class _NotebookFigure(Figure):
    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=_DOTS_PER_INCH)
        return picture.getvalue()


def new_figure(width: float = 7.0, height: float = 4.5) -> Figure:
    """A figure outside pyplot's global state, sized in inches."""
    return _NotebookFigure(figsize=(width, height), layout="constrained")


def literal(text: object) -> str:
    """User text that matplotlib will not read as a formula."""
    return str(text).replace("$", r"\$")


@singledispatch
def draw(result: object) -> Figure:
    """Register a function here, with `@draw.register`, to make a kind of result plottable."""
    raise InputError(f"there is no picture of a {type(result).__name__}")


def render(result: object, path: str | os.PathLike[str] | None) -> Figure:
    with matplotlib.rc_context(_STYLE):
        figure = draw(result)
        if path is not None:
            with replacing(path) as scratch:
                figure.savefig(scratch, format=scratch.suffix[1:] or "png", dpi=_DOTS_PER_INCH)
    return figure
