"""A sample as a table."""

from exact.data.datasets import Sample
from exact.reports import tabulate
from exact.reports.table import Report


@tabulate.register
def _(sample: Sample) -> Report:
    names = [variable.name for variable in sample.variables]
    states = [variable.states for variable in sample.variables]
    rows = [[own[at] for own, at in zip(states, row, strict=True)] for row in sample.rows]
    return Report(f"A sample of {len(sample):,} rows", names, rows, sample.notes)
