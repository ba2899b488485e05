"""Reads the Coq sources as text: their statements, their imports and their gaps."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from exact.errors import InputError

LIBRARY = "Helman"
PACKAGED = Path(__file__).parent.parent / "coq"

_DEFINITION = re.compile(r"^Definition (\w+)\b.*?\.(?=\s|\Z)", re.MULTILINE | re.DOTALL)
_CLAIM_COMMENT = re.compile(r"\(\*\* \[([a-z]+-\d[\w.-]*)\](.*?)\*\)\s*", re.DOTALL)
_THEOREM = re.compile(r"^Theorem (\w+)_proved\b", re.MULTILINE)
_IMPORT = re.compile(rf"From {LIBRARY} Require (?:Import |Export )?([\w\s]+)\.")
_GAP = re.compile(r"\b(Admitted|admit|Axioms?|Parameters?|Conjectures?)\b")


@dataclass(frozen=True)
class Statement:
    """One statement of `Statements.v`.

    `claim` is its claim's id, and `name` its name in Coq. `summary` says it in words, and `text`
    in Coq. `auxiliary` has the other definitions of that file which `text` rests on. `module` is
    the file that has its proof, without the suffix, or None if none has.
    """

    claim: str
    name: str
    summary: str
    text: str
    auxiliary: tuple[str, ...]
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
    """The statements in the directory `sources`, in the paper's order. A claim may have several.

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
    text = modules.get("Statements", "")
    code = without_comments(text)
    definitions = {found[1]: found[0] for found in _DEFINITION.finditer(code)}
    homes = {
        name: module
        for module, source in modules.items()
        for name in _THEOREM.findall(without_comments(source))
    }
    stated = []
    for comment in _CLAIM_COMMENT.finditer(text):
        if definition := _DEFINITION.match(code, comment.end()):
            name, summary = definition[1], " ".join(comment[2].split())
            auxiliary = _used_by(name, definitions)
            stated.append(
                Statement(comment[1], name, summary, definition[0], auxiliary, homes.get(name))
            )
    return tuple(stated)


def _used_by(name: str, definitions: dict[str, str]) -> tuple[str, ...]:
    # A definition uses only earlier ones, so one pass from the end finds them all.
    wanted = {name}
    for each, text in reversed(definitions.items()):
        if each in wanted:
            wanted.update(re.findall(r"\w+", text))
    return tuple(text for each, text in definitions.items() if each in wanted and each != name)


def defined_names(source: str) -> list[str]:
    """The names that the Coq text `source` introduces with `Definition`."""
    return _DEFINITION.findall(without_comments(source))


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
