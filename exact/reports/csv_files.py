"""CSV in which a user's text stays text, whichever program opens it."""

import re
from collections.abc import Iterable

# Some spreadsheets split at semicolons or tabs, and all start a new row at a carriage return.
_NEEDS_QUOTES = re.compile(r'[,";\t\r\n]')
_BEFORE_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=\s*[=+@-])")


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    """The rows, with quotes round each field that holds any program's separator."""
    return "".join(",".join(map(_field, row)) + "\n" for row in rows)


def defused(text: str) -> str:
    """`text` with an apostrophe wherever a spreadsheet could take a formula to begin.

    >>> defused("=1+1"), defused("x;=1+1"), defused("a-b")
    ("'=1+1", "x;'=1+1", 'a-b')
    """
    return _BEFORE_FORMULA.sub("'", text)


def _field(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
