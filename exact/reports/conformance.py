"""Writes the conformance page: python -m exact.reports.conformance docs/conformance.md"""

import sys
from collections.abc import Sequence

from exact.errors import ExactError
from exact.oracle.cases import SCORES
from exact.oracle.checking.checker import check
from exact.oracle.checking.findings import Check, CheckFinding, Finding
from exact.oracle.checking.offers import NAMES
from exact.oracle.checking.targets import LIBRARIES
from exact.reports.table import Report
from exact.runtime.atomic import write_text

_INTRODUCTION = """\
# Conformance of other libraries

This page shows what [`exact check LIBRARY --what all`](checking-libraries.md) finds in five
libraries. It is generated: with all five installed, run
`python -m exact.reports.conformance docs/conformance.md`.

The faults are **wrong**, **non-finite** and **crashed**. A convention is not a fault, and neither
is an approximation that is made on purpose. A blank means that the adapter does not ask for that.
The checks dwell on small and sparse cases, so the share that failed says nothing of how often a
fault matters in practice.

Each score is held to [its published definition](measures.md). For `bds` that is the one of
Scutari (2016). pgmpy 1.1 follows a different formula, which its own documentation gives. So its
**wrong** there means that it departs from Scutari."""

_NOTATION = """\
Below, a row lists each column's state. In a local score or a fitted table, the last column is the
child. States and columns count from 0, and the columns are also called A, B, C and so on. Scores
are in the library's own unit."""


def page(checks: Sequence[Check]) -> str:
    """The verdicts side by side, then each library's details."""
    findings = [each.findings for each in checks]
    offers = dict.fromkeys(finding.offer for each in checks for finding in each.checks)
    names = [*SCORES, *map(str, sorted(offers, key=lambda o: (NAMES.index(o.name), str(o))))]
    rows = [
        ["check", *(each.title for each in checks)],
        ["---"] * (len(checks) + 1),
        *(
            [f"`{name}`", *(_verdict(own.get(name)) for own in findings)]
            for name in names
            if any(name in own for own in findings)
        ),
    ]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    blocks = [_INTRODUCTION, table, f"Method: {checks[0].method}.", _NOTATION]
    return "\n\n".join([*blocks, *filter(None, map(_section, checks))]) + "\n"


def _verdict(finding: Finding | CheckFinding | None) -> str:
    if finding is None:
        return ""
    return f"**{finding.verdict}**" if finding.is_fault else finding.verdict


def _section(result: Check) -> str:
    rows = [
        [name, f"{finding.failed:,} of {finding.asked:,}", " ".join(finding.details())]
        for name, finding in result.findings.items()
        if finding.details()
    ]
    table = Report("", ["check", "failed", "details"], rows)
    return f"## {result.title}\n\n{table.markdown()}" if rows else ""


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        write_text(sys.argv[1], page([check(library, what="all") for library in LIBRARIES]))
    except ExactError as error:
        sys.exit(str(error))
