"""Scripts that repeat one question without the checker. Each fails until the answer is right."""

import ast
import json
import math
import os
import shlex
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from exact.oracle.adapters.serve import SCORE_FIELDS
from exact.oracle.checking.protocol import Question
from exact.oracle.checking.tasks.requirements import Requirement
from exact.oracle.checking.tasks.task import Task

# Two lines also push an adapter's own declaration of an encoding to where Python ignores it.
HEADING = "# Written by exact check.\n# It repeats one request that was not answered rightly.\n"


class Call(NamedTuple):
    """One `request`, as a call of an adapter's `function`, and a test of its result.

    The result is called `variable`. The test is written in `python`, in `r` and in `words`.
    """

    request: dict[str, Any]
    name: str
    function: str
    arguments: list[Any]
    variable: str
    python: str
    r: str
    words: str

    @staticmethod
    def of_score(question: Question, expected: float, tolerance: float) -> "Call":
        """An infinite tolerance asks only for a finite value."""
        request = question.request()
        arguments = [request[field] for field in SCORE_FIELDS]
        tests = (
            f"abs(value - {expected!r}) <= {tolerance:.3g}".replace("- -", "+ "),
            f"abs(value - ({expected!r})) <= {tolerance:.3g}",
            f"{expected!r}, within {tolerance:.3g}",
        )
        if math.isinf(tolerance):
            tests = 'abs(value) < float("inf")', "is.finite(value)", "finite"
        return Call(request, question.score, "local_score", arguments, "value", *tests)

    @staticmethod
    def of_task(task: Task, requirement: Requirement) -> "Call":
        arguments = json.loads(json.dumps(list(task.arguments().values())))
        tests = requirement.python(), requirement.r(), str(requirement)
        function = task.offer.function
        return Call(task.request(), function, function, arguments, "answer", *tests)


def python_script(preamble: str, call: Call) -> str:
    """A test for pytest that also runs by itself. The `preamble` defines the function."""
    arguments = list(map(repr, call.arguments))
    if method := call.request.get("method"):
        arguments.append(f"method={method!r}")
    shown = "" if call.function.startswith("sample") else f", {call.variable}"
    return (
        f"{HEADING}{preamble.rstrip()}\n\n\n"
        f"def test_{call.name}():\n"
        f"    {call.variable} = {call.function}({', '.join(arguments)})\n"
        f"    assert {call.python}{shown}\n\n\n"
        f'if __name__ == "__main__":\n'
        f"    test_{call.name}()\n"
    )


def adapter_script(adapter: Path, source: str, call: Call) -> str:
    """With the adapter's own text if that runs anywhere, or else lines that load it where it is."""
    # The interpreter under test may accept text that this one cannot parse.
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if not any(_depends_on_place(node, adapter.parent) for node in ast.walk(ast.parse(source))):
            return python_script(source, call)
    loading = (
        "import runpy\nimport sys\n\n"
        f"sys.path.insert(0, {str(adapter.parent)!a})\n"
        f'{call.function} = runpy.run_path({str(adapter)!a})["{call.function}"]\n'
    )
    return python_script(loading, call)


def function_script(function: Callable[..., Any], call: Call) -> str | None:
    """None unless the function can be imported."""
    module, name = (getattr(function, each, None) for each in ("__module__", "__qualname__"))
    if (
        module == "__main__"
        or getattr(sys.modules.get(module or ""), name or "", None) is not function
    ):
        return None
    return python_script(f"from {module} import {name} as {call.function}", call)


def _depends_on_place(node: ast.AST, folder: Path) -> bool:
    if isinstance(node, ast.Name):
        return node.id in ("__file__", "__name__", "__import__")
    modules = []
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        modules = [node.module or ""]
    packages = {module.partition(".")[0] for module in modules}
    return any(
        name == "importlib" or (folder / name).exists() or any(folder.glob(f"{name}.*"))
        for name in packages
    )


def r_script(source: str, call: Call) -> str:
    """A local score takes vectors and a matrix, and the other functions take lists."""
    arguments = list(map(_r_value, call.arguments))
    if call.function == "local_score":
        arguments = [text.replace("list(", "c(") for text in arguments]
        arguments[2] = "rbind" + arguments[2].removeprefix("c")
    if method := call.request.get("method"):
        arguments.append(f'method = "{method}"')
    return (
        f"{HEADING}{source}\n"
        f"{call.variable} <- {call.function}({', '.join(arguments)})\n"
        f"str({call.variable}, digits.d = 17, list.len = 12)\n"
        f"stopifnot({call.r})\n"
    )


def _r_value(value: Any) -> str:
    if isinstance(value, dict):
        return f"list({', '.join(f'{name} = {_r_value(each)}' for name, each in value.items())})"
    if isinstance(value, list):
        return f"list({', '.join(map(_r_value, value))})"
    return "NULL" if value is None else json.dumps(value)


def shell_script(arguments: Sequence[str], call: Call) -> str:
    return (
        f"{HEADING}# The {call.variable} after the greeting should be {call.words}.\n"
        f"cd {shlex.quote(os.getcwd())} || exit\n"
        f"echo {shlex.quote(json.dumps(call.request))} | {shlex.join(arguments)}\n"
    )
