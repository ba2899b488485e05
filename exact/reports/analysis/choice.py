"""Which candidate a score picks."""

from fractions import Fraction
from typing import Any

from exact.analysis.choice.chances import Chance
from exact.analysis.choice.choose import CandidateChance, Choice, ChoiceRow
from exact.reports import serialize, tabulate
from exact.reports.table import Report
from exact.results import Method, bounds_text, readable
from exact.values import Enclosure, Estimate


def title(choice: Choice) -> str:
    several = len({row.alpha for row in choice.rows}) > 1
    return f"What {choice.measure.name if several else choice.measure} picks"


@tabulate.register
def _choice_table(choice: Choice) -> Report:
    alphas = len({row.alpha for row in choice.rows}) > 1
    rows = [
        (row.n, *([row.alpha] if alphas else []), *each, row.method)
        for row in choice.rows
        for each in row.candidates
    ]
    columns = ["N", *(["alpha"] if alphas else []), "structure", "true", "probability", "alone"]
    notes = [_true_note(row, alphas) for row in choice.rows if row.p_true is not None]
    notes = notes or ["No candidate is known to be true."]
    notes.append("Tied candidates share the win evenly; alone is the chance to win without a tie.")
    if widths := [_width(each.alone, each.probability) for each in _of(choice, Method.CERTIFIED)]:
        notes.append(f"Certified: the proved bounds are at most {max(widths):.1e} apart.")
    if _of(choice, Method.SAMPLED):
        notes.append(f"Sampled: {choice.runs:,} datasets each, with 99.9% intervals.")
    return Report(title(choice), [*columns, "method"], rows, [*notes, *choice.cautions])


def with_bounds(choice: Choice, digits: int) -> Report:
    """The table for a file: the same columns for any question, and both ends of each chance."""

    def ends(chance: Chance) -> tuple[str | None, ...]:
        return (None, None) if isinstance(chance, Fraction) else bounds_text(chance, digits)

    rows = [
        (row.n, row.alpha, *each, row.method, *ends(each.probability), *ends(each.alone))
        for row in choice.rows
        for each in row.candidates
    ]
    bounds = [f"{name} {end}" for name in ("probability", "alone") for end in ("lower", "upper")]
    return Report(title(choice), ["N", "alpha", *CandidateChance._fields, "method", *bounds], rows)


@serialize.register
def _choice_json(choice: Choice) -> dict[str, Any]:
    rows = [
        row._asdict() | {"candidates": [each._asdict() for each in row.candidates]}
        for row in choice.rows
    ]
    return {"measure": choice.measure.name, "rows": rows, "cautions": choice.cautions}


def _true_note(row: ChoiceRow, alphas: bool) -> str:
    count = sum(each.true for each in row.candidates)
    subject = "The true structure" if count == 1 else f"One of the {count} true, equivalent DAGs"
    chance = readable(row.p_true)
    if isinstance(row.p_true, Enclosure):
        chance = "from {} to {}".format(*bounds_text(row.p_true, min(row.p_true.digits, 12)))
    setting = f"N = {row.n}" + (f", alpha = {readable(row.alpha)}" if alphas else "")
    return f"{subject} is picked with chance {chance} at {setting}."


def _of(choice: Choice, method: Method) -> list[Any]:
    return [each for row in choice.rows if row.method is method for each in row.candidates]


def _width(*chances: Chance) -> float:
    """Rounded up, for two digits to show."""
    wide = (each for each in chances if isinstance(each, Enclosure | Estimate))
    return 1.05 * max(float(each.upper - each.lower) for each in wide)
