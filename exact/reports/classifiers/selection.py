"""What the criteria pick on one training set, and on average."""

from fractions import Fraction
from itertools import pairwise

from exact.classifiers import CRITERIA, Curves, Selection, Structure
from exact.classifiers.selection.evaluation import ClassifierProblem
from exact.reports import serialize, tabulate
from exact.reports.brief import BRIEF_DIGITS, BriefReport, as_reported
from exact.reports.classifiers import procedure_notes
from exact.reports.table import Report
from exact.results import Method, readable
from exact.values import Estimate


@tabulate.register
def _curves_table(curves: Curves) -> Report:
    problem = curves.problem
    rows = [
        (*label, curves.errors[at], *(curves.scores[name][at] for name in CRITERIA))
        for at, label in enumerate(_labels(problem))
    ]
    verdicts = [
        f"{name} picks {', '.join(map(str, curves.picks[name]))}: "
        f"RMSE {readable(curves.rmse[name], BRIEF_DIGITS)}"
        for name in CRITERIA
    ]
    title = f"Criteria for {problem.class_name}, {len(curves.sample):,} rows, {problem.procedure}"
    columns = ("structure", "change", "blanket size", "true error", *CRITERIA)
    return BriefReport(title, columns, rows, (*verdicts, *_curves_notes(curves)))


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
    }


@tabulate.register
def _selection_table(selection: Selection) -> Report:
    problem = selection.problem
    rows = [
        (name, rmse, *map(_centre, (selection.picked_error[name], *selection.picks[name])))
        for name, rmse in selection.rmse.items()
    ]
    candidates = [
        f"Structure {number}: blanket size {size}, "
        f"mean error {readable(_centre(error), BRIEF_DIGITS)}" + (f"; {change}" if change else "")
        for (number, change, size), error in zip(_labels(problem), selection.errors, strict=True)
    ]
    title = f"Selection for {problem.class_name}, {selection.rows:,} rows, {problem.procedure}"
    columns = ("criterion", "RMSE", "error", *(f"P({at})" for at in range(len(candidates))))
    return BriefReport(title, columns, rows, (*candidates, *_selection_notes(selection)))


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
    }


def _curves_notes(curves: Curves) -> list[str]:
    procedure, network = curves.problem.procedure, curves.problem.network
    notes = [] if procedure.numerical else ["Exact, ties included."]
    if min(curves.errors) == 0:
        notes.append("The least error is 0, so RMSE is infinite or undefined.")
    return [*notes, *procedure_notes(procedure), *network.notes, *curves.sample.notes]


def _selection_notes(selection: Selection) -> list[str]:
    how = f"Sampled: {selection.cases:,} training sets, with approximate 95% intervals."
    if selection.method is Method.EXACT:
        how = f"Exact: every training set, by its count pattern ({selection.cases:,} in all)."
    notes = [f"P(i) is the chance of picking structure i. {how}"]
    if selection.perfect:
        share = readable(selection.perfect, BRIEF_DIGITS)
        notes.append(f"RMSE leaves out the training sets whose least error is 0: {share} of all.")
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


def _centre(mean: Fraction | Estimate) -> Fraction | float:
    return mean.value if isinstance(mean, Estimate) else mean
