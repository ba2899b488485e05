"""Sampled counts, ratios and selection probabilities."""

from typing import Any

from exact.reports import serialize, tabulate
from exact.reports.table import Report
from exact.results import readable
from exact.sampling.intervals import proportion
from exact.sampling.simulation.samples import (
    Sampled,
    SampledComparison,
    SampledJoint,
    SampledSelection,
)

_COUNTS = ("truth", "rival", "count", "probability")


@tabulate.register
def _joint_table(drawn: SampledJoint) -> Report:
    return Report(drawn.experiment.title(), _COUNTS, _counts(drawn), [_note(drawn)])


@serialize.register
def _joint_json(drawn: SampledJoint) -> dict[str, Any]:
    rows = [dict(zip(_COUNTS, row, strict=True)) for row in _counts(drawn)]
    return {"counts": rows, **_settings(drawn)}


@tabulate.register
def _comparison_table(pair: SampledComparison) -> Report:
    rows, notes = pair.rows(), [_note(pair.first, " with each truth")]
    if not any(any(row.hits) for row in rows):
        notes.append("No run gave this pair of scores: it is rare or impossible.")
    columns = ("first score", "second score", "first ratio", "second ratio", "odds")
    return Report(
        pair.first.experiment.title("first", "second"),
        (*columns, "hits, first true", "hits, second true"),
        [(*row.scores, *row.ratios, row.odds, *row.hits) for row in rows],
        notes,
    )


@serialize.register
def _comparison_json(pair: SampledComparison) -> dict[str, Any]:
    return {"rows": [vars(row) for row in pair.rows()], **_settings(pair.first)}


@tabulate.register
def _selection_table(contests: SampledSelection) -> Report:
    rows = [(row.w, row.wins, row.s) for row in contests.rows]
    notes = [_note(contests, " for each W")]
    return Report(contests.experiment.title(), ("W", "wins", "S(W)"), rows, notes)


@serialize.register
def _selection_json(contests: SampledSelection) -> dict[str, Any]:
    rows = [{"w": str(row.w), "s": row.s, "wins": row.wins} for row in contests.rows]
    return {"rows": rows, **_settings(contests)}


def _counts(drawn: SampledJoint) -> list[tuple[object, ...]]:
    distinct = set(drawn.counts.values())
    shares = {hits: proportion(hits, drawn.runs, drawn.confidence) for hits in distinct}
    return [(*pair, hits, shares[hits]) for pair, hits in drawn.counts.items()]


def _settings(drawn: Sampled) -> dict[str, Any]:
    return {name: getattr(drawn, name) for name in ("runs", "seed", "confidence", "method")}


def _note(drawn: Sampled, each: str = "") -> str:
    return (
        f"Sampled: {drawn.runs:,} runs{each}, seed {drawn.seed}. Each interval holds its true "
        f"value at least {readable(drawn.confidence * 100, 15)}% of the time."
    )
