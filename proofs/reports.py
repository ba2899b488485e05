"""Results as tables, as a page for one claim, and as JSON."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Any

from exact.reports.table import Report, readable
from exact.values import approximate_text
from proofs.checking.claims import Claim, Verdict
from proofs.checking.results import Evidence, Failure, Result

_WIDTH = 100
_LONGEST_FORMULA = 200
_FIGURE_DIGITS = 9


def source(claim: Claim) -> str:
    return "ours" if claim.ours else "paper"


def listing(claims: Sequence[Claim]) -> Report:
    rows = [(each.id, source(each), each.statement) for each in claims]
    return Report("Claims, not yet checked", ("id", "source", "statement"), rows)


def summary(results: Sequence[Result]) -> Report:
    rows = [(r.claim.id, source(r.claim), r.verdict, r.method, r.as_expected) for r in results]
    surprises = [result.claim.id for result in results if not result.as_expected]
    last = f"Not as expected: {', '.join(surprises)}." if surprises else "All are as expected."
    notes = [*tallies(results), f"{last} exact verify ID shows the evidence."]
    return Report("Verdicts", ("id", "source", "verdict", "method", "as expected"), rows, notes)


def tallies(results: Sequence[Result]) -> Iterator[str]:
    for ours, whose in ((False, "Statements of Helman (2005)"), (True, "Our own statements")):
        counts = Counter(result.verdict for result in results if result.claim.ours == ours)
        if counts:
            each = ", ".join(
                f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]
            )
            yield f"{whose}: {counts.total()} ({each})."


def figure_table(results: Sequence[Result], digits: int | None = None) -> Report:
    """Every printed number beside the true one."""
    rows = [
        (
            result.claim.id,
            figure.what,
            figure.printed,
            approximate_text(figure.value, digits or _FIGURE_DIGITS),
            f"{figure.runs:,}" if figure.runs else "",
            " / ".join(map(_hits, figure.hits)),
            f"{float(figure.z):+.2f}" if figure.z else "",
            figure.agrees,
        )
        for result in results
        for figure in result.figures
    ]
    columns = ("id", "quantity", "printed", "true value", "runs", "expected hits", "z", "agrees")
    note = "Hits are those of a ratio's numerator and denominator; z is in standard errors."
    return Report("Printed figures", columns, rows, [note] * any(row[4] for row in rows))


def facts(result: Result) -> Iterator[tuple[str, str]]:
    """What there is to say of a claim beyond its statement, verdict and evidence."""
    claim = result.claim
    if claim.given:
        yield "Given", "; ".join(hypothesis.text for hypothesis in claim.given)
    if claim.needs and result.exception:
        yield "Needs", claim.needs.text
        yield "Without it", str(result.exception)
        yield "Reproduce", result.exception.command
    if result.counterexample:
        yield "Counterexample", str(result.counterexample)
        yield "Reproduce", result.counterexample.command
    if mended := result.correction:
        yield "Correction", f"{mended.claim.id} ({mended.verdict}). {mended.claim.statement}"
    if result.reason:
        yield "Undecided", result.reason
    if claim.note:
        yield "Note", claim.note


def page(result: Result, digits: int | None = None) -> str:
    claim = result.claim
    whose = "ours" if claim.ours else "Helman 2005"
    heading = f"{claim.id} ({whose}): {result.verdict}; method: {result.method}"
    if not result.as_expected:
        heading += f"\nNOT AS EXPECTED: the recorded expectation is {claim.expect}"
    labelled = [
        f"{label}: {text}" if label == "Reproduce" else _wrapped(f"{label}: {text}", "", "  ")
        for label, text in facts(result)
    ]
    blocks = [heading, _wrapped(claim.statement), "\n".join(labelled)]
    blocks += ["\n".join(_evidence_lines(each)) for each in result.evidence]
    if result.figures:
        table = figure_table([result], digits)
        kept = [i for i in range(1, len(table.columns)) if any(row[i] != "" for row in table.rows)]
        rows = [[row[i] for i in kept] for row in table.rows]
        blocks.append(Report("", [table.columns[i] for i in kept], rows, table.notes).text())
    return "\n\n".join(filter(None, blocks))


def claim_json(claim: Claim) -> dict[str, Any]:
    return {
        "id": claim.id,
        "source": source(claim),
        "statement": claim.statement,
        "expected": claim.expect,
    }


def result_json(result: Result) -> dict[str, Any]:
    claim = result.claim
    return claim_json(claim) | {
        "verdict": result.verdict,
        "method": result.method,
        "as_expected": result.as_expected,
        "given": [hypothesis.text for hypothesis in claim.given],
        "needs": claim.needs.text if claim.needs else None,
        "needed_at": _failure_json(result.exception),
        "counterexample": _failure_json(result.counterexample),
        "correction": claim.correction,
        "note": result.reason or claim.note or None,
        "checks": [
            {
                "cross_check": each.is_cross_check,
                "method": each.method,
                "scope": each.scope,
                "cases": each.cases,
                "steps": [asdict(step) for step in each.steps],
            }
            for each in result.evidence
        ],
        "figures": [vars(figure) for figure in result.figures],
    }


def _failure_json(failure: Failure | None) -> dict[str, Any] | None:
    return asdict(failure) if failure else None


def _evidence_lines(evidence: Evidence) -> Iterator[str]:
    role = "Cross-check" if evidence.is_cross_check else "Check"
    count = f"{evidence.cases:,} case{'s' * (evidence.cases != 1)}"
    scope = f", {count}: {evidence.scope}" if evidence.scope else ""
    yield _wrapped(f"{role} ({evidence.method}){scope}", "", "    ")
    tabulated = {figure.what for figure in evidence.figures}
    failed = {each.what for each in (evidence.counterexample, evidence.doubt) if each}
    for step in evidence.steps:
        if step.what not in tabulated:
            mark = "failed" if step.what in failed else "checked" if step.mechanical else "argued"
            yield _wrapped(step.what, f"  {mark:9}", " " * 11)
            if 0 < len(step.shown) <= _LONGEST_FORMULA:
                yield _wrapped(step.shown, " " * 13, " " * 13)
    if tabulated:
        yield f"  {readable(len(evidence.figures))} printed, in the table below"


def _hits(expected: Fraction) -> str:
    return f"{round(expected):,}" if expected >= 100 else f"{float(expected):.1f}"


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )
