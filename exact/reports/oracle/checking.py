"""Checks of other libraries, as tables and as JSON."""

from typing import Any

from exact.oracle.checking.findings import Check, Example, Finding, Lapse
from exact.reports import itemize, serialize, tabulate
from exact.reports.table import Report


@tabulate.register
def _(check: Check, *remarks: str) -> Report:
    rows = [[f.score, f.verdict, f"{f.failed} of {f.asked}", f.error_words] for f in check.scores]
    notes = []
    for finding in check.scores:
        if lines := finding.details():
            notes += [f"{finding.score}:", *(f"  {line}" for line in lines), ""]
    columns = ["score", "verdict", "failed", "largest error"]
    return Report(check.title, columns, rows, [*notes, f"Method: {check.method}.", *remarks])


@itemize.register
def _(check: Check) -> Report:
    columns = ["score", "verdict", "asked", "failed", "refused", "largest_error", "changes_winner"]
    rows = [[getattr(finding, column) for column in columns] for finding in check.scores]
    return Report(check.title, columns, rows)


@serialize.register
def _(check: Check, *remarks: str) -> dict[str, Any]:
    return {
        "name": check.name,
        "version": check.version,
        "outcome": check.outcome,
        "scores": list(map(_finding_json, check.scores)),
        "seed": check.seed,
        "method": check.method,
    }


def _finding_json(finding: Finding) -> dict[str, Any]:
    upset = finding.upset and {
        **finding.upset.first.request(),
        "other_parents": finding.upset.second.case.parents,
        "exact_winner": finding.upset.exact,
        "reported_winner": finding.upset.reported,
    }
    return {
        "score": finding.score,
        "verdict": finding.verdict,
        "smallest": finding.smallest and _example_json(finding.smallest),
        "asked": finding.asked,
        "failed": finding.failed,
        "failures": dict(finding.failures),
        "refused": finding.refused,
        "conventions": [{"kind": c.kind, "detail": c.detail} for c in finding.conventions],
        "undeclared": [{"kind": c.kind, "detail": c.detail} for c in finding.undeclared],
        "inconclusive": finding.inconclusive,
        "lapse": finding.lapse and _lapse_json(finding.lapse),
        "approximation": finding.approximation,
        "largest_error": finding.largest_error,
        "changes_winner": finding.changes_winner,
        "upset": upset,
    }


def _example_json(example: Example) -> dict[str, Any]:
    numeric = example.answer.kind in ("finite", "non-finite")
    return {
        **example.question.request(),
        "expected": example.question.expected,
        "should_return": example.should_return,
        "returned": str(example.answer) if numeric else None,
        "bound": example.answer.bound,
        "message": None if numeric else example.answer.message,
        "script": example.script,
    }


def _lapse_json(lapse: Lapse) -> dict[str, Any]:
    answers = {"answer": str(lapse.answer), "fresh_answer": str(lapse.fresh)}
    return {**lapse.question.request(), "turn": lapse.answer.turn, **answers}
