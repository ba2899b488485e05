"""1S against 5CV and OFE against ELR, with the criterion held fixed.

Errors are compared, not RMSE, because the least error itself changes between OFE and ELR.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exact.classifiers.criteria.definitions import CRITERIA
from exact.classifiers.experiments.batches import Plan, run_batches
from exact.classifiers.experiments.subjects import Subject
from exact.classifiers.learning.fitting import FITS, one_of
from exact.classifiers.learning.procedure import SPLITS, Procedure
from exact.classifiers.selection.intervals import mean_estimate
from exact.reports.brief import BriefReport
from exact.reports.table import Report, Reportable
from exact.values import Estimate

DEFAULT_CRITERIA = ("BDe", "BV", "CE")
CONTRASTS = {
    "5CV - 1S (OFE)": ("5CV, OFE", "1S, OFE"),
    "5CV - 1S (ELR)": ("5CV, ELR", "1S, ELR"),
    "ELR - OFE (1S)": ("1S, ELR", "1S, OFE"),
    "ELR - OFE (5CV)": ("5CV, ELR", "5CV, OFE"),
}
_BASELINE = "1S, OFE"


@dataclass(frozen=True)
class Effect:
    """The true error of a criterion's picks under each procedure, and the paired differences."""

    criterion: str
    subject: str
    rows: int
    errors: Mapping[str, Estimate]
    differences: Mapping[str, Estimate]


@dataclass(frozen=True, repr=False)
class Effects(Reportable):
    """The table shows `pooled`, over all subjects. The JSON has `by_subject` too."""

    title: str
    plan: Plan
    procedures: tuple[Procedure, ...]
    by_subject: tuple[Effect, ...]
    pooled: tuple[Effect, ...]

    def report(self) -> Report:
        rows = [
            (
                effect.criterion,
                effect.rows,
                effect.errors[_BASELINE].value,
                *effect.differences.values(),
            )
            for effect in self.pooled
        ]
        title = f"True error of the pick: {self.title}"
        columns = ("criterion", "rows", _BASELINE, *CONTRASTS)
        return BriefReport(title, columns, rows, self._notes())

    def document(self) -> dict[str, Any]:
        rows = [
            {
                "criterion": effect.criterion,
                "subject": effect.subject,
                "n": effect.rows,
                "errors": effect.errors,
                "differences": effect.differences,
            }
            for effect in (*self.by_subject, *self.pooled)
        ]
        method = "sampled, numerical"
        return {**self.plan.document(), "rows": rows, "method": method, "notes": self._notes()}

    def _notes(self) -> list[str]:
        paired = "Differences are paired, with 95% intervals. Above 0, the first named is worse."
        return [self.plan.note(), paired, *self.procedures[-1].notes()]


def compare_procedures(
    title: str,
    subjects: Sequence[Subject],
    criteria: Sequence[str],
    settings: Mapping[str, Any],
    plan: Plan,
    **running: Any,
) -> Effects:
    """`settings` are those that the four procedures share. `running` goes to `run_batches`."""
    names = list(dict.fromkeys(one_of(name, CRITERIA, "criterion") for name in criteria))
    procedures = tuple(Procedure(fit, split, **settings) for fit in FITS for split in SPLITS)
    results = run_batches(subjects, procedures, plan, **running)

    def effect(name: str, label: str, among: Sequence[Subject], rows: int) -> Effect:
        errors = {
            str(way): [means["error"][name] for each in among for means in results[each, rows, way]]
            for way in procedures
        }
        differences = {
            contrast: mean_estimate(
                [a - b for a, b in zip(errors[one], errors[other], strict=True)]
            )
            for contrast, (one, other) in CONTRASTS.items()
        }
        means = {way: mean_estimate(values, 0.0, 1.0) for way, values in errors.items()}
        return Effect(name, label, rows, means, differences)

    cases = [(name, rows) for name in names for rows in plan.rows]
    by_subject = [effect(name, one.label, [one], rows) for name, rows in cases for one in subjects]
    pooled = [effect(name, "all", subjects, rows) for name, rows in cases]
    return Effects(title, plan, procedures, tuple(by_subject), tuple(pooled))
