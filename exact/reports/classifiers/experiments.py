"""The experiments: criteria ranked by their errors, and procedures compared."""

from dataclasses import asdict

from exact.classifiers import CRITERIA
from exact.classifiers.experiments.batches import Design
from exact.classifiers.experiments.effects import CONTRASTS, Effects
from exact.classifiers.experiments.ranking import Ranking
from exact.reports import serialize, tabulate
from exact.reports.brief import BriefReport
from exact.reports.classifiers import procedure_notes
from exact.reports.table import Report
from exact.results import Method
from exact.values import exact_text

_BASELINE = "1S, OFE"


@tabulate.register
def _ranking_table(ranking: Ranking, experiment: str = "") -> Report:
    rows = [
        (
            ranked.subject,
            ranked.rows,
            *(ranked.rmse[name].value if ranked.rmse else None for name in CRITERIA),
            ", ".join(ranked.best),
        )
        for ranked in (*ranking.by_subject, *ranking.pooled)
    ]
    title = f"Mean RMSE: {ranking.title}, {ranking.procedure}"
    return BriefReport(title, ("subject", "rows", *CRITERIA, "best"), rows, _ranking_notes(ranking))


@serialize.register
def _ranking_json(ranking: Ranking, experiment: str) -> dict[str, object]:
    rows = [
        {
            "subject": ranked.subject,
            "n": ranked.rows,
            "rmse": {name: ranked.rmse.get(name) for name in CRITERIA},
            "best": ranked.best,
            "perfect_runs": ranked.perfect,
        }
        for ranked in (*ranking.by_subject, *ranking.pooled)
    ]
    return _design_json(experiment, ranking.design) | {
        **ranking.procedure.settings(),
        "rows": rows,
        "method": ranking.procedure.sampled_method,
        "notes": _ranking_notes(ranking),
    }


@tabulate.register
def _effects_table(effects: Effects, experiment: str = "") -> Report:
    rows = [
        (each.criterion, each.rows, each.errors[_BASELINE].value, *each.differences.values())
        for each in effects.pooled
    ]
    title = f"True error of the pick: {effects.title}"
    columns = ("criterion", "rows", _BASELINE, *CONTRASTS)
    return BriefReport(title, columns, rows, _effects_notes(effects))


@serialize.register
def _effects_json(effects: Effects, experiment: str) -> dict[str, object]:
    rows = [
        {
            "criterion": effect.criterion,
            "subject": effect.subject,
            "n": effect.rows,
            "errors": effect.errors,
            "differences": effect.differences,
        }
        for effect in (*effects.by_subject, *effects.pooled)
    ]
    how = {"method": Method.SAMPLED_NUMERICAL, "notes": _effects_notes(effects)}
    return _design_json(experiment, effects.design) | {"rows": rows, **how}


def _ranking_notes(ranking: Ranking) -> list[str]:
    notes = [
        _design_note(ranking.design),
        "Best: the least mean, then those that a paired 95% interval cannot tell from it.",
    ]
    if perfect := sum(ranked.perfect for ranked in ranking.by_subject):
        notes.append(f"Training sets left out because their least error is 0: {perfect:,}.")
    return [*notes, *procedure_notes(ranking.procedure), *ranking.notes]


def _effects_notes(effects: Effects) -> list[str]:
    paired = "Differences are paired, with 95% intervals. Above 0, the first named is worse."
    return [_design_note(effects.design), paired, *procedure_notes(effects.procedures[-1])]


def _design_json(experiment: str, design: Design) -> dict[str, object]:
    fields = {"experiment": experiment, **asdict(design), "seed": exact_text(design.seed)}
    del fields["rows"]
    return fields


def _design_note(design: Design) -> str:
    return (
        f"Sampled: {design.sequences:,} sequences of candidates for each subject and size, with "
        f"{design.runs:,} training set{'s' * (design.runs > 1)} each. Errors are summed exactly."
    )
