"""Mean RMSE by criterion, for each subject and size, and which criteria win there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exact.classifiers.criteria.definitions import CRITERIA
from exact.classifiers.experiments.batches import Means, Plan, run_batches
from exact.classifiers.experiments.subjects import Subject
from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.intervals import mean_estimate
from exact.reports.brief import BriefReport
from exact.reports.table import Report, Reportable
from exact.values import Estimate


@dataclass(frozen=True)
class Standing:
    """`best` starts with the least mean RMSE. The others in it are not shown to be worse.

    If every training set was `perfect`, with a least error of 0, `rmse` and `best` are empty.
    """

    subject: str
    rows: int
    rmse: Mapping[str, Estimate]
    best: tuple[str, ...]
    perfect: int

    @staticmethod
    def of(subject: str, rows: int, sequences: Sequence[Means]) -> "Standing":
        perfect = sum(means["perfect"] for means in sequences)
        ratios = [means["rmse"] for means in sequences if means["rmse"] is not None]
        if not ratios:
            return Standing(subject, rows, {}, (), perfect)
        rmse = {name: mean_estimate([own[name] for own in ratios], 1.0) for name in CRITERIA}
        order = sorted(CRITERIA, key=lambda name: rmse[name].value)
        best = (
            name
            for name in order
            if mean_estimate([own[name] - own[order[0]] for own in ratios]).lower <= 0
        )
        return Standing(subject, rows, rmse, tuple(best), perfect)


@dataclass(frozen=True, repr=False)
class Ranking(Reportable):
    """`pooled` has one standing per size over all subjects, where those are comparable."""

    title: str
    plan: Plan
    procedure: Procedure
    standings: tuple[Standing, ...]
    pooled: tuple[Standing, ...]
    notes: tuple[str, ...]

    def report(self) -> Report:
        rows = [
            (
                standing.subject,
                standing.rows,
                *(standing.rmse[name].value if standing.rmse else None for name in CRITERIA),
                ", ".join(standing.best),
            )
            for standing in (*self.standings, *self.pooled)
        ]
        title = f"Mean RMSE: {self.title}, {self.procedure}"
        return BriefReport(title, ("subject", "rows", *CRITERIA, "best"), rows, self._notes())

    def document(self) -> dict[str, Any]:
        rows = [
            {
                "subject": standing.subject,
                "n": standing.rows,
                "rmse": {name: standing.rmse.get(name) for name in CRITERIA},
                "best": standing.best,
                "perfect_runs": standing.perfect,
            }
            for standing in (*self.standings, *self.pooled)
        ]
        return {
            **self.plan.document(),
            **self.procedure.settings(),
            "rows": rows,
            "method": "sampled, numerical" if self.procedure.numerical else "sampled",
            "notes": self._notes(),
        }

    def _notes(self) -> list[str]:
        notes = [
            self.plan.note(),
            "Best: the least mean, then those that a paired 95% interval cannot tell from it.",
        ]
        if perfect := sum(standing.perfect for standing in self.standings):
            notes.append(f"Training sets left out because their least error is 0: {perfect:,}.")
        return [*notes, *self.procedure.notes(), *self.notes]


def rank_criteria(
    title: str,
    subjects: Sequence[Subject],
    procedure: Procedure,
    plan: Plan,
    *,
    pool: bool = False,
    notes: Sequence[str] = (),
    **running: Any,
) -> Ranking:
    """`running` goes to `run_batches`."""
    results = run_batches(subjects, [procedure], plan, **running)
    standings = [
        Standing.of(subject.label, rows, sequences)
        for (subject, rows, _), sequences in results.items()
    ]
    pooled = [
        Standing.of("all", rows, [m for each in subjects for m in results[each, rows, procedure]])
        for rows in (plan.rows if pool else ())
    ]
    return Ranking(title, plan, procedure, tuple(standings), tuple(pooled), tuple(notes))
