"""GML and GraphML, the formats in which graph tools exchange their files, through networkx."""

import io
import re
import warnings
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from exact.data.reading.decoding import Text, composed
from exact.errors import InputError, quoted
from exact.formats.limits import DEEPEST, MOST_NETWORKX_CHARACTERS, require_within
from exact.formats.mixed import FORWARD, UNDIRECTED, GraphBuilder, MixedGraph, names_from_labels
from exact.formats.scanner import FormatError
from exact.formats.xml_elements import document, root_of

_GML_BRACKET = re.compile(r'"[^"]*+"?|#[^\n]*+|([][])')


def parse_gml(text: Text) -> MixedGraph:
    """The graph in the GML `text`. A node is called by its label or its name, if all have one."""
    import networkx

    require_within(MOST_NETWORKX_CHARACTERS, len(text.content), "characters of GML")
    brackets = filter(None, _GML_BRACKET.findall(text.content))
    if max(accumulate(1 if each == "[" else -1 for each in brackets), default=0) > DEEPEST:
        raise FormatError.too_deep(0, "the GML is")
    return _graph("GML", lambda: networkx.parse_gml(text.content, label=None), r".*")


def parse_graphml(text: Text) -> MixedGraph:
    """The graph in the GraphML `text`. Numbered nodes are called by their labels or names."""
    import networkx

    require_within(MOST_NETWORKX_CHARACTERS, len(text.content), "characters of GraphML")
    root_of(text).one("graph")  # networkx would expand entities, and drop a second graph.
    stream = io.BytesIO(document(text))
    return _graph("GraphML", lambda: networkx.read_graphml(stream), r"n?\d+(?:::n\d+)*")


def _graph(kind: str, parse: Callable[[], Any], numbered: str) -> MixedGraph:
    import networkx

    try:
        with warnings.catch_warnings(action="ignore"):  # They concern ports and attributes.
            graph = parse()
    except (networkx.NetworkXError, SyntaxError, ValueError) as error:
        raise InputError(f"bad {kind}: {quoted(error, 150)}") from None
    except (AttributeError, LookupError, TypeError):
        raise InputError(f"bad {kind}: a node, an edge or an attribute is malformed") from None
    labels = {str(node): _label(attributes) for node, attributes in graph.nodes(data=True)}
    found = names_from_labels(labels, numbered)
    names = {node: composed(name, "a name") for node, name in found.items()}
    builder, ends = GraphBuilder(), FORWARD if graph.is_directed() else UNDIRECTED
    builder.nodes(names.values())
    for first, second in graph.edges():
        builder.edge(names[str(first)], names[str(second)], ends)
    return builder.graph()


def _label(attributes: dict[str, object]) -> str | None:
    given = (attributes.get(key) for key in ("label", "name"))
    return next((str(label) for label in given if label not in (None, "")), None)
