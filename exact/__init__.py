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
    from exact.analysis.choice.choose import choose
    from exact.analysis.coherence.comparisons import compare
    from exact.analysis.coherence.penalties import penalties
    from exact.analysis.coherence.thresholds import thresholds
    from exact.analysis.distributions.joints import joint
    from exact.analysis.distributions.marginals import distribution
    from exact.analysis.edges.power import edges
    from exact.analysis.greedy import greedy
    from exact.analysis.search import search
    from exact.analysis.selection.least_rows import least_rows
    from exact.analysis.selection.oversearch import oversearch
    from exact.analysis.selection.select import select, selection_curves
    from exact.engine.helman.patterns import patterns
    from exact.errors import BudgetError, Caution, ExactError, InputError
    from exact.grids import sweep
    from exact.models import Model
    from exact.oracle.scoring import score
    from exact.plots import plot
    from exact.runtime.budget import limits

# Each name is imported on first use, so that the command line starts quickly.
_HOMES = {
    "BudgetError": "errors",
    "Caution": "errors",
    "ExactError": "errors",
    "InputError": "errors",
    "Model": "models",
    "classifiers": None,
    "compare": "analysis.coherence.comparisons",
    "distribution": "analysis.distributions.marginals",
    "greedy": "analysis.greedy",
    "edges": "analysis.edges.power",
    "choose": "analysis.choice.choose",
    "joint": "analysis.distributions.joints",
    "least_rows": "analysis.selection.least_rows",
    "limits": "runtime.budget",
    "measures": None,
    "oracle": None,
    "oversearch": "analysis.selection.oversearch",
    "patterns": "engine.exact.patterns",
    "penalties": "analysis.coherence.penalties",
    "plot": "plots",
    "sampling": None,
    "score": "oracle.scoring",
    "search": "analysis.search",
    "select": "analysis.selection.select",
    "selection_curves": "analysis.selection.select",
    "sweep": "grids",
    "thresholds": "analysis.coherence.thresholds",
}

__all__ = [
    "BudgetError",
    "Caution",
    "ExactError",
    "InputError",
    "Model",
    "choose",
    "classifiers",
    "compare",
    "distribution",
    "edges",
    "greedy",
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
