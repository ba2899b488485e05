"""A file's bytes, unpacked, and those bytes as text."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from exact.data.limits import MOST_ACCENTS
from exact.errors import InputError, quoted

MOST_BYTES = 50_000_000
"""The limit on any file but a table."""

WORKBOOK = "an Excel workbook"
PARQUET = "a Parquet file"
STATA = "a Stata file"
SPSS = "an SPSS file"

_UNPACKERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_BINARY_KINDS = {
    rb"PK\x03\x04.*xl/workbook": WORKBOOK,
    rb"PAR1[\x00-\x1f]": PARQUET,
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": STATA,
    rb"\$FL[23]@": SPSS,
    rb"RD[AX][23]\n|X\n\x00\x00\x00": "a file of R; in R, load it and save it with write.csv",
    rb"PK\x03\x04": "a spreadsheet or zip archive; unpack it, or save the table as CSV",
    rb"\xd0\xcf\x11\xe0": "an old or locked Excel workbook; save the table as CSV or xlsx",
    b"|".join(_UNPACKERS): "compressed twice; unpack it first",
    rb"\x93NUMPY": "a NumPy file; load it in Python, or save the table as CSV",
    rb"%PDF-": "a PDF document, not text",
}
# Latin-1 has a character for every byte, so labels that differ stay different in any code page.
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
_BYTES_OF_ORDER_MARKS = b"\xef\xbb\xbf\xfe\xff"
_CONTROLS = [chr(code) for code in (*range(9), *range(14, 32))]
_BYTES_AT_ONCE = 1 << 24


class File(NamedTuple):
    """A file's `name` for messages, and its unpacked bytes."""

    name: str
    raw: bytes


class Text(NamedTuple):
    """A file's `name` for messages, its `content`, and `notes` on its encoding.

    `raw` has the bytes, for a format such as XML that declares its own encoding.
    """

    name: str
    content: str
    notes: tuple[str, ...] = ()
    raw: bytes = b""


Readable: TypeAlias = str | os.PathLike[str] | File | Text


def read_file(path: str | os.PathLike[str], most_bytes: int = MOST_BYTES) -> File:
    """The bytes at `path`. `-` is standard input, and gzip, bzip2 and xz are unpacked.

    A file that cannot be read, or has over `most_bytes`, is an InputError.
    """
    name = quoted(path, 200)
    try:
        if path == "-" and sys.stdin is None:
            raise OSError("standard input is closed")
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            raw = _at_most(most_bytes, file, name)
        for start, unpack in _UNPACKERS.items():
            if re.match(start, raw):
                return File(name, _at_most(most_bytes, unpack(io.BytesIO(raw)), name))
    except InputError:
        raise
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', '') or error}") from None
    return File(name, raw)


def binary_kind(file: File) -> str | None:
    """What `file` is, in words, if it starts as a known format that is not text."""
    kinds = _BINARY_KINDS.items()
    return next((kind for start, kind in kinds if re.match(start, file.raw, re.DOTALL)), None)


def read_text(source: Readable, most_bytes: int = MOST_BYTES) -> Text:
    """The text of a file, with plain newlines. A path is read as by `read_file`.

    A file that is not text is an InputError.
    """
    from bs4 import UnicodeDammit

    if isinstance(source, Text):
        return source
    file = source if isinstance(source, File) else read_file(source, most_bytes)
    if kind := binary_kind(file):
        raise InputError(f"{file.name} is {kind}")
    if not file.raw.lstrip(_BYTES_OF_ORDER_MARKS):  # The library logs a warning for no text.
        return Text(file.name, "")
    decoded = UnicodeDammit(file.raw, user_encodings=_ENCODINGS)
    text, encoding = decoded.unicode_markup or "", str(decoded.original_encoding)
    # Files joined end to end hold byte-order marks in the middle; DOS ended files with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x1a")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if controls := [at for at in map(text.find, _CONTROLS) if at >= 0]:
        line = text.count("\n", 0, min(controls)) + 1
        cause = "binary data or a control character"
        if text[min(controls)] == "\0":
            cause = "binary data, or is UTF-16 that is cut short or has no byte-order mark"
        raise InputError(f"{file.name} is not a text file: line {line} holds {cause}")
    notes = []
    if not encoding.startswith("utf"):
        notes.append(f"The file is not UTF-8, and was read as {encoding.capitalize()}.")
    return Text(file.name, composed(text, file.name), tuple(notes), file.raw)


def composed(text: str, owner: str) -> str:
    """`text` in Unicode's normal form C, in which the two spellings of é are one."""
    if len(text) > MOST_ACCENTS and not text.isascii():
        # Normalizing takes time quadratic in the length of a run of combining marks.
        marks = "".join(filter(_is_combining, set(text)))
        if marks and re.search(f"(?<![{marks}])[{marks}]{{{MOST_ACCENTS + 1}}}", text):
            raise InputError(f"{owner} has a letter with over {MOST_ACCENTS} accents")
    return unicodedata.normalize("NFC", text)


def _is_combining(character: str) -> bool:
    return unicodedata.combining(unicodedata.normalize("NFKD", character)[0]) > 0


def _at_most(most: int, stream: IO[bytes] | io.BufferedIOBase, name: str) -> bytes:
    found = io.BytesIO()
    while block := stream.read(_BYTES_AT_ONCE):
        if found.tell() + len(block) > most:
            raise InputError(f"{name} holds over {most:,} bytes, which is the limit")
        found.write(block)
    return found.getvalue()
