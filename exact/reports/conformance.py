"""Writes the conformance page: python -m exact.reports.conformance docs/conformance.md"""

import sys
from collections.abc import Sequence

from exact.errors import ExactError
from exact.oracle.cases import SCORES
from exact.oracle.checking.checker import check
from exact.oracle.checking.findings import Check
from exact.oracle.checking.targets import LIBRARIES
from exact.reports.table import Report
from exact.runtime.atomic import write_text

_INTRODUCTION = """\
# Conformance of other libraries

What [`exact check`](checking-libraries.md) finds in each library's local scores. This page is
generated: with all five libraries installed, run
`python -m exact.reports.conformance docs/conformance.md`.

A convention is not a fault, and neither is an approximation made on purpose. The adapters declare
each convention that can change the winner, and a bound on each approximate answer. The faults are
**wrong**, **non-finite** and **crashed**. The search dwells on small and sparse tables, so the
share of failed cases says nothing of how often a fault matters in practice. A blank means that the
adapter does not ask for that score.

Each score is held to [its published definition](tables.md#the-scores). For BDs that is
Scutari (2016): the prior's size α is spread over the q′ states of the parents that occur, so each
count gets α/(q′·r), where r is the child's number of states. pgmpy 1.1 follows the formula in its
own documentation, which gives each count α/(q·r), with all q states. So its **wrong** for `bds`
means that it departs from Scutari, not from its documentation."""


def page(checks: Sequence[Check]) -> str:
    """The verdicts side by side, then each library's details."""
    verdicts = [
        {f.score: f"**{f.verdict}**" if f.is_fault else f.verdict for f in each.scores}
        for each in checks
    ]
    rows = [
        ["score", *(each.title for each in checks)],
        ["---"] * (len(checks) + 1),
        *(
            [f"`{score}`", *(found.get(score, "") for found in verdicts)]
            for score in SCORES
            if any(score in found for found in verdicts)
        ),
    ]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    blocks = [_INTRODUCTION, table, f"Method: {checks[0].method}.", _NOTATION]
    return "\n\n".join([*blocks, *filter(None, map(_section, checks))]) + "\n"


_NOTATION = """\
Below, a row lists each column's state and ends with the child's. States and columns count from 0,
and values are in the library's own unit."""


def _section(result: Check) -> str:
    rows = [
        [f.score, f"{f.failed:,} of {f.asked:,}", f.error_words, " ".join(f.details())]
        for f in result.scores
        if f.details()
    ]
    table = Report("", ["score", "failed", "largest error", "details"], rows)
    return f"## {result.title}\n\n{table.markdown()}" if rows else ""


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        write_text(sys.argv[1], page([check(library) for library in LIBRARIES]))
    except ExactError as error:
        sys.exit(str(error))
