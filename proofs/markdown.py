"""The generated page of verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from exact.reports.table import Report
from proofs.catalogue import parts
from proofs.checking.results import Result
from proofs.reports import facts, figure_table, tallies

_INTRODUCTION = """\
# Claims

<!-- Written by `exact verify --markdown docs/claims.md`. Change the claims, not this page. -->

Every verdict here is computed. `exact verify ID` shows the steps behind one,
[Verifying](verifying.md) explains the verdicts, methods and notation, and [Errata](errata.md)
discusses what is wrong. The statements are paraphrases; † marks one that is ours, not the paper's.
"""


def claims_page(results: Sequence[Result]) -> str:
    return "\n\n".join([_INTRODUCTION.rstrip(), *_blocks(results)]) + "\n"


def _blocks(results: Sequence[Result]) -> Iterator[str]:
    yield "\n".join(f"- {tally}" for tally in tallies(results))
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
    """The grids on which a claim passed, and how much of its proof no machine checked."""
    own = [each for each in result.evidence if not each.is_cross_check]
    argued = sum(not step.mechanical for each in own for step in each.steps)
    scopes = [each.scope for each in own if each.scope and result.verdict.passes]
    return "; ".join(scopes + [f"{argued} argued step{'s' * (argued > 1)}"] * bool(argued))


def _inert(text: str) -> str:
    return text.replace("*", r"\*").replace("<", r"\<")
