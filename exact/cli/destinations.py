"""Output paths, checked before the work: none may replace what is not ours to replace."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from exact.errors import InputError, quoted

FORCE = f"{__name__}.force"
_STREAMS = ("standard input", "standard output", "standard error")


def writable(name: str | None) -> Path | None:
    """The path of the output `name`, which may be replaced. `-` is standard output."""
    path = reserved(name)
    if path and not may_replace(path):
        raise InputError(
            f"{quoted(name, 200)} exists, and is not as this program wrote it; "
            "choose another output file, or replace it with --force"
        )
    return path


def may_replace(path: Path) -> bool:
    """Whether writing to `path` loses nothing of the user's, or the user has allowed it."""
    from exact.runtime.atomic import is_stream
    from exact.runtime.authorship import is_ours

    if click.get_current_context().meta[FORCE] or is_stream(path) or not path.exists():
        return True
    return path.stat().st_size == 0 or is_ours(path)


def reserved(name: str | None) -> Path | None:
    """The path of the output `name`, now taken for this run. It is no input and no other output."""
    from exact.runtime.atomic import STANDARD_OUTPUT, is_stream

    if name is None:
        return None
    if name == "-":
        if standard_output_is_taken() or click.get_current_context().params.get("as_json"):
            raise InputError("only one output can go to standard output; give the others a file")
        _taken().add(name)
        return STANDARD_OUTPUT
    path = Path(name).absolute() if Path(name) == STANDARD_OUTPUT else Path(name)
    if os.path.isdir(path):
        raise InputError(f"cannot write {quoted(name, 200)}: it is a folder")
    if is_stream(path):
        return path
    real = os.path.realpath(path)
    if not os.path.isdir(os.path.dirname(real)):
        raise InputError(f"cannot write {quoted(name, 200)}: its folder does not exist")
    if real in _taken():
        raise InputError(f"two outputs name the same file, {quoted(name, 200)}")
    if use := _other_use(name):
        raise InputError(f"{quoted(name, 200)} is also {use}; choose another output file")
    _taken().add(real)
    return path


def standard_output_is_taken() -> bool:
    return "-" in _taken()


def _taken() -> set[str]:
    taken: set[str] = click.get_current_context().meta.setdefault(__name__, set())
    return taken


def _other_use(name: str) -> str | None:
    if not os.path.exists(name):
        return None
    for descriptor, stream in enumerate(_STREAMS):
        if _same_file(name, descriptor):
            return stream
    others = list(click.get_current_context().params.values())
    if name in others:
        others.remove(name)
    if any(_same_file(name, word) for word in _possible_files(others)):
        return "an input or another output"
    return None


def _possible_files(value: object) -> Iterator[str]:
    """A file may be a whole argument, an item of a list, a word of a command, or FILE.py:NAME."""
    if isinstance(value, tuple | list):
        for each in value:
            yield from _possible_files(each)
    elif isinstance(value, str | Path):
        text = str(value)
        for part in (text, *text.split(","), *re.split(r"[\"']", text), *text.split()):
            yield from (part, part.rpartition(":")[0])


def _same_file(name: str, other: str | int) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(os.stat(name), os.stat(other))
    return False
