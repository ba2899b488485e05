"""The generated page of verdicts."""

from collections.abc import Iterator
from dataclasses import replace

from exact.reports.table import Report
from proofs.catalogue import parts
from proofs.checking.results import LAST_LINK, Result
from proofs.pages import facts
from proofs.reports import figure_table, tallies, theorem_words
from proofs.verification import Verification

_INTRODUCTION = """\
# Claims

<!-- Written by `exact verify --markdown docs/claims.md --force`. Change the claims, not this. -->

Every verdict here is computed. `exact verify ID` shows the steps behind one,
[Verifying](verifying.md) explains the verdicts, methods and notation, and [Errata](errata.md)
discusses what is wrong. The statements are paraphrases; † marks one that is ours, not the paper's.

The method `symbolic` means a sketch with checked algebra, not a proof. Its unchecked links are
listed, but for one that every sketch has: that its steps add up to the statement, and that its
symbols cover the hypotheses. `exact verify --formal` checks the proof of each statement “in Coq”,
which may cover only the part of a claim that its words describe.
"""


def claims_page(run: Verification) -> str:
    """The text of the page, which is the same whether or not Coq was run."""
    return "\n\n".join([_INTRODUCTION.rstrip(), *_blocks(run)]) + "\n"


def _blocks(run: Verification) -> Iterator[str]:
    results = run.results
    yield "\n".join(f"- {tally}" for tally in tallies(run))
    for title, claims in parts().items():
        here = [result for result in results if result.claim in claims]
        if not here:
            continue
        yield f"## {title}"
        rows = [
            (r.claim.id + " †" * r.claim.ours, r.claim.statement, r.verdict, r.method, _reach(r))
            for r in here
        ]
        yield Report("", ("id", "statement", "verdict", "method", "reach"), rows).markdown()
        for result in here:
            lines = [
                f"- {label}: `{text}`" if label == "Reproduce" else f"- {label}: {_inert(text)}"
                for label, text in facts(result)
            ]
            lines += [
                f"- In Coq, `{theorem_words(each)}`: {_inert(each.summary)}"
                for each in run.statements_of(result)
            ]
            lines += [
                f"- Unchecked link: {_inert(link)}"
                for link in result.unchecked_links
                if link != LAST_LINK
            ]
            if lines:
                yield "\n".join([f"**{result.claim.id}**", "", *lines])
    figures = figure_table(results)
    sampled = [row for row in figures.rows if row[4]]
    yield "## Monte Carlo figures"
    yield " ".join(figures.notes)
    yield replace(figures, rows=sampled).markdown()
    yield "## Other printed figures"
    others = [(*row[:4], row[-1]) for row in figures.rows if not row[4]]
    yield Report("", (*figures.columns[:4], figures.columns[-1]), others).markdown()


def _reach(result: Result) -> str:
    """The grids on which a claim passed, and how much of its reasoning no machine checked."""
    parts = [each.scope for each in result.own_evidence if each.scope and result.verdict.passes]
    if links := len(result.unchecked_links):
        parts.append(f"{'sketch, ' * result.is_sketch}{links} unchecked link{'s' * (links > 1)}")
    return "; ".join(parts)


def _inert(text: str) -> str:
    return text.replace("*", r"\*").replace("<", r"\<")
