"""Runs Coq's compiler, whose kernel checks every proof that it compiles."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from exact.errors import ExactError, InputError
from proofs.formal.sources import LIBRARY, imports

INSTALL_COMMAND = (
    "apt-get install --no-install-recommends coq libcoq-mathcomp-ssreflect "
    "libcoq-mathcomp-algebra libcoq-mathcomp-algebra-tactics libcoq-mathcomp-zify"
)
SECONDS_PER_FILE = 600
MESSAGE_LENGTH = 400

# Outside a section, a Variable or a Hypothesis is an axiom, of which Coq would only warn.
_WARNINGS = "-all,+local-declaration"
_PROBE = "From mathcomp Require all_ssreflect ssrnum ring ssrZ.\n"


class MissingCoqError(ExactError):
    """Coq or MathComp is not installed. The message has the command that installs them."""


class RejectedError(Exception):
    """Coq did not accept a file."""


def require_coq() -> str:
    """Coq's version. Raises `MissingCoqError` unless Coq and MathComp are both installed."""
    if not (shutil.which("coqc") and shutil.which("coqdep")):
        raise MissingCoqError(f"Coq is not installed; on Debian, run {INSTALL_COMMAND}")
    with tempfile.TemporaryDirectory() as directory:
        (Path(directory) / "Probe.v").write_text(_PROBE)
        # coqdep looks for the libraries without loading them, and only warns of a missing one.
        probe = _run(["coqdep", "Probe.v"], Path(directory))
        if probe.returncode or "not been found" in probe.stderr:
            raise MissingCoqError(f"MathComp is not installed; on Debian, run {INSTALL_COMMAND}")
        return _run(["coqc", "--print-version"], Path(directory)).stdout.partition(" ")[0]


def compile_module(name: str, source: str, directory: Path) -> str:
    """Compiles `source` as the module `name` in `directory`, and returns what it prints.

    Raises `RejectedError` with the start of Coq's message if it does not compile.
    """
    (directory / f"{name}.v").write_text(source, "utf-8")
    command = ["coqc", "-q", "-noglob", "-w", _WARNINGS, "-Q", ".", LIBRARY, f"./{name}.v"]
    try:
        run = _run(command, directory)
    except subprocess.TimeoutExpired:
        raise RejectedError(f"Coq did not finish {name}.v in {SECONDS_PER_FILE} s") from None
    if run.returncode:
        message = " ".join(run.stderr.split())[:MESSAGE_LENGTH]
        raise RejectedError(f"Coq rejects {name}.v: {message}")
    return run.stdout


def build(modules: dict[str, str], directory: Path, cache: Path | None, version: str) -> list[str]:
    """Compiles `modules`, texts by name, in `directory`, and names those taken from `cache`.

    A cached file is reused only for the same `version` of Coq, the same text and the same
    compiled imports. Raises `RejectedError` at the first file that does not compile, and
    `InputError` if the cache cannot be written.
    """
    needs = {name: [i for i in imports(text) if i in modules] for name, text in modules.items()}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        raise RejectedError(f"the imports form a cycle: {', '.join(error.args[1])}") from None
    reused = []
    for name in order:
        compiled = directory / f"{name}.vo"
        digest = hashlib.sha256(f"{version}\n{modules[name]}".encode())
        for needed in needs[name]:
            digest.update((directory / f"{needed}.vo").read_bytes())
        kept = cache / f"{name}-{digest.hexdigest()}.vo" if cache else None
        if kept and kept.is_file():
            shutil.copyfile(kept, compiled)
            reused.append(name)
            continue
        compile_module(name, modules[name], directory)
        if kept:
            _keep(compiled, kept)
    return reused


def _keep(compiled: Path, kept: Path) -> None:
    partial = kept.with_suffix(f".{os.getpid()}.partial")
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(compiled, partial)
        partial.replace(kept)
    except OSError as error:
        raise InputError(f"cannot keep compiled files in {kept.parent}: {error}") from error


def _run(command: list[str], directory: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=directory,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=SECONDS_PER_FILE,
    )
