"""Numbers as spreadsheets write them, with decimal commas and grouped thousands."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from exact.errors import InputError, quoted

_OTHER = {".": ",", ",": "."}
_FULL_WIDTH = {code + 0xFEE0: code for code in map(ord, "0123456789+-.,/")}
_SPACED = re.compile(r"[+\-−]?[1-9]\d{0,2}(?:[ \u00a0\u202f\u2009'’_]\d{3})+(?:[.,]\d*)?")
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[+\-−]?(?:\d*(?:[{mark}]\d*)?{_EXPONENT}"
        rf"|[1-9]\d{{0,2}}(?:[{other}]\d{{2,3}})*[{other}]\d{{3}}(?:[{mark}]\d*)?)"
    )
    for mark, other in _OTHER.items()
}


@dataclass(frozen=True)
class Notation:
    """What a file shows of its decimal mark: `marks` are those that some cell can only mean."""

    separator: str
    marks: frozenset[str]

    @staticmethod
    def of(separator: str, cells: Iterable[str]) -> "Notation":
        readings = (_readings(cell) for cell in cells if "," in cell or "." in cell)
        marks = frozenset(mark for found in readings if len(found) == 1 for mark in found)
        return Notation(separator, marks)

    def for_whole_numbers(self, column: Iterable[str]) -> "Notation":
        """The notation of a column of counts, in which 1.234 can only be a thousand and more."""
        cells = set(column)
        own = Notation.of(self.separator, cells).marks
        for cell in cells:
            whole = [mark for mark, text in _readings(cell).items() if _is_whole(text)]
            own |= set(whole) if len(whole) == 1 else set()
        if not own and any(re.fullmatch(r"\d{1,3}", cell) for cell in cells):
            # Beside a bare 17, 1.000 is no fixed-point 1: the 17 would be written 17.000.
            own = frozenset(_OTHER[mark] for cell in cells for mark in _OTHER if mark in cell)
        return Notation(self.separator, own or self.marks)

    def plain(self, cell: str) -> str:
        """`cell` with a decimal point and no grouping. Other text is returned as it is."""
        cell = cell.translate(_FULL_WIDTH)
        readings = _readings(cell)
        if len(set(readings.values())) <= 1:
            return next(iter(readings.values()), cell)
        if len(self.marks) == 1:
            return readings[min(self.marks)]
        if not self.marks and (self.separator == "," or (self.separator != ";" and "." in cell)):
            return readings["."]
        one, other = sorted(readings.values(), key=len)
        raise InputError(
            f"{quoted(cell)} could be {one} or {other}; "
            "write it without grouping, or with one more decimal place"
        )


def _readings(cell: str) -> dict[str, str]:
    """What `cell` says, for each decimal mark under which it is a number."""
    if _SPACED.fullmatch(cell):
        cell = re.sub(r"[^\d.,+\-−]", "", cell)
    return {
        mark: cell.replace(_OTHER[mark], "").replace(mark, ".")
        for mark, pattern in _WRITTEN_WITH.items()
        if pattern.fullmatch(cell) and any(map(str.isdigit, cell))
    }


def _is_whole(text: str) -> bool:
    return not text.partition(".")[2].strip("0")
