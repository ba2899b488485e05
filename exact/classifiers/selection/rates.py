"""How well each criterion selects, over the training sets of one size."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from exact.classifiers.criteria.definitions import CRITERIA
from exact.classifiers.selection.contest import Contest
from exact.reports.brief import BRIEF_DIGITS, BriefReport
from exact.reports.table import Report, Reportable, readable
from exact.values import Estimate

Mean: TypeAlias = Fraction | Estimate


@dataclass(frozen=True, repr=False)
class Selection(Reportable):
    """Expectations by criterion: Fractions if every training set was counted, else Estimates.

    RMSE has no value where the least error is 0. So `rmse` is its mean over the other training
    sets, and `perfect` is the share left out. Everything else is over all training sets.
    """

    contest: Contest
    rows: int
    method: str
    cases: int
    rmse: Mapping[str, Mean | None]
    picked_error: Mapping[str, Mean]
    picks: Mapping[str, tuple[Mean, ...]]
    errors: tuple[Mean, ...]
    least_error: Mean
    perfect: Fraction

    def report(self) -> Report:
        """One row per criterion. The notes list the candidates."""
        contest = self.contest
        numbers = range(len(contest.structures))
        rows = [
            (name, self.rmse[name], *map(_centre, (self.picked_error[name], *self.picks[name])))
            for name in CRITERIA
        ]
        candidates = [
            f"Structure {number}: blanket size {size}, "
            f"mean error {readable(_centre(error), BRIEF_DIGITS)}"
            + (f"; {change}" if change else "")
            for (number, change, size), error in zip(contest.labels(), self.errors, strict=True)
        ]
        title = f"Selection for {contest.class_name}, {self.rows:,} rows, {contest.procedure}"
        columns = ("criterion", "RMSE", "error", *(f"P({number})" for number in numbers))
        return BriefReport(title, columns, rows, (*candidates, *self._notes()))

    def document(self) -> dict[str, Any]:
        criteria = [
            {
                "criterion": name,
                "rmse": self.rmse[name],
                "error": self.picked_error[name],
                "picks": self.picks[name],
            }
            for name in CRITERIA
        ]
        return self.contest.document() | {
            "n": self.rows,
            "patterns" if self.method == "exact" else "runs": self.cases,
            "errors": self.errors,
            "least_error": self.least_error,
            "perfect": self.perfect,
            "criteria": criteria,
            "method": self.method,
            "notes": self._notes(),
        }

    def _notes(self) -> list[str]:
        how = f"Sampled: {self.cases:,} training sets, with approximate 95% intervals."
        if self.method == "exact":
            how = f"Exact: every training set, by its count pattern ({self.cases:,} in all)."
        notes = [f"P(i) is the chance of picking structure i. {how}"]
        if self.perfect:
            share = readable(self.perfect, BRIEF_DIGITS)
            notes.append(
                f"RMSE leaves out the training sets whose least error is 0: {share} of all."
            )
        return [*notes, *self.contest.procedure.notes(), *self.contest.network.notes]


def _centre(mean: Mean) -> Fraction | float:
    return mean.value if isinstance(mean, Estimate) else mean
