"""Which format a network's file is in, and what it declares."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from importlib import resources
from pathlib import Path

from exact.data.reading.decoding import MOST_BYTES, Text, read_text
from exact.errors import InputError
from exact.formats.bif import bif_declarations, dsc_declarations
from exact.formats.declarations import Declarations, naming
from exact.formats.hugin import net_declarations
from exact.formats.libraries import model_declarations
from exact.formats.scanner import FormatError
from exact.formats.xml_networks import xml_declarations

EXAMPLE_CLASS = "blight"

_COMMENTS = re.compile(r"(?:[\s;]+|(?://|%)[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_BLOCK = r"\b[^{};\n]*+\s*+\{"
_OPENINGS: dict[str, Callable[[str], Declarations]] = {
    r"<(?:\?xml|!|bif\b|smile\b)": xml_declarations,
    rf"belief\s+network\b|node{_BLOCK}\s*+(?:type|name)\s*:": dsc_declarations,
    rf"(?:net|node|class|discrete node|continuous node){_BLOCK}": net_declarations,
    rf"(?:network|variable|probability){_BLOCK}": bif_declarations,
}
_SUFFIXES = {"bif": bif_declarations, "net": net_declarations, "dsc": dsc_declarations}


def declarations_of(source: object) -> Declarations:
    """What a file, the word "example", or a network of pgmpy or pyAgrum declares."""
    if is_example(source):
        return example_declarations()
    if isinstance(source, str | os.PathLike):
        text = read_text(source, MOST_BYTES)
        return declarations_in(text) or _parsed(text, _unknown_format)
    if (network := model_declarations(source)) is None:
        raise InputError(f"expected a network or its file, not a {type(source).__name__}")
    return network


def example_declarations() -> Declarations:
    """The network that comes with the package."""
    file = resources.files(__package__).joinpath("greenhouse.bif")
    return bif_declarations(file.read_text("utf-8"))


def is_example(source: object) -> bool:
    """Whether `source` is the word for the network that comes with the package."""
    return isinstance(source, str) and source == "example" and not Path(source).is_file()


def declarations_in(text: Text) -> Declarations | None:
    """The network in a file's `text`, or None if neither its start nor its name suggests one."""
    comments = _COMMENTS.match(text.content)
    start = comments.end() if comments else 0
    for opening, parse in _OPENINGS.items():
        if re.match(opening, text.content[start : start + 2000], re.IGNORECASE):
            return _parsed(text, parse)
    suffix = re.search(r"\.(bif|net|dsc)(?:\.gz)?['\"]$", text.name.lower())
    return _parsed(text, _SUFFIXES[suffix[1]]) if suffix else None


def _parsed(text: Text, parse: Callable[[str], Declarations]) -> Declarations:
    if len(text.content) > MOST_BYTES:
        raise InputError(f"{text.name} holds over {MOST_BYTES:,} bytes of text")
    with naming(text.name):
        declared = parse(text.content)
    return replace(declared, notes=(*text.notes, *declared.notes), source=text.name)


def _unknown_format(text: str) -> Declarations:
    try:
        return bif_declarations(text)  # Comments may stand anywhere in its opening.
    except FormatError as error:
        raise FormatError(f"{error}; a network is in BIF, XMLBIF, NET, DSC or XDSL") from None
