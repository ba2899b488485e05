"""Verdicts on simulations, and plans for them."""

from typing import Any

from exact.reports import itemize, serialize, tabulate
from exact.reports.table import Report, Rounded
from exact.results import readable
from exact.sampling.validation.planning import RunPlan
from exact.sampling.validation.rows import RowsVerdict
from exact.sampling.validation.verdicts import CountsVerdict, SimulationVerdict, ValueVerdict
from exact.values import exact_text

_SHOWN = 12


@itemize.register
def _findings(verdict: CountsVerdict) -> Report:
    rows = [
        (each.event, each.observed, Rounded(each.expected, 6), Rounded(each.p_value, 3))
        for each in verdict.findings
    ]
    columns = ("scores", "observed", "expected", "p-value")
    return Report(verdict.title, columns, rows, _closing(verdict))


@tabulate.register
def _counts_table(verdict: CountsVerdict) -> Report:
    whole = _findings(verdict)
    more = [f"These are the first {_SHOWN} findings."] if len(whole.rows) > _SHOWN else []
    return Report(whole.title, whole.columns, whole.rows[:_SHOWN], [*more, *whole.notes])


@serialize.register
def _counts_json(verdict: CountsVerdict) -> dict[str, Any]:
    return _verdict_json(verdict) | {"findings": [vars(each) for each in verdict.findings]}


@tabulate.register
def _rows_table(verdict: RowsVerdict) -> Report:
    rows = [
        (
            str(m.family),
            m.event,
            m.rows,
            m.observed,
            Rounded(m.rows * m.probability, 6),
            Rounded(m.p_value, 3),
        )
        for m in verdict.findings
    ]
    columns = ("family", "count of", "among rows", "observed", "expected", "p-value")
    return Report(verdict.title, columns, rows, _closing(verdict))


@serialize.register
def _rows_json(verdict: RowsVerdict) -> dict[str, Any]:
    findings = [
        {**each._asdict(), "family": str(each.family), **each.family._asdict()}
        for each in verdict.findings
    ]
    fields = _fields(verdict, "consistent p_value false_alarm notes method")
    return fields | {"rows": verdict.runs, "findings": findings}


@tabulate.register
def _value_table(verdict: ValueVerdict) -> Report:
    numbers = (Rounded(value, 8) for value in (verdict.estimate, verdict.exact))
    row = (verdict.quantity, *numbers, Rounded(verdict.standard_error, 2))
    columns = ("quantity", "sampled", str(verdict.reference), "standard error")
    return Report(verdict.title, columns, [row], _closing(verdict))


@serialize.register
def _value_json(verdict: ValueVerdict) -> dict[str, Any]:
    return _verdict_json(verdict) | _fields(verdict, "quantity estimate exact standard_error")


@tabulate.register
def _plan_table(plan: RunPlan) -> Report:
    error, confidence = (readable(100 * share, 15) for share in (plan.error, plan.confidence))
    lines = [
        ("exact ratio", "ratio", 8),
        ("chance of a joint hit", "hit_probability", 3),
        (f"runs for ±{error}%, {confidence}% of the time", "runs_needed", 3),
    ]
    if plan.runs:
        lines.append((f"joint hits expected in {plan.runs:,} runs", "expected_hits", 3))
        lines.append(("relative standard error", "relative_standard_error", 2))
    if plan.ratios[0].observed is not None:
        lines.append(("observed ratio", "observed", 8))
        lines.append(("joint hits that it implies", "implied_hits", 3))
        lines.append(("p-value, at most", "p_value", 2))
    rows = []
    for label, name, digits in lines:
        values = (getattr(ratio, name) for ratio in plan.ratios)
        rows.append((label, *(None if v is None else Rounded(v, digits) for v in values)))
    scores = ", ".join(map(readable, plan.scores))
    return Report(
        f"{plan.experiment.title('first', 'second')}; scores {scores}",
        ("", "first ratio", "second ratio"),
        rows,
        [
            "Runs are counted with each model as the truth. A joint hit is a run with both "
            "scores while the other model is true.",
            f"Method: {plan.method}.",
        ],
    )


@itemize.register
def _plan_rows(plan: RunPlan) -> Report:
    table, (first, second) = _plan_table(plan), map(vars, plan.ratios)
    rows = [("first", *first.values()), ("second", *second.values())]
    return Report(table.title, ("model", *first), rows, table.notes)


@serialize.register
def _plan_json(plan: RunPlan) -> dict[str, Any]:
    ratios = [
        vars(ratio) | {"runs_needed": ratio.runs_needed and exact_text(ratio.runs_needed)}
        for ratio in plan.ratios
    ]
    return _fields(plan, "scores error confidence runs") | {"ratios": ratios, "method": plan.method}


def _verdict_json(verdict: CountsVerdict | ValueVerdict) -> dict[str, Any]:
    needed = {"runs_needed": exact_text(verdict.runs_needed)}  # It may be too long for a number.
    return _fields(verdict, "consistent conclusive p_value false_alarm runs notes method") | needed


def _closing(verdict: SimulationVerdict) -> list[str]:
    return [f"{verdict.summary[0].upper()}{verdict.summary[1:]}.", *verdict.notes]


def _fields(result: object, names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names.split()}
