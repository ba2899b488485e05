"""A file's bytes as text, in whichever encoding it was saved."""

import codecs
import gzip
import io
import os
import re
import sys
import unicodedata
import zlib
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from exact.errors import InputError, quoted

MOST_BYTES = 50_000_000
"""The limit on a network, a graph, and anything that is unpacked."""

_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet or zip archive; save the table as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; save the table as CSV",
    b"\x1f\x8b": "compressed twice; unpack it first",
    b"\x93NUMPY": "a NumPy file; load it in Python, or save the table as CSV",
    b"%PDF-": "a PDF document, not a table of text",
}
# UTF-32 comes first, since one of its marks begins like UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


class Text(NamedTuple):
    """A file's `name` for messages, its `content`, and `notes` on any guess at its encoding."""

    name: str
    content: str
    notes: tuple[str, ...] = ()


def read_text(path: "str | os.PathLike[str] | Text", most_bytes: int | None = None) -> Text:
    """The text at `path` with plain newlines. `-` is standard input, and gzip is unpacked.

    A file that cannot be read, is not text or has over `most_bytes` is an InputError.
    """
    if isinstance(path, Text):
        return path
    name = quoted(path, 200)
    raw = _content(path, name, most_bytes)
    for start, kind in _NOT_TEXT.items():
        if raw.startswith(start):
            raise InputError(f"{name} is {kind}")
    encoding, notes = _encoding(raw), []
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise InputError(f"{name} is cut short, or is not {encoding.upper()} text") from None
        text = _windows_text(raw, name, error.start)
        notes.append("The file is not UTF-8, and was read as Windows-1252.")
    # Files joined end to end hold byte-order marks in the middle; DOS ended files with Ctrl-Z.
    text = re.sub(r"\r+\n|\r", "\n", text.replace("\ufeff", "").rstrip("\x1a"))
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(f"{name} is not a text file: line {line} holds binary data")
    # Two spellings of é are one label.
    return Text(name, unicodedata.normalize("NFC", text), tuple(notes))


def _content(path: str | os.PathLike[str], name: str, most: int | None) -> bytes:
    try:
        if path == "-" and sys.stdin is None:
            raise OSError("standard input is closed")
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            raw = file.read(-1 if most is None else most + 1)
        if raw.startswith(b"\x1f\x8b"):
            most = most or MOST_BYTES
            raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(most + 1)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', '') or error}") from None
    if most is not None and len(raw) > most:
        raise InputError(f"{name} holds over {most:,} bytes of text")
    return raw


def _encoding(raw: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if raw.startswith(mark):
            return encoding
    even, odd = raw[0:400:2], raw[1:400:2]
    if 2 * odd.count(0) > len(odd) and 0 not in even:
        return "utf-16-le"
    if 2 * even.count(0) > len(even) and 0 not in odd:
        return "utf-16-be"
    return "utf-8"


def _windows_text(raw: bytes, name: str, first_fault: int) -> str:
    """One character for each byte, so labels that differ stay different whatever the code page."""
    if b"\0" not in raw and any(_is_accented_utf8(line) for line in raw.splitlines()):
        line = len(raw[: first_fault + 1].splitlines())
        raise InputError(
            f"{name}, line {line}: this line is not UTF-8 but others are; save the file as UTF-8"
        )
    characters = {byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(128, 160)}
    return raw.decode("latin-1").translate({b: c for b, c in characters.items() if c})


def _is_accented_utf8(line: bytes) -> bool:
    return not line.isascii() and "\ufffd" not in line.decode("utf-8", "replace")
