"""Scripts that repeat one question without the checker.

Each function takes the question, the value that it should give and the tolerance. An infinite
tolerance asks only for a finite value.
"""

import ast
import json
import math
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from exact.oracle.checking.protocol import Question

# Two lines also push an adapter's own declaration of an encoding to where Python ignores it.
HEADING = "# Written by exact check.\n# It repeats one request that was not answered rightly.\n"


def python_script(preamble: str, question: Question, expected: float, tolerance: float) -> str:
    """A test for pytest that also runs by itself. The `preamble` defines `local_score`."""
    request = question.request()
    fields = ("score", "cardinalities", "rows", "parents", "alpha")
    test = f"abs(value - {expected!r}) <= {tolerance:.3g}".replace("- -", "+ ")
    if math.isinf(tolerance):
        test = 'abs(value) < float("inf")'
    return (
        f"{HEADING}{preamble.rstrip()}\n\n\n"
        f"def test_{question.score}():\n"
        f"    value = local_score({', '.join(repr(request[field]) for field in fields)})\n"
        f"    assert {test}, value\n\n\n"
        f'if __name__ == "__main__":\n'
        f"    test_{question.score}()\n"
    )


def python_preamble(adapter: Path, source: str) -> str:
    """The adapter's own text if that runs anywhere, or else lines that load it where it is."""
    # The interpreter under test may accept text that this one cannot parse.
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if not any(_depends_on_place(node, adapter.parent) for node in ast.walk(ast.parse(source))):
            return source
    return (
        "import runpy\nimport sys\n\n"
        f"sys.path.insert(0, {str(adapter.parent)!a})\n"
        f'local_score = runpy.run_path({str(adapter)!a})["local_score"]\n'
    )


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


def r_script(adapter: Path, question: Question, expected: float, tolerance: float) -> str:
    def vector(numbers: Sequence[int]) -> str:
        return f"c({', '.join(map(str, numbers))})"

    case, alpha = question.case, question.request()["alpha"] or "NULL"
    test = f"abs(value - ({expected!r})) <= {tolerance:.3g}"
    return (
        f"{HEADING}{adapter.read_text(encoding='utf-8')}\n"
        f"rows <- rbind({', '.join(map(vector, case.rows))})\n"
        f'value <- local_score("{question.score}", {vector(case.cardinalities)}, rows, '
        f"{vector(case.parents)}, {alpha})\n"
        "print(value, digits = 17)\n"
        f"stopifnot({'is.finite(value)' if math.isinf(tolerance) else test})\n"
    )


def shell_script(
    arguments: Sequence[str], question: Question, expected: float, tolerance: float
) -> str:
    wanted = "finite" if math.isinf(tolerance) else f"{expected!r}, within {tolerance:.3g}"
    return (
        f"{HEADING}# The value after the greeting should be {wanted}.\n"
        f"cd {shlex.quote(os.getcwd())} || exit\n"
        f"echo {shlex.quote(json.dumps(question.request()))} | {shlex.join(arguments)}\n"
    )
