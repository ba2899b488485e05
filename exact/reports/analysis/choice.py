"""Which candidate a score picks."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exact.analysis.choice.choose import CandidateChance, Choice, ChoiceRow
from exact.graphs.equivalence import Cpdag, cpdag, differences
from exact.measures.families import is_score_equivalent
from exact.reports import itemize, serialize, tabulate
from exact.reports.table import Report
from exact.results import Method, bounds_text, readable
from exact.values import Chance, Enclosure, Estimate

_MOST_LISTED = 32
_MOST_GROUPS = 12
_GAP = ("",) * len(CandidateChance._fields)


def title(choice: Choice) -> str:
    several = len({row.alpha for row in choice.rows}) > 1
    rows = " in a bootstrap of the table" if choice.is_bootstrap else ""
    return f"What {choice.measure.name if several else choice.measure} picks{rows}"


@tabulate.register
def _choice_table(choice: Choice) -> Report:
    if len(choice.groups) <= _MOST_LISTED:
        return _every_candidate(choice)
    settings = _setting_names(choice)
    rows: list[tuple[object, ...]] = []
    for row in choice.rows:
        if not row.candidates:
            rows.append((*row[: len(settings)], "", "", "", row.method))
            continue
        for members in likeliest_groups(choice, [row])[:_MOST_GROUPS]:
            chance = row.candidates[members[0]].probability * len(members)
            label = described(choice, members[0])
            rows.append((*row[: len(settings)], label, len(members), chance, row.method))
    what = "structure" if choice.truth is None else "difference from the truth"
    cut = (
        f"These are the likeliest of {len(choice.groups):,} candidates; CSV and JSON list them all."
    )
    joined = "A row joins the candidates that tie on every dataset, and gives their total chance."
    columns = [*settings, what, "candidates", "probability", "method"]
    return Report(title(choice), columns, rows, [*_notes(choice), cut, joined])


@itemize.register
def _every_candidate(choice: Choice) -> Report:
    settings = _setting_names(choice)
    rows = [
        (*row[: len(settings)], *each, row.method)
        for row in choice.rows
        for each in row.candidates or [_GAP]
    ]
    columns = [*settings, *CandidateChance._fields, "method"]
    return Report(title(choice), columns, rows, _notes(choice, with_alone=True))


def likeliest_groups(choice: Choice, rows: Sequence[ChoiceRow]) -> list[list[int]]:
    """The candidates that always tie, by number: true ones first, then by their highest chance."""
    groups: dict[int, list[int]] = {}
    for at, group in enumerate(choice.groups):
        groups.setdefault(group, []).append(at)

    def rank(members: list[int]) -> tuple[bool, float]:
        highest = max(float(row.candidates[members[0]].probability) for row in rows)
        return not rows[0].candidates[members[0]].true, -highest * len(members)

    return sorted(groups.values(), key=rank)


def described(choice: Choice, candidate: int) -> str:
    """How a candidate differs from the true DAG; without one, the candidate itself."""
    dag, true = choice.dags[candidate], choice.truth
    if true is None:
        return str(dag) + (" (true)" if choice.answered[0].candidates[candidate].true else "")
    if is_score_equivalent(choice.measure):
        return ", ".join(differences(cpdag(dag), cpdag(true))) or "none: the true class"
    found, wanted = (Cpdag(frozenset(each.edges), frozenset()) for each in (dag, true))
    phrases = ", ".join(differences(found, wanted)) or "none"
    return phrases + (" (true class)" if choice.answered[0].candidates[candidate].true else "")


def _notes(choice: Choice, with_alone: bool = False) -> list[str]:
    alphas = "alpha" in _setting_names(choice)
    notes = [_true_note(row, alphas) for row in choice.rows if row.p_true is not None]
    notes = notes or ["No candidate is known to be true."]
    if choice.is_bootstrap:
        notes.append(
            "Rows are drawn from the table itself, noise included. So a chance says how stable a "
            "pick is, and not that it is right."
        )
    alone = "; alone is the chance to win without a tie" if with_alone else ""
    notes.append(f"Tied candidates share the win evenly{alone}.")
    if widths := [_width(each.alone, each.probability) for each in _of(choice, Method.CERTIFIED)]:
        notes.append(f"Certified: the proved bounds are at most {max(widths):.1e} apart.")
    if _of(choice, Method.SAMPLED):
        notes.append(f"Sampled: {choice.runs:,} datasets each, with 99.9% intervals.")
    return [*notes, *choice.cautions]


def _setting_names(choice: Choice) -> list[str]:
    return ["N", "alpha"] if len({row.alpha for row in choice.rows}) > 1 else ["N"]


def with_bounds(choice: Choice, digits: int) -> Report:
    """The table for a file: the same columns for any question, and both ends of each chance."""

    def ends(chance: Chance) -> tuple[str | None, ...]:
        return (None, None) if isinstance(chance, Fraction) else bounds_text(chance, digits)

    rows: list[tuple[object, ...]] = [
        (row.n, row.alpha, *each, row.method, *ends(each.probability), *ends(each.alone))
        for row in choice.answered
        for each in row.candidates
    ]
    rows += [
        (row.n, row.alpha, *_GAP, row.method, *_GAP) for row in choice.rows if not row.candidates
    ]
    bounds = [f"{name} {end}" for name in ("probability", "alone") for end in ("lower", "upper")]
    return Report(title(choice), ["N", "alpha", *CandidateChance._fields, "method", *bounds], rows)


@serialize.register
def _choice_json(choice: Choice) -> dict[str, Any]:
    rows = [
        row._asdict() | {"candidates": [each._asdict() for each in row.candidates]}
        for row in choice.rows
    ]
    return {
        "measure": choice.measure.name,
        "rows": rows,
        "method": choice.method,
        "bootstrap": choice.is_bootstrap,
        "cautions": choice.cautions,
    }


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
