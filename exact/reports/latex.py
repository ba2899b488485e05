"""Text and numbers for plain LaTeX: no package is needed."""

import re
import unicodedata

_LETTERS = ("ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L")
_TEXT = {
    **{character: f"\\{character}" for character in "#$%&_"},
    # After the end of a row, [ and * would be read as its options. The others form ligatures.
    **{character: f"{{{character}}}" for character in "[*`"},
    "\\": r"$\backslash$",
    "~": r"\~{}",
    "^": r"\^{}",
    '"': r'\texttt{"}',
    "–": "--",
    "—": "---",
    "‘": "{`}",
    "’": "'",
    "“": "{``}",
    "”": "''",
    "…": r"\dots{}",
    "\N{NO-BREAK SPACE}": "~",
    **{letter: f"{{\\{name}}}" for letter, name in zip("ßæÆœŒøØłŁ", _LETTERS, strict=True)},
}
_SYMBOLS = {
    "<": "<",
    ">": ">",
    "|": "|",
    "{": r"\{",
    "}": r"\}",
    "−": "-",
    "′": "'",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "≈": r"\approx",
    "±": r"\pm",
    "×": r"\times",
    "·": r"\cdot",
    "∞": r"\infty",
    "→": r"\to",
    "←": r"\leftarrow",
    "↔": r"\leftrightarrow",
    "√": r"\surd",
    "∈": r"\in",
    "∅": r"\emptyset",
    "∑": r"\sum",
    "∏": r"\prod",
    "°": r"^\circ",
    "µ": r"\mu",
    "ς": r"\varsigma",
    **{small: f"_{digit}" for digit, small in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{small: f"^{digit}" for digit, small in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}
# TeX has no name for a Greek letter that looks like a Latin one.
_LOOK_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escaped(text: str) -> str:
    r"""`text` as LaTeX that prints it. A character that plain LaTeX lacks stays as it is.

    >>> print(escaped("θ ≥ 5% of a_1"))
    $\theta$ $\ge$ 5\% of a\_1
    """
    characters = unicodedata.normalize("NFC", text)
    pieces = (
        "{-}" if here == after == "-" else _character(here)  # Two hyphens would become a dash.
        for here, after in zip(characters, characters[1:] + " ", strict=False)
    )
    return "".join(pieces)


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
    character = _LOOK_LATIN.get(character, character)
    if character in _TEXT:
        return _TEXT[character]
    if character in _SYMBOLS:
        return f"${_SYMBOLS[character]}$"
    if " " <= character <= "~":
        return character
    if "α" <= character <= "ω" or ("Α" <= character <= "Ω" and character.isalpha()):
        name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.lower() if character.islower() else name.capitalize()}$"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return character
