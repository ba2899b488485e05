"""Checks of other libraries, as tables and as JSON."""

from typing import Any

from exact.oracle.checking.findings import Check, CheckFinding, Example, Failure, Finding, Lapse
from exact.reports import itemize, serialize, tabulate
from exact.reports.table import Report


@tabulate.register
def _(check: Check, *remarks: str) -> Report:
    rows = [[f.score, f.verdict, f"{f.failed} of {f.asked}", f.error_words] for f in check.scores]
    rows += [[str(f.offer), f.verdict, f"{f.failed} of {f.asked}", ""] for f in check.checks]
    notes = []
    for name, finding in check.findings.items():
        if lines := finding.details():
            notes += [f"{name}:", *(f"  {line}" for line in lines), ""]
    if check.absent:
        notes.append(f"The program offers nothing to check for {', '.join(check.absent)}.")
    if check.unfinished:
        notes.append(f"The time budget ran out before {', '.join(check.unfinished)}.")
    if rows:
        notes.append(f"Method: {check.method}.")
    columns = ["check" if check.checks else "score", "verdict", "failed", "largest error"]
    width = len(columns) if check.scores else -1
    return Report(check.title, columns[:width], [row[:width] for row in rows], [*notes, *remarks])


@itemize.register
def _(check: Check) -> Report:
    columns = ["score", "verdict", "asked", "failed", "refused", "largest_error", "changes_winner"]
    rows = [[getattr(finding, column) for column in columns] for finding in check.scores]
    for each in check.checks:
        rows.append(
            [str(each.offer), each.verdict, each.asked, each.failed, each.refused, None, None]
        )
    return Report(check.title, ["check", *columns[1:]] if check.checks else columns, rows)


@serialize.register
def _(check: Check, *remarks: str) -> dict[str, Any]:
    return {
        "name": check.name,
        "version": check.version,
        "outcome": check.outcome,
        "scores": list(map(_finding_json, check.scores)),
        "checks": list(map(_check_json, check.checks)),
        "absent": check.absent,
        "unfinished": check.unfinished,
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


def _check_json(finding: CheckFinding) -> dict[str, Any]:
    failures = list(map(_failure_json, finding.failures))
    counts = ("asked", "available", "failed", "refused", "inconclusive", "unfinished")
    return {
        "what": finding.what,
        **finding.offer._asdict(),
        "verdict": finding.verdict,
        "smallest": failures[0] if failures else None,
        "other_failures": failures[1:],
        **{name: getattr(finding, name) for name in counts},
        "conventions": list(map(vars, finding.conventions)),
        "undeclared": list(map(vars, finding.undeclared)),
        "lapse": finding.lapse and _lapse_json(finding.lapse),
    }


def _failure_json(failure: Failure) -> dict[str, Any]:
    return {
        **failure.task.request(),
        "verdict": failure.verdict,
        "cause": failure.cause,
        "returned": failure.returned,
        "expected": failure.requirement.data(),
        "script": failure.script,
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
