"""S(W), the least N that reaches a target, and oversearch."""

import math
from operator import attrgetter
from typing import Any

from exact.analysis.selection.oversearch import Oversearch
from exact.analysis.selection.select import SelectionChances
from exact.analysis.selection.target import LeastRows
from exact.reports import serialize, tabulate
from exact.reports.analysis.wording import count_json
from exact.reports.table import Report
from exact.results import readable
from exact.values.algebra.polynomial_signs import Interval


@tabulate.register
def _selection_table(result: SelectionChances) -> Report:
    headings = {
        "measure": "measure",
        "n": "N",
        "w": "W",
        "s": "S(W)",
        "p_select": "PSelect(W)",
        "miss": "miss",
    }
    shown = [
        name for name in headings if any(getattr(row, name) is not None for row in result.rows)
    ]
    if len(result.sizes) == 1:
        shown.remove("n")
    if len({row.measure for row in result.rows}) == 1:
        shown.remove("measure")
    rows = [
        (*("" if value is None else value for value in attrgetter(*shown)(row)), row.method)
        for row in result.rows
    ]
    note = "The best score among the truth and W − 1 rivals is picked; ties are shared evenly."
    notes = [note, *result.cautions]
    if runs := [row.runs for row in result.rows if row.runs]:
        notes.append(f"Sampled values have 99.9% intervals, from {min(runs):,} datasets or more.")
    for each in result.leaders:
        where = Interval(each.lower, each.upper, includes_lower=False, includes_upper=False)
        at = f"N = {each.n}, W = {readable(each.w)}"
        notes.append(f"Best at {at} for strengths in {where}: {', '.join(each.measures)}.")
    columns = [*map(headings.__getitem__, shown), "method"]
    return Report(f"Selection by {result.title}", columns, rows, notes)


@serialize.register
def _selection_json(result: SelectionChances) -> dict[str, Any]:
    rows = [row._asdict() | {"w": count_json(row.w)} for row in result.rows]
    found = {"rows": rows, "method": result.method, "cautions": result.cautions}
    leaders = [each._asdict() | {"w": count_json(each.w)} for each in result.leaders]
    return found | ({"leaders": leaders} if leaders else {})


@tabulate.register
def _least_rows_table(result: LeastRows) -> Report:
    later = "never lower S(W) here" if result.monotone else "may lower S(W) again"
    notes = [f"More rows {later}. Method: {result.method}."]
    if laddered := [row for row in result.rows if row.ladder]:
        w, rungs = readable(laddered[0].w), ", ".join(map(str, laddered[0].ladder))
        notes.append(
            f"Each N holds on a ladder of larger sizes too. For W = {w} these are {rungs}."
        )
    first = 0 if len({row.measure for row in result.rows}) > 1 else 1
    rows = [
        (row.measure, row.w, row.n or f"none up to {result.max_n}", "" if row.s is None else row.s)
        for row in result.rows
    ]
    return Report(
        f"Least N with S(W) ≥ {readable(result.target)} by {result.title}",
        ("measure", "W", "least N", "S(W)")[first:],
        [row[first:] for row in rows],
        [*notes, *result.cautions],
    )


@serialize.register
def _least_rows_json(least: LeastRows) -> dict[str, Any]:
    rows = [row._asdict() | {"w": count_json(row.w)} for row in least.rows]
    return {
        "rows": rows,
        "max_n": least.max_n,
        "monotone": least.monotone,
        "method": least.method,
        "cautions": least.cautions,
    }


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
