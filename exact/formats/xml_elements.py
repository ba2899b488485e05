"""XML as a tree with line numbers. No entity is expanded, and nothing outside the file is read."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from exact.data.reading.decoding import Text, composed
from exact.errors import InputError
from exact.formats.limits import DEEPEST, MOST_XML_ELEMENTS, require_within
from exact.formats.scanner import FormatError
from exact.runtime.budget import checkpoint

# pyAgrum 2.2 writes this comment with single hyphens, which is not XML.
_PYAGRUMS_COMMENT = re.compile(rb"<!- OUTCOME are not used in pyAgrum BIFXML[^<>\n]*+>")
_BROKEN_COMMENT = re.compile(r"<!-(?!-)")


@dataclass(slots=True)
class Element:
    """An element. Tags and the names of attributes are in lower case."""

    line: int
    tag: str
    attributes: dict[str, str]
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The text directly inside, without the blanks around it."""
        return composed("".join(self.pieces).strip(), f"line {self.line}")

    def attribute(self, name: str, default: str = "") -> str:
        """The value of the attribute `name`."""
        return composed(self.attributes.get(name, default), f"line {self.line}")

    def all(self, tag: str) -> list["Element"]:
        """The children with this `tag`."""
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "Element":
        """The only child with this `tag`."""
        found = self.all(tag)
        if len(found) != 1:
            raise FormatError.at(self.line, f"<{self.tag}> needs one <{tag}>, not {len(found)}")
        return found[0]


def document(text: Text) -> bytes:
    """The bytes for a parser, which finds their encoding in their first line.

    A byte-order mark overrules that line, which an editor leaves as it was.
    """
    raw = text.raw.lstrip()
    if text.content.isascii() or not raw.startswith(b"<"):
        raw = re.sub(r"^<\?xml[^>\n]*+>", "", text.content.lstrip()).encode()
    return _PYAGRUMS_COMMENT.sub(b"", raw)


def root_of(text: Text) -> Element:
    """The outermost element. A fault is an InputError with its line."""
    tags = text.content.count("<") - text.content.count("</")
    require_within(MOST_XML_ELEMENTS, tags, "XML elements")
    parser, opened = expat.ParserCreate(), [Element(0, "", {})]
    skipped = text.content.count("\n", 0, len(text.content) - len(text.content.lstrip()))

    def line() -> int:
        return parser.CurrentLineNumber + skipped

    def start(tag: str, attributes: dict[str, str]) -> None:
        checkpoint()
        if len(opened) > DEEPEST:
            raise FormatError.too_deep(line(), "the XML is")
        lowered = {name.lower(): value for name, value in attributes.items()}
        opened.append(Element(line(), tag.lower(), lowered))
        opened[-2].children.append(opened[-1])

    def refuse_entity(*_: object) -> None:
        raise FormatError.at(line(), "XML entities are not expanded")

    parser.specified_attributes = parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: opened.pop()
    parser.CharacterDataHandler = lambda piece: opened[-1].pieces.append(piece)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(document(text), True)
    except InputError:
        raise
    except expat.ExpatError as error:
        raise _bad_xml(text, error.lineno + skipped, expat.ErrorString(error.code)) from None
    except (LookupError, ValueError):
        raise FormatError.at(1, "the XML's encoding is not read; save it as UTF-8") from None
    return opened[0].children[0]


def _bad_xml(text: Text, line: int, cause: str) -> FormatError:
    written = "".join(text.content.split("\n", line)[line - 1 : line])
    if _BROKEN_COMMENT.search(written):
        cause = "a comment has single hyphens, as pyAgrum 2.2 writes it; use <!-- and -->"
    elif not written.isascii():
        cause += "; check that the file is in the encoding that it declares, or else in UTF-8"
    return FormatError.at(line, f"bad XML: {cause}")
