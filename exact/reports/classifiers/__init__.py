"""Tables and JSON for the classifier results."""

from exact.classifiers.learning.procedure import Procedure
from exact.values import exact_text


def procedure_notes(procedure: Procedure) -> list[str]:
    notes = [f"Smoothing {exact_text(procedure.smoothing)}; BDe's prior is {procedure.prior}."]
    if procedure.numerical:
        notes.append("ELR is numerical, and so is every figure that rests on its parameters.")
    return notes
