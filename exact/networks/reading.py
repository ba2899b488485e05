"""A network from a file of any known format, or from another library."""

from collections.abc import Iterator

from exact.data.reading.decoding import Text
from exact.data.variables import Variable
from exact.errors import InputError, caution, quoted
from exact.formats.bif import bif_declarations
from exact.formats.declarations import Declarations, Label, Numbers, Potential, naming, on_line
from exact.formats.limits import require_small_table
from exact.formats.network_files import declarations_in, declarations_of, example_declarations
from exact.formats.scanner import FormatError
from exact.networks.network import Network
from exact.networks.probabilities import RowReader
from exact.networks.structure import Structure
from exact.networks.tables import Table
from exact.runtime.budget import job


@job()
def read_network(source: object) -> Network:
    """A Bayesian network with exact probabilities, from a file or from another library.

    Args:
        source: The path of a file in BIF, XMLBIF, Hugin NET, DSC or XDSL, perhaps gzipped; the
            word "example"; or a network of this package, pgmpy or pyAgrum.

    Returns:
        The `Network`. Its `notes` say if rows that rounding kept from summing to 1 were rescaled.

    Raises:
        InputError: The file is malformed, too large, or has a node without a discrete table.

    >>> read_network("example").structure.dag["spots"]
    ('blight',)
    """
    if isinstance(source, Network):
        return source
    return source if isinstance(source, Network) else _announced(declarations_of(source))


def network_in(text: Text) -> Network | None:
    """The network in a file's `text`, or None if neither its start nor its name suggests one."""
    declared = declarations_in(text)
    return None if declared is None else _announced(declared)


def example_network() -> Network:
    """A small invented network that comes with the package. Its class is `blight`.

    >>> example_network().structure.dag["spots"]
    ('blight',)
    """
    return _built(example_declarations())


@job()
def parse_bif(text: str) -> Network:
    """The network that the BIF `text` describes, with every decimal read exactly.

    A fault in the text is an InputError that names its line.

    >>> coin = "variable A { type discrete [2] { x, y }; } probability (A) { table 0.1, 0.9; }"
    >>> parse_bif(coin).probability({"A": "x"})
    Fraction(1, 10)
    """
    if not isinstance(text, str):
        raise InputError(f"a BIF text must be a string, not a {type(text).__name__}")
    return _built(bif_declarations(text))


def _announced(declared: Declarations) -> Network:
    network = _built(declared)
    caution(network.notes)
    return network


def _built(declared: Declarations) -> Network:
    graph, reader = declared.graph(), RowReader()
    by_child = {each.child: each for each in declared.potentials}
    positions = {name: at for at, name in enumerate(graph)}
    with naming(declared.source):
        for each in declared.potentials:
            with on_line(each.line):
                entries = 1
                for name in (each.child, *each.parents):
                    entries *= len(graph.states[name])
                    require_small_table(each.child, entries)
        structure = Structure(
            tuple(Variable(name, graph.states[name]) for name in graph),
            tuple(tuple(positions[name] for name in parents) for parents in graph.values()),
        )
        tables = tuple(
            _table(structure, at, by_child[name], reader) for at, name in enumerate(graph)
        )
    return Network(structure, tables, (*declared.notes, *reader.notes()))


def _table(structure: Structure, child: int, potential: Potential, reader: RowReader) -> Table:
    """Each row of the child's table exactly once, in the table's order."""
    name, size = quoted(potential.child), structure.sizes[child]
    rows: dict[Label, Numbers] = {}
    for key, row in sorted(_rows(structure, child, potential), key=lambda entry: entry[1].line):
        if key in rows:
            first = rows[key].line
            raise FormatError.at(row.line, f"{name} repeats the row {_shown(key)} of line {first}")
        rows[key] = row
    if len(potential.defaults) > 1:
        raise FormatError.at(potential.defaults[1].line, f"{name} has a second default")
    for default in potential.defaults:  # It is checked even if no row needs it.
        RowReader().weights(*default, size, name)
    table = []
    for key in structure.row_labels(child):
        if key not in rows and not potential.defaults:
            missing = f"row for {_shown(key)}" if key and rows else "probabilities"
            raise FormatError.at(potential.line, f"{name} has no {missing}")
        table.append(reader.weights(*(rows.get(key) or potential.defaults[0]), size, name))
    return tuple(table)


def _rows(
    structure: Structure, child: int, potential: Potential
) -> Iterator[tuple[Label, Numbers]]:
    name = quoted(potential.child)
    size, count = structure.sizes[child], structure.row_count(child)
    for tables, step in ((potential.by_row, 1), (potential.by_state, count)):
        for line, words in tables:
            if len(words) != size * count:
                needs = f"needs {size * count} probabilities, not {len(words)}"
                raise FormatError.at(line, f"the table of {name} {needs}")
            for at, key in enumerate(structure.row_labels(child)):
                first = at * size if tables is potential.by_row else at
                yield key, Numbers(line, words[first : first + size * step : step])
    parents = [structure.variables[parent] for parent in structure.parents[child]]
    spellings = [
        {str(at) if potential.numbered else state: state for at, state in enumerate(parent.states)}
        for parent in parents
    ]
    for label, numbers in potential.rows:
        words = label.names(len(parents))
        if len(words) != len(parents):
            cause = f"{name} has {len(parents)} parents, but the row is {_shown(words)}"
            raise FormatError.at(label.line, cause)
        for parent, known, word in zip(parents, spellings, words, strict=True):
            if word not in known:
                with on_line(label.line):
                    Variable(parent.name, tuple(known)).index(word)
        yield tuple(known[word] for known, word in zip(spellings, words, strict=True)), numbers


def _shown(label: Label) -> str:
    return quoted(f"({', '.join(label)})", 100)
