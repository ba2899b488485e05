"""Output arrives whole: a file appears at once or not at all, and a stream gets every byte."""

import io
import os
import select
import stat
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from exact.errors import InputError, quoted
from exact.runtime import authorship
from exact.runtime.budget import paused
from exact.runtime.watchdog import tidying

STANDARD_OUTPUT = Path("-")
_MOST_LINKS = 40


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, whose content goes to `path` if all goes well.

    A regular file is replaced, and keeps its mode. Anything else is written to, and `-` is
    standard output. Raises an InputError if `path` cannot be written.
    """
    with _blaming(path):
        streamed, target = is_stream(path), Path(os.path.realpath(path))
        folder = Path(tempfile.gettempdir()) if streamed else target.parent
        scratch = folder / f".{uuid.uuid4().hex}-partial{Path(path).suffix}"
        with tidying(lambda: scratch.unlink(missing_ok=True)):
            scratch.touch(0o600 if streamed or target.exists() else 0o666, exist_ok=False)
            yield scratch
            if streamed:
                _send(path, scratch.read_bytes())
            else:
                _replace(target, scratch)


def write_text(path: str | os.PathLike[str], text: str, encoding: str = "utf-8") -> None:
    """Write `text` to `path` as `replacing` does. What `encoding` lacks is escaped."""
    data = text.encode(encoding, "backslashreplace")
    with _blaming(path):
        if is_stream(path):
            _send(path, data, encoding)
        else:
            with replacing(path) as scratch:
                scratch.write_bytes(data)


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Whether `path` is a device, a pipe or an open descriptor, which must never be replaced."""
    with _blaming(path):
        try:
            return _descriptor(path) is not None or not stat.S_ISREG(os.stat(path).st_mode)
        except FileNotFoundError:
            return False


def _descriptor(path: str | os.PathLike[str]) -> int | None:
    """The open file that a name such as /dev/stdout stands for. It may be a log to append to."""
    if os.fspath(path) == os.fspath(STANDARD_OUTPUT):
        return 1
    link = Path(path)
    for _ in range(_MOST_LINKS):
        if link.name.isdecimal() and os.path.realpath(link.parent) == os.path.realpath("/dev/fd"):
            return int(link.name)
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return None


def _replace(target: Path, scratch: Path) -> None:
    with scratch.open("rb+") as written:
        os.fsync(written.fileno())
    if target.exists():
        old = target.stat()
        if sys.platform != "win32":
            with suppress(OSError):
                os.chown(scratch, -1, old.st_gid)
                os.chown(scratch, old.st_uid, -1)
        scratch.chmod(stat.S_IMODE(old.st_mode))
    scratch.replace(target)
    authorship.remember(target)


def _send(path: str | os.PathLike[str], data: bytes, encoding: str = "utf-8") -> None:
    descriptor = _descriptor(path)
    with paused():  # The reader may take its time.
        if descriptor != 1:
            named = path if descriptor is None else descriptor
            with open(named, "wb", buffering=0, closefd=descriptor is None) as stream:
                _write_all(stream, data)
        elif hasattr(sys.stdout, "buffer"):
            sys.stdout.flush()
            buffer: Any = sys.stdout.buffer
            _write_all(getattr(buffer, "raw", buffer), data)
        else:
            sys.stdout.write(data.decode(encoding, "backslashreplace"))


def _write_all(stream: io.RawIOBase, data: bytes) -> None:
    """One write may take only a part, if a signal comes or the stream does not block."""
    rest = memoryview(data)
    while rest:
        taken = stream.write(rest)
        if taken is None:
            select.select([], [stream], [])
        rest = rest[taken or 0 :]


@contextmanager
def _blaming(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if path == STANDARD_OUTPUT else quoted(path, 200)
        raise InputError(f"cannot write {name}: {error.strerror or error}") from None
