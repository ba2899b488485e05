"""One sample: each criterion along the candidates, beside their true errors."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.classifiers.criteria.definitions import CRITERIA
from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.contest import Contest, Referee
from exact.data.datasets import Sample
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.reports.brief import BRIEF_DIGITS, BriefReport, as_reported
from exact.reports.table import Report, Reportable, readable
from exact.runtime.budget import job
from exact.values import Value

_FREE_OF_ELR = ("BDe", "BV")


@dataclass(frozen=True, repr=False)
class Curves(Reportable):
    """`scores`, `picks` and `rmse` are keyed by criterion. Figures that rest on ELR are floats.

    Where the least error is 0, RMSE is infinite if the pick errs, and None if it does not.
    """

    contest: Contest
    sample: Sample
    errors: tuple[Fraction | float, ...]
    scores: Mapping[str, tuple[Value | float, ...]]
    picks: Mapping[str, tuple[int, ...]]
    rmse: Mapping[str, Fraction | float | None]

    @property
    def method(self) -> str:
        return "numerical" if self.contest.procedure.numerical else "exact"

    def report(self) -> Report:
        contest = self.contest
        rows = [
            (*label, self.errors[at], *(self.scores[name][at] for name in CRITERIA))
            for at, label in enumerate(contest.labels())
        ]
        verdicts = [
            f"{name} picks {', '.join(map(str, self.picks[name]))}: "
            f"RMSE {readable(self.rmse[name], BRIEF_DIGITS)}"
            for name in CRITERIA
        ]
        title = f"Criteria for {contest.class_name}, {len(self.sample):,} rows, {contest.procedure}"
        columns = ("structure", "change", "blanket size", "true error", *CRITERIA)
        return BriefReport(title, columns, rows, (*verdicts, *self._notes()))

    def document(self) -> dict[str, Any]:
        criteria = [
            {
                "criterion": name,
                "scores": list(map(as_reported, self.scores[name])),
                "picks": self.picks[name],
                "rmse": as_reported(self.rmse[name]),
            }
            for name in CRITERIA
        ]
        return self.contest.document() | {
            "n": len(self.sample),
            "errors": list(map(as_reported, self.errors)),
            "criteria": criteria,
            "method": self.method,
            "notes": self._notes(),
        }

    def _notes(self) -> list[str]:
        notes = [] if self.contest.procedure.numerical else ["Exact, ties included."]
        if min(self.errors) == 0:
            notes.append("The least error is 0, so RMSE is infinite or undefined.")
        procedure, network = self.contest.procedure, self.contest.network
        return [*notes, *procedure.notes(), *network.notes, *self.sample.notes]


@job()
def criteria_curves(
    network: Network,
    class_name: str,
    sample: Sample,
    structures: Sequence[Structure] | None = None,
    procedure: Procedure | None = None,
) -> Curves:
    """Score each candidate on the sample. They default to `structure_sequence`'s."""
    contest = Contest.of(network, class_name, structures, procedure)
    sample.require_variables(network.structure.variables)
    scores, judgement = Referee(contest).judge(sample.rows)
    numerical, lowest = contest.procedure.numerical, min(judgement.errors)

    def curve(name: str) -> tuple[Value | float, ...]:
        if numerical and name not in _FREE_OF_ELR:
            return tuple(float(score.enclosure) for score in scores[name])
        return tuple(score.exact() for score in scores[name])

    def ratio(error: Fraction) -> Fraction | float | None:
        if lowest == 0:
            return math.inf if error else None
        return float(error / lowest) if numerical else error / lowest

    return Curves(
        contest,
        sample,
        tuple(map(float, judgement.errors)) if numerical else judgement.errors,
        {name: curve(name) for name in CRITERIA},
        dict(zip(CRITERIA, judgement.picks, strict=True)),
        dict(zip(CRITERIA, map(ratio, judgement.picked_errors()), strict=True)),
    )
