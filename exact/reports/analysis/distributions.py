"""Distributions, joint distributions and patterns."""

from itertools import groupby
from typing import Any

from exact.analysis.distributions.joints import Joint, JointRow
from exact.analysis.distributions.marginals import Distribution
from exact.analysis.distributions.pattern_tables import PatternTable
from exact.engine.exact.patterns import Pattern
from exact.reports import serialize, tabulate
from exact.reports.analysis.wording import footnote
from exact.reports.table import Report
from exact.results import readable
from exact.values import exact_text


@tabulate.register
def _distribution_table(result: Distribution) -> Report:
    title, rows = f"Distribution of {result.title}", list(result.items())
    return Report(title, ("score", "probability"), rows, [footnote(result.measure, result.method)])


@serialize.register
def _distribution_json(result: Distribution) -> dict[str, Any]:
    rows = [{"score": score, "probability": chance} for score, chance in result.items()]
    return {"distribution": rows, "method": result.method}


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
    total = sum(pattern.probability for pattern, _ in result.rows)
    return Report(
        result.title,
        ("cells", "multiplicity", "datasets", "probability", "score")[:width],
        [(_cells(p), p.multiplicity, p.datasets, p.probability, v)[:width] for p, v in result.rows],
        [
            "Each occupied cell is (class 1, class 0), after its θ.",
            f"{len(result.rows):,} listed, with probability {readable(total)}. Method: exact.",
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
