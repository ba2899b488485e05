"""Words, marks and lists in the text formats, each with its line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from exact.errors import InputError, quoted
from exact.formats.limits import DEEPEST
from exact.runtime.budget import checkpoint

C_BLANKS = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)


class FormatError(InputError):
    """A fault in a network or a graph, with its line if it came from a text."""

    @classmethod
    def at(cls, line: int, cause: object) -> "FormatError":
        """The error for `cause` on `line`, which is 0 outside a text."""
        return cls(f"line {line}: {cause}" if line else str(cause))

    @classmethod
    def too_deep(cls, line: int, subject: str) -> "FormatError":
        """The error for nesting past the limit. `subject` ends with its verb."""
        return cls.at(line, f"{subject} nested too deeply; the limit is {DEEPEST} levels")


@contextmanager
def on_line(line: int) -> Iterator[None]:
    """Give any InputError inside the block this `line`."""
    try:
        yield
    except InputError as error:
        raise FormatError.at(line, error) from None


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Start any InputError inside the block with the name of its `source`, if there is one."""
    try:
        yield
    except InputError as error:
        if not source:
            raise
        raise InputError(f"{source}, {error}") from None


class Syntax(NamedTuple):
    """`blanks` include comments. A `token` has three groups: mark, quoted word, bare word."""

    blanks: re.Pattern[str]
    token: re.Pattern[str]


@dataclass(frozen=True)
class Items:
    """A list whose items are separated by commas, by blanks or by both.

    `text` is the list as it was written, if that has no quotation marks or comments.
    """

    line: int
    between_commas: tuple[tuple[str, ...], ...]
    text: str = ""

    @staticmethod
    def of(line: int, text: str) -> "Items":
        """The items in plain `text`."""
        groups = (tuple(piece.split()) for piece in text.split(","))
        return Items(line, tuple(filter(None, groups)), text)

    @property
    def words(self) -> tuple[str, ...]:
        """Every word, whatever separates it from the next."""
        return tuple(word for group in self.between_commas for word in group)

    def names(self, expected: int) -> tuple[str, ...]:
        """The words, unless the `expected` count shows that names hold blanks or intervals."""
        if len(self.between_commas) == expected:
            return tuple(map(" ".join, self.between_commas))
        pieces = re.findall(r"(?:[(\[][^()\[\]]*+[)\]]|[^,])++", self.text)
        names = tuple(" ".join(piece.split()) for piece in pieces if piece.strip())
        return names if len(names) == expected else self.words


class Scanner:
    """Holds one `token` of `text`, which is None at the end, and the token's `line`."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        self._text, self._syntax = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), syntax
        self._start = self._end = 0
        self._is_mark = self._is_quoted = False
        self.line = 1
        self.token: str | None = None
        self.advance()

    @property
    def at_word(self) -> bool:
        """Whether the token is a word, and not a mark or the end."""
        return self.token is not None and not self._is_mark

    def sees(self, keyword: str) -> bool:
        """Whether the token is `keyword`, in any letter case and without quotation marks."""
        return self.token is not None and self.token.lower() == keyword and not self._is_quoted

    def accept(self, keyword: str) -> bool:
        """Pass `keyword` if it is there."""
        found = self.sees(keyword)
        if found:
            self.advance()
        return found

    def expect(self, *keywords: str) -> None:
        """Pass these `keywords`, which must be there."""
        for keyword in keywords:
            if not self.accept(keyword):
                raise self.unexpected(quoted(keyword))

    def word(self, what: str) -> str:
        """Pass a word and return it. `what` describes it if it is missing."""
        word = self.token
        if word is None or self._is_mark:
            raise self.unexpected(what)
        self.advance()
        return word

    def items(self, what: str) -> Items:
        """Pass a list of one or more words."""
        line, groups = self.line, []
        while True:
            group = [self.word(what)]
            while self.at_word:
                group.append(self.word(what))
            groups.append(tuple(group))
            if not (self.accept(",") and self.at_word):
                return Items(line, tuple(groups))

    def raw(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Pass a stretch of text that starts at the token, if it matches `pattern`."""
        match = None if self.token is None else pattern.match(self._text, self._start)
        if match:
            self._end = match.end()
            self.advance()
        return match

    def skip_to(self, mark: str) -> None:
        """Pass everything up to and including `mark`, within the present braces."""
        depth = 0
        while depth or not self.accept(mark):
            depth += self.sees("{") - self.sees("}")
            if self.token is None or depth < 0:
                raise self.unexpected(quoted(mark))
            self.advance()

    def unexpected(self, wanted: str) -> FormatError:
        """The error for finding the token in place of what is `wanted`."""
        found = "the end of the file" if self.token is None else quoted(self.token)
        return FormatError.at(self.line, f"expected {wanted}, found {found}")

    def advance(self) -> None:
        """Go to the next token."""
        checkpoint()
        blanks = self._syntax.blanks.match(self._text, self._end)
        start = blanks.end() if blanks else self._end
        if start == len(self._text):
            self.token = None
            return
        self.line += self._text.count("\n", self._start, start)
        self._start = start
        match = self._syntax.token.match(self._text, start)
        if match is None:
            first = self._text[start]
            opened = {'"': "a quotation mark", "/": "a comment"}.get(first)
            cause = f"{opened} is never closed" if opened else f"{quoted(first)} is out of place"
            raise FormatError.at(self.line, cause)
        self._is_mark, self._is_quoted = match[1] is not None, match[2] is not None
        self.token, self._end = match[match.lastindex or 0], match.end()
