"""What can be checked: a known library, a user's adapter file, or any command."""

import os
import re
import shlex
import shutil
import sys
import tokenize
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from exact.errors import ExactError, InputError, MissingExtraError, argument, quoted
from exact.oracle.checking.offers import GROUPS, Offer
from exact.oracle.checking.scripts import (
    Call,
    adapter_script,
    function_script,
    python_script,
    r_script,
    shell_script,
)

_ADAPTERS = Path(__file__).parents[1] / "adapters"
# A Python library's name is also that of its distribution and of our extra.
_PYTHON_LIBRARIES = ("pgmpy", "pyagrum", "causal-learn", "scikit-learn")
LIBRARIES = (*_PYTHON_LIBRARIES, "bnlearn")
_ALIASES = {"sklearn": "scikit-learn", "causallearn": "causal-learn"}


@dataclass(frozen=True)
class Target:
    """How to start a program, and how to repeat one question without the checker.

    `script` is one of those in `scripts`. `absent` says how to install the library. A `function`
    is called in this process, and has no arguments.
    """

    arguments: Sequence[str]
    script: Callable[[Call], str | None]
    suffix: str
    absent: ExactError | None = None
    function: Callable[..., Any] | None = None

    def script_name(self, check: object, verdict: str = "wrong", is_inherited: bool = False) -> str:
        """A check beyond scores has a script for each kind of fault."""
        kind = "_inherited" if is_inherited else "" if verdict == "wrong" else f"_{verdict}"
        return re.sub("[/-]", "_", f"test_{check}{kind}") + self.suffix


def target(
    library: str | os.PathLike[str] | Callable[..., Any] | None,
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
        return Target(arguments, partial(shell_script, arguments), ".sh")
    if callable(library):
        if interpreter is not None:
            raise InputError(
                f"a function runs in this process, without an {argument('interpreter')}"
            )
        return Target([], partial(function_script, library), ".py", function=library)
    name = str(library).strip().lower().replace("_", "-")
    name = _ALIASES.get(name, name)
    if name == "bnlearn":
        return _bnlearn(interpreter)
    serve = [interpreter or sys.executable, str(_ADAPTERS / "serve.py")]
    if name in _PYTHON_LIBRARIES:
        files = _files(name.replace("-", "_"), ".py")
        arguments = [*serve, name, *map(str, files.values())]
        script = partial(_with_source, python_script, files)
        return Target(arguments, script, ".py", MissingExtraError.of(name, name))
    if not name.endswith(".py"):
        raise InputError(
            f"unknown library {quoted(library)}; choose from {', '.join(LIBRARIES)}, "
            f"or give an ADAPTER.py or a {argument('command')}"
        )
    adapter = Path(str(library))
    if not adapter.is_file():
        raise InputError(f"there is no adapter file {quoted(library, 200)}")
    script = partial(adapter_script, adapter.absolute(), _source(adapter))
    return Target([*serve, "", str(adapter.absolute())], script, ".py")


def _files(library: str, suffix: str) -> dict[str, Path]:
    """A built-in adapter has a file for each group, which keeps a script short."""
    files = {group: _ADAPTERS / f"{library}_{group}{suffix}" for group in ("scores", *GROUPS)}
    return {group: file for group, file in files.items() if file.exists()}


def _with_source(write: Callable[[str, Call], str], files: dict[str, Path], call: Call) -> str:
    group = Offer(call.request["check"]).what if "check" in call.request else "scores"
    return write(files[group].read_text(encoding="utf-8"), call)


def _bnlearn(interpreter: str | None) -> Target:
    absent = MissingExtraError(
        "R with bnlearn and jsonlite is not installed; run conda install -c conda-forge r-bnlearn "
        f"r-jsonlite, and put Rscript on the PATH or name it with {argument('interpreter')}"
    )
    rscript = interpreter or shutil.which("Rscript")
    if rscript is None:
        raise absent
    files = _files("bnlearn", ".R")
    arguments = [rscript, str(_ADAPTERS / "serve.R"), *map(str, files.values())]
    return Target(arguments, partial(_with_source, r_script, files), ".R", absent)


def _split(command: str) -> list[str]:
    try:
        # A backslash separates folders on Windows, and escapes elsewhere.
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise InputError(f"cannot read the {argument('command')}: {error}") from None


def _source(adapter: Path) -> str:
    """The adapter's text, decoded as Python decodes it."""
    name = quoted(adapter, 200)
    try:
        with tokenize.open(adapter) as file:
            source = file.read()
    except (SyntaxError, UnicodeError):
        raise InputError(f"cannot decode the adapter {name}; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read the adapter {name}: {error.strerror}") from None
    return source
