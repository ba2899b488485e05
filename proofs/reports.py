"""Results as tables, and the sentences that stand under them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from exact.reports import tabulate
from exact.reports.table import Report
from exact.values import approximate_text
from proofs.checking.claims import Claim, Flaw, Verdict
from proofs.checking.outcomes import Method
from proofs.checking.results import Result
from proofs.formal import Statement
from proofs.verification import Listing, PrintedFigures, Verification

_FIGURE_DIGITS = 9
_FLAW_WORDS = {
    Flaw.ERROR: ("distinct error of the paper", "distinct errors of the paper"),
    Flaw.REPEAT: ("repeat of an error", "repeats of an error"),
    Flaw.SLIP: ("slip", "slips"),
    Flaw.BROAD_READING: ("broad reading of our own", "broad readings of our own"),
}
_SKETCHES = (
    "A sketch is no proof: sympy checks its algebra, and no machine checks the links between the "
    "steps."
)


def source(claim: Claim) -> str:
    return "yours" if claim.is_users else "ours" if claim.ours else "paper"


def basis(result: Result, run: Verification) -> str:
    """What a verdict rests on, in a word or two."""
    stated = run.statements_of(result)
    if not stated:
        return "sketch" if result.is_sketch else "" if result.method is Method.NONE else "cases"
    if not all(each.has_proof for each in stated):
        return "Coq, unproved"
    return "Coq" if run.kernel_accepted else "Coq, failed" if run.kernel else "Coq, not run"


def theorem_words(statement: Statement) -> str:
    return statement.theorem if statement.has_proof else f"{statement.name} (UNPROVED)"


def kernel_words(run: Verification) -> Iterator[str]:
    """Whether Coq's kernel ran this time, on what, and what it found."""
    kernel = run.kernel
    if kernel is None:
        yield "The Coq kernel did not run this time; exact verify --formal runs it."
        return
    if not kernel.passed:
        yield "THE FORMAL CHECK FAILED, so Coq vouches for no statement this time."
        yield from (f"Problem: {problem}" for problem in kernel.problems)
        return
    count = len(kernel.statements)
    tools = f"Coq {kernel.toolchain.coq_version}, with MathComp {kernel.toolchain.release.mathcomp}"
    if kernel.reused:
        yield (
            f"The kernel of {tools}, ran this time, but took on trust the proofs in "
            f"{len(kernel.reused)} files that an earlier run compiled (EXACT_COQ_CACHE). It "
            f"confirmed that the theorems have all {count} statements as their types, and no axiom."
        )
    else:
        yield (
            f"The kernel of {tools}, ran this time, and accepted the proofs of all {count} "
            "statements, with no axiom."
        )
    yield (
        f"Coq and the engine agree on {kernel.compared} values, of which {kernel.at_full_size} are "
        "proved ratios of the paper's examples, at their full size."
    )


@tabulate.register
def _listing(listing: Listing) -> Report:
    rows = [(each.id, source(each), each.statement) for each in listing.claims]
    return Report("Claims, not yet checked", ("id", "source", "statement"), rows)


@tabulate.register
def _summary(run: Verification) -> Report:
    columns = ("id", "source", "verdict", "method", "as expected", "rests on", "flaw")
    rows = [
        (
            r.claim.id,
            source(r.claim),
            r.verdict,
            r.method,
            r.as_expected,
            basis(r, run),
            r.flaw or "",
        )
        for r in run.results
    ]
    stated = [
        f"  {each.claim}, {theorem_words(each)}: {each.summary}"
        for result in run.results
        for each in run.statements_of(result)
    ]
    notes = ["Stated in Coq:", *stated, ""] if stated else []
    notes += [*tallies(run), *kernel_words(run)]
    notes += [_SKETCHES] * any(result.is_sketch for result in run.results)
    notes += [f"Undecided: {r.claim.id}. {r.reason}" for r in run.results if r.reason]
    surprises = [result.claim.id for result in run.results if not result.as_expected]
    last = f"Not as expected: {', '.join(surprises)}." if surprises else "All are as expected."
    if run.kernel and not (run.kernel.passed or surprises):
        last = "The verdicts are as expected, but the formal check failed."
    return Report(
        "Verdicts", columns, rows, [*notes, f"{last} exact verify ID shows the evidence."]
    )


@tabulate.register
def _figures(figures: PrintedFigures) -> Report:
    run = figures.verification
    table = figure_table(run.results, figures.digits)
    return replace(table, notes=[*table.notes, *kernel_words(run)]) if run.kernel else table


def tallies(run: Verification) -> Iterator[str]:
    """The verdicts counted, and the false ones by what they amount to."""
    for kind, whose in (
        ("paper", "Statements read from Helman (2005)"),
        ("ours", "Our own statements"),
        ("yours", "Your statements"),
    ):
        counts = Counter(result.verdict for result in run.results if source(result.claim) == kind)
        if counts:
            each = ", ".join(
                f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]
            )
            yield f"{whose}: {counts.total()} ({each})."
        if counts[Verdict.FALSE] and kind == "paper":
            kinds = (f"{n} {_FLAW_WORDS[flaw][n > 1]}" for flaw, n in run.flaws.items() if n)
            yield f"The false ones amount to: {', '.join(kinds)}."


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


def _hits(expected: Fraction) -> str:
    return f"{round(expected):,}" if expected >= 100 else f"{float(expected):.1f}"
