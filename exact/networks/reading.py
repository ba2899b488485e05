"""A network from a file of any known format, or from another library."""

from contextvars import ContextVar

from exact.data.datasets import Sample
from exact.data.reading.decoding import Text
from exact.data.variables import Variable
from exact.errors import InputError, caution, quoted
from exact.formats.declarations import Declarations, Fastest, Potential
from exact.formats.families import NetworkDag
from exact.formats.limits import MOST_NETWORK_ENTRIES, require_small_table, require_within
from exact.formats.network_files import declarations_in, declarations_of, example_declarations
from exact.formats.networks.bif import bif_declarations
from exact.formats.scanner import naming, on_line
from exact.networks.declared_tables import declared_table
from exact.networks.network import Network
from exact.networks.probabilities import RowReader
from exact.networks.structure import Structure
from exact.runtime.budget import job
from exact.values import Number, as_integer

# The command line sets this, for every network that a command reads.
fastest_parent_flag: ContextVar[Fastest | None] = ContextVar("fastest_parent", default=None)


@job()
def read_network(source: object, *, fastest_parent: Fastest | None = None) -> Network:
    """A Bayesian network with exact probabilities, from a file or from another library.

    Args:
        source: The path of a file in BIF, XMLBIF, Hugin NET, DSC, XDSL or UAI, perhaps gzipped;
            the word "example"; or a network of this package, pgmpy or pyAgrum.
        fastest_parent: "first" or "last": which parent varies fastest in the tables of an XDSL or
            UAI file. It is needed only where the file leaves that in doubt.

    Returns:
        The `Network`. Its `notes` say if rows that did not sum to 1 were rescaled.

    Raises:
        InputError: The file is malformed, too large, or has a node without a discrete table.

    >>> read_network("example").structure.dag["spots"]
    ('blight',)
    """
    if fastest_parent not in (None, "first", "last"):
        raise InputError(f"fastest_parent is 'first' or 'last', not {quoted(fastest_parent)}")
    if isinstance(source, Network):
        return source
    return _announced(declarations_of(source), fastest_parent)


def sample(network: object, n: Number, *, seed: Number = 0) -> Sample:
    """`n` independent rows from `network`, which is anything that `read_network` takes.

    The same `seed` gives the same rows. Raises InputError for a bad argument, and BudgetError if
    the rows are too many.

    >>> len(sample("example", 20, seed=1))
    20
    """
    return read_network(network).sample(as_integer(n, "N", 1), seed)


def network_in(text: Text) -> Network | None:
    """The network in a file's `text`, or None if neither its start nor its name suggests one.

    A graph, or a network in a format that is not read, is an InputError that names the format.
    """
    declared = declarations_in(text)
    return None if declared is None else _announced(declared, None)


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


def _announced(declared: Declarations, fastest: Fastest | None) -> Network:
    network = _built(declared.in_order(fastest or fastest_parent_flag.get()))
    caution(network.notes)
    return network


def _built(declared: Declarations) -> Network:
    graph = declared.graph()
    reader = RowReader(declared.has_weights, declared.advice_on_sums)
    by_child = {each.child: each for each in declared.potentials}
    positions = {name: at for at, name in enumerate(graph)}
    with naming(declared.source):
        entries = sum(_entries(each, graph) for each in declared.potentials)
        require_within(MOST_NETWORK_ENTRIES, entries, "entries in the network's tables")
        structure = Structure(
            tuple(Variable(name, graph.states[name]) for name in graph),
            tuple(tuple(positions[name] for name in parents) for parents in graph.values()),
        )
        tables = [
            declared_table(structure, positions[name], by_child[name], reader) for name in graph
        ]
    return Network(structure, tuple(tables), (*declared.notes, *reader.notes()))


def _entries(potential: Potential, graph: NetworkDag) -> int:
    entries = 1
    with on_line(potential.line):
        for name in (potential.child, *potential.parents):
            entries *= len(graph.states[name])
            require_small_table(potential.child, entries)
    return entries
