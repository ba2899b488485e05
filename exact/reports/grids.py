"""A sweep's tables and its JSON."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from exact.analysis.coherence.comparisons import EQUAL_PRIOR
from exact.grids.evaluation import PointResult
from exact.grids.points import Setting
from exact.grids.results import Sweep
from exact.measures import Measure
from exact.models import Model
from exact.reports import itemize, serialize, tabulate
from exact.reports.table import Report
from exact.results import readable
from exact.values import exact_text
from exact.values.symbolic import numeric

_Layout: TypeAlias = tuple[str, list[str], list[list[object]], list[str]]

_MOST_REASONS = 3
_MEANINGS = {
    "p_correct": "p_correct is the chance of picking the true model by the better score.",
    "p_best": "p_best is that chance with the best rule on the two scores.",
}
_WITNESS = ("witness_first", "witness_second", "witness_odds")
_EXACT = {"alpha", "pr", "prior", "regret", "p_correct", "p_best", *_WITNESS}


class _TidyReport(Report):
    """Has the same columns whatever the grid, even where no point has a value."""

    def is_exact(self, column: int) -> bool:
        return self.columns[column] in _EXACT


@itemize.register
def _tidy(sweep: Sweep) -> Report:
    records = list(map(_record, sweep.points))
    return _TidyReport("Sweep", list(records[0]), [list(each.values()) for each in records])


@tabulate.register
def _table(sweep: Sweep, view: str = "points") -> Report:
    if view == "tidy":
        return _tidy(sweep)
    name, columns, rows, notes = _VIEWS[view](sweep, varying(sweep))
    counts = Counter(point.status for point in sweep.points)
    tally = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
    if resumed := sum(point.resumed for point in sweep.points):
        tally += f" ({resumed:,} from the store)"
    undone = (point for point in sweep.points if point.status != "done")
    reasons = dict.fromkeys(f"{point.status.capitalize()}: {point.reason}" for point in undone)
    notes += [words for term, words in _MEANINGS.items() if term in " ".join(columns)]
    notes += [f"Points: {tally}. Method: exact, over all datasets.", *list(reasons)[:_MOST_REASONS]]
    return Report(": ".join(filter(None, [name, common_words(sweep)])), columns, rows, notes)


@serialize.register
def _json(sweep: Sweep, _view: str = "points") -> dict[str, Any]:
    summaries = [
        vars(each) | _options(each.measure) | {"smallest": each.smallest and _point(each.smallest)}
        for each in sweep.measures
    ]
    leaders = [
        {
            **_coordinates(each.setting),
            "least_regret": list(map(_options, each.least_regret)),
            "regret": each.regret,
            "most_correct": list(map(_options, each.most_correct)),
            "p_correct": each.p_correct,
        }
        for each in sweep.leaders
    ]
    points = list(map(_point, sweep.points))
    return {"points": points, "measures": summaries, "leaders": leaders, "method": sweep.method}


def varying(sweep: Sweep) -> list[str]:
    """The coordinates of a setting that take more than one value."""
    settings = list(map(_coordinates, {point.setting for point in sweep.points}))
    return [name for name in settings[0] if len({each[name] for each in settings}) > 1]


def common_words(sweep: Sweep) -> str:
    """What all points have in common."""
    setting, names = sweep.points[0].setting, varying(sweep)
    return setting_words(setting, [name for name in _coordinates(setting) if name not in names])


def setting_words(setting: Setting, names: Iterable[str]) -> str:
    """These coordinates for a title, without those that are at their defaults."""
    values, defaults = _coordinates(setting), {"shared": 0, "prior": EQUAL_PRIOR}
    phrases = {name: f"{name} = {readable(value)}" for name, value in values.items()}
    phrases["n"] = f"N = {setting.n}"
    for name, model in (("first", setting.first), ("second", setting.second)):
        phrases[name] = f"{name}: k = {model.k}" if _is_k(model, setting) else f"{name}: {model}"
    return "; ".join(phrases[name] for name in names if values[name] != defaults.get(name))


def _points(sweep: Sweep, names: list[str]) -> _Layout:
    rows = []
    for point in sweep.points:
        values: list[object] = [point.coherent, point.regret, point.p_correct, point.p_best]
        if point.status != "done":
            values = [point.status, "", "", ""]
        rows.append([str(point.measure), *_place(point.setting, names), *values])
    return "Sweep", ["measure", *names, "coherent", "regret", "p_correct", "p_best"], rows, []


def _measures(sweep: Sweep, _: list[str]) -> _Layout:
    columns = ["measure", "mean regret", "worst regret", "least regret in"]
    fields = ("mean_regret", "worst_regret", "least_regret", "mean_p_correct", "most_correct")
    rows = [[str(each.measure), *(getattr(each, f) for f in fields)] for each in sweep.measures]
    note = f"Over the {len(sweep.leaders):,} settings in which every measure is done."
    note += " A tie counts for all who share it."
    return "Measures", [*columns, "mean p_correct", "most correct in"], rows, [note]


def _witnesses(sweep: Sweep, names: list[str]) -> _Layout:
    columns = ["measure", "coherent in", *names, "first score", "second score", "odds"]
    rows = []
    for each in sweep.measures:
        row: list[object] = [str(each.measure), f"{each.coherent} of {each.done}"]
        if each.smallest and (witness := each.smallest.witness):
            row += [*_place(each.smallest.setting, names), *witness.scores, witness.odds]
        rows.append(row + [""] * (len(columns) - len(row)))
    note = "The grid's incoherent point with the fewest rows, and then the fewest parents."
    return "Smallest witnesses", columns, rows, [note]


def _leaders(sweep: Sweep, names: list[str]) -> _Layout:
    def listed(measures: Sequence[Measure]) -> str:
        return "all" if 1 < len(measures) == len(sweep.measures) else ", ".join(map(str, measures))

    rows = [
        [
            *_place(each.setting, names),
            *(listed(each.least_regret), each.regret, listed(each.most_correct), each.p_correct),
        ]
        for each in sweep.leaders
    ]
    return "Leaders", [*names, "least regret", "regret", "most correct", "p_correct"], rows, []


_VIEWS = {"points": _points, "measures": _measures, "witnesses": _witnesses, "leaders": _leaders}


def _coordinates(setting: Setting) -> dict[str, object]:
    """The setting by column name, with each model written as on the command line."""

    def written(model: Model) -> str:
        if model.pr is not None:
            return str(model.k if _is_k(model, setting) else model)
        thetas = ",".join(exact_text(numeric(model.theta(cell))) for cell in range(model.cells))
        return thetas if model.k else f"{thetas},"

    models = {"first": written(setting.first), "second": written(setting.second)}
    rest = {"pr": setting.pr, "shared": setting.shared, "prior": setting.prior}
    return {"n": setting.n, **models, **rest}


def _is_k(model: Model, setting: Setting) -> bool:
    """Whether k and the setting's pr say all about the model."""
    return model.pr is not None and setting.pr is not None


def _place(setting: Setting, names: Iterable[str]) -> list[object]:
    values = _coordinates(setting)
    return ["" if values[name] is None else values[name] for name in names]


def _options(measure: Measure) -> dict[str, object]:
    """The measure by column name, with None for an option that it does not take."""
    options = {name: getattr(measure, name) for name in measure.options}
    return {"measure": measure.name, "alpha": None, "features": None, **options}


def _fields(point: PointResult) -> dict[str, object]:
    names = "status", "coherent", "regret", "p_correct", "p_best"
    values = {name: getattr(point, name) for name in names}
    return {**_options(point.measure), **_coordinates(point.setting), **values}


def _point(point: PointResult) -> dict[str, object]:
    witness = point.witness and vars(point.witness)
    return _fields(point) | {"reason": point.reason, "witness": witness, "resumed": point.resumed}


def _record(point: PointResult) -> dict[str, object]:
    witness = (*point.witness.scores, point.witness.odds) if point.witness else (None,) * 3
    return _fields(point) | dict(zip(_WITNESS, witness, strict=True)) | {"reason": point.reason}
