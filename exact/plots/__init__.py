"""Pictures of results. Each module here registers how its results are drawn."""

import importlib
import os
import pkgutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(result: object, path: str | os.PathLike[str] | None = None) -> "Figure":
    """Draw a result as a matplotlib figure, and save it if `path` is given.

    In Jupyter the figure shows itself.
    """
    from exact.plots import canvas

    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return canvas.render(result, path)
