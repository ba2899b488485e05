"""Tables and JSON for the classifier results."""

import math
from dataclasses import replace

from exact.classifiers.learning.procedure import Procedure
from exact.reports.brief import BRIEF_DIGITS, BriefReport
from exact.reports.table import Report
from exact.values import Estimate, exact_text

RELATIVE_ERROR = "relative error"
RELATIVE_ERROR_NOTE = (
    "Relative model selection error: the pick's true error over the least true error; 1 is perfect."
)
MARGIN_NOTE = "± gives the longer side of an approximate 95% interval."


class CriteriaReport(BriefReport):
    """Estimates are written with a margin, unless digits are asked for."""

    def text(self, digits: int | None = None, most: int | None = None) -> str:
        rows = self.rows if digits else [list(map(_with_margin, row)) for row in self.rows]
        return Report.text(replace(self, rows=rows), digits or BRIEF_DIGITS, most)

    def csv(self, digits: int | None = None) -> str:
        """Files name the relative error as JSON does."""
        columns = ["rmse" if name == RELATIVE_ERROR else name for name in self.columns]
        return Report.csv(replace(self, columns=columns), digits)


def procedure_notes(procedure: Procedure) -> list[str]:
    notes = [f"Smoothing {exact_text(procedure.smoothing)}; BDe's prior is {procedure.prior}."]
    if procedure.penalty == "blanket":
        notes.append("CAIC and CMDL pay for the parameters of the whole Markov blanket.")
    if procedure.measures:
        notes.append("A measure scores every family on the whole training set.")
    if procedure.numerical:
        notes.append("ELR is numerical, and so is every figure that rests on its parameters.")
    return notes


def margin_text(estimate: Estimate) -> str:
    """The value to the place of the margin's second digit, and the margin rounded up.

    >>> margin_text(Estimate(0.24163, 0.2, 0.2931))
    '0.242 ± 0.052'
    """
    margin = max(estimate.value - estimate.lower, estimate.upper - estimate.value)
    if not 1e-9 < margin < 1e6:
        return f"{estimate.value:.4g} ± {margin:.2g}"
    places = max(0, 1 - math.floor(math.log10(margin)))
    return f"{estimate.value:.{places}f} ± {math.ceil(margin * 10**places) / 10**places:.{places}f}"


def _with_margin(entry: object) -> object:
    return margin_text(entry) if isinstance(entry, Estimate) else entry
