"""The grammar of BIF, in its bnlearn and JavaBayes dialects. It knows nothing of probability."""

import re
from dataclasses import dataclass, field

from exact.errors import InputError, quoted
from exact.runtime.budget import checkpoint

_BLANKS = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_TOKEN = re.compile(r'([{}()\[\],;|])|"([^"\n]*)"|((?:[^\s{}()\[\],;|"/]|/(?![/*]))++)')
# Outside quotes a property stays on its line, so a lost semicolon cannot swallow a table row.
_PROPERTY_TEXT = re.compile(r'(?:"[^"]*"|[^";\n])*+\s*;')


class BifError(InputError):
    """A fault in a BIF text, with its line."""

    @classmethod
    def at(cls, line: int, cause: object) -> "BifError":
        return cls(f"line {line}: {cause}")


@dataclass(frozen=True)
class Items:
    """A list whose items are separated by commas, by blanks or by both."""

    line: int
    between_commas: tuple[tuple[str, ...], ...]

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(word for group in self.between_commas for word in group)

    def names(self, expected: int) -> tuple[str, ...]:
        """The words, unless the count shows that the names have blanks in them."""
        if len(self.between_commas) == expected:
            return tuple(map(" ".join, self.between_commas))
        return self.words


@dataclass(frozen=True)
class VariableBlock:
    line: int
    name: str
    declared_count: str
    states: Items


@dataclass(frozen=True)
class ProbabilityBlock:
    """`rows` pairs a label with its numbers. Repeats are kept, for the reader to refuse."""

    line: int
    child: str
    parents: tuple[str, ...]
    rows: list[tuple[Items, Items]] = field(default_factory=list)
    tables: list[Items] = field(default_factory=list)
    defaults: list[Items] = field(default_factory=list)


def blocks(text: str) -> tuple[list[VariableBlock], list[ProbabilityBlock]]:
    """The declarations of a BIF text, in its order."""
    scanner = _Scanner(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    variables, probabilities = [], []
    while scanner.token is not None:
        line = scanner.line
        if scanner.accept("network"):
            _network(scanner)
        elif scanner.accept("variable"):
            variables.append(_variable(scanner, line))
        elif scanner.accept("probability"):
            probabilities.append(_probability(scanner, line))
        elif scanner.token.startswith("<"):
            raise BifError.at(line, "this looks like XML; only the plain BIF format is read")
        elif not scanner.accept(";"):
            raise scanner.unexpected("network, variable or probability")
    return variables, probabilities


class _Scanner:
    """Holds one token, which is None at the end of the text."""

    def __init__(self, text: str) -> None:
        self._text, self._end, self._counted = text, 0, 0
        self._is_mark = self._is_quoted = False
        self.line = 1
        self.token: str | None = None
        self._advance()

    @property
    def at_word(self) -> bool:
        return self.token is not None and not self._is_mark

    def accept(self, keyword: str) -> bool:
        found = self._sees(keyword)
        if found:
            self._advance()
        return found

    def expect(self, keyword: str) -> None:
        if not self.accept(keyword):
            raise self.unexpected(quoted(keyword))

    def word(self, what: str) -> str:
        word = self.token
        if word is None or self._is_mark:
            raise self.unexpected(what)
        self._advance()
        return word

    def items(self, what: str) -> Items:
        checkpoint()
        line, groups = self.line, []
        while True:
            group = [self.word(what)]
            while self.at_word:
                group.append(self.word(what))
            groups.append(tuple(group))
            if not (self.accept(",") and self.at_word):
                return Items(line, tuple(groups))

    def skip_properties(self) -> None:
        while self._sees("property"):
            match = _PROPERTY_TEXT.match(self._text, self._end)
            if match is None:
                raise BifError.at(self.line, "the property does not end in ';'")
            self._end = match.end()
            self._advance()

    def unexpected(self, wanted: str) -> BifError:
        found = "the end of the file" if self.token is None else quoted(self.token)
        return BifError.at(self.line, f"expected {wanted}, found {found}")

    def _sees(self, keyword: str) -> bool:
        return self.token is not None and self.token.lower() == keyword and not self._is_quoted

    def _advance(self) -> None:
        blanks = _BLANKS.match(self._text, self._end)
        start = blanks.end() if blanks else self._end
        if start == len(self._text):
            self.token = None
            return
        self.line += self._text.count("\n", self._counted, start)
        self._counted = start
        match = _TOKEN.match(self._text, start)
        if match is None:
            what = "quotation mark" if self._text[start] == '"' else "comment"
            raise BifError.at(self.line, f"a {what} is never closed")
        self._is_mark, self._is_quoted = match[1] is not None, match[2] is not None
        self.token, self._end = match[match.lastindex or 0], match.end()


def _network(scanner: _Scanner) -> None:
    while scanner.at_word:
        scanner.word("the network's name")
    scanner.expect("{")
    scanner.skip_properties()
    scanner.expect("}")


def _variable(scanner: _Scanner, line: int) -> VariableBlock:
    name = scanner.word("a variable's name")
    scanner.expect("{")
    scanner.skip_properties()
    for keyword in ("type", "discrete", "["):
        scanner.expect(keyword)
    count = scanner.word("the number of states")
    scanner.expect("]")
    scanner.expect("{")
    states = scanner.items("a state")
    scanner.expect("}")
    scanner.accept(";")
    scanner.skip_properties()
    scanner.expect("}")
    return VariableBlock(line, name, count, states)


def _probability(scanner: _Scanner, line: int) -> ProbabilityBlock:
    scanner.expect("(")
    child = scanner.word("a variable's name")
    has_parents = scanner.accept("|") or scanner.accept(",") or scanner.at_word
    block = ProbabilityBlock(line, child, scanner.items("a parent").words if has_parents else ())
    scanner.expect(")")
    scanner.expect("{")
    scanner.skip_properties()
    while not scanner.accept("}"):
        if scanner.accept("("):
            label = scanner.items("a parent's state")
            scanner.expect(")")
            block.rows.append((label, _numbers(scanner)))
        elif scanner.accept("table"):
            block.tables.append(_numbers(scanner))
        elif scanner.accept("default"):
            block.defaults.append(_numbers(scanner))
        else:
            raise scanner.unexpected("a row, table, default or '}'")
        scanner.skip_properties()
    return block


def _numbers(scanner: _Scanner) -> Items:
    numbers = scanner.items("a probability")
    if not scanner.accept(";"):
        raise BifError.at(numbers.line, "expected probabilities and then ';'")
    return numbers
