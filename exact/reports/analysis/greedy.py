"""Where a greedy search ends."""

from typing import Any

from exact.analysis.greedy import GreedyRow, GreedySearch
from exact.reports import serialize, tabulate
from exact.reports.table import Report
from exact.results import readable


@tabulate.register
def _table(result: GreedySearch) -> Report:
    columns = ["true parents", "false parents", "probability"]
    notes = ["A row counts the truth's parents and the other features that the search ends with."]
    if runs := sorted({row.runs for row in result.rows if row.runs}):
        count = f"{runs[0]:,}" + (f" to {runs[-1]:,}" if len(runs) > 1 else "")
        notes.append(f"Sampled values come from {count} searches, with 99.9% intervals.")
    notes += result.cautions
    if result.target is not None:
        return _sizes_table(result, notes[1:])
    if len(result.rows) == 1:
        (row,) = result.rows
        alpha = "" if row.alpha is None else f", alpha = {readable(row.alpha)}"
        title = f"{result.title}; N = {row.n}, F = {readable(row.features)}{alpha}"
        notes.append(
            f"It ends at the true set with chance {readable(row.p_true)}. Method: {row.method}."
        )
        return Report(title, columns, row.outcomes, notes)
    width = 2 if result.rows[0].alpha is None else 3
    rows = [
        (*row[:width], *ending, ending[:2] == (result.truth.k, 0), row.method)
        for row in result.rows
        for ending in row.outcomes or [("", "", "")]
    ]
    return Report(
        result.title, [*("N", "F", "alpha")[:width], *columns, "true set", "method"], rows, notes
    )


def _sizes_table(result: GreedySearch, notes: list[str]) -> Report:
    width = 1 if result.rows[0].alpha is None else 2
    rows = [
        (
            *(row.features, row.alpha)[:width],
            *(("none", "") if row.n is None else (row.n, row.p_true)),
            ", ".join(map(str, row.ladder)),
            row.method,
        )
        for row in result.rows
    ]
    columns = [*("F", "alpha")[:width], "N", "chance of the true set", "also holds at", "method"]
    note = "N reaches the target where N − 1 is not known to. More rows may lower the chance again."
    return Report(
        f"{result.title}; target {readable(result.target)}", columns, rows, [note, *notes]
    )


@serialize.register
def _json(result: GreedySearch) -> dict[str, Any]:
    rows = list(map(_row_json, result.rows))
    return {"rows": rows, "method": result.method, "cautions": result.cautions}


def _row_json(row: GreedyRow) -> dict[str, Any]:
    return row._asdict() | {"outcomes": [ending._asdict() for ending in row.outcomes]}
