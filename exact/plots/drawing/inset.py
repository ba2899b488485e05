"""A user's own axes, standing in for the figure that a picture would have made."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.gridspec import GridSpecFromSubplotSpec

from exact.errors import InputError


class Inset:
    """A picture of one panel is drawn on the axes. One of several divides their place."""

    def __init__(self, whole: Axes) -> None:
        self._whole = whole
        self.axes: list[Axes] = []

    def add_subplot(self, rows: int = 1, columns: int = 1, index: int = 1) -> Axes:
        if rows * columns == 1:
            self.axes.append(self._whole)
        else:
            self.axes.append(self._whole.figure.add_subplot(self._grid(rows, columns)[index - 1]))
        return self.axes[-1]

    def subplots(self, rows: int = 1, columns: int = 1, squeeze: bool = True, **more: Any) -> Any:
        if rows * columns == 1:
            return self.add_subplot() if squeeze else np.array([[self.add_subplot()]])
        ratios = {name: more.pop(name, None) for name in ("width_ratios", "height_ratios")}
        panels = self._grid(rows, columns, **ratios).subplots(squeeze=False, **more)
        self.axes += list(panels.flat)
        return panels.squeeze() if squeeze else panels

    def suptitle(self, text: str, **look: Any) -> None:
        self._whole.set_title(text, **look)

    def supxlabel(self, text: str, **look: Any) -> None:
        self.axes[-1].set_xlabel(text, **look)

    def supylabel(self, text: str, **look: Any) -> None:
        self.axes[0].set_ylabel(text, **look)

    def legend(self, *entries: Any, **look: Any) -> None:
        self.axes[0].legend(*entries, **look | {"loc": "best", "ncols": 1})

    def colorbar(self, image: Any, **look: Any) -> Any:
        return self._whole.figure.colorbar(image, **look)

    def _grid(self, rows: int, columns: int, **ratios: Any) -> GridSpecFromSubplotSpec:
        place = self._whole.get_subplotspec()
        if place is None:
            raise InputError("this picture has several panels, so ax must be a subplot")
        self._whole.set_axis_off()
        return place.subgridspec(rows, columns, **ratios)
