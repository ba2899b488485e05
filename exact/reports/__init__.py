"""Results as tables and as JSON, dispatched on the result's type.

The layout mirrors the package's: what `exact.a.b.c` returns is registered in `exact.reports.a.b`,
or in `exact.reports.a` if that is no package.
"""

import importlib
from functools import cache, singledispatch
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exact.reports.table import Report


@singledispatch
def tabulate(result: object, *arguments: Any) -> "Report":
    """Register a result's table with `@tabulate.register`."""
    raise TypeError(f"a {type(result).__name__} has no table")


@singledispatch
def serialize(result: object, *arguments: Any) -> dict[str, Any]:
    """Register a result's JSON object with `@serialize.register`."""
    raise TypeError(f"a {type(result).__name__} has no JSON form")


@singledispatch
def itemize(result: object) -> "Report":
    """Register here the rows of a result's data frame, if its table would not do."""
    return report(result)


def frame(result: object, exact: bool = False) -> Any:
    from exact.reports.frames import data_frame

    _register(type(result).__module__)
    data = data_frame(itemize(result), exact)
    if hasattr(result, "method"):
        data.attrs["method"] = str(result.method)
    return data


def report(result: object, *arguments: Any) -> "Report":
    _register(type(result).__module__)
    return tabulate(result, *arguments)


def document(result: object, *arguments: Any) -> dict[str, Any]:
    _register(type(result).__module__)
    return serialize(result, *arguments)


@cache
def _register(home: str) -> None:
    """Import the one module that knows these results, and so none of the other mathematics."""
    module = importlib.import_module(__name__)
    for part in home.split(".")[1:]:
        if hasattr(module, "__path__") and find_spec(f"{module.__name__}.{part}"):
            module = importlib.import_module(f"{module.__name__}.{part}")
