"""The formal check: nothing is missing, the kernel accepts the proofs, and they assume nothing."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from proofs.formal.compiler import MESSAGE_LENGTH, RejectedError, build, compile_module
from proofs.formal.small_cases import disagreements, small_cases
from proofs.formal.sources import LIBRARY, Statement, gaps, read_modules, statements_in
from proofs.formal.toolchain import Release, Toolchain, require_coq

# What must be stated, under which claim. Listed here, a statement cannot vanish with its proof.
REQUIRED = {
    "def-3.1": ["ratio_ignores_other_models"],
    "thm-3.1": ["theorem_3_1"],
    "cor-3.1": ["corollary_3_1"],
    "cor-3.2": ["corollary_3_2"],
    "fact-3.1": ["fact_3_1"],
    "thm-3.2": ["theorem_3_2", "theorem_3_2_at_half_is_false", "theorem_3_2_for_every_pr"],
    "thm-3.3": ["theorem_3_3", "theorem_3_3_at_the_ends_is_false", "theorem_3_3_for_every_pr"],
    "thm-3.4": [
        "theorem_3_4_independence",
        "theorem_3_4_A",
        "theorem_3_4_B",
        "theorem_3_4_at_the_ends_is_false",
    ],
    "thm-4.1": ["theorem_4_1_is_false", "theorem_4_1_counterexample"],
    "thm-4.1-large-k": ["theorem_4_1_for_large_k"],
    "thm-4.1-limit": ["theorem_4_1_limit"],
    "lem-4.1": ["lemma_4_1", "lemma_4_1_range"],
    "thm-4.2": ["theorem_4_2_is_false"],
    "thm-4.2-corrected": ["theorem_4_2_corrected"],
    "thm-4.2-epsilon": ["theorem_4_2_epsilon_is_false"],
    "thm-4.2-epsilon-corrected": ["theorem_4_2_epsilon_corrected"],
    "lem-4.2": ["lemma_4_2_is_false"],
    "lem-4.2-monotone": ["lemma_4_2_corrected", "lemma_4_2_at_two_cells"],
    "thm-4.3": ["theorem_4_3"],
    "thm-5.1": ["theorem_5_1"],
    "thm-5.2": ["theorem_5_2", "theorem_5_2_in_binomials"],
    "thm-5.3": ["theorem_5_3"],
}


@dataclass(frozen=True)
class FormalCheck:
    """The result of `check`.

    `statements` are those of the sources, and `problems` has one line for each fault found. The
    kernel vouches for the statements only if there is none. `compared` counts the values that
    Coq and the engine both computed, and `reused` names the modules taken from the cache.
    """

    statements: tuple[Statement, ...]
    toolchain: Toolchain
    problems: tuple[str, ...]
    compared: int = 0
    reused: tuple[str, ...] = ()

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
        except RejectedError as error:
            return FormalCheck(stated, toolchain, (str(error),))
    compared = sum(len(case.expected) for case in cases)
    return FormalCheck(stated, toolchain, tuple(problems), compared, tuple(reused))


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
        f"@{LIBRARY}.Statements.{s.name} R := @{LIBRARY}.{s.module}.{s.theorem}."
        for s in stated
    ]
    lines.append(f"Definition everything := ({', '.join(s.name for s in stated)}).")
    lines.append("Print Assumptions everything.\n")
    assumptions = " ".join(compile_module("Audit", "\n".join(lines), directory).split())
    if assumptions != "Closed under the global context":
        raise RejectedError(f"the theorems rest on assumptions: {assumptions[:MESSAGE_LENGTH]}")
