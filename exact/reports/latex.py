"""Text and numbers for plain LaTeX: no package is needed."""

import re
import unicodedata

from pylatexenc.latexencode import unicode_to_latex

_OURS = {
    # After the end of a row, [ and * would be read as its options. The backtick forms ligatures.
    **{character: f"{{{character}}}" for character in "[*`"},
    "|": "$|$",
    '"': r'\texttt{"}',
    "∅": r"$\emptyset$",
}
# Plain LaTeX has these. For other characters pylatexenc may name a package's macro.
_PLAIN = re.compile(r"(?![ðÐþÞđĐŋŊąĄęĘįĮųŲħĦŧŦĸŉ«»])[ -žΑ-ω–—‘’“”…′₀-₉⁰⁴-⁹−≤≥≠≈∞→←↔√∈∑∏]")


def escaped(text: str) -> str:
    r"""`text` as LaTeX that prints it. A character that plain LaTeX lacks stays as it is.

    >>> print(escaped("θ ≥ 5% of a_1"))
    \ensuremath{\theta} \ensuremath{\geq} 5\% of a\_1
    """
    written = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub("-(?=-)", "{-}", written)  # Two hyphens would become a dash.


def needs_unicode(source: str) -> bool:
    """Whether `escaped` left characters in `source` that only XeLaTeX or LuaLaTeX can set."""
    return not source.isascii()


def formula(number: str) -> str:
    r"""A number, or an estimate with its interval, from the form that `readable` gives it.

    >>> print(formula("-1.5e-7"))
    $-1.5\times10^{-7}$
    """
    powers = re.sub(r"e\+?(-?\d+)", r"\\times10^{\1}", number)
    return "$" + powers.replace("inf", r"\infty").replace(" [", r"\ [") + "$"


def _character(character: str) -> str:
    if character in _OURS or not _PLAIN.match(character):
        return _OURS.get(character, character)
    return str(unicode_to_latex(character, unknown_char_warning=False))
