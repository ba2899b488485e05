"""Text and numbers for plain LaTeX: no package is needed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from pylatexenc.latexencode import unicode_to_latex

from exact.values import exact_text
from exact.values.algebra.piecewise import Piecewise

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


def typeset(entry: Any) -> str:
    r"""An expression, or a piecewise one, as a formula that needs no package.

    >>> import sympy
    >>> print(typeset(sympy.Symbol("p") ** 2 / 8))
    \frac{p^{2}}{8}
    """
    if isinstance(entry, Piecewise):
        lines: Iterable[str] = (
            rf"{typeset(each)} & \mbox{{on {escaped(str(on))}}}" for on, each in entry.pieces
        )
        return r"\left\{\begin{array}{ll}" + r" \\ ".join(lines) + r"\end{array}\right."
    # A name of one letter is set as mathematics, and any other as the user's text.
    names = {
        each: str(each)
        if re.fullmatch("[A-Za-z]", str(each))
        else rf"\mbox{{\textit{{{escaped(str(each))}}}}}"
        for each in entry.free_symbols
    }
    return str(_printer()({"symbol_names": names}).doprint(entry))


@cache
def _printer() -> Any:
    """sympy's own refuses an integer of over 4,300 digits."""
    from sympy.printing.latex import LatexPrinter

    def number(_: object, rational: Any) -> str:
        above, below = exact_text(abs(rational.p)), exact_text(rational.q)
        size = above if rational.q == 1 else rf"\frac{{{above}}}{{{below}}}"
        return f"- {size}" if rational.p < 0 else size

    return type("Printer", (LatexPrinter,), {"_print_Rational": number})


def _character(character: str) -> str:
    if character in _OURS or not _PLAIN.match(character):
        return _OURS.get(character, character)
    return str(unicode_to_latex(character, unknown_char_warning=False))
