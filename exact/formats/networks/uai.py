"""The format of the UAI competitions. Variables and states are numbered from 0."""

import re

from exact.errors import quoted
from exact.formats.declarations import Declarations, Node, Numbers, ParentOrder, Potential
from exact.formats.limits import MOST_STATES, require_small_table
from exact.formats.scanner import FormatError, Scanner, Syntax, on_line

_UAI = Syntax(re.compile(r"(?:\s+|#[^\n]*)*+"), re.compile(r'(,)|"([^"\n]*)"|([^\s#,"]++)'))
# pyAgrum writes each variable's name after its scope, and no other sign of itself.
_NAMED_SCOPE = re.compile(r"^\d++(?: \d++)++[ \t]++# ?\S", re.MULTILINE)
_ON_PGMPY = "; pgmpy writes UAI tables in another order, so from pgmpy save BIF"


def uai_declarations(text: str) -> Declarations:
    """What the UAI `text` declares. A fault is an InputError with its line."""
    scanner = Scanner(text, _UAI)
    scanner.expect("bayes")
    count = _integer(scanner, "the number of variables", 1, len(text))
    line = scanner.line
    sizes = [_integer(scanner, "a number of states", 1, MOST_STATES) for _ in range(count)]
    _integer(scanner, "the number of tables, one for each variable", count, count)
    scopes = [(scanner.line, _scope(scanner, count)) for _ in range(count)]
    potentials = [_potential(scanner, *scope, sizes) for scope in scopes]
    if scanner.token is not None:
        raise scanner.unexpected("the end of the file")
    for missing in sorted(set(range(count)) - {scope[-1] for _, scope in scopes}):
        raise FormatError.at(line, f"the variable {missing} comes last in no table's scope")
    nodes = [Node(line, str(at), tuple(map(str, range(size)))) for at, size in enumerate(sizes)]
    order = ParentOrder("last")
    if len(_NAMED_SCOPE.findall(text)) >= count:
        order = ParentOrder(None, "the comments on the scopes suggest that pyAgrum wrote this file")
    return Declarations(nodes, potentials, order=order, advice_on_sums=_ON_PGMPY)


def _scope(scanner: Scanner, count: int) -> list[int]:
    """A table's variables: the parents, and then the child."""
    size = _integer(scanner, "the size of a scope", 1, count)
    return [_integer(scanner, "a variable's number", 0, count - 1) for _ in range(size)]


def _potential(scanner: Scanner, line: int, scope: list[int], sizes: list[int]) -> Potential:
    *parents, child = map(str, scope)
    entries = 1
    with on_line(line):
        for variable in scope:
            entries *= sizes[variable]
            require_small_table(child, entries)
    _integer(scanner, f"the size of the table of {quoted(child)}", entries, entries)
    table = Numbers(scanner.line, [scanner.word("a probability") for _ in range(entries)])
    return Potential(line, child, tuple(parents), by_row=[table])


def _integer(scanner: Scanner, what: str, least: int, most: int) -> int:
    word = scanner.token or ""
    if not (re.fullmatch("[0-9]{1,18}", word) and least <= int(word) <= most):
        allowed = f"{least:,}" if least == most else f"from {least} to {most:,}"
        raise scanner.unexpected(f"{what} ({allowed})")
    scanner.advance()
    return int(word)
