"""Who shows results. The package fills this in, so that no mathematics depends on its reports."""

from collections.abc import Callable
from typing import Any

# It gives an object with `report(result, *arguments)` and `frame(result, exact)`.
load: Callable[[], Any]
# It gives an object with `plot(result)`.
load_plots: Callable[[], Any]

_MOST_NODES_SHOWN = 100


def graph_picture(graph: object, nodes: int) -> bytes | None:
    """A `graph` of so many `nodes` as a PNG for Jupyter, or None if text shows it better."""
    if not 0 < nodes <= _MOST_NODES_SHOWN:
        return None
    return bytes(load_plots().plot(graph)._repr_png_())
