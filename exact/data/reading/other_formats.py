"""Text that is no table, though a table's reader would make something of it."""

import re

from exact.errors import InputError

_EXAMINED = 5_000
_COMMENTS = re.compile(r"(?:\s+|(?://|%|#)[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_NAME = r"""(?:"[^"\n]*"|[\w.-]+)"""
_BLOCK = rf"(?:\s+{_NAME}){{0,3}}\s*\{{"
_FAMILY = r"\[[^][,\n]+\]"
_OPENINGS = {
    r"<(?:\?xml|!doctype|!--|html\b|table\b|bif\b|smile\b|graphml\b)": "XML or HTML",
    rf"(?:network|variable|net|node|class|bnet){_BLOCK}|belief\s+network\s+\"": "a network",
    r"(?:bayes|markov)\s+\d+\s+\d+[ \t]+\d": "a network in UAI's format",
    rf"(?:strict\s+)?(?:digraph|graph|dag|pdag|mag|pag){_BLOCK}": "a graph",
    r"(?:creator [^\n]*\s+)?(?:version [^\n]*\s+)?graph\s*\[\s": "a graph in GML",
    r"graph nodes:": "a graph of Tetrad",
    r"adjacency matrix '": "a graph of pcalg",
    r"\d+: -\d+\.\d+[^\n]*\n\d+: -": "a graph of BLIP",
    r"id,variable 1,dependency,variable 2": "a graph of Bayesys",
    rf"(?:{_FAMILY}\s*)*\[[^][,|\n]+\|[^][,\n]+\]|{_FAMILY}{_FAMILY}": "a graph",
    rf"{_NAME} *(?:-+>|→) *{_NAME};?[ \t]*(?:\n|$)|\[\(": "a list of edges",
    r"""\[\s*[\[{]|\{\s*["']""": "JSON",
}


def refuse_other_formats(text: str, name: str) -> None:
    """Raise an InputError if `text` opens as a network, a graph, JSON or XML does."""
    comments = _COMMENTS.match(text)
    start = comments.end() if comments else 0
    for opening, kind in _OPENINGS.items():
        if re.match(opening, text[start : start + _EXAMINED], re.IGNORECASE):
            raise InputError(f"{name} is not a table: it looks like {kind}")
