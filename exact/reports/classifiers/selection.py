"""What the criteria pick on one training set, and on average."""

from collections.abc import Sequence
from itertools import pairwise

from exact.classifiers import Curves, Selection, Structure
from exact.classifiers.selection.problem import ClassifierProblem
from exact.graphs.dag import Dag
from exact.reports import serialize, tabulate
from exact.reports.brief import BRIEF_DIGITS, as_reported
from exact.reports.classifiers import (
    MARGIN_NOTE,
    RELATIVE_ERROR,
    RELATIVE_ERROR_NOTE,
    CriteriaReport,
    margin_text,
    procedure_notes,
)
from exact.reports.table import Report
from exact.results import Method, readable
from exact.values import Estimate

_FEW_VARIABLES = 8


@tabulate.register
def _curves_table(curves: Curves) -> Report:
    problem = curves.problem
    rows = [
        (*label, curves.errors[at], *(scores[at] for scores in curves.scores.values()))
        for at, label in enumerate(_labels(problem))
    ]
    verdicts = [
        f"{name} picks {', '.join(map(str, picks))}: "
        f"{RELATIVE_ERROR} {readable(curves.rmse[name], BRIEF_DIGITS)}"
        for name, picks in curves.picks.items()
    ]
    legend = [RELATIVE_ERROR_NOTE, "Each criterion picks its least score."]
    if problem.procedure.measures:
        legend.append("A measure is negated if higher is better, and a product shown by its log.")
    title = f"Criteria for {problem.class_name}, {len(curves.sample):,} rows, {problem.procedure}"
    columns = ("structure", "change", "blanket size", "true error", *curves.scores)
    notes = (*_candidates(problem), *verdicts, *legend, *_curves_notes(curves))
    return CriteriaReport(title, columns, rows, notes)


@serialize.register
def _curves_json(curves: Curves) -> dict[str, object]:
    criteria = [
        {
            "criterion": name,
            "scores": list(map(as_reported, scores)),
            "picks": curves.picks[name],
            "rmse": as_reported(curves.rmse[name]),
        }
        for name, scores in curves.scores.items()
    ]
    return _problem_json(curves.problem) | {
        "n": len(curves.sample),
        "errors": list(map(as_reported, curves.errors)),
        "criteria": criteria,
        "method": curves.method,
        "notes": _curves_notes(curves),
        "cautions": [*curves.problem.network.notes, *curves.sample.notes],
    }


@tabulate.register
def _selection_table(selection: Selection) -> Report:
    problem = selection.problem
    rows = [
        (name, rmse, selection.picked_error[name], *selection.picks[name])
        for name, rmse in selection.rmse.items()
    ]
    errors = (
        margin_text(error) if isinstance(error, Estimate) else readable(error, BRIEF_DIGITS)
        for error in selection.errors
    )
    notes = _candidates(problem, [f", mean error {error}" for error in errors])
    notes += [RELATIVE_ERROR_NOTE, *_selection_notes(selection)]
    if selection.method is not Method.EXACT:
        notes.append(MARGIN_NOTE)
    title = f"Selection for {problem.class_name}, {selection.rows:,} rows, {problem.procedure}"
    chances = (f"P({at})" for at in range(len(problem.structures)))
    return CriteriaReport(title, ("criterion", RELATIVE_ERROR, "error", *chances), rows, notes)


@serialize.register
def _selection_json(selection: Selection) -> dict[str, object]:
    errors, picks = selection.picked_error, selection.picks
    return _problem_json(selection.problem) | {
        "n": selection.rows,
        "patterns" if selection.method is Method.EXACT else "runs": selection.cases,
        "errors": selection.errors,
        "least_error": selection.least_error,
        "perfect": selection.perfect,
        "criteria": [
            {"criterion": name, "rmse": rmse, "error": errors[name], "picks": picks[name]}
            for name, rmse in selection.rmse.items()
        ],
        "method": selection.method,
        "notes": _selection_notes(selection),
        "cautions": selection.problem.network.notes,
    }


def _curves_notes(curves: Curves) -> list[str]:
    procedure, network = curves.problem.procedure, curves.problem.network
    notes = [] if procedure.numerical else ["Exact, ties included."]
    if min(curves.errors) == 0:
        notes.append("The least error is 0, so the relative error is infinite or undefined.")
    return [*notes, *procedure_notes(procedure), *network.notes, *curves.sample.notes]


def _selection_notes(selection: Selection) -> list[str]:
    how = f"Sampled: {selection.cases:,} training sets, with approximate 95% intervals."
    if selection.method is Method.EXACT:
        how = f"Exact: every training set, by its count pattern ({selection.cases:,} in all)."
    notes = [f"P(i) is the chance of picking structure i. {how}"]
    if selection.perfect:
        share = readable(selection.perfect, BRIEF_DIGITS)
        notes.append(f"Relative errors leave out the sets whose least error is 0: {share} of all.")
    return [*notes, *procedure_notes(selection.problem.procedure), *selection.problem.network.notes]


def _problem_json(problem: ClassifierProblem) -> dict[str, object]:
    structures = [
        {
            "dag": str(structure),
            "true": problem.is_true(structure),
            "parameters": structure.parameters,
            "blanket_size": structure.blanket_size(problem.class_name),
        }
        for structure in problem.structures
    ]
    return {"class": problem.class_name, **problem.procedure.settings(), "structures": structures}


def _candidates(problem: ClassifierProblem, remarks: Sequence[str] = ()) -> list[str]:
    """A line for each candidate. In a large network, it leaves out what cannot matter."""
    dags, name = [structure.dag for structure in problem.structures], problem.class_name
    shown = [
        child
        for child, parents in dags[0].items()
        if len(dags[0]) <= _FEW_VARIABLES
        or name in (child, *parents)
        or any(dag[child] != parents for dag in dags)
    ]
    lines = [
        f"Structure {at}{' (true)' if problem.is_true(structure) else ''}: "
        f"{Dag({child: dags[at][child] for child in shown})}"
        + (f", blanket size {structure.blanket_size(name)}{remarks[at]}" if remarks else "")
        for at, structure in enumerate(problem.structures)
    ]
    if len(shown) < len(dags[0]):
        lines.append("The other families are the same in all, and do not hold the class.")
    return lines


def _labels(problem: ClassifierProblem) -> list[tuple[int, str, int]]:
    """Each candidate's number, its change from the one before, and its blanket size."""
    changes = ["", *(_change(*pair) for pair in pairwise(problem.structures))]
    labels = []
    for number, structure in enumerate(problem.structures):
        words = f"{changes[number]} {'(true)' if problem.is_true(structure) else ''}".strip()
        labels.append((number, words, structure.blanket_size(problem.class_name)))
    return labels


def _change(before: Structure, after: Structure) -> str:
    names = [variable.name for variable in after.variables]
    old, new = (
        {(tail, head) for head, parents in enumerate(structure.parents) for tail in parents}
        for structure in (before, after)
    )
    signed = [("+", edge) for edge in sorted(new - old)]
    signed += [("-", edge) for edge in sorted(old - new)]
    return ", ".join(f"{sign} {names[a]} -> {names[b]}" for sign, (a, b) in signed)
