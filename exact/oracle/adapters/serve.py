"""Speaks the checker's protocol for a Python adapter: python serve.py ADAPTER.py [DISTRIBUTION].

It uses the standard library alone, so that it runs in the environment of the library under test.
"""

import json
import os
import runpy
import sys
from importlib import metadata
from pathlib import Path
from typing import Any


def greeting(adapter: dict[str, Any], name: str, version: str | None) -> dict[str, Any]:
    if "SCORES" not in adapter or "local_score" not in adapter:
        sys.exit("an adapter defines SCORES and local_score")
    return {
        "protocol": 1,
        "name": name,
        "version": version,
        "scores": list(adapter["SCORES"]),
        "approximations": adapter.get("APPROXIMATIONS", {}),
        "conventions": adapter.get("CONVENTIONS", {}),
    }


def answer(adapter: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    fields = ("score", "cardinalities", "rows", "parents", "alpha")
    arguments = list(map(request.get, fields))
    try:
        reply = {"value": float(adapter["local_score"](*arguments))}
        if "error_bound" in adapter and request["score"] in adapter.get("APPROXIMATIONS", {}):
            reply["bound"] = float(adapter["error_bound"](*arguments))
        return reply
    except NotImplementedError as refusal:
        return {"refused": str(refusal) or "not implemented"}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


def main(path: str, distribution: str | None = None) -> None:
    # Whatever the library prints, from Python or from C, must stay out of the answers.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    try:
        version = metadata.version(distribution) if distribution else None
    except metadata.PackageNotFoundError:
        print(json.dumps({"protocol": 1, "absent": distribution}), file=answers)
        return
    sys.path[0] = str(Path(path).parent)
    adapter = runpy.run_path(path)
    print(json.dumps(greeting(adapter, distribution or Path(path).stem, version)), file=answers)
    for line in sys.stdin:
        print(json.dumps(answer(adapter, json.loads(line))), file=answers)


if __name__ == "__main__":
    main(*sys.argv[1:])
