"""GeNIe's XDSL, with tabulated, deterministic and noisy-MAX nodes."""

import re

from exact.errors import quoted
from exact.formats.declarations import (
    LAST_PYAGRUM_TRIED,
    Declarations,
    Node,
    NoisyMax,
    Numbers,
    ParentOrder,
    Potential,
)
from exact.formats.scanner import FormatError
from exact.formats.xml_elements import Element

_COMMENT = re.compile(r"<!--\s*+This network was created by (pyAgrum [^\s<>]*)")
_PYAGRUM = re.compile(r"(?:py)?agrum (\d{1,3})\.(\d{1,3})\.(\d{1,3})", re.IGNORECASE)


def xdsl_declarations(root: Element, text: str) -> Declarations:
    """What the element <smile> of `text` declares. A fault is an InputError with its line."""
    for dynamic in root.all("dynamic"):
        raise _not_read(dynamic)
    elements = root.one("nodes").children
    nodes = [
        Node(each.line, each.attribute("id"), tuple(s.attribute("id") for s in each.all("state")))
        for each in elements
    ]
    return Declarations(nodes, list(map(_potential, elements)), order=_order(root, text))


def _potential(node: Element) -> Potential:
    def words(tag: str) -> Numbers:
        return Numbers(node.one(tag).line, node.one(tag).text.split())

    name = node.attribute("id")
    parents = tuple(word for given in node.all("parents") for word in given.text.split())
    if node.tag == "cpt":
        return Potential(node.line, name, parents, by_row=[words("probabilities")])
    if node.tag == "deterministic":
        return Potential(node.line, name, parents, results=words("resultingstates"))
    if node.tag == "noisymax":
        strengths = words("strengths") if parents else Numbers(node.line, ())
        gate = NoisyMax(strengths, words("parameters"))
        return Potential(node.line, name, parents, noisy_max=gate)
    raise _not_read(node)


def _order(root: Element, text: str) -> ParentOrder:
    """GeNIe varies the last parent fastest, but pyAgrum writes and reads the first one so."""
    genies = (genie for each in root.all("extensions") for genie in each.all("genie"))
    writers = _COMMENT.findall(text) + [genie.attribute("app") for genie in genies]
    if not any("agrum" in writer.lower() for writer in writers):
        return ParentOrder("last")
    for writer in filter(None, writers):
        version = _PYAGRUM.match(writer)
        if version is None or tuple(map(int, version.groups())) > LAST_PYAGRUM_TRIED:
            return ParentOrder(None, f"pyAgrum wrote this file, and it is signed {quoted(writer)}")
    return ParentOrder(
        "first",
        "pyAgrum wrote this file, so its tables were read in pyAgrum's order, not in GeNIe's.",
    )


def _not_read(element: Element) -> FormatError:
    kinds = "tabulated, deterministic and noisy-MAX nodes"
    return FormatError.at(element.line, f"only {kinds} are read, not {quoted(element.tag)}")
