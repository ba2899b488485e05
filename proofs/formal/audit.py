"""The formal check: nothing is missing, the kernel accepts the proofs, and they assume nothing."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from proofs.formal.compiler import MESSAGE_LENGTH, RejectedError, build, compile_module
from proofs.formal.examples import departures, proved_ratios
from proofs.formal.required import REQUIRED
from proofs.formal.small_cases import disagreements, small_cases
from proofs.formal.sources import LIBRARY, Statement, gaps, read_modules, statements_in
from proofs.formal.toolchain import Release, Toolchain, require_coq


@dataclass(frozen=True)
class FormalCheck:
    """The result of `check`.

    `statements` are those of the sources, and `problems` has one line for each fault found. The
    kernel vouches for the statements only if there is none. `compared` counts the values that
    Coq and the engine both computed, and `at_full_size` those of them that are proved values of
    the paper's examples. `reused` names the modules taken from the cache.
    """

    statements: tuple[Statement, ...]
    toolchain: Toolchain
    problems: tuple[str, ...]
    compared: int = 0
    reused: tuple[str, ...] = ()
    at_full_size: int = 0

    @property
    def passed(self) -> bool:
        """Whether every statement is proved without axioms, and the engine agrees with Coq."""
        return not self.problems


def check(sources: Path | None = None, cache: Path | None = None) -> FormalCheck:
    """Builds and audits the proofs in the directory `sources`, which is only read.

    By default `sources` is EXACT_COQ_SOURCES, or else the package's own. The directory `cache`,
    by default EXACT_COQ_CACHE or none, keeps compiled files for later runs, which trust them.
    A fault in the proofs is one of the result's `problems`, and ends the check at that stage.
    Raises `MissingCoqError` without a supported Coq and MathComp, and `InputError` for an
    unusable directory.
    """
    toolchain = require_coq()
    modules = read_modules(sources) | read_modules(sources, toolchain.release.folder)
    stated = statements_in(modules)
    if problems := _omissions(modules, stated):
        return FormalCheck(stated, toolchain, tuple(problems))
    if cache is None and (chosen := os.environ.get("EXACT_COQ_CACHE")):
        cache = Path(chosen)
    cases = list(small_cases())
    with tempfile.TemporaryDirectory(prefix="exact-coq-") as temporary:
        directory = Path(temporary)
        try:
            reused = build(modules, directory, cache, str(toolchain))
            _audit(stated, toolchain.release, directory)
            problems = disagreements(cases, modules["Definitions"], directory)
            proved = list(proved_ratios(stated, directory))
        except RejectedError as error:
            return FormalCheck(stated, toolchain, (str(error),))
    problems += departures(proved)
    at_full_size = sum(len(each.ratios) for each in proved)
    compared = at_full_size + sum(len(case.expected) for case in cases)
    return FormalCheck(stated, toolchain, tuple(problems), compared, tuple(reused), at_full_size)


def _omissions(modules: dict[str, str], stated: tuple[Statement, ...]) -> list[str]:
    """The faults that show in the text, without compiling it."""
    present = {(statement.claim, statement.name) for statement in stated}
    missing = [
        f"{claim}: the statement {name} is missing"
        for claim, names in REQUIRED.items()
        for name in names
        if (claim, name) not in present
    ]
    unproved = [f"{s.claim}: the theorem {s.theorem} is missing" for s in stated if not s.has_proof]
    assumed = [
        f"{name}.v, line {line}: {word} is not allowed"
        for name, source in modules.items()
        for line, word in gaps(source)
    ]
    return missing + unproved + assumed


def _audit(stated: tuple[Statement, ...], release: Release, directory: Path) -> None:
    """Has the kernel confirm that each theorem has its statement as its type, and no axiom."""
    # Nothing is imported from the proofs, so that none of their notations or names applies.
    homes = sorted({statement.module for statement in stated if statement.module})
    lines = [f"From {LIBRARY} Require {' '.join(homes)}."]
    lines += [
        f"Definition {s.name} : forall R : {release.field}, "
        f"@{LIBRARY}.{s.stated_in}.{s.name} R := @{LIBRARY}.{s.module}.{s.theorem}."
        for s in stated
    ]
    lines.append(f"Definition everything := ({', '.join(s.name for s in stated)}).")
    lines.append("Print Assumptions everything.\n")
    assumptions = " ".join(compile_module("Audit", "\n".join(lines), directory).split())
    if assumptions != "Closed under the global context":
        raise RejectedError(f"the theorems rest on assumptions: {assumptions[:MESSAGE_LENGTH]}")
