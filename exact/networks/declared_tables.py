"""A child's table, from whichever way its file states it."""

from collections.abc import Iterator
from itertools import islice

from exact.data.variables import Variable
from exact.errors import quoted
from exact.formats.declarations import Label, NoisyMax, Numbers, Potential
from exact.formats.scanner import FormatError, on_line
from exact.networks.noisy_max import noisy_max_table
from exact.networks.probabilities import RowReader
from exact.networks.structure import Structure
from exact.networks.tables import Table


def declared_table(
    structure: Structure, child: int, potential: Potential, reader: RowReader
) -> Table:
    """The table that `potential` states. A missing, repeated or improper row is a FormatError."""
    if potential.results:
        return _deterministic(structure, child, potential.results)
    if potential.noisy_max:
        return _noisy_max(structure, child, potential.noisy_max, reader)
    name, size = quoted(potential.child), structure.sizes[child]
    count = structure.row_count(child)

    def shown(at: int) -> str:
        return _shown(next(islice(structure.row_labels(child), at, None)))

    rows: dict[int, Numbers] = {}
    for at, row in sorted(_rows(structure, child, potential), key=lambda entry: entry[1].line):
        if at in rows:
            cause = f"{name} repeats the row {shown(at)} of line {rows[at].line}"
            raise FormatError.at(row.line, cause)
        rows[at] = row
    if len(potential.defaults) > 1:
        raise FormatError.at(potential.defaults[1].line, f"{name} has a second default")
    default: tuple[int, ...] = ()
    if potential.defaults:  # It is checked even if no row needs it.
        default = reader.weights(*potential.defaults[0], size, name, times=count - len(rows))
    elif len(rows) < count:
        first = next(at for at in range(count) if at not in rows)
        missing = f"row for {shown(first)}" if rows else "probabilities"
        raise FormatError.at(potential.line, f"{name} has no {missing}")
    table = [default] * count
    for at, row in rows.items():
        table[at] = reader.weights(*row, size, name)
    return tuple(table)


def _rows(structure: Structure, child: int, potential: Potential) -> Iterator[tuple[int, Numbers]]:
    """Each row that is given, after its position in the table."""
    name = quoted(potential.child)
    size, count = structure.sizes[child], structure.row_count(child)
    for tables, step in ((potential.by_row, 1), (potential.by_state, count)):
        for table in tables:
            _require_length(table, size * count, f"the table of {name}", "probabilities")
            for at in range(count):
                first = at * size if tables is potential.by_row else at
                yield at, Numbers(table.line, table.words[first : first + size * step : step])
    parents = [structure.variables[parent] for parent in structure.parents[child]]
    positions = [
        {str(at) if potential.numbered else state: at for at, state in enumerate(parent.states)}
        for parent in parents
    ]
    for label, numbers in potential.rows:
        words = label.names(len(parents))
        if len(words) != len(parents):
            cause = f"{name} has {len(parents)} parents, but the row is {_shown(words)}"
            raise FormatError.at(label.line, cause)
        at = 0
        for parent, known, word in zip(parents, positions, words, strict=True):
            if word not in known:
                with on_line(label.line):
                    Variable(parent.name, tuple(known)).index(word)
            at = at * len(known) + known[word]
        yield at, numbers


def _deterministic(structure: Structure, child: int, results: Numbers) -> Table:
    variable = structure.variables[child]
    _require_length(results, structure.row_count(child), quoted(variable.name), "results")
    rows = {}
    for word in dict.fromkeys(results.words):
        with on_line(results.line):
            certain = variable.index(word)
        rows[word] = tuple(int(at == certain) for at in range(len(variable.states)))
    return tuple(rows[word] for word in results.words)


def _noisy_max(structure: Structure, child: int, gate: NoisyMax, reader: RowReader) -> Table:
    name, size = quoted(structure.names[child]), structure.sizes[child]
    parents = [structure.variables[parent] for parent in structure.parents[child]]
    states = sum(len(parent.states) for parent in parents)
    _require_length(gate.strengths, states, name, "strengths")
    _require_length(gate.parameters, (states + 1) * size, name, "parameters")
    line, words = gate.parameters
    starts = range(0, len(words), size)
    laws = iter([reader.weights(line, words[at : at + size], size, name) for at in starts])
    strengths, effects = iter(gate.strengths.words), []
    for parent in parents:
        numbers = list(map(str, range(len(parent.states))))
        law_of = {next(strengths): next(laws) for _ in numbers}
        if law_of.keys() != set(numbers):
            cause = f"the strengths of {name} must list each state of {quoted(parent.name)} once"
            raise FormatError.at(gate.strengths.line, cause)
        effects.append(tuple(law_of[number] for number in numbers))
    return noisy_max_table(effects, leak=next(laws))


def _require_length(given: Numbers, length: int, owner: str, what: str) -> None:
    if len(given.words) != length:
        raise FormatError.at(given.line, f"{owner} needs {length} {what}, not {len(given.words)}")


def _shown(label: Label) -> str:
    return quoted(f"({', '.join(label)})", 100)
