"""Tables of results, as aligned text, Markdown, HTML, LaTeX or CSV."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar

from exact.errors import caution
from exact.reports.csv_files import csv_text, defused
from exact.reports.json_values import is_symbolic, symbolic_text, value_json
from exact.reports.latex import escaped, formula, needs_unicode, typeset
from exact.results import READABLE_DIGITS, bounds_text, is_long, is_wide, printable, readable
from exact.values import (
    DEFAULT_DIGITS,
    Enclosure,
    Estimate,
    LogSum,
    Quantity,
    Tiny,
    approximate_text,
    exact_text,
)

_PREVIEW_ROWS = 40
_UNICODE_NOTE = "Some names in the LaTeX table need XeLaTeX or LuaLaTeX, and a font that has them."
_EXACT_KINDS = (Fraction, LogSum, Enclosure, Tiny)


@dataclass(frozen=True)
class Rounded:
    """An entry that is always written as a decimal of `digits` digits."""

    value: Quantity
    digits: int

    def __str__(self) -> str:
        return approximate_text(self.value, self.digits)


@dataclass(frozen=True)
class Report:
    """A titled table. An entry is text, a number of any kind, or None for undefined.

    `notes` stand under the table; one of them says how the numbers were obtained.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    notes: Sequence[str] = ()

    usual_digits: ClassVar[int | None] = None

    def text(self, digits: int | None = None, most: int | None = None) -> str:
        rows, notes = self._words(digits or self.usual_digits, most)
        lines = [list(map(printable, self.columns)), *rows]
        widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        table = ["  ".join(map(_padded, line, widths)).rstrip() for line in lines]
        blocks = [[printable(self.title)], table if rows else [], list(map(printable, notes))]
        return "\n\n".join("\n".join(block) for block in blocks if any(block))

    def markdown(self, digits: int | None = None) -> str:
        """The table alone, for generated pages."""
        lines = [self.columns, ["---"] * len(self.columns), *self._words(digits, None)[0]]
        inert = ([re.sub(r"([\\|<*`\[])", r"\\\1", entry) for entry in line] for line in lines)
        return "\n".join(f"| {' | '.join(line)} |" for line in inert)

    def latex(self, digits: int | None = None) -> str:
        """A `tabular` that needs no package. The title and the notes are comments around it."""
        words = self._words(digits or self.usual_digits, None)[0]
        rows = [list(map(_latex_entry, *pair)) for pair in zip(self.rows, words, strict=True)]
        sides = "".join(
            "r" if any(_is_number(row[index]) for row in self.rows) else "l"
            for index in range(len(self.columns))
        )
        header = [escaped(printable(name)) for name in self.columns]
        first, *rest = (" & ".join(line) + r" \\" for line in [header, *rows])
        table = [f"\\begin{{tabular}}{{{sides}}}", r"\hline", first, r"\hline", *rest, r"\hline"]
        remarks = [self.title, *self.notes]
        if needs_unicode("".join(table)):
            caution([_UNICODE_NOTE])
            remarks.append(_UNICODE_NOTE)
        title, *notes = (f"% {printable(line)}" for line in remarks)
        return "\n".join([title, *([*table, r"\end{tabular}"] if sides else []), *notes]) + "\n"

    def html(self) -> str:
        def tags(name: str, entries: Sequence[str]) -> str:
            return "".join(f"<{name}>{html.escape(entry)}</{name}>" for entry in entries)

        rows, notes = self._words(None, _PREVIEW_ROWS)
        cells = (map(_html_entry, *pair) for pair in zip(self.rows, rows, strict=False))
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in cells)
        table = f"<table><tr>{tags('th', self.columns)}</tr>{body}</table>" if rows else ""
        content = f"<p>{tags('b', [self.title])}</p>{table}{tags('p', notes)}"
        # These classes keep MathJax 2 and 3 from reading a name such as $a$ as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'

    def csv(self, digits: int | None = None) -> str:
        """A column of exact numbers becomes two: NAME, which is exact, and NAME_approx.

        One with wide enclosures also gets NAME_lower and NAME_upper, unless the table has bounds.
        """
        shown = digits or DEFAULT_DIGITS
        has_bounds = any(column.endswith("lower") for column in self.columns)
        wide = [
            at
            for at in range(0 if has_bounds else len(self.columns))
            if any(is_wide(row[at], shown) for row in self.rows)
        ]
        doubled = [self.is_exact(index) for index in range(len(self.columns))]
        header, names = [], [re.sub(r"\W+", "_", each.lower()).strip("_") for each in self.columns]
        for name, both in zip(names, doubled, strict=True):
            header += [name, f"{name}_approx"] if both else [name]
        lines = [header + [f"{names[at]}_{end}" for at in wide for end in ("lower", "upper")]]
        for row in self.rows:
            pairs = (_csv_fields(entry, shown) for entry in row)
            fields = [pair if both else pair[1:] for pair, both in zip(pairs, doubled, strict=True)]
            fields += [_csv_bounds(row[at], shown) for at in wide]
            lines.append([field for kept in fields for field in kept])
        return csv_text(lines)

    def is_exact(self, column: int) -> bool:
        """Whether a column holds numbers that a decimal does not give in full."""
        entries = (row[column] for row in self.rows)
        return any(isinstance(each, _EXACT_KINDS) or is_symbolic(each) for each in entries)

    def _words(self, digits: int | None, most: int | None) -> tuple[list[list[str]], list[str]]:
        shown = self.rows[:most]
        cut = [f"The first {most} of {len(self.rows):,} rows."] * (len(shown) < len(self.rows))
        columns = []
        for column in zip(*shown, strict=True):
            distinct = {id(entry): entry for entry in column}
            # One long fraction turns its whole column into decimals, so that rows compare.
            used = digits or (READABLE_DIGITS if any(map(is_long, distinct.values())) else None)
            words = {key: readable(entry, used) for key, entry in distinct.items()}
            columns.append([words[id(entry)] for entry in column])
        return list(map(list, zip(*columns, strict=True))), [*cut, *self.notes]


def _width(text: str) -> int:
    """The columns that a terminal gives to `text`: two for a Chinese character, for instance."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def _is_number(entry: object) -> bool:
    return isinstance(entry, Quantity | Rounded | Decimal) and not isinstance(entry, bool)


def _latex_entry(entry: object, words: str) -> str:
    if _is_number(entry):
        return formula(words)
    return f"${typeset(entry)}$" if is_symbolic(entry) else escaped(words)


def _html_entry(entry: object, words: str) -> str:
    if not is_symbolic(entry):
        return html.escape(words)
    return (
        rf'<span class="tex2jax_process mathjax_process">\({html.escape(typeset(entry))}\)</span>'
    )


def _csv_bounds(entry: object, digits: int) -> tuple[str, str]:
    return bounds_text(entry, digits) if isinstance(entry, Enclosure | Tiny) else ("", "")


def _csv_fields(entry: object, digits: int) -> tuple[str, str]:
    """(exact, approximate). Text stands in both."""
    if entry is None:
        return "", ""
    if isinstance(entry, int):
        text = str(entry).lower() if isinstance(entry, bool) else exact_text(entry)
        return text, text
    if isinstance(entry, Fraction | LogSum | Enclosure | Tiny | Estimate | float):
        value = value_json(entry, digits)
        return value["exact"] or "", value["approx"] or ""
    if is_symbolic(entry):
        text = symbolic_text(entry)
        # Brackets keep a spreadsheet from taking a leading minus for the start of a formula.
        return defused(f"({text})" if text.startswith("-") else text), ""
    text = str(entry) if isinstance(entry, Decimal) else defused(str(entry))
    return text, text
