"""Exact distributions of model-selection scores.

>>> from exact import Model, compare, measures
>>> pair = compare(measures.ER, Model.symmetric(1, "4/5"), Model.symmetric(5, "4/5"), n=10)
>>> round(float(pair.odds(0, 0)), 6)
17.008012
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exact import measures
    from exact.analysis.comparisons import compare
    from exact.analysis.corrections import penalties
    from exact.analysis.counterexamples import search
    from exact.analysis.distributions import distribution
    from exact.analysis.joints import joint
    from exact.analysis.oversearching import oversearch
    from exact.analysis.pr_thresholds import thresholds
    from exact.analysis.sample_sizes import least_rows
    from exact.analysis.selection import select
    from exact.analysis.selection_panels import selection_curves
    from exact.budget import limits
    from exact.enumeration.patterns import patterns
    from exact.errors import BudgetError, ExactError, InputError
    from exact.models import Model
    from exact.plots import plot

# Each name is imported on first use, so that the command line starts quickly.
_HOMES = {
    "BudgetError": "errors",
    "ExactError": "errors",
    "InputError": "errors",
    "Model": "models",
    "compare": "analysis.comparisons",
    "distribution": "analysis.distributions",
    "joint": "analysis.joints",
    "least_rows": "analysis.sample_sizes",
    "limits": "budget",
    "oversearch": "analysis.oversearching",
    "patterns": "enumeration.patterns",
    "penalties": "analysis.corrections",
    "plot": "plots",
    "search": "analysis.counterexamples",
    "select": "analysis.selection",
    "selection_curves": "analysis.selection_panels",
    "thresholds": "analysis.pr_thresholds",
}

__all__ = [
    "BudgetError",
    "ExactError",
    "InputError",
    "Model",
    "compare",
    "distribution",
    "joint",
    "least_rows",
    "limits",
    "measures",
    "oversearch",
    "patterns",
    "penalties",
    "plot",
    "search",
    "select",
    "selection_curves",
    "thresholds",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'exact' has no attribute {name!r}")
    if name not in _HOMES:
        return importlib.import_module(f"exact.{name}")
    return getattr(importlib.import_module(f"exact.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
