"""Pictures of results. Each module here registers how its results are drawn."""

import importlib
import os
import pkgutil
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot(
    result: object, path: str | os.PathLike[str] | None = None, *, ax: "Axes | None" = None
) -> "Figure":
    """Draw a result, and return the matplotlib figure. In Jupyter the figure shows itself.

    `result` comes from a function of this package, such as `distribution`, `compare`, `select`,
    `sweep` or `sampling.validate`. If `path` is given, the picture is saved there, in the format of
    its suffix: .png, .svg or .pdf. The figure is outside pyplot's global state, unless the picture
    is drawn on your own axes, `ax`. Several results of `select`, in a list, make one picture.

    A distribution is drawn as bars above its distribution function, and a joint distribution or a
    comparison as a map of score pairs. Many levels are gathered into bins of one width, over the
    score or its logarithm. A symbolic result is drawn against the strength.

    Raises InputError if the result has no picture, or the file cannot be written.

    >>> from exact import Model, distribution
    >>> figure = plot(distribution("er", Model.symmetric(1, "4/5"), 2))
    >>> [float(bar.get_height()) for bar in figure.axes[0].patches]
    [0.84, 0.16]
    """
    from exact.plots import strengths
    from exact.plots.drawing import canvas

    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    if type(result) is tuple or isinstance(result, Iterator):  # A CPDAG is a named tuple.
        result = list(result)
    is_symbolic = getattr(result, "method", None) == "symbolic"
    draw = strengths.against_strength if is_symbolic else canvas.draw
    return canvas.render(lambda: draw(result), path, ax)
