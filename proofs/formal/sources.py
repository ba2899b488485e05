"""Reads the Coq sources as text: their statements, their imports and their gaps."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from exact.errors import InputError

LIBRARY = "Helman"
PACKAGED = Path(__file__).parent.parent / "coq"
# The files of statements. Each may use the definitions of those before it.
STATEMENT_MODULES = ("Statements", "MethodStatements", "ExampleStatements")

_DEFINITION = re.compile(
    r"^(?:Definition|Fixpoint|Record) (\w+)\b.*?\.(?=\s|\Z)", re.MULTILINE | re.DOTALL
)
_CLAIM_COMMENT = re.compile(r"\(\*\* \[([a-z]+-[\w.-]+)\](.*?)\*\)\s*", re.DOTALL)
_THEOREM = re.compile(r"^Theorem (\w+)_proved\b", re.MULTILINE)
_IMPORT = re.compile(rf"From {LIBRARY} Require (?:Import |Export )?([\w\s]+)\.")
_GAP = re.compile(r"\b(Admitted|admit|Axioms?|Parameters?|Conjectures?)\b")


@dataclass(frozen=True)
class Statement:
    """One statement, from the file `stated_in`.

    `claim` is its claim's id, and `name` its name in Coq. `summary` says it in words, and `text`
    in Coq. `auxiliary` has the definitions that `text` rests on, but for those of Definitions.v.
    `module` is the file that has its proof, or None if none has. Files are named without a suffix.
    """

    claim: str
    name: str
    summary: str
    text: str
    auxiliary: tuple[str, ...]
    stated_in: str
    module: str | None

    @property
    def theorem(self) -> str:
        """The name of the Coq theorem that proves it."""
        return f"{self.name}_proved"

    @property
    def has_proof(self) -> bool:
        """Whether the sources have that theorem. Only `check` shows that it is sound."""
        return self.module is not None

    @property
    def refutes(self) -> bool:
        """Whether it denies what the paper prints."""
        return self.name.endswith("_is_false")


def statements(sources: Path | None = None) -> tuple[Statement, ...]:
    """The statements in the directory `sources`, file by file. A claim may have several.

    By default `sources` is EXACT_COQ_SOURCES, or else the package's own. Raises `InputError` if
    it is no directory of readable Coq files.

    >>> [s.theorem for s in statements() if s.claim == "thm-4.2" and s.refutes]
    ['theorem_4_2_is_false_proved']
    """
    return statements_in(read_modules(sources))


def read_modules(sources: Path | None, folder: str = "") -> dict[str, str]:
    """The text of each Coq file in `sources`, or its `folder`, by module name. See `statements`."""
    directory = (sources or Path(os.environ.get("EXACT_COQ_SOURCES") or PACKAGED)) / folder
    try:
        modules = {file.stem: file.read_text("utf-8") for file in sorted(directory.glob("*.v"))}
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read the Coq files in {directory}: {error}") from error
    if not modules:
        raise InputError(f"there are no Coq files in {directory}")
    return modules


def statements_in(modules: dict[str, str]) -> tuple[Statement, ...]:
    """The statements of `modules`, a result of `read_modules`."""
    homes = {
        name: module
        for module, source in modules.items()
        for name in _THEOREM.findall(without_comments(source))
    }
    stated = []
    earlier: dict[str, str] = {}
    for module in STATEMENT_MODULES:
        text = modules.get(module, "")
        comments = {found.end(): found for found in _CLAIM_COMMENT.finditer(text)}
        for definition in _DEFINITION.finditer(without_comments(text)):
            name, code = definition[1], definition[0]
            if comment := comments.get(definition.start()):
                summary = " ".join(comment[2].split())
                auxiliary = _used_by(code, earlier)
                stated.append(
                    Statement(comment[1], name, summary, code, auxiliary, module, homes.get(name))
                )
            earlier[name] = code
    return tuple(stated)


def _used_by(code: str, definitions: dict[str, str]) -> tuple[str, ...]:
    # A definition uses only earlier ones, so one pass from the end finds them all.
    wanted = set(re.findall(r"\w+", code))
    used = []
    for name, text in reversed(definitions.items()):
        if name in wanted:
            used.append(text)
            wanted.update(re.findall(r"\w+", text))
    return tuple(reversed(used))


def defined_names(source: str) -> list[str]:
    """The names that the Coq text `source` introduces with `Definition`."""
    return re.findall(r"^Definition (\w+)", without_comments(source), re.MULTILINE)


def imports(source: str) -> list[str]:
    """The modules of this library that the Coq text `source` requires."""
    return " ".join(_IMPORT.findall(without_comments(source))).split()


def gaps(source: str) -> list[tuple[int, str]]:
    """The line and the word of each axiom or unfinished proof in `source`, used or not.

    >>> gaps("(* No Axiom here. *)\\nLemma hard : False. Admitted.")
    [(2, 'Admitted')]
    """
    lines = without_comments(source).splitlines()
    return [(number, word) for number, line in enumerate(lines, 1) for word in _GAP.findall(line)]


def without_comments(source: str) -> str:
    """`source` with its comments, which may nest, blanked out. All else stays in its place."""
    depth, kept = 0, []
    for piece in re.split(r"(\(\*|\*\))", source):
        if piece == "(*":
            depth += 1
        kept.append(re.sub(r"[^\n]", " ", piece) if depth else piece)
        if piece == "*)" and depth:
            depth -= 1
    return "".join(kept)
