"""BIF as JavaBayes, bnlearn, pgmpy and pyAgrum write it, and Microsoft's DSC, which is akin."""

import re
from collections.abc import Callable
from dataclasses import replace

from exact.errors import InputError, quoted
from exact.formats.declarations import Declarations, Names, Node, Numbers, Potential
from exact.formats.limits import MOST_STATES
from exact.formats.scanner import C_BLANKS, FormatError, Items, Scanner, Syntax, on_line
from exact.values import as_integer

_BIF = Syntax(
    C_BLANKS, re.compile(r'([{}()\[\],;|])|"([^"\n]*)"|((?:[^\s{}()\[\],;|"/]|/(?![/*]))++)')
)
_DSC = Syntax(
    C_BLANKS,
    re.compile(r'([{}()\[\],;|:=])|"((?:[^"\\\n]|\\.)*+)"|((?:[^\s{}()\[\],;|:="/]|/(?![/*]))++)'),
)
# Writers leave blanks and brackets in names unquoted, so such text is taken as it stands.
_PLAIN = r'(?:[^{};"/\n]|/(?![/*]))'
_NAME = re.compile(rf"({_PLAIN}++)(?=\s*+\{{)")
_STATES = re.compile(rf"((?:{_PLAIN}|\n)++)(?=\}})")
_HEAD = re.compile(rf"\(({_PLAIN}+)\)(?=\s*+\{{)")
_LABEL = re.compile(rf"\(({_PLAIN}+)\)(?=[\s:]*+[-+.\d])")
_NUMBERS = re.compile(r"((?:[-+.\deE]++[ \t\n]*+,?+[ \t\n]*+)++);")
# Outside quotes a property stays on its line, so a lost semicolon cannot swallow a table row. A
# quotation mark straight after a word, as in 5", opens nothing.
_PROPERTY = re.compile(r'(?i:property)(?:"[^"]*")?+(?:\w"|"[^"]*"|[^";\n])*+\s*;')
_STATEMENT_INSIDE = re.compile(r";\s*+(?:\([^()]*+\)\s*+[.\d]|(?:table|default|property)\b)")


def bif_declarations(text: str) -> Declarations:
    """What the BIF `text` declares. A fault is an InputError with its line."""
    scanner, nodes, blocks = Scanner(text, _BIF), [], []
    while scanner.token is not None:
        line = scanner.line
        if scanner.accept("network"):
            if not scanner.raw(_NAME):
                while scanner.at_word:
                    scanner.advance()
            scanner.expect("{")
            _skip_properties(scanner)
            scanner.expect("}")
        elif scanner.accept("variable"):
            nodes.append(_variable(scanner, line))
        elif scanner.accept("probability"):
            blocks.append(_probability(scanner, line, _bif_entry))
        elif scanner.token.startswith("<"):
            raise FormatError.at(line, "this looks like XML, which read_network reads")
        elif not scanner.accept(";"):
            raise scanner.unexpected("network, variable or probability")
    return _network(nodes, blocks)


def dsc_declarations(text: str) -> Declarations:
    """The network that the DSC `text` describes. A fault is an InputError with its line."""
    scanner, nodes, blocks = Scanner(text, _DSC), [], []
    if scanner.accept("belief"):
        scanner.expect("network")
        if not (scanner.sees("node") or scanner.sees("{")):
            scanner.word("the network's name")
    while scanner.token is not None:
        line = scanner.line
        if scanner.accept("node"):
            nodes.append(_dsc_node(scanner, line))
        elif scanner.accept("probability"):
            head, potential = _probability(scanner, line, _dsc_entry)
            blocks.append((head, replace(potential, numbered=True)))
        elif scanner.accept("properties") or scanner.sees("{"):
            scanner.expect("{")
            scanner.skip_to("}")
        else:
            raise scanner.unexpected("node or probability")
    return _network(nodes, blocks)


def _network(nodes: list[Node], blocks: list[tuple[Items, Potential]]) -> Declarations:
    names, potentials = Names(nodes), []
    for head, potential in blocks:
        child, *parents = names.among(head) or ("",)
        potentials.append(replace(potential, child=child, parents=tuple(parents)))
    return Declarations(nodes, potentials)


def _name(scanner: Scanner) -> str:
    plain = scanner.raw(_NAME)
    name = " ".join(plain[1].split()) if plain else scanner.word("a variable's name")
    scanner.expect("{")
    return name


def _variable(scanner: Scanner, line: int) -> Node:
    name = _name(scanner)
    _skip_properties(scanner)
    scanner.expect("type")
    states = _states(scanner, name)
    _skip_properties(scanner)
    scanner.expect("}")
    return Node(line, name, states)


def _dsc_node(scanner: Scanner, line: int) -> Node:
    name = _name(scanner)
    states: tuple[str, ...] = ()
    while not scanner.accept("}"):
        if not states and scanner.accept("type"):
            _ = scanner.accept(":") or scanner.accept("=")
            states = _states(scanner, name)
        else:
            scanner.skip_to(";")
    return Node(line, name, states)


def _states(scanner: Scanner, name: str) -> tuple[str, ...]:
    scanner.expect("discrete", "[")
    declared = scanner.word("the number of states")
    scanner.expect("]")
    scanner.accept("=")
    scanner.expect("{")
    line, plain = scanner.line, scanner.raw(_STATES)
    items = Items.of(line, plain[1]) if plain else scanner.items("a state")
    scanner.expect("}")
    scanner.accept(";")
    with on_line(line):
        count = as_integer(declared, f"the number of states of {quoted(name)}", 1, MOST_STATES)
        states = items.names(count)
        if len(states) != count:
            raise InputError(f"{quoted(name)} declares {count} states but lists {len(states)}")
    return states


def _probability(
    scanner: Scanner, line: int, entry: Callable[[Scanner, Potential], None]
) -> tuple[Items, Potential]:
    """The child and its parents, which only the declared names can tell apart, and the entries."""
    if plain := scanner.raw(_HEAD):
        head = Items.of(line, plain[1].replace("|", ",", 1))
    else:
        scanner.expect("(")
        groups = scanner.items("a variable's name").between_commas
        if scanner.accept("|"):
            groups += scanner.items("a parent").between_commas
        scanner.expect(")")
        head = Items(line, groups)
    potential = Potential(line, "", ())
    scanner.expect("{")
    while not scanner.accept("}"):
        entry(scanner, potential)
    return head, potential


def _bif_entry(scanner: Scanner, potential: Potential) -> None:
    if scanner.sees("("):
        potential.rows.append((_label(scanner), _numbers(scanner)))
    elif scanner.accept("table"):
        potential.by_state.append(_numbers(scanner))
    elif scanner.accept("default"):
        potential.defaults.append(_numbers(scanner))
    elif scanner.sees("property"):
        _skip_properties(scanner)
    else:
        raise scanner.unexpected("a row, table, default or '}'")


def _dsc_entry(scanner: Scanner, potential: Potential) -> None:
    if scanner.sees("function"):
        raise FormatError.at(scanner.line, "only full tables are read, and no function")
    if scanner.accept("default"):
        _ = scanner.accept(":") or scanner.accept("=")
        potential.defaults.append(_numbers(scanner))
    else:
        label = _label(scanner) if scanner.sees("(") else Items(scanner.line, ())
        _ = scanner.accept(":") or scanner.accept("=")
        potential.rows.append((label, _numbers(scanner)))


def _label(scanner: Scanner) -> Items:
    line = scanner.line
    if plain := scanner.raw(_LABEL):
        return Items.of(line, plain[1])
    scanner.expect("(")
    label = scanner.items("a parent's state")
    scanner.expect(")")
    return label


def _numbers(scanner: Scanner) -> Numbers:
    line = scanner.line
    if plain := scanner.raw(_NUMBERS):
        return Numbers(line, plain[1].replace(",", " ").split())
    words = scanner.items("a probability").words
    if not scanner.accept(";"):
        raise FormatError.at(line, "expected probabilities and then ';'")
    return Numbers(line, words)


def _skip_properties(scanner: Scanner) -> None:
    while scanner.sees("property"):
        line, text = scanner.line, scanner.raw(_PROPERTY)
        if text is None:
            raise FormatError.at(line, "the property does not end in ';'")
        if _STATEMENT_INSIDE.search(text[0]):
            raise FormatError.at(line, "a quotation mark joins the property to what follows it")
