"""The rows of a table while they are being tidied."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from exact.data.reading.headers import Header
from exact.errors import InputError

Row = tuple[str, ...]


@dataclass
class Body:
    """The rows under a header while they are tidied. Whatever is left out gets a note."""

    name: str
    header: Header
    columns: Row = ()
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def fault(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")

    def leave_out(self, places: Sequence[int], what: str) -> None:
        if not places:
            return
        more = f" and {len(places) - 1:,} more" if len(places) > 1 else ""
        self.notes.append(f"Left out {what}: line {self.lines[places[0]]}{more}.")
        gone = set(places)
        self.rows = [row for place, row in enumerate(self.rows) if place not in gone]
        self.lines = [line for place, line in enumerate(self.lines) if place not in gone]
