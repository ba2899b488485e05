"""A classifier's true error."""

from exact.classifiers.error import TrueError
from exact.reports import serialize, tabulate
from exact.reports.brief import as_reported
from exact.reports.table import Report
from exact.results import Method


@tabulate.register
def _table(result: TrueError) -> Report:
    rows: list[tuple[str, object]] = [] if result.is_bayes else [("error", result.error)]
    rows += [
        ("Bayes error", result.bayes_error),
        ("blanket", ", ".join(result.blanket) or "(empty)"),
        ("blanket size", result.blanket_size),
    ]
    how = "Exact: summed over the true network by variable elimination."
    if result.method is Method.NUMERICAL:
        how = "Numerical: the parameters come from an optimizer. The Bayes error is exact."
    title = f"Predicting {result.class_name} from all other variables"
    return Report(title, ("quantity", "value"), rows, (how, *result.notes))


@serialize.register
def _json(result: TrueError) -> dict[str, object]:
    return {
        "class": result.class_name,
        "error": as_reported(result.error),
        "bayes_error": result.bayes_error,
        "blanket": result.blanket,
        "blanket_size": result.blanket_size,
        "method": result.method,
        "notes": result.notes,
        "cautions": result.cautions,
    }
