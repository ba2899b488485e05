"""A network from a file of any known format, or from another library."""

import os
import re
from dataclasses import replace
from pathlib import Path

from exact.data.reading.decoding import MOST_BYTES, Text, read_text
from exact.errors import InputError
from exact.networks.formats.bif import example_network, parse_bif
from exact.networks.network import Network

_BIF = re.compile(r"^\s*(?:network|variable|probability)\b[^{;]*\{", re.IGNORECASE | re.MULTILINE)


def read_network(source: object, what: str = "a network") -> Network:
    """The network that `source` is, or names."""
    if isinstance(source, Network):
        return source
    if is_example(source):
        return example_network()
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a {type(source).__name__} cannot be read as {what}")
    text = read_text(source, MOST_BYTES)
    if (network := network_in(text)) is None:
        raise InputError(f"{text.name} is not a network file")
    return network


def is_example(source: object) -> bool:
    """Whether `source` is the word for the network that comes with the package."""
    return isinstance(source, str) and source == "example" and not Path(source).is_file()


def network_in(text: Text) -> Network | None:
    """The network in a file's `text`, or None if that is in no format of networks."""
    if not _BIF.search(text.content, 0, 100_000):
        return None
    try:
        network = parse_bif(text.content)
    except InputError as error:
        raise InputError(f"{text.name}, {error}") from None
    return replace(network, notes=(*text.notes, *network.notes))
