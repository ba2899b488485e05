"""Mean RMSE by criterion, for each subject and size, and which criteria win there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exact.classifiers.experiments.batches import Design, Means, run_batches
from exact.classifiers.experiments.subjects import Subject
from exact.classifiers.learning.procedure import CRITERIA, Procedure
from exact.classifiers.selection.intervals import mean_estimate
from exact.results import Result
from exact.values import Estimate


@dataclass(frozen=True)
class RankedCriteria:
    """`best` starts with the least mean RMSE. The others in it are not shown to be worse.

    If every training set was `perfect`, with a least error of 0, `rmse` and `best` are empty.
    """

    subject: str
    rows: int
    rmse: Mapping[str, Estimate]
    best: tuple[str, ...]
    perfect: int

    @staticmethod
    def of(subject: str, rows: int, sequences: Sequence[Means]) -> "RankedCriteria":
        perfect = sum(means["perfect"] for means in sequences)
        ratios = [means["rmse"] for means in sequences if means["rmse"] is not None]
        if not ratios:
            return RankedCriteria(subject, rows, {}, (), perfect)
        rmse = {name: mean_estimate([own[name] for own in ratios], 1.0) for name in CRITERIA}
        order = sorted(CRITERIA, key=lambda name: rmse[name].value)
        best = (
            name
            for name in order
            if mean_estimate([own[name] - own[order[0]] for own in ratios]).lower <= 0
        )
        return RankedCriteria(subject, rows, rmse, tuple(best), perfect)


@dataclass(frozen=True, repr=False)
class Ranking(Result):
    """`pooled` has one entry per size over all subjects, where those are comparable."""

    title: str
    design: Design
    procedure: Procedure
    by_subject: tuple[RankedCriteria, ...]
    pooled: tuple[RankedCriteria, ...]
    notes: tuple[str, ...]


def rank_criteria(
    title: str,
    subjects: Sequence[Subject],
    procedure: Procedure,
    design: Design,
    *,
    pool: bool = False,
    notes: Sequence[str] = (),
    **running: Any,
) -> Ranking:
    """`running` goes to `run_batches`."""
    results = run_batches(subjects, [procedure], design, **running)
    by_subject = [
        RankedCriteria.of(subject.label, rows, sequences)
        for (subject, rows, _), sequences in results.items()
    ]
    pooled = [
        RankedCriteria.of(
            "all", rows, [m for each in subjects for m in results[each, rows, procedure]]
        )
        for rows in (design.rows if pool else ())
    ]
    return Ranking(title, design, procedure, tuple(by_subject), tuple(pooled), tuple(notes))
