"""Speaks the checker's protocol for a Python adapter: python serve.py DISTRIBUTION FILE.py ...

The name of the library's distribution may be empty. The files together are the adapter.
This uses the standard library alone, so that it runs in the environment of the library under test.
"""

import json
import os
import runpy
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

SCORE_FIELDS = ("score", "cardinalities", "rows", "parents", "alpha")
_LISTS = ("SCORES", "CHECKS")
_TABLES = ("APPROXIMATIONS", "CONVENTIONS", "MOST_CASES")


def greeting(adapter: dict[str, Any], name: str, version: str | None) -> dict[str, Any]:
    scores, checks = (list(adapter.get(each, ())) for each in _LISTS)
    if not checks and ("SCORES" not in adapter or "local_score" not in adapter):
        sys.exit("an adapter defines SCORES and local_score, or CHECKS and their functions")
    needed = [*map(function_name, checks), *(["local_score"] if scores else [])]
    if missing := [each for each in needed if each not in adapter]:
        sys.exit(f"the adapter offers {missing[0]}, but defines no function of that name")
    return {
        "protocol": 2 if checks else 1,
        "name": name,
        "version": version,
        "scores": scores,
        "checks": checks,
        **{each.lower(): adapter.get(each, {}) for each in _TABLES},
    }


def reply(adapter: dict[str, Any], request: dict[str, Any]) -> str:
    try:
        return json.dumps(_answer(adapter, request), default=plain)
    except NotImplementedError as refusal:
        return json.dumps({"refused": str(refusal) or "not implemented"})
    except Exception as error:
        return json.dumps({"error": f"{type(error).__name__}: {error}"})


def _answer(adapter: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    if "check" in request:
        function, method = adapter[function_name(request["check"])], request["method"]
        arguments = [value for name, value in request.items() if name not in ("check", "method")]
        return {"answer": function(*arguments, **({"method": method} if method else {}))}
    arguments = list(map(request.get, SCORE_FIELDS))
    found = {"value": float(adapter["local_score"](*arguments))}
    if "error_bound" in adapter and request["score"] in adapter.get("APPROXIMATIONS", {}):
        found["bound"] = float(adapter["error_bound"](*arguments))
    return found


def function_name(check: object) -> str:
    return str(check).split("/")[0].replace("-", "_")


def plain(value: Any) -> Any:
    """Arrays, sets, views of edges and fractions, as JSON can hold them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if hasattr(value, "__iter__") else float(value)


def _loaded(paths: Sequence[str]) -> dict[str, Any]:
    sys.path[0] = str(Path(paths[0]).parent)
    adapter, *others = map(runpy.run_path, paths)
    for other in others:
        lists = {name: [*adapter.get(name, ()), *other.get(name, ())] for name in _LISTS}
        tables = {name: adapter.get(name, {}) | other.get(name, {}) for name in _TABLES}
        adapter = adapter | other | lists | tables
    return adapter


def main(distribution: str, *paths: str) -> None:
    # Whatever the library prints, from Python or from C, must stay out of the answers.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    try:
        version = metadata.version(distribution) if distribution else None
    except metadata.PackageNotFoundError:
        print(json.dumps({"protocol": 1, "absent": distribution}), file=answers)
        return
    adapter = _loaded(paths)
    print(json.dumps(greeting(adapter, distribution or Path(paths[0]).stem, version)), file=answers)
    for line in sys.stdin:
        print(reply(adapter, json.loads(line)), file=answers)


if __name__ == "__main__":
    main(*sys.argv[1:])
