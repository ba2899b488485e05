"""A text's lines, cut out a block at a time, since a list of them would outweigh the text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from exact.data.doubts import flag
from exact.data.limits import LONGEST_LINE, MOST_LINES, require_at_most
from exact.errors import InputError

_CHARACTERS_IN_A_BLOCK = 1 << 15


class Lines:
    """The lines of `text`, numbered from 1. Those in the ascending `skip` are blank.

    Only a newline ends a line; `str.splitlines` would also break at U+2028 in a label.
    """

    def __init__(self, text: str, name: str, skip: Sequence[int] = ()) -> None:
        self._text, self._skip = text, skip
        self._offsets, self._firsts = [0], [1]
        self._last_split: tuple[int, list[str]] = -1, []
        while (start := self._offsets[-1]) < len(text):
            end = text.find("\n", start + _CHARACTERS_IN_A_BLOCK) + 1 or len(text)
            last_line = end - 1 - max(text.rfind("\n", start, end - 1), start - 1)
            ends_line = text[end - 1] == "\n"
            require_at_most(LONGEST_LINE, last_line - ends_line, "characters in a line", name)
            self._offsets.append(end)
            self._firsts.append(self._firsts[-1] + text.count("\n", start, end) + (not ends_line))
            require_at_most(MOST_LINES, len(self), "lines", name)
        if skip and skip[-1] > len(self):
            raise InputError(f"{flag('skip', 'is past the end', skip[-1])} of {name}")

    def __len__(self) -> int:
        return self._firsts[-1] - 1

    def __iter__(self) -> Iterator[str]:
        for block in self.blocks():
            yield from block.removesuffix("\n").split("\n")

    def line(self, number: int) -> str:
        at = bisect_right(self._firsts, number) - 1
        if self._last_split[0] != at:
            self._last_split = at, self._block(at).split("\n")
        return self._last_split[1][number - self._firsts[at]]

    def blocks(self) -> Iterator[str]:
        """The text in pieces of whole lines."""
        return map(self._block, range(len(self._offsets) - 1))

    def block_heights(self) -> Iterator[int]:
        """The number of lines in each block."""
        return map(int.__sub__, self._firsts[1:], self._firsts)

    def _block(self, at: int) -> str:
        block = self._text[self._offsets[at] : self._offsets[at + 1]]
        first, following = self._firsts[at : at + 2]
        skipped = self._skip[bisect_left(self._skip, first) : bisect_left(self._skip, following)]
        if not skipped:
            return block
        lines = block.removesuffix("\n").split("\n")
        for number in skipped:
            lines[number - first] = ""
        return "\n".join(lines) + "\n"
