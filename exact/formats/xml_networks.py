"""XMLBIF 0.3 and GeNIe's XDSL. No entity is expanded, and nothing outside the file is read."""

import re
from dataclasses import dataclass, field, replace
from xml.parsers import expat

from exact.errors import quoted
from exact.formats.declarations import Declarations, Node, Numbers, Potential
from exact.formats.limits import MAX_TABLE_ENTRIES
from exact.formats.scanner import FormatError
from exact.runtime.budget import checkpoint

_DEEPEST = 100
_PYAGRUM = re.compile(r"<!-- This network was created by pyAgrum (\d{1,3})\.(\d{1,3})\.(\d{1,3})")
_LAST_PYAGRUM_TRIED = (3, 3, 1)


@dataclass
class _Element:
    """Tags and the names of attributes are in lower case."""

    line: int
    tag: str
    attributes: dict[str, str]
    children: list["_Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    @property
    def numbers(self) -> Numbers:
        return Numbers(self.line, self.text.split())

    def all(self, tag: str) -> list["_Element"]:
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "_Element":
        found = self.all(tag)
        if len(found) != 1:
            raise FormatError.at(self.line, f"<{self.tag}> needs one <{tag}>, not {len(found)}")
        return found[0]


def xml_declarations(text: str) -> Declarations:
    """The network in the XMLBIF or XDSL `text`. A fault is an InputError with its line."""
    root = _root(text)
    if root.tag == "bif":
        return _xmlbif(root.one("network"))
    if root.tag == "smile":
        signed = _PYAGRUM.search(text, 0, 500)
        return _xdsl_of_pyagrum(root, signed) if signed else _xdsl(root)
    raise FormatError.at(root.line, f"this XML is neither XMLBIF nor XDSL, but {quoted(root.tag)}")


def _xmlbif(network: _Element) -> Declarations:
    nodes, potentials = [], []
    for variable in network.all("variable"):
        if (kind := variable.attributes.get("type", "nature")).lower() != "nature":
            raise _not_read(variable, kind)
        states = tuple(outcome.text for outcome in variable.all("outcome"))
        nodes.append(Node(variable.line, variable.one("name").text, states))
    for each in network.all("definition"):
        parents, table = tuple(given.text for given in each.all("given")), each.one("table")
        potentials.append(
            Potential(each.line, each.one("for").text, parents, by_row=[table.numbers])
        )
    return Declarations(nodes, potentials)


def _xdsl_of_pyagrum(root: _Element, signed: re.Match[str]) -> Declarations:
    """GeNIe varies the last parent fastest, but pyAgrum writes and reads the first one so."""
    is_known = tuple(map(int, signed.groups())) <= _LAST_PYAGRUM_TRIED
    network = _xdsl(root, first_fastest=is_known)
    if all(len(each.parents) < 2 for each in network.potentials):
        return network
    note = "pyAgrum wrote this file, so its tables were read in pyAgrum's order, not in GeNIe's."
    if not is_known:
        note = "The tables were read in GeNIe's order, which some versions of pyAgrum do not write."
    return replace(network, notes=(note, *network.notes))


def _xdsl(root: _Element, first_fastest: bool = False) -> Declarations:
    for dynamic in root.all("dynamic"):
        raise _not_read(dynamic, "dynamic")
    nodes, potentials = [], []
    for each in root.one("nodes").children:
        name = each.attributes.get("id", "")
        states = tuple(state.attributes.get("id", "") for state in each.all("state"))
        if each.tag == "cpt":
            table = each.one("probabilities").numbers
        elif each.tag == "deterministic":
            table = _certain(each.one("resultingstates"), states)
        else:
            raise _not_read(each, each.tag)
        parents = tuple(word for given in each.all("parents") for word in given.text.split())
        parents = parents[::-1] if first_fastest else parents
        nodes.append(Node(each.line, name, states))
        potentials.append(Potential(each.line, name, parents, by_row=[table]))
    return Declarations(nodes, potentials)


def _certain(results: _Element, states: tuple[str, ...]) -> Numbers:
    words = results.text.split()
    if len(words) * len(states) > MAX_TABLE_ENTRIES:
        raise FormatError.at(results.line, f"the table has over {MAX_TABLE_ENTRIES:,} entries")
    for word in set(words).difference(states):
        raise FormatError.at(results.line, f"the result {quoted(word)} is no state")
    return Numbers(results.line, ["1" if s == word else "0" for word in words for s in states])


def _not_read(element: _Element, kind: str) -> FormatError:
    return FormatError.at(
        element.line, f"only chance nodes with tables are read, not {quoted(kind)}"
    )


def _root(text: str) -> _Element:
    parser, opened = expat.ParserCreate(), [_Element(0, "", {})]

    def start(tag: str, attributes: dict[str, str]) -> None:
        checkpoint()
        if len(opened) > _DEEPEST:
            raise FormatError.at(parser.CurrentLineNumber, "the XML is nested too deeply")
        lowered = {name.lower(): value for name, value in attributes.items()}
        opened.append(_Element(parser.CurrentLineNumber, tag.lower(), lowered))
        opened[-2].children.append(opened[-1])

    def refuse_entity(*_: object) -> None:
        raise FormatError.at(parser.CurrentLineNumber, "XML entities are not expanded")

    parser.specified_attributes = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: opened.pop()
    parser.CharacterDataHandler = lambda piece: opened[-1].pieces.append(piece)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise FormatError.at(error.lineno, f"bad XML: {expat.ErrorString(error.code)}") from None
    return opened[0].children[0]
