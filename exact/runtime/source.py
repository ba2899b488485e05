"""Digests of the package's own source, which tell one build of the code from another."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^\s*(?:from|import) exact((?:\.\w+)*)\b", re.MULTILINE)


@cache
def digest() -> str:
    """A digest of every module of the package."""
    return _digest_of(_PACKAGE.rglob("*.py"))


@cache
def digest_with_imports(file: str) -> str:
    """A digest of `file` and of all the package's modules that it imports, directly or not."""
    found: set[Path] = set()
    waiting = [Path(file)]
    while waiting:
        module = waiting.pop()
        if module not in found:
            found.add(module)
            waiting.extend(_imported_by(module))
    return _digest_of(found)


@cache
def _imported_by(module: Path) -> list[Path]:
    imported: list[Path] = []
    for name in _IMPORT.findall(_text(module)):
        place = _PACKAGE.joinpath(*name.split("."))
        # What is taken from a package may be any of its modules.
        imported += place.glob("*.py") if place.is_dir() else [place.with_suffix(".py")]
    return imported


@cache
def _text(module: Path) -> str:
    return module.read_text(encoding="utf-8")


def _digest_of(modules: Iterable[Path]) -> str:
    texts = sorted(map(_text, modules))
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
