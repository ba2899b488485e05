"""The test vectors as one JSON document, its schema, and the reader of a saved copy."""

import json
import os
from collections.abc import Iterator
from importlib import resources
from typing import Any

from exact.analysis.distributions.joints import joint
from exact.data.reading.decoding import read_text
from exact.errors import InputError, quoted
from exact.measures import named
from exact.models import Model
from exact.oracle.cases import SCORES
from exact.oracle.check_vectors import CHECKS, CheckEntry, task_of
from exact.oracle.vectors import FLAGS, JOINTS, TABLES, JointEntry, TableEntry
from exact.reports.json_values import value_json
from exact.reports.table import Report

FORMAT = "exact-test-vectors"
VERSION = 2
_ALPHAS = (1, 10)


def vectors() -> dict[str, Any]:
    """Every vector, as plain JSON data."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "method": "exact",
        "flags": dict(FLAGS),
        "tables": [_table(entry) for entry in TABLES],
        "joints": [_joint(entry) for entry in JOINTS],
        "checks": [_check(entry) for entry in CHECKS],
    }


def schema() -> dict[str, Any]:
    """The JSON Schema of `vectors`."""
    text = resources.files(__package__).joinpath("vectors.schema.json").read_text(encoding="utf-8")
    return dict(json.loads(text))


def read_vectors(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A file that `exact vectors --output` wrote."""
    text = read_text(path)
    try:
        document = json.loads(text.content)
    except ValueError as error:
        raise InputError(f"cannot read {text.name}: {error}") from None
    except RecursionError:
        raise InputError(f"{text.name} is nested too deeply to be a file of test vectors") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{quoted(path, 200)} is not a file of test vectors")
    if document.get("version") not in range(1, VERSION + 1):
        raise InputError(
            f"{quoted(path, 200)} has version {quoted(document.get('version'))}, but this "
            f"exact-verifier reads only versions up to {VERSION}; upgrade it"
        )
    parts = ["tables", "joints"] if document["version"] == 1 else ["tables", "joints", "checks"]
    if not all(isinstance(document.get(part), list) for part in parts):
        raise InputError(f"{quoted(path, 200)} is not a file of test vectors")
    return document


def summary(document: dict[str, Any]) -> Report:
    """The cases in `document`, and why each exists."""
    rows = [[table["name"], len(table["scores"]), table["why"]] for table in document["tables"]]
    rows += [[entry["id"], len(entry["joint"]), entry["why"]] for entry in document["joints"]]
    rows += [[entry["id"], 1, entry["why"]] for entry in document["checks"]]
    notes = ["Add --json or --output FILE for the vectors themselves.", "Method: exact."]
    return Report(f"Test vectors, version {VERSION}", ["case", "values", "why"], rows, notes)


def _table(entry: TableEntry) -> dict[str, Any]:
    about = {"name": entry.name, "why": entry.why, "flags": list(entry.flags)}
    return {**about, **entry.case.fields(), "scores": list(_scores(entry))}


def _scores(entry: TableEntry) -> Iterator[dict[str, Any]]:
    for measure in map(named, SCORES):
        for alpha in _ALPHAS if "alpha" in measure.options else (None,):
            yield {
                "id": f"{measure.name}/{entry.name}" + (f"/alpha-{alpha}" if alpha else ""),
                "score": measure.name,
                "alpha": alpha,
                "unit": "nats" if measure.is_product else measure.unit,
                "better": measure.better.value,
                "expected": value_json(entry.case.expected(measure, alpha)),
            }


def _joint(entry: JointEntry) -> dict[str, Any]:
    measure, truth, rival = named(entry.measure), Model.parse(entry.truth), Model.parse(entry.rival)
    fields = ("truth", "rival", "probability")
    return {
        "id": f"joint/{measure.name}/{entry.name}",
        "why": entry.why,
        "measure": measure.name,
        "alpha": int(measure.alpha) if "alpha" in measure.options else None,
        "n": entry.n,
        "truth": [str(truth.theta(cell)) for cell in range(truth.cells)],
        "rival": [str(rival.theta(cell)) for cell in range(rival.cells)],
        "joint": [
            {field: value_json(getattr(row, field)) for field in fields}
            for row in joint(measure, truth, rival, entry.n)
        ],
    }


def _check(entry: CheckEntry) -> dict[str, Any]:
    task = task_of(entry.name, entry.arguments)
    expected = task.requirement(None, None).data()
    return {
        "id": f"{entry.name}/{entry.case}",
        "why": entry.why,
        "check": entry.name,
        "arguments": json.loads(json.dumps(task.arguments())),
        "expected": list(map(value_json, expected)) if isinstance(expected, list) else expected,
    }
