"""A page of text for each claim: its statement, what it rests on, and every step."""

import textwrap
from collections.abc import Iterator, Sequence

from exact.reports.table import Report
from exact.results import printable, readable
from proofs.checking.claims import Flaw
from proofs.checking.results import LAST_LINK, Evidence, Result
from proofs.formal import Statement
from proofs.reports import figure_table, kernel_words, source, tallies, theorem_words
from proofs.verification import Verification

_WIDTH = 100
_LONGEST_FORMULA = 200
_SKETCH = (
    "What follows is a sketch with checked algebra, not a proof. No machine checks the links that "
    "are marked “argued”, and a cross-check reaches no further than its cases. In the "
    "steps, h and m are any whole numbers from 0, and s and t any positive reals."
)
_FLAW_WORDS = {
    Flaw.ERROR: "An error of the paper.",
    Flaw.REPEAT: "No further error: it repeats that of {repeats}.",
    Flaw.SLIP: "A slip, on which nothing rests.",
    Flaw.BROAD_READING: "No error of the paper: what fails is our own broad reading of it.",
}


def pages(run: Verification, digits: int | None = None) -> str:
    """Each claim's page, with figures to so many `digits`, and then whether Coq's kernel ran."""
    stated = [run.statements_of(result) for result in run.results]
    blocks = [page(*each, digits) for each in zip(run.results, stated, strict=True)]
    if len(run.results) > 1:
        blocks.insert(0, _contents(run))
    if run.kernel or any(stated):
        blocks.append("\n".join(_wrapped(printable(line), "", "  ") for line in kernel_words(run)))
    if run.kernel and not all(stated):
        unstated = (r.claim.id for r in run.results if not run.statements_of(r))
        blocks[-1] += "\n" + _wrapped(f"Coq has no statement of {', '.join(unstated)}.", "", "  ")
    return "\n\n\n".join(blocks)


def _contents(run: Verification) -> str:
    """The verdicts at a glance, since an error may be several pages down."""
    rows = [(result.claim.id, result.verdict, result.flaw or "") for result in run.results]
    return Report("", ("id", "verdict", "flaw"), rows, list(tallies(run))).text()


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
    for further in result.further_counterexamples:
        yield "Another", str(further)
        yield "Reproduce", further.command
    if result.flaw:
        yield "Flaw", _FLAW_WORDS[result.flaw].format(repeats=claim.repeats)
    if mended := result.correction:
        yield "Correction", f"{mended.claim.id} ({mended.verdict}). {mended.claim.statement}"
    if result.reason:
        yield "Undecided", result.reason
    if claim.note:
        yield "Note", claim.note


def page(result: Result, statements: Sequence[Statement] = (), digits: int | None = None) -> str:
    """The page of one claim, which has these `statements` in Coq."""
    claim = result.claim
    whose = source(claim) if claim.ours else "Helman 2005"
    heading = f"{claim.id} ({whose}): {result.verdict}; method: {result.method}"
    if not result.as_expected:
        heading += f"\nNOT AS EXPECTED: the recorded expectation is {claim.expect}"
    labelled = [
        f"{label}: {text}" if label == "Reproduce" else _wrapped(f"{label}: {text}", "", "  ")
        for label, text in facts(result)
    ]
    blocks = [heading, _wrapped(claim.statement), "\n".join(labelled)]
    blocks.append("\n".join(_formal_lines(statements)))
    if result.is_sketch:
        blocks.append(_wrapped(_SKETCH))
    blocks += ["\n".join(_evidence_lines(each)) for each in result.evidence]
    if result.figures:
        table = figure_table([result], digits)
        kept = [i for i in range(1, len(table.columns)) if any(row[i] != "" for row in table.rows)]
        rows = [[row[i] for i in kept] for row in table.rows]
        blocks.append(Report("", [table.columns[i] for i in kept], rows, table.notes).text())
    return "\n\n".join(filter(None, blocks))


def _formal_lines(statements: Sequence[Statement]) -> Iterator[str]:
    """The statements in words and in Coq, and then the definitions that they use."""

    def code(text: str) -> Iterator[str]:
        return (f"    {printable(line)}" for line in text.splitlines())

    for each in statements:
        yield _wrapped(printable(f"In Coq, {theorem_words(each)}: {each.summary}"), "", "  ")
        yield from code(each.text)
    if auxiliary := dict.fromkeys(text for each in statements for text in each.auxiliary):
        yield "with, besides proofs/coq/Definitions.v:"
        yield from (line for text in auxiliary for line in code(text))


def _evidence_lines(evidence: Evidence) -> Iterator[str]:
    role = "Cross-check" if evidence.is_cross_check else "Sketch" if evidence.is_sketch else "Check"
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
    if evidence.is_sketch:
        yield _wrapped(LAST_LINK, f"  {'argued':9}", " " * 11)
    if tabulated:
        yield f"  {readable(len(evidence.figures))} printed, in the table below"


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )
