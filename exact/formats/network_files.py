"""What a network declares, from a file of any known format or from another library."""

import os
from collections.abc import Callable
from dataclasses import replace
from importlib import resources
from pathlib import Path

from exact.data.limits import require_at_most
from exact.data.reading.decoding import MOST_BYTES, Text, read_text
from exact.errors import InputError, quoted
from exact.formats.declarations import Declarations
from exact.formats.networks.bif import bif_declarations, dsc_declarations
from exact.formats.networks.hugin import net_declarations
from exact.formats.networks.libraries import model_declarations
from exact.formats.networks.uai import uai_declarations
from exact.formats.networks.xdsl import xdsl_declarations
from exact.formats.networks.xmlbif import xmlbif_declarations
from exact.formats.recognition import NETWORK_FORMATS, Format, format_of
from exact.formats.scanner import FormatError, naming
from exact.formats.xml_elements import root_of

EXAMPLE_CLASS = "blight"

_ADVICE = f"a network is in {NETWORK_FORMATS}"
_PARSERS: dict[Format, Callable[[str], Declarations]] = {
    Format.BIF: bif_declarations,
    Format.DSC: dsc_declarations,
    Format.NET: net_declarations,
    Format.UAI: uai_declarations,
}


def declarations_of(source: object) -> Declarations:
    """What a file, the word "example", or a network of pgmpy or pyAgrum declares."""
    if is_example(source):
        return example_declarations()
    if isinstance(source, str | os.PathLike):
        text = read_text(source, MOST_BYTES)
        return declarations_in(text) or _in_unknown_format(text)
    if (declared := model_declarations(source)) is None:
        raise InputError(f"expected a network or its file, not a {type(source).__name__}")
    return declared


def example_declarations() -> Declarations:
    """The network that comes with the package."""
    file = resources.files("exact.formats.networks").joinpath("greenhouse.bif")
    return bif_declarations(file.read_text("utf-8"))


def is_example(source: object) -> bool:
    """Whether `source` is the word for the network that comes with the package."""
    return isinstance(source, str) and source == "example" and not Path(source).is_file()


def declarations_in(text: Text) -> Declarations | None:
    """What a file's `text` declares, or None if neither its start nor its name shows a format.

    A graph, or a network in a format that is not read, is an InputError that names the format.
    """
    found = format_of(text, _ADVICE)
    return None if found is None else declarations_as(found, text)


def declarations_as(found: Format, text: Text) -> Declarations:
    """What `text` declares in the format that was `found`."""
    if found is not Format.XML and found not in _PARSERS:
        raise InputError(f"{text.name} is {found.value}, which has no probabilities; {_ADVICE}")
    require_at_most(MOST_BYTES, len(text.content), "bytes", text.name)
    with naming(text.name):
        if found is Format.XML:
            return replace(_in_xml(text), source=text.name)
        return replace(_PARSERS[found](text.content), notes=text.notes, source=text.name)


def _in_xml(text: Text) -> Declarations:
    root = root_of(text)
    if root.tag == "bif":
        return xmlbif_declarations(root)
    if root.tag == "smile":
        return xdsl_declarations(root, text.content)
    cause = f"this XML is neither XMLBIF nor XDSL, but {quoted(root.tag)}; {_ADVICE}"
    raise FormatError.at(root.line, cause)


def _in_unknown_format(text: Text) -> Declarations:
    try:
        return declarations_as(Format.BIF, text)  # Comments may stand anywhere in its opening.
    except InputError as error:
        raise InputError(f"{error}; {_ADVICE}") from None
