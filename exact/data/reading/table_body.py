"""The rows of a table while they are being tidied."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from exact.data.doubts import DoubtError, doubt_on_line
from exact.data.reading.headers import Header
from exact.data.table import Integers, Labels
from exact.errors import InputError

Row = tuple[str, ...]


class Vocabulary(dict[str, int]):
    """Numbers each cell's text, stripped of blanks, as it is first looked up. "" is number 0."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self.words = [""]

    def __missing__(self, cell: str) -> int:
        if (word := self.stripped(cell)) != cell:
            number = self[word]
        else:
            number = len(self.words)
            self.words.append(word)
        self[cell] = number
        return number

    @staticmethod
    def stripped(cell: str) -> str:
        return cell.strip()

    def numbers(self, cells: Iterable[str], count: int) -> Integers:
        """The number of each of `count` cells, in the smallest type that holds them."""
        found = np.fromiter(map(self.__getitem__, cells), np.uint32, count)
        return found.astype(np.min_scalar_type(len(self.words)))


@dataclass
class Body:
    """The rows under a header, as a `matrix` of numbers in a `vocabulary`, and their `lines`.

    `misfits` holds, by line, the records that are narrower or wider than the `columns`. Whatever
    is left out gets a note.
    """

    name: str
    header: Header
    columns: Row
    vocabulary: Vocabulary
    matrix: Integers
    lines: Integers
    misfits: dict[int, Row] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, place: int) -> Row:
        return tuple(map(self.vocabulary.words.__getitem__, self.matrix[place].tolist()))

    def labels(self, column: int) -> Labels:
        return Labels.of_numbers(self.matrix[:, column], self.vocabulary.words)

    def ends(self, count: int) -> list[tuple[int, Row]]:
        """The first and last `count` rows and all misfits, each after its line, in order."""
        places = {*range(len(self))[:count], *range(len(self))[-count:]}
        rows = {int(self.lines[place]): self.row(place) for place in places}
        return sorted((rows | self.misfits).items())

    def fault(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")

    def doubt(self, place: int, cause: str) -> DoubtError:
        line = int(self.lines[place])
        return doubt_on_line(f"{self.name}, line {line}", cause, line)

    def leave_out(self, lines: Sequence[int], what: str) -> None:
        """Drop the rows or misfits on the ascending `lines`."""
        if not lines:
            return
        self.notes.append(left_out(what, lines[0], len(lines)))
        kept = ~np.isin(self.lines, lines)
        self.matrix, self.lines = self.matrix[kept], self.lines[kept]
        for line in lines:
            self.misfits.pop(line, None)


def left_out(what: str, first_line: int, lines: int) -> str:
    more = f" and {lines - 1:,} more" if lines > 1 else ""
    return f"Left out {what}: line {first_line}{more}."
