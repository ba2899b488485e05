"""Who shows results. The package fills this in, so that no mathematics depends on its reports."""

from collections.abc import Callable
from typing import Any

# It gives an object with `report(result, *arguments)` and `frame(result, exact)`.
load: Callable[[], Any]
# It gives an object with `plot(result)`.
load_plots: Callable[[], Any]
