"""Scores of tables, as tables and as JSON."""

import re
from collections.abc import Sequence
from typing import Any

from exact.data.variables import listed
from exact.oracle.scores import Comparison, Score, ScoresByAlpha
from exact.reports import serialize, tabulate
from exact.reports.table import Report
from exact.values import Enclosure

_MOST_LEFT_OUT_SHOWN = 5
_OPPOSITE = {"better": "worse", "worse": "better", "tied": "tied"}


@tabulate.register
def _(score: Score) -> Report:
    rows = [_row(family) for family in score.families]
    if len(rows) > 1:
        rows.append([f"DAG{_without(score)}" if score.left_out else "whole DAG", *_row(score)[1:]])
    return _scores_report([score], rows)


@tabulate.register
def _(comparison: Comparison) -> Report:
    scores = [comparison.first, comparison.second]
    return _scores_report(scores, list(map(_row, scores)), _verdict(comparison))


@serialize.register
def _(score: Score) -> dict[str, Any]:
    return {
        "value": score.value,
        "log": score.log,
        "measure": score.measure.name,
        "structure": str(score.structure),
        "unit": score.unit,
        "prior": score.prior,
        "better": score.better,
        "method": score.method,
        "families": [
            {"child": child, "parents": parents, "value": each.value, "log": each.log}
            for each in score.families
            for child, parents in each.structure.items()
        ],
        "left_out": score.left_out,
        "rows": score.rows,
        "states": score.states,
        "cautions": score.cautions,
    }


@serialize.register
def _(comparison: Comparison) -> dict[str, Any]:
    outcome = {"verdict": comparison.verdict, "difference": comparison.difference}
    return {**serialize(comparison.first), "against": serialize(comparison.second), **outcome}


@tabulate.register
def _(result: ScoresByAlpha) -> Report:
    rows: list[list[object]] = []
    for each in result.by_alpha:
        if isinstance(each, Score):
            scores = [each]
            rows.append([each.measure.alpha, *_row(each)])
        else:
            scores = [each.first, each.second]
            for score, verdict in zip(scores, (each.verdict, _OPPOSITE[each.verdict]), strict=True):
                rows.append([score.measure.alpha, *_row(score), verdict])
    return _scores_report(scores, rows, by_alpha=True)


@serialize.register
def _(result: ScoresByAlpha) -> dict[str, Any]:
    firsts = [each if isinstance(each, Score) else each.first for each in result.by_alpha]
    pairs = zip(firsts, result.by_alpha, strict=True)
    rows = [{"alpha": first.measure.alpha, **serialize(each)} for first, each in pairs]
    return {"by_alpha": rows, "rows": firsts[0].rows, "cautions": firsts[0].cautions}


def _row(score: Score) -> list[object]:
    logs = [score.log] if score.measure.is_product else []
    return [str(score.structure), score.value, *logs]


def _without(score: Score) -> str:
    return f" without {listed(score.left_out, _MOST_LEFT_OUT_SHOWN)}" if score.left_out else ""


def _verdict(comparison: Comparison) -> str:
    words = "exactly tied with" if comparison.verdict == "tied" else f"{comparison.verdict} than"
    first, second = (str(each.structure) for each in (comparison.first, comparison.second))
    return f"{first} is {words} {second}."


def _scores_report(
    scores: Sequence[Score], rows: list[list[object]], *findings: str, by_alpha: bool = False
) -> Report:
    first = scores[0]
    sizes = {name: len(states) for score in scores for name, states in score.states.items()}
    enclosed = any(isinstance(entry, Enclosure) for row in rows for entry in row)
    method = "exact logarithm, certified score" if enclosed else "exact"
    columns = (
        ["structure", "score", "ln score"] if first.measure.is_product else ["structure", "score"]
    )
    title, prior = str(first.measure), first.prior
    if by_alpha:
        columns = ["alpha", *columns, "verdict"][: len(rows[0])]
        title, prior = first.measure.name, re.sub(r" with α = [\d/]+", "", prior)
    return Report(
        f"{title} on {first.rows:,} {'row' if first.rows == 1 else 'rows'}{_without(first)}",
        columns,
        rows,
        [
            *findings,
            f"Unit: {first.unit}; {first.better} is better. Prior: {prior}.",
            f"States: {', '.join(f'{name} {size:,}' for name, size in sizes.items())}.",
            *dict.fromkeys(caution for score in scores for caution in score.cautions),
            f"Method: {method}.",
        ],
    )
