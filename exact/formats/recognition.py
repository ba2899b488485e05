"""Which format a text is in, told by what that format alone has."""

import re
from enum import Enum

from exact.data.reading.decoding import Text
from exact.errors import InputError

NETWORK_FORMATS = "BIF, XMLBIF, NET, DSC, XDSL or UAI"
GRAPH_FORMATS = (
    "a text like [A][B|A], an edge list, a matrix of 0 and 1, DOT, dagitty, Tetrad's text, GML, "
    f"GraphML, or a network in {NETWORK_FORMATS}"
)


class Format(Enum):
    """The formats that say what they are. The value is a phrase for messages."""

    BIF = "a network in BIF"
    DSC = "a network in DSC"
    NET = "a network in Hugin's NET"
    UAI = "a network in UAI's format"
    XML = "a network in XML"
    DOT = "a graph in DOT"
    DAGITTY = "a graph of dagitty"
    TETRAD = "a graph of Tetrad"
    GML = "a graph in GML"
    GRAPHML = "a graph in GraphML"


_EXAMINED = 100_000
_COMMENTS = re.compile(r"(?:[\s;]+|(?://|%|#)[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_GAP = r"(?:\s|\#[^\n]*+)++"
_BLOCK = r"\b[^{};\n]{0,1000}+\s*+\{"
_TITLE = r'(?:\s++(?:"[^"]*+"|[^\s{},;"]++))?\s*+(?:(?://[^\n]*+|/\*[^*]*+\*/)\s*+)*+\{'
# A text in place of a format describes one that is not read.
_OPENINGS: dict[str, Format | str] = {
    r"(?:<[?!][^>]*+>\s*+)*+<graphml\b": Format.GRAPHML,
    r"<(?:\?xml|!|bif\b|smile\b)": Format.XML,
    rf"belief\s+network\b|node{_BLOCK}\s*+(?:type|name)\s*:": Format.DSC,
    r"net\s++\w++\s*+\{": "a network in GeNIe's old DSL; save it as XDSL",
    rf"(?:net|node|class|discrete node|continuous node){_BLOCK}": Format.NET,
    rf"(?:network|variable|probability){_BLOCK}": Format.BIF,
    rf"bayes{_GAP}\d++{_GAP}\d++{_GAP}\d": Format.UAI,
    rf"markov{_GAP}\d++{_GAP}\d++{_GAP}\d": "a Markov network in UAI's format",
    rf"(?:strict\s+)?(?:di)?graph{_TITLE}": Format.DOT,
    rf"(?:strict\s+)?(?:dag|pdag|mag|pag){_TITLE}": Format.DAGITTY,
    r"(?:(?:creator|version)\s[^\n]*+\s++){0,2}graph\s*+\[\s*+(?:\w++\s|#)": Format.GML,
    rf"bnet{_BLOCK}": "a network in Netica's format",
    r"adjacency matrix '": "a matrix as pcalg prints it; in R, save t(amat) with write.csv",
    r"\d++: -\d++\.\d++[ (\d,)]*+\n\d++: -": "a result of BLIP, which numbers its nodes",
    r"(?:graph|flowchart) (?:TD|TB|BT|LR|RL)\b;?\s*+\S[^\n]*--": "a Mermaid diagram",
    r"\*vertices\s+\d": "a graph in Pajek's format",
}
_TETRAD = re.compile(r"^Graph (?:Nodes|Edges):", re.MULTILINE)
_SUFFIXES = {"bif": Format.BIF, "net": Format.NET, "dsc": Format.DSC, "uai": Format.UAI}


def format_of(text: Text, advice: str) -> Format | None:
    """The format that the opening of `text` shows, or else its name, or None.

    A known format that is not read is an InputError, which ends with `advice`.
    """
    comments = _COMMENTS.match(text.content)
    start = comments.end() if comments else 0
    opening = text.content[start : start + _EXAMINED]
    for pattern, found in _OPENINGS.items():
        if re.match(pattern, opening, re.IGNORECASE):
            if isinstance(found, str):
                what, _, remedy = found.partition("; ")
                raise InputError(f"{text.name} is {what}, and is not read; {remedy or advice}")
            return found
    if _TETRAD.search(opening):  # Tetrad's log comes before its graph.
        return Format.TETRAD
    suffix = re.search(r"\.(\w+)(?:\.gz)?['\"]$", text.name.lower())
    return _SUFFIXES.get(suffix[1]) if suffix else None
