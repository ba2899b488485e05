"""Ratios, coherence, penalties and thresholds."""

from collections.abc import Sequence
from typing import Any

from exact.analysis.coherence.comparisons import EQUAL_PRIOR, Coherence, ModelComparison, RatioRow
from exact.analysis.coherence.penalties import Penalties
from exact.analysis.coherence.symbolic_penalties import SymbolicPenalties
from exact.analysis.coherence.thresholds import Thresholds
from exact.reports import serialize, tabulate
from exact.reports.analysis.wording import footnote
from exact.reports.table import Report
from exact.results import Method, readable
from exact.values.algebra.piecewise import Piecewise
from exact.values.algebra.polynomial_signs import Interval


@tabulate.register
def _ratios_table(pair: ModelComparison, rows: Sequence[RatioRow] | None = None) -> Report:
    columns = ["first score", "second score", "first ratio", "second ratio", "odds"]
    with_prior = pair.prior != EQUAL_PRIOR
    with_verdict = pair.method is not Method.SYMBOLIC
    table = [
        (
            *row.scores,
            *row.ratios,
            row.odds,
            *[row.posterior] * with_prior,
            *[row.coherent] * with_verdict,
        )
        for row in (pair.rows() if rows is None else rows)
    ]
    return Report(
        f"Evaluation ratios of {pair.title}",
        [*columns, *["posterior"] * with_prior, *["coherent"] * with_verdict],
        table,
        [f"Odds above 1 favour the first model. {footnote(pair.measure, pair.method)}"],
    )


@serialize.register
def _ratios_json(pair: ModelComparison, rows: Sequence[RatioRow] | None = None) -> dict[str, Any]:
    return {"rows": list(map(_row_json, rows or pair.rows())), "method": pair.method}


def _regret_by_strength(verdict: Coherence, regret: Piecewise) -> Report:
    word = "Coherent at every strength" if verdict else "Not coherent at some strength"
    notes = [
        "The regret is given piece by piece.",
        footnote(verdict.comparison.measure, verdict.method),
    ]
    if verdict.witness:
        first, second = map(readable, verdict.witness.scores)
        notes.insert(0, f"Scores and posterior first disagree at the scores {first} and {second}.")
    return Report(
        f"{word}: {verdict.comparison.title}", ("strengths", "regret"), regret.pieces, notes
    )


@tabulate.register
def _coherence_table(verdict: Coherence) -> Report:
    if isinstance(verdict.regret, Piecewise):
        return _regret_by_strength(verdict, verdict.regret)
    table = _ratios_table(verdict.comparison, [verdict.witness] if verdict.witness else [])
    notes = [f"Regret: {readable(verdict.regret)}", *table.notes]
    if verdict.witness:
        notes.insert(0, "The row is the first at which scores and posterior disagree.")
    word = "Coherent" if verdict.coherent else "Not coherent"
    return Report(f"{word}: {verdict.comparison.title}", table.columns, table.rows, notes)


@serialize.register
def _coherence_json(verdict: Coherence) -> dict[str, Any]:
    witness = _row_json(verdict.witness) if verdict.witness else None
    return _fields(verdict, "coherent", "witness", "regret", "method") | {"witness": witness}


def _rules(found: Penalties | SymbolicPenalties, missing: str) -> list[tuple[str, object]]:
    rules = {
        "raw score": found.raw,
        "best constant penalty": found.penalized,
        "best rule on the two scores": found.best_rule,
        **found.criteria,
        "likelihood with known θ": found.ceiling,
    }
    return [(rule, missing if chance is None else chance) for rule, chance in rules.items()]


@tabulate.register
def _symbolic_penalties_table(found: SymbolicPenalties) -> Report:
    notes = [f"Best penalties on the second model, in {found.unit}:"]
    notes += [f"  {' and '.join(map(str, best))} at strengths in {on}" for on, best in found.best]
    notes.append("Method: symbolic, over all datasets.")
    columns = "rule", "picks the truth"
    return Report(f"Corrections of {found.title}", columns, _rules(found, "out of reach"), notes)


@serialize.register
def _symbolic_penalties_json(found: SymbolicPenalties) -> dict[str, Any]:
    best = [
        each._asdict() | {"strengths": _interval_json(strengths)}
        for strengths, ranges in found.best
        for each in ranges
    ]
    return _fields(found, "raw", "penalized", "unit", "best_rule", "ceiling", "method") | {
        "best": best,
        "criteria": [{"measure": name, "chance": p} for name, p in found.criteria.items()],
    }


@tabulate.register
def _penalties_table(found: Penalties) -> Report:
    pairs = " and ".join(f"({readable(a)}, {readable(b)})" for a, b in found.obstacle)
    best = " and ".join(map(str, found.best))
    return Report(
        f"Corrections of {found.title}",
        ("rule", "picks the truth"),
        _rules(found, "past the budget"),
        [
            f"Best penalties on the second model, in {found.unit}: {best}.",
            f"Coherent penalties: {found.coherent}."
            if found.coherent
            else f"No constant penalty is coherent: none agrees with the posterior at {pairs}.",
            "Method: exact, over all datasets.",
        ],
    )


@serialize.register
def _penalties_json(found: Penalties) -> dict[str, Any]:
    return _fields(found, "raw", "penalized", "unit", "obstacle", "best_rule", "ceiling") | {
        "best": [each._asdict() for each in found.best],
        "coherent": found.coherent._asdict() if found.coherent else None,
        "criteria": [{"measure": name, "chance": p} for name, p in found.criteria.items()],
        "method": found.method,
    }


@tabulate.register
def _thresholds_table(found: Thresholds) -> Report:
    shown, notes = found.rows, []
    if len(found.rows) > 1:
        shown, hidden = found.violating, len(found.rows) - len(found.violating)
        notes = [
            f"Score pairs not shown, being coherent at every pr: {hidden:,}.",
            f"All pairs are coherent at: {_text(found.coherent)}.",
            f"No pair is reversed at: {_text(found.unreversed)}.",
        ]
    return Report(
        f"Thresholds of {found.title}",
        ("first score", "second score", "coherent at", "not reversed at"),
        [(*scores, _text(coherent), _text(kept)) for scores, coherent, kept in shown],
        [*notes, f"Method: {found.method}."],
    )


@serialize.register
def _thresholds_json(found: Thresholds) -> dict[str, Any]:
    def sets(owner: object) -> dict[str, Any]:
        named = _fields(owner, "coherent", "unreversed")
        return {name: list(map(_interval_json, parts)) for name, parts in named.items()}

    rows = [{"scores": row.scores, **sets(row)} for row in found.rows]
    return {"rows": rows, **sets(found), "method": found.method}


def _fields(owner: object, *names: str) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names}


def _row_json(row: RatioRow) -> dict[str, Any]:
    return _fields(row, "scores", "ratios", "odds", "posterior", "coherent")


def _interval_json(part: Interval) -> dict[str, Any]:
    includes = [part.includes_lower, part.includes_upper]
    return {"lower": part.lower, "upper": part.upper, "includes": includes}


def _text(parts: Sequence[Interval]) -> str:
    return " and ".join(map(str, parts)) or "no pr"
