"""A finished sweep, and its tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exact.grids.evaluation import PointResult
from exact.grids.points import Setting
from exact.grids.summaries import Leaders, MeasureSummary, leaders_of, summaries_of
from exact.measures import Measure
from exact.reports.table import Report, Reportable

_MOST_REASONS = 3
_MEANINGS = {
    "p_correct": "p_correct is the chance of picking the true model by the better score.",
    "p_best": "p_best is that chance with the best rule on the two scores.",
}
_METHOD = "Method: exact, over all datasets."
# The columns of the CSV. A Fraction marks those that are followed by NAME_approx.
_TIDY_COLUMNS = {
    "measure": "",
    "alpha": Fraction(0),
    "features": 0,
    "n": 0,
    "first": "",
    "second": "",
    "pr": Fraction(0),
    "shared": 0,
    "prior": Fraction(0),
    "status": "",
    "coherent": False,
    "regret": Fraction(0),
    "p_correct": Fraction(0),
    "p_best": Fraction(0),
    "witness_first": Fraction(0),
    "witness_second": Fraction(0),
    "witness_odds": Fraction(0),
    "reason": "",
}


@dataclass(frozen=True, repr=False)
class Sweep(Reportable):
    """Made by `sweep`. Points are in order of measure, models, pr, shared, prior and N."""

    points: tuple[PointResult, ...]

    @property
    def method(self) -> str:
        return "exact"

    @cached_property
    def measures(self) -> tuple[MeasureSummary, ...]:
        """How each measure does over the whole grid."""
        return summaries_of(self.points)

    @cached_property
    def leaders(self) -> tuple[Leaders, ...]:
        """Which measures do best, in each setting where all are done."""
        return leaders_of(self.points)

    @cached_property
    def varying(self) -> tuple[str, ...]:
        """The coordinates of a setting that take more than one value."""
        settings = [each.coordinates() for each in {point.setting for point in self.points}]
        return tuple(name for name in settings[0] if len({each[name] for each in settings}) > 1)

    @property
    def title(self) -> str:
        """What all points have in common."""
        setting = self.points[0].setting
        return setting.words([name for name in setting.coordinates() if name not in self.varying])

    def csv(self, digits: int | None = None) -> str:
        """Tidy CSV: a row for each point, and the same columns whatever the grid."""
        records = [_TIDY_COLUMNS, *map(_record, self.points)]
        rows = [[record.get(name) for name in _TIDY_COLUMNS] for record in records]
        # The first row only fixes each column's kind, even if no point has a value there.
        header, _, body = Report("", list(_TIDY_COLUMNS), rows).csv(digits).split("\n", 2)
        return f"{header}\n{body}"

    def report(self) -> Report:
        rows = [
            (str(point.measure), *self._place(point.setting), *_findings(point))
            for point in self.points
        ]
        columns = ["measure", *self.varying, "coherent", "regret", "p_correct", "p_best"]
        return self._table("Sweep", columns, rows)

    def measures_report(self) -> Report:
        columns = ["measure", "mean regret", "worst regret", "least regret in"]
        rows = [
            (
                *(str(each.measure), each.mean_regret, each.worst_regret, each.least_regret),
                *(each.mean_p_correct, each.most_correct),
            )
            for each in self.measures
        ]
        note = f"Over the {len(self.leaders):,} settings in which every measure is done."
        note += " A tie counts for all who share it."
        return self._table("Measures", [*columns, "mean p_correct", "most correct in"], rows, note)

    def witnesses_report(self) -> Report:
        columns = ["measure", "coherent in", *self.varying, "first score", "second score", "odds"]
        rows = []
        for each in self.measures:
            row: list[object] = [str(each.measure), f"{each.coherent} of {each.done}"]
            if each.smallest and (witness := each.smallest.witness):
                row += [*self._place(each.smallest.setting), *witness.scores, witness.odds]
            rows.append(row + [""] * (len(columns) - len(row)))
        note = "The grid's incoherent point with the fewest rows, and then the fewest parents."
        return self._table("Smallest witnesses", columns, rows, note)

    def leaders_report(self) -> Report:
        columns = [*self.varying, "least regret", "regret", "most correct", "p_correct"]
        rows = [
            (
                *self._place(each.setting),
                *(self._names(each.least_regret), each.regret),
                *(self._names(each.most_correct), each.p_correct),
            )
            for each in self.leaders
        ]
        return self._table("Leaders", columns, rows)

    def _place(self, setting: Setting) -> list[object]:
        coordinates = setting.coordinates()
        return ["" if coordinates[name] is None else coordinates[name] for name in self.varying]

    def _names(self, measures: Sequence[Measure]) -> str:
        return "all" if 1 < len(measures) == len(self.measures) else ", ".join(map(str, measures))

    def _table(
        self, name: str, columns: Sequence[str], rows: Sequence[Sequence[object]], *notes: str
    ) -> Report:
        counts = Counter(point.status for point in self.points)
        tally = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
        resumed = sum(point.resumed for point in self.points)
        tally += f" ({resumed:,} from the store)" * bool(resumed)
        reasons = dict.fromkeys(
            f"{point.status.capitalize()}: {point.reason}"
            for point in self.points
            if point.status != "done"
        )
        meanings = [words for term, words in _MEANINGS.items() if term in " ".join(columns)]
        under = [*notes, *meanings, f"Points: {tally}. {_METHOD}", *list(reasons)[:_MOST_REASONS]]
        return Report(f"{name}: {self.title}" if self.title else name, columns, rows, under)


def measure_coordinates(measure: Measure) -> dict[str, object]:
    """The measure by column name, with None for an option that it does not take."""
    options = {name: getattr(measure, name) for name in measure.options}
    return {"measure": measure.name, "alpha": None, "features": None, **options}


def point_fields(point: PointResult) -> dict[str, object]:
    """All of a point but its witness, by column name."""
    names = "status", "coherent", "regret", "p_correct", "p_best", "reason"
    values = {name: getattr(point, name) for name in names}
    return {**measure_coordinates(point.measure), **point.setting.coordinates(), **values}


def _record(point: PointResult) -> dict[str, object]:
    record = point_fields(point)
    if point.witness:
        record["witness_first"], record["witness_second"] = point.witness.scores
        record["witness_odds"] = point.witness.odds
    return record


def _findings(point: PointResult) -> tuple[object, ...]:
    if point.status != "done":
        return point.status, "", "", ""
    return point.coherent, point.regret, point.p_correct, point.p_best
