"""The smallest counterexample."""

from typing import Any

from exact.analysis.counterexamples import Search
from exact.reports import serialize, tabulate
from exact.reports.analysis.wording import count_json
from exact.reports.table import Report


@tabulate.register
def _table(result: Search) -> Report:
    notes = [f"Method: {result.method}."]
    if result.found is None:
        return Report(f"No {result.title} in the range searched", ("N",), [], notes)
    n, parents, pr, scores, w = result.found
    columns = (
        ("first k", "second k", "pr", "first score", "second score")
        if scores
        else ("truth's k", "rivals' k", "pr", "falls after W")
    )
    row = n, *parents, pr, *(scores or [w])
    return Report(f"Smallest {result.title}", ("N", *columns), [row], notes)


@serialize.register
def _json(result: Search) -> dict[str, Any]:
    case = result.found
    smallest = case._asdict() | {"w": count_json(case.w)} if case else None
    return {"found": bool(result), "smallest": smallest, "method": result.method}
