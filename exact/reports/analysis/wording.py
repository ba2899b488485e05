"""The words and the JSON forms that the engine's results share."""

from exact.measures import Measure
from exact.results import Method
from exact.values import exact_text


def footnote(measure: Measure, method: Method) -> str:
    hits = measure.uses_theta and method is Method.SYMBOLIC
    scores = "Scores are hit counts" if hits else f"A {measure.better.value} score is better"
    return f"{scores}. Method: {method}, over all datasets."


def count_json(count: int | None) -> str | None:
    """An integer as text, since JSON readers round large ones."""
    return None if count is None else exact_text(count)
