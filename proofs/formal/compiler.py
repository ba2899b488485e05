"""Runs Coq's compiler, whose kernel checks every proof that it compiles."""

import hashlib
import os
import shutil
import subprocess
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from exact.errors import InputError
from proofs.formal.sources import LIBRARY, imports

SECONDS_PER_FILE = 600
MESSAGE_LENGTH = 400

# Outside a section, a Variable or a Hypothesis is an axiom, of which Coq would only warn.
_WARNINGS = "-all,+local-declaration"


class RejectedError(Exception):
    """Coq did not accept a file."""


def compile_module(name: str, source: str, directory: Path) -> str:
    """Compiles `source` as the module `name` in `directory`, and returns what it prints.

    Raises `RejectedError` with the start of Coq's message if it does not compile.
    """
    (directory / f"{name}.v").write_text(source, "utf-8")
    command = ["coqc", "-q", "-noglob", "-w", _WARNINGS, "-Q", ".", LIBRARY, f"./{name}.v"]
    try:
        run = run_in(directory, *command)
    except subprocess.TimeoutExpired:
        raise RejectedError(f"Coq did not finish {name}.v in {SECONDS_PER_FILE} s") from None
    if run.returncode:
        message = " ".join(run.stderr.split())[:MESSAGE_LENGTH]
        raise RejectedError(f"Coq rejects {name}.v: {message}")
    return run.stdout


def build(modules: dict[str, str], directory: Path, cache: Path | None, version: str) -> list[str]:
    """Compiles `modules`, texts by name, in `directory`, and names those taken from `cache`.

    A cached file is reused only for the same `version` of the tools, the same text and the same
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


def run_in(directory: Path, *command: str) -> subprocess.CompletedProcess[str]:
    """Runs one of Coq's programs, within the time limit for a file."""
    return subprocess.run(
        command,
        cwd=directory,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=SECONDS_PER_FILE,
    )
