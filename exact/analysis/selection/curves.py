"""Many selections side by side, as in the two figures of Helman (2005)."""

from collections.abc import Iterable
from dataclasses import dataclass

from exact.analysis.selection.select import Selection
from exact.errors import InputError
from exact.reports.table import Report, Reportable


@dataclass(frozen=True, repr=False)
class SelectionCurves(Reportable):
    """Made by `selection_curves`."""

    selections: tuple[Selection, ...]

    def panels(self) -> dict[str, list[Selection]]:
        """The selections that differ only in N, under what they have in common."""
        panels: dict[str, list[Selection]] = {}
        for selection in self.selections:
            panels.setdefault(selection.setting, []).append(selection)
        return panels

    def report(self) -> Report:
        reports = [(each.setting, each.n, each.report()) for each in self.selections]
        return Report(
            "Selection curves",
            ("setting", "N", *reports[0][2].columns),
            [(setting, n, *row) for setting, n, report in reports for row in report.rows],
            reports[0][2].notes,
        )


def selection_curves(selections: Iterable[Selection]) -> SelectionCurves:
    """Results of `select`, to draw with a panel for each setting and a curve for each N."""
    listed = tuple(selections)
    if not listed or not all(isinstance(each, Selection) for each in listed):
        raise InputError("selection_curves takes one or more results of select")
    if len({each.q is None for each in listed}) > 1:
        raise InputError("give q to every selection, to draw PSelect, or to none, to draw S")
    return SelectionCurves(listed)
