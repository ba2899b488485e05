"""A file's bytes as text, in whichever encoding it was saved."""

import codecs
import os
import re
import sys
import unicodedata
from pathlib import Path

from exact.errors import InputError, quoted

_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet or zip archive; save the table as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; save the table as CSV",
    b"\x1f\x8b": "compressed; unpack it first",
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


def read_text(path: str | os.PathLike[str]) -> tuple[str, list[str]]:
    """The text of a file (`-` is standard input) with plain newlines, and notes on any guess."""
    name = quoted(path, 200)
    try:
        raw = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None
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
    return unicodedata.normalize("NFC", text), notes  # Two spellings of é are one label.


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
