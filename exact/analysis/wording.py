"""The words that all results of the engine share."""

from exact.measures import Measure
from exact.models import Model


def method_of(*models: Model) -> str:
    return "symbolic" if any(model.is_symbolic for model in models) else "exact"


def footnote(measure: Measure, *models: Model) -> str:
    method = method_of(*models)
    hits = measure.uses_theta and method == "symbolic"
    scores = "Scores are hit counts" if hits else f"A {measure.better.value} score is better"
    return f"{scores}. Method: {method}, over all datasets."
