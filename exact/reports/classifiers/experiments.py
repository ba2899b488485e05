"""The experiments: criteria ranked by their errors, and procedures compared."""

from dataclasses import asdict

from exact.classifiers import CRITERIA
from exact.classifiers.experiments.batches import Design
from exact.classifiers.experiments.effects import Effects
from exact.classifiers.experiments.ranking import Ranking
from exact.reports import serialize, tabulate
from exact.reports.classifiers import (
    MARGIN_NOTE,
    RELATIVE_ERROR_NOTE,
    CriteriaReport,
    procedure_notes,
)
from exact.reports.table import Report
from exact.values import exact_text


@tabulate.register
def _ranking_table(ranking: Ranking, experiment: str = "") -> Report:
    rows = [
        (
            ranked.subject,
            ranked.rows,
            *map(ranked.rmse.get, CRITERIA),
            ", ".join(ranked.best),
        )
        for ranked in (*ranking.by_subject, *ranking.pooled)
    ]
    title = f"Mean relative model selection error: {ranking.title}, {ranking.procedure}"
    notes = RELATIVE_ERROR_NOTE, MARGIN_NOTE, *_ranking_notes(ranking)
    return CriteriaReport(title, ("subject", "rows", *CRITERIA, "best"), rows, notes)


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
        "cautions": ranking.notes,
    }


@tabulate.register
def _effects_table(effects: Effects, experiment: str = "") -> Report:
    baseline = str(effects.procedures[0])
    rows = [
        (each.criterion, each.subject, each.rows, each.errors[baseline], *each.differences.values())
        for each in (*effects.by_subject, *effects.pooled)
    ]
    title = f"True error of the pick: {effects.title}"
    columns = ("criterion", "subject", "rows", baseline, *effects.pooled[0].differences)
    return CriteriaReport(title, columns, rows, (*_effects_notes(effects), MARGIN_NOTE))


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
    how = {"method": effects.procedures[-1].sampled_method, "notes": _effects_notes(effects)}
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
