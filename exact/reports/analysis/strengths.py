"""A statement, decided on an interval."""

from typing import Any

from exact.analysis.strengths.prove import Proof
from exact.reports import serialize, tabulate
from exact.reports.table import Report
from exact.results import readable
from exact.values import exact_text
from exact.values.algebra.algebraic import Algebraic


@tabulate.register
def _table(proof: Proof) -> Report:
    point, notes = proof.counterexample, [f"Method: {proof.method}."]
    title = f"True for every {proof.symbol} in {proof.interval}"
    if point is not None:
        shown = readable(point) if isinstance(point, Algebraic) else exact_text(point)
        title = f"False at {proof.symbol} = {shown}"
    if isinstance(point, Algebraic):
        notes.insert(0, f"That is a root of {point.polynomial_text(str(proof.symbol))}.")
    row = proof.difference, f"{proof.relation} 0"
    return Report(title, ("left side less right", "claimed"), [row], notes)


@serialize.register
def _json(proof: Proof) -> dict[str, Any]:
    return {
        name: getattr(proof, name) for name in ("holds", "counterexample", "difference", "method")
    }
