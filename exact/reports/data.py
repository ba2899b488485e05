"""A sample as a table."""

import re

from exact.data.datasets import Sample
from exact.reports import tabulate
from exact.reports.csv_files import csv_text, defused
from exact.reports.table import Report
from exact.runtime.budget import checkpoint
from exact.runtime.progress import track


@tabulate.register
def _(sample: Sample) -> Report:
    names = [variable.name for variable in sample.variables]
    states = [variable.states for variable in sample.variables]
    rows = [[own[at] for own, at in zip(states, row, strict=True)] for row in sample.rows]
    return Report(f"A sample of {len(sample):,} rows", names, rows, sample.notes)


def rows_text(sample: Sample) -> str:
    """The rows as CSV, under the variables' own names."""

    def field(label: str) -> str:
        is_number = re.fullmatch(r"[+-][0-9.]+", label)
        return csv_text([[label if is_number else defused(label)]])[:-1] or '""'

    fields = [list(map(field, variable.states)) for variable in sample.variables]
    lines = [",".join(field(variable.name) for variable in sample.variables)]
    for row in track(sample.rows, "rows"):
        checkpoint()
        lines.append(",".join(map(list.__getitem__, fields, row)))
    return "\n".join(lines) + "\n"
