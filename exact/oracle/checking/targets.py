"""What can be checked: a known library, a user's adapter file, or any command."""

import json
import math
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from exact.errors import ExactError, InputError, MissingExtraError, argument, quoted
from exact.oracle.checking.protocol import Question

_ADAPTERS = Path(__file__).parents[1] / "adapters"
# A Python library's name is also that of its distribution and of our extra.
_PYTHON_LIBRARIES = ("pgmpy", "pyagrum", "causal-learn", "scikit-learn")
LIBRARIES = (*_PYTHON_LIBRARIES, "bnlearn")
_ALIASES = {"sklearn": "scikit-learn", "causallearn": "causal-learn"}


@dataclass(frozen=True)
class Target:
    """How to start a program, and how to repeat one question without the checker.

    `script` takes the question, the value it should give and the tolerance; an infinite tolerance
    asks only for a finite value. `absent` says how to install the library.
    """

    arguments: Sequence[str]
    script: Callable[[Question, float, float], str]
    suffix: str
    absent: ExactError | None = None


def target(
    library: str | os.PathLike[str] | None,
    command: str | Sequence[str] | None,
    interpreter: str | None,
) -> Target:
    if (library is None) == (command is None):
        raise InputError(f"give either a library ({', '.join(LIBRARIES)}) or {argument('command')}")
    if command is not None:
        if interpreter is not None:
            advice = f"put it in the {argument('command')} instead"
            raise InputError(f"{argument('interpreter')} goes with a library; {advice}")
        arguments = _split(command) if isinstance(command, str) else list(map(str, command))
        if not arguments:
            raise InputError(f"the {argument('command')} is empty")
        return Target(arguments, partial(_shell_script, arguments), ".sh")
    name = str(library).strip().lower().replace("_", "-")
    name = _ALIASES.get(name, name)
    if name == "bnlearn":
        return _bnlearn(interpreter)
    serve = [interpreter or sys.executable, str(_ADAPTERS / "serve.py")]
    if name in _PYTHON_LIBRARIES:
        adapter = _ADAPTERS / f"{name.replace('-', '_')}_scores.py"
        absent = MissingExtraError.of(name, name)
        return Target([*serve, str(adapter), name], partial(_python_script, adapter), ".py", absent)
    if not name.endswith(".py"):
        raise InputError(
            f"unknown library {quoted(library)}; choose from {', '.join(LIBRARIES)}, "
            f"or give an ADAPTER.py or a {argument('command')}"
        )
    adapter = Path(str(library))
    if not adapter.is_file():
        raise InputError(f"there is no adapter file {quoted(library, 200)}")
    return Target([*serve, str(adapter)], partial(_python_script, adapter), ".py")


def _bnlearn(interpreter: str | None) -> Target:
    absent = MissingExtraError(
        "R with bnlearn and jsonlite is not installed; run conda install -c conda-forge r-bnlearn "
        f"r-jsonlite, and put Rscript on the PATH or name it with {argument('interpreter')}"
    )
    rscript = interpreter or shutil.which("Rscript")
    if rscript is None:
        raise absent
    adapter = _ADAPTERS / "bnlearn_scores.R"
    arguments = [rscript, str(_ADAPTERS / "serve.R"), str(adapter)]
    return Target(arguments, partial(_r_script, adapter), ".R", absent)


def _split(command: str) -> list[str]:
    try:
        # A backslash separates folders on Windows, and escapes elsewhere.
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise InputError(f"cannot read the {argument('command')}: {error}") from None


def _python_script(adapter: Path, question: Question, expected: float, tolerance: float) -> str:
    request = question.request()
    fields = ("score", "cardinalities", "rows", "parents", "alpha")
    test = f"abs(value - {expected!r}) <= {tolerance:.3g}".replace("- -", "+ ")
    if math.isinf(tolerance):
        test = 'abs(value) < float("inf")'
    return (
        f"{adapter.read_text(encoding='utf-8').rstrip()}\n\n\n"
        f"def test_{question.score}():\n"
        f"    value = local_score({', '.join(repr(request[field]) for field in fields)})\n"
        f"    assert {test}, value\n\n\n"
        f'if __name__ == "__main__":\n'
        f"    test_{question.score}()\n"
    )


def _r_script(adapter: Path, question: Question, expected: float, tolerance: float) -> str:
    def vector(numbers: Sequence[int]) -> str:
        return f"c({', '.join(map(str, numbers))})"

    case, alpha = question.case, question.request()["alpha"] or "NULL"
    test = f"abs(value - ({expected!r})) <= {tolerance:.3g}"
    return (
        f"{adapter.read_text(encoding='utf-8')}\n"
        f"rows <- rbind({', '.join(map(vector, case.rows))})\n"
        f'value <- local_score("{question.score}", {vector(case.cardinalities)}, rows, '
        f"{vector(case.parents)}, {alpha})\n"
        "print(value, digits = 17)\n"
        f"stopifnot({'is.finite(value)' if math.isinf(tolerance) else test})\n"
    )


def _shell_script(
    arguments: Sequence[str], question: Question, expected: float, tolerance: float
) -> str:
    wanted = "finite" if math.isinf(tolerance) else f"{expected!r}, within {tolerance:.3g}"
    return (
        f"# The value after the greeting should be {wanted}.\n"
        f"echo {shlex.quote(json.dumps(question.request()))} | {shlex.join(arguments)}\n"
    )
