"""The two rules of docs/architecture.md that import-linter cannot state."""

import re
from pathlib import Path

import exact

PACKAGE = Path(exact.__file__).parent


def found(pattern, folder=PACKAGE):
    for path in folder.rglob("*.py"):
        for match in re.findall(pattern, path.read_text("utf-8")):
            yield path.relative_to(PACKAGE).parts[0], match


def test_only_the_scores_read_how_a_measure_splits():
    # A string's own split is called with nothing, or with text.
    readers = {package for package, _ in found(r"""measure\.split\b(?!\(["')])""")}
    assert readers - {"measures"} == {"scoring"}


def test_the_analysis_imports_at_most_six_modules_of_the_engine():
    modules = {name for _, name in found(r"exact\.engine[\w.]*", PACKAGE / "analysis")}
    assert 0 < len(modules) <= 6
