"""The words that all results of the engine share."""

from exact.enumeration.experiment import Experiment
from exact.measures import Measure
from exact.models import Model


def method_of(*models: Model) -> str:
    return "symbolic" if any(model.is_symbolic for model in models) else "exact"


def footnote(measure: Measure, *models: Model) -> str:
    method = method_of(*models)
    hits = measure.uses_theta and method == "symbolic"
    scores = "Scores are hit counts" if hits else f"A {measure.better.value} score is better"
    return f"{scores}. Method: {method}, over all datasets."


def heading(experiment: Experiment, roles: tuple[str, str]) -> str:
    shared = f"; {experiment.shared} shared" if experiment.shared else ""
    models = f"{roles[0]}: {experiment.truth}; {roles[1]}: {experiment.rival}"
    return f"{experiment.measure}, N = {experiment.n}; {models}{shared}"
