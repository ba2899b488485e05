"""A network from a file of any known format, or from another library."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from exact.data.reading.decoding import MOST_BYTES, Text, read_text
from exact.errors import InputError, caution
from exact.networks.formats.bif import example_network, parse_bif, parse_dsc
from exact.networks.formats.hugin import parse_net
from exact.networks.formats.libraries import network_of
from exact.networks.formats.scanner import FormatError
from exact.networks.formats.xml_networks import parse_xml
from exact.networks.network import Network
from exact.runtime.budget import job

_COMMENTS = re.compile(r"(?:[\s;]+|(?://|%)[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_BLOCK = r"\b[^{};\n]*+\s*+\{"
_OPENINGS: dict[str, Callable[[str], Network]] = {
    r"<(?:\?xml|!|bif\b|smile\b)": parse_xml,
    rf"belief\s+network\b|node{_BLOCK}\s*+(?:type|name)\s*:": parse_dsc,
    rf"(?:net|node|class|discrete node|continuous node){_BLOCK}": parse_net,
    rf"(?:network|variable|probability){_BLOCK}": parse_bif,
}
_SUFFIXES = {"bif": parse_bif, "net": parse_net, "dsc": parse_dsc}


@job()
def read_network(source: object) -> Network:
    """A Bayesian network with exact probabilities, from a file or from another library.

    Args:
        source: The path of a file in BIF, XMLBIF, Hugin NET, DSC or XDSL, perhaps gzipped; the
            word "example"; or a network of this package, pgmpy or pyAgrum.

    Returns:
        The `Network`. Its `notes` say if rows that rounding kept from summing to 1 were rescaled.

    Raises:
        InputError: The file is malformed, too large, or has a node without a discrete table.

    >>> read_network("example").structure.dag["spots"]
    ('blight',)
    """
    if isinstance(source, Network):
        return source
    if is_example(source):
        return example_network()
    if isinstance(source, str | os.PathLike):
        text = read_text(source, MOST_BYTES)
        return network_in(text) or _parsed(text, _unknown_format)
    if (network := network_of(source)) is None:
        raise InputError(f"expected a network or its file, not a {type(source).__name__}")
    caution(network.notes)
    return network


def is_example(source: object) -> bool:
    """Whether `source` is the word for the network that comes with the package."""
    return isinstance(source, str) and source == "example" and not Path(source).is_file()


def network_in(text: Text) -> Network | None:
    """The network in a file's `text`, or None if neither its start nor its name suggests one."""
    comments = _COMMENTS.match(text.content)
    start = comments.end() if comments else 0
    for opening, parse in _OPENINGS.items():
        if re.match(opening, text.content[start : start + 2000], re.IGNORECASE):
            return _parsed(text, parse)
    suffix = re.search(r"\.(bif|net|dsc)(?:\.gz)?['\"]$", text.name.lower())
    return _parsed(text, _SUFFIXES[suffix[1]]) if suffix else None


def _parsed(text: Text, parse: Callable[[str], Network]) -> Network:
    if len(text.content) > MOST_BYTES:
        raise InputError(f"{text.name} holds over {MOST_BYTES:,} bytes of text")
    try:
        network = parse(text.content)
    except FormatError as error:
        raise InputError(f"{text.name}, {error}") from None
    notes = (*text.notes, *network.notes)
    caution(notes)
    return replace(network, notes=notes)


def _unknown_format(text: str) -> Network:
    try:
        return parse_bif(text)  # Comments may stand anywhere in its opening.
    except FormatError as error:
        raise FormatError(f"{error}; a network is in BIF, XMLBIF, NET, DSC or XDSL") from None
