"""The best parent sets of a table, led by a verdict on luck."""

from fractions import Fraction
from typing import Any

from exact.analysis.screening.screen import Screening
from exact.reports import serialize, tabulate
from exact.reports.table import Report
from exact.results import readable
from exact.values import bounds, rounded_text

_LEVEL = Fraction(1, 20)
_MEANINGS = {
    "p_alone": "the chance that this set then scores as well",
    "expected": "the mean number of sets of its size that do",
    "p_search": "the chance that any of them does",
}


class _ShortReport(Report):
    usual_digits = 4


def verdict(result: Screening) -> str:
    """One sentence on whether luck explains the best set, at the level of 5%."""
    winner, chance = result.winner, result.p_search
    best = f"the best set, {{{', '.join(winner.parents)}}}"
    lower, upper = (0, 1) if chance is None else bounds(chance)
    evidence = f"a shuffled {result.child} gives some set as good a score with chance"
    # Each size's own best is no better than the winner, so its `expected` bounds that size.
    expected = [row.best[0].expected for row in result.rows]
    proved = 1 if None in expected else sum(bounds(each)[1] for each in expected)
    if proved < min(upper, _LEVEL):
        most = rounded_text(Fraction(proved), 2, "up")
        return f"Luck is unlikely to explain {best}: {evidence} at most {most}."
    if chance is None:
        return f"No search was shuffled, so luck may or may not explain {best}."
    if upper < _LEVEL:
        return f"Luck is unlikely to explain {best}: {evidence} {readable(chance, 2)}."
    if lower >= _LEVEL:
        return f"Luck could explain {best}: {evidence} {readable(chance, 2)}."
    return f"It is a close call whether luck explains {best}: {evidence} {readable(chance, 2)}."


@tabulate.register
def _table(result: Screening) -> Report:
    listed = [(row.size, each) for row in result.rows for each in row.best]
    shown = [
        name
        for name in (*_MEANINGS, "posterior")
        if any(getattr(each, name) is not None for _, each in listed)
    ]
    is_product = result.measure.is_product
    rows = [
        (
            size,
            ", ".join(each.parents),
            each.log if is_product else each.value,
            *("" if getattr(each, name) is None else getattr(each, name) for name in shown),
        )
        for size, each in listed
    ]
    columns = ["size", "parents", "ln score" if is_product else "score", *shown]
    return _ShortReport(verdict(result), columns, rows, [*_notes(result, shown), *result.cautions])


def _notes(result: Screening, shown: list[str]) -> list[str]:
    notes = [
        f"Scored by {result.measure} on {result.n:,} rows and {result.features:,} features; "
        f"{result.measure.better.value} is better."
    ]
    for row in result.rows:
        ties = f", of which {row.tied:,} tie for the best score" if row.tied > 1 else ""
        notes.append(f"Size {row.size} has {row.sets:,} set{'s' * (row.sets > 1)}{ties}.")
    if meanings := [f"{name} is {words}." for name, words in _MEANINGS.items() if name in shown]:
        notes += [
            f"Luck assumes that no feature bears on {result.child}, and shuffles it.",
            *meanings,
        ]
    if "posterior" in shown:
        notes.append(
            "posterior assumes that exactly one set of that size is the truth, each as likely."
        )
    method = f"The order is exact. Method: {result.method}"
    if result.runs:
        method += f"; p_search is from {result.runs:,} shuffles, with a 99.9% interval"
    return [*notes, f"{method}."]


@serialize.register
def _json(result: Screening) -> dict[str, Any]:
    rows = [row._asdict() | {"best": [each._asdict() for each in row.best]} for row in result.rows]
    return {
        "rows": rows,
        "p_search": result.p_search,
        "runs": result.runs,
        "verdict": verdict(result),
        "measure": result.measure.name,
        "child": result.child,
        "n": result.n,
        "features": result.features,
        "method": result.method,
        "cautions": result.cautions,
    }
