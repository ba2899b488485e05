"""Distributions, joint distributions and patterns."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, TypeAlias

from exact.analysis.distributions.joints import Joint, JointRow
from exact.analysis.distributions.marginals import Distribution, DistributionBounds
from exact.analysis.distributions.pattern_tables import PatternTable
from exact.engine.helman import Pattern
from exact.reports import serialize, tabulate
from exact.reports.analysis.wording import footnote
from exact.reports.table import Report
from exact.results import readable
from exact.values import exact_text
from exact.values.algebra.polynomials import is_expression

_Answers: TypeAlias = Sequence[tuple[object, object]]


@tabulate.register
def _distribution_table(
    result: Distribution, below: _Answers = (), quantiles: _Answers = ()
) -> Report:
    notes = [
        f"Mean: {readable(result.mean)}. Variance: {readable(result.variance)}.",
        *(f"{asked}: {readable(answer)}." for asked, answer in _asked(below, quantiles)),
        *result.cautions,
        footnote(result.measure, result.method),
    ]
    return Report(
        f"Distribution of {result.title}", ("score", "probability"), list(result.items()), notes
    )


@serialize.register
def _distribution_json(result: Distribution, *answers: _Answers) -> dict[str, Any]:
    rows = [{"score": score, "probability": chance} for score, chance in result.items()]
    moments = {"mean": result.mean, "variance": result.variance}
    return _bounds_json(result, *answers) | {"distribution": rows, **moments}


@tabulate.register
def _bounds_table(
    result: DistributionBounds, below: _Answers = (), quantiles: _Answers = ()
) -> Report:
    notes = [*result.cautions, f"Each value lies between proved bounds. Method: {result.method}."]
    if result.measure.is_product and quantiles:
        notes.insert(0, "A quantile is that of the score's natural logarithm.")
    return Report(
        f"Distribution of {result.title}", ("quantity", "value"), _asked(below, quantiles), notes
    )


@serialize.register(DistributionBounds)
def _bounds_json(
    result: Distribution | DistributionBounds, below: _Answers = (), quantiles: _Answers = ()
) -> dict[str, Any]:
    of_logarithm = isinstance(result, DistributionBounds) and result.measure.is_product
    return dict.fromkeys(("distribution", "mean", "variance")) | {
        "cumulative": [{"score": score, "probability": chance} for score, chance in below],
        "quantiles": [{"level": p, "score": v, "logarithm": of_logarithm} for p, v in quantiles],
        "cautions": result.cautions,
        "method": result.method,
    }


def _asked(below: _Answers, quantiles: _Answers) -> list[tuple[str, object]]:
    chances = [(f"P(score ≤ {readable(score)})", chance) for score, chance in below]
    return chances + [(f"Quantile at {readable(level)}", score) for level, score in quantiles]


@tabulate.register
def _joint_table(result: Joint) -> Report:
    title, note = f"Joint distribution of {result.title}", footnote(result.measure, result.method)
    return Report(title, JointRow._fields, list(iter(result)), [note])


@serialize.register
def _joint_json(result: Joint) -> dict[str, Any]:
    return {"joint": [row._asdict() for row in result], "method": result.method}


@tabulate.register
def _patterns_table(result: PatternTable) -> Report:
    width = 4 if result.rows[0][1] is None else 5
    count = len(result.rows)
    total: Any = sum(pattern.probability for pattern, _ in result.rows)
    total = total.expand() if is_expression(total) else total
    return Report(
        result.title,
        ("cells", "multiplicity", "datasets", "probability", "score")[:width],
        [(_cells(p), p.multiplicity, p.datasets, p.probability, v)[:width] for p, v in result.rows],
        [
            "Each occupied cell is (class 1, class 0), after its θ.",
            f"{count:,} listed, with probability {readable(total)}. Method: {result.method}.",
        ],
    )


@serialize.register
def _patterns_json(result: PatternTable) -> dict[str, Any]:
    rows = [
        {
            "cells": [cell._asdict() for cell in pattern.cells],
            "multiplicity": exact_text(pattern.multiplicity),
            "datasets": exact_text(pattern.datasets),
            "probability": pattern.probability,
            "score": level,
        }
        for pattern, level in result.rows
    ]
    return {"patterns": rows, "method": result.method}


def _cells(pattern: Pattern) -> str:
    return "; ".join(
        f"{readable(theta)}: " + " ".join(f"({cell.ones},{cell.zeros})" for cell in cells)
        for theta, cells in groupby(pattern.cells, lambda cell: cell.theta)
    )
