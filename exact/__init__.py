"""Exact distributions of model-selection scores.

>>> from exact import Model, compare, measures
>>> pair = compare(measures.ER, Model.symmetric(1, "4/5"), Model.symmetric(5, "4/5"), n=10)
>>> round(float(pair.odds(0, 0)), 6)
17.008012
"""

from typing import TYPE_CHECKING, Any

from exact.lazy import exported

if TYPE_CHECKING:
    from exact import classifiers, measures, oracle, sampling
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
    from exact.grids import sweep
    from exact.models import Model
    from exact.oracle.scoring import score
    from exact.plots import plot

# Each name is imported on first use, so that the command line starts quickly.
_HOMES = {
    "BudgetError": "errors",
    "ExactError": "errors",
    "InputError": "errors",
    "Model": "models",
    "classifiers": None,
    "compare": "analysis.comparisons",
    "distribution": "analysis.distributions",
    "joint": "analysis.joints",
    "least_rows": "analysis.sample_sizes",
    "limits": "budget",
    "measures": None,
    "oracle": None,
    "oversearch": "analysis.oversearching",
    "patterns": "enumeration.patterns",
    "penalties": "analysis.corrections",
    "plot": "plots",
    "sampling": None,
    "score": "oracle.scoring",
    "search": "analysis.counterexamples",
    "select": "analysis.selection",
    "selection_curves": "analysis.selection_panels",
    "sweep": "grids",
    "thresholds": "analysis.pr_thresholds",
}

__all__ = [
    "BudgetError",
    "ExactError",
    "InputError",
    "Model",
    "classifiers",
    "compare",
    "distribution",
    "joint",
    "least_rows",
    "limits",
    "measures",
    "oracle",
    "oversearch",
    "patterns",
    "penalties",
    "plot",
    "sampling",
    "score",
    "search",
    "select",
    "selection_curves",
    "sweep",
    "thresholds",
]


def __getattr__(name: str) -> Any:
    return exported(__name__, _HOMES, name)


def __dir__() -> list[str]:
    return list(__all__)
