"""How this package's figures are shown."""

from exact.reports.json_values import value_json
from exact.reports.table import Report

BRIEF_DIGITS = 4


class BriefReport(Report):
    """A table with so many columns that it shows few digits, unless more are asked for."""

    usual_digits = BRIEF_DIGITS


def as_reported(figure: object) -> object:
    """A float as a V without an exact part. Left alone, it would become a bare JSON number."""
    return value_json(figure) if isinstance(figure, float) else figure
