"""S(W), the least N that reaches a target, and oversearch."""

import math
from typing import Any

from exact.analysis.selection.least_rows import LeastRows
from exact.analysis.selection.oversearch import Oversearch
from exact.analysis.selection.select import SelectionChances, SelectionCurves
from exact.reports import serialize, tabulate
from exact.reports.analysis.wording import count_json
from exact.reports.table import Report
from exact.results import readable


@tabulate.register
def _selection_table(result: SelectionChances) -> Report:
    width, misses = 2 if result.q is None else 3, 0 if result.rows[0].miss is None else 1
    return Report(
        f"Selection by {result.title}",
        [*("W", "S(W)", "PSelect(W)")[:width], *("miss",)[:misses], "method"],
        [(*row[:width], *(row.miss,)[:misses], row.method) for row in result.rows],
        ["The best score among the truth and W − 1 rivals is picked; ties are shared evenly."],
    )


@serialize.register
def _selection_json(result: SelectionChances) -> dict[str, Any]:
    rows = [
        row._asdict() | {"w": count_json(row.w), "miss": row.miss, "method": row.method}
        for row in result.rows
    ]
    return {"rows": rows, "method": result.method}


@tabulate.register
def _curves_table(result: SelectionCurves) -> Report:
    tables = [(each, _selection_table(each)) for each in result.selections]
    rows = [(each.setting, each.n, *row) for each, table in tables for row in table.rows]
    first = tables[0][1]
    return Report("Selection curves", ("setting", "N", *first.columns), rows, first.notes)


@tabulate.register
def _least_rows_table(result: LeastRows) -> Report:
    later = "never lower S(W) here" if result.monotone else "may lower S(W) again"
    return Report(
        f"Least N with S(W) ≥ {readable(result.target)} by {result.title}",
        ("W", "least N", "S(W)"),
        [row if row.n else (row.w, f"none up to {result.max_n}", "") for row in result.rows],
        [f"More rows {later}. Method: {result.method}."],
    )


@serialize.register
def _least_rows_json(least: LeastRows) -> dict[str, Any]:
    rows = [row._asdict() | {"w": count_json(row.w)} for row in least.rows]
    return {"rows": rows, "max_n": least.max_n, "monotone": least.monotone, "method": least.method}


@tabulate.register
def _oversearch_table(found: Oversearch) -> Report:
    best = "More models are better in the end"
    if found.best is not None:
        best = f"The best W is {readable(found.best)}"
    return Report(
        f"{'Oversearch' if found else 'No oversearch'}: {found.title}",
        ("from W", "to W", "PSelect", "W·S(W) there"),
        [(start, stop or math.inf, *rest) for start, stop, *rest in found.stretches],
        [f"PSelect(W) is W·S(W)/Q. {best}. Method: {found.method}."],
    )


@serialize.register
def _oversearch_json(found: Oversearch) -> dict[str, Any]:
    stretches = [
        each._asdict() | {"start": count_json(each.start), "stop": count_json(each.stop)}
        for each in found.stretches
    ]
    best = count_json(found.best)
    return {"oversearch": bool(found), "stretches": stretches, "best": best, "method": found.method}
