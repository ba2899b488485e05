"""Networks from BIF files, with every decimal read exactly."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from importlib import resources

from exact.data.reading.decoding import MOST_BYTES, read_text
from exact.errors import InputError, quoted
from exact.networks.families import CycleError
from exact.networks.formats.bif_syntax import (
    BifError,
    Items,
    ProbabilityBlock,
    VariableBlock,
    blocks,
)
from exact.networks.network import Network
from exact.networks.structure import Structure, Variable, require_small_table
from exact.networks.tables import Table, as_weights
from exact.runtime.budget import checkpoint, job
from exact.values import as_fraction, as_integer, rounded_text

TOLERANCE = Fraction(1, 10**6)
EXAMPLE_CLASS = "blight"

Label = tuple[str, ...]
Row = tuple[int, list[Fraction]]  # with its line


def read_bif(path: str | os.PathLike[str]) -> Network:
    """The network in a BIF file, which may be gzipped."""
    name, text, notes = read_text(path, MOST_BYTES)
    try:
        network = parse_bif(text)
    except BifError as error:
        raise InputError(f"{name}, {error}") from None
    return replace(network, notes=(*notes, *network.notes))


def example_network() -> Network:
    """A small invented network that comes with the package. Its class is `blight`."""
    return parse_bif(resources.files(__package__).joinpath("greenhouse.bif").read_text("utf-8"))


@job()
def parse_bif(text: str) -> Network:
    """The network that a BIF text describes.

    >>> coin = "variable A { type discrete [2] { x, y }; } probability (A) { table 0.1, 0.9; }"
    >>> parse_bif(coin).probability({"A": "x"})
    Fraction(1, 10)
    """
    variable_blocks, probability_blocks = blocks(text)
    variables = _variables(variable_blocks)
    ordered = _one_block_each(variable_blocks, probability_blocks)
    structure = _structure(variables, ordered)
    tables: list[Table] = []
    misses: list[Fraction] = []
    for child, block in enumerate(ordered):
        rows = _rows(structure, child, block)
        misses += filter(None, (_miss(block.child, row) for row in rows))
        tables.append(tuple(as_weights(row) for _, row in rows))
    return Network(structure, tuple(tables), _rounding_note(misses))


@contextmanager
def _on_line(line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise BifError.at(line, error) from None


def _variables(declared: Sequence[VariableBlock]) -> dict[str, Variable]:
    variables: dict[str, Variable] = {}
    for block in declared:
        name = quoted(block.name)
        if block.name in variables:
            raise BifError.at(block.line, f"the variable {name} is declared twice")
        with _on_line(block.states.line):
            count = as_integer(block.declared_count, f"the number of states of {name}", 1, 10**6)
            states = block.states.names(count)
            if len(states) != count:
                raise InputError(f"{name} declares {count} states but lists {len(states)}")
            if len(set(states)) < count:
                repeated = Counter(states).most_common(1)[0][0]
                raise InputError(f"{name} lists the state {quoted(repeated)} twice")
        variables[block.name] = Variable(block.name, states)
    if not variables:
        raise BifError.at(1, "no variable is declared")
    return variables


def _one_block_each(
    declared: Sequence[VariableBlock], given: Sequence[ProbabilityBlock]
) -> list[ProbabilityBlock]:
    names = {variable.name for variable in declared}
    by_child: dict[str, ProbabilityBlock] = {}
    for block in given:
        for name in (block.child, *block.parents):
            if name not in names:
                raise BifError.at(block.line, f"the variable {quoted(name)} is not declared")
        if by_child.setdefault(block.child, block) is not block:
            raise BifError.at(block.line, f"{quoted(block.child)} has a second probability block")
    for variable in declared:
        if variable.name not in by_child:
            raise BifError.at(variable.line, f"{quoted(variable.name)} has no probability block")
    return [by_child[variable.name] for variable in declared]


def _structure(variables: Mapping[str, Variable], ordered: Sequence[ProbabilityBlock]) -> Structure:
    for block in ordered:
        with _on_line(block.line):
            if len(set(block.parents)) < len(block.parents):
                raise InputError(f"{quoted(block.child)} has the same parent twice")
            entries = 1
            for name in (block.child, *block.parents):
                entries *= len(variables[name].states)
                require_small_table(block.child, entries)
    positions = {name: position for position, name in enumerate(variables)}
    parents = tuple(tuple(positions[name] for name in block.parents) for block in ordered)
    try:
        return Structure(tuple(variables.values()), parents)
    except CycleError as error:
        raise BifError.at(max(ordered[positions[n]].line for n in error.nodes), error) from None


def _rows(structure: Structure, child: int, block: ProbabilityBlock) -> list[Row]:
    """Each row of the child's table exactly once, in the table's order."""
    name, size = quoted(block.child), structure.sizes[child]
    labels = list(structure.row_labels(child))
    given: list[tuple[Label, Row]] = []
    for table in block.tables:  # Here the child varies slowest.
        values = _probabilities(table, size * len(labels), f"the table of {name}")
        given += [(key, (table.line, values[at :: len(labels)])) for at, key in enumerate(labels)]
    for label, numbers in block.rows:
        values = _probabilities(numbers, size, f"a row of {name}")
        given.append((_label(structure, child, label), (label.line, values)))

    rows: dict[Label, Row] = {}
    for key, row in sorted(given, key=lambda entry: entry[1][0]):
        if key in rows:
            first = rows[key][0]
            raise BifError.at(row[0], f"{name} repeats the row {_shown(key)} of line {first}")
        rows[key] = row
    if len(block.defaults) > 1:
        raise BifError.at(block.defaults[1].line, f"{name} has a second default")
    for numbers in block.defaults:
        default = numbers.line, _probabilities(numbers, size, f"the default of {name}")
        _miss(block.child, default)
        rows = dict.fromkeys(labels, default) | rows
    for key in labels:
        if key not in rows:
            missing = f"row for {_shown(key)}" if key else "probabilities"
            raise BifError.at(block.line, f"{name} has no {missing}")
    return [rows[key] for key in labels]


def _label(structure: Structure, child: int, label: Items) -> Label:
    parents = [structure.variables[parent] for parent in structure.parents[child]]
    states = label.names(len(parents))
    with _on_line(label.line):
        if len(states) != len(parents):
            name = quoted(structure.variables[child].name)
            raise InputError(f"{name} has {len(parents)} parents, but the row is {_shown(states)}")
        for parent, state in zip(parents, states, strict=True):
            parent.index(state)
    return states


def _probabilities(numbers: Items, expected: int, what: str) -> list[Fraction]:
    words = numbers.words
    with _on_line(numbers.line):
        values = [as_fraction(word, f"a probability in {what}") for word in words]
        if len(values) != expected:
            raise InputError(f"{what} needs {expected} probabilities, not {len(values)}")
        if min(values) < 0:
            negative = quoted(words[values.index(min(values))])
            raise InputError(f"{what} has the negative probability {negative}")
    return values


def _miss(name: str, row: Row) -> Fraction:
    """How far the row's sum is from 1. More than rounding explains is refused."""
    checkpoint()
    line, values = row
    total = sum(values, Fraction(0))
    if abs(total - 1) > TOLERANCE:
        sums = f"a row of {quoted(name)} sums to {rounded_text(total, 12)}"
        raise BifError.at(line, f"{sums}, which misses 1 by more than {rounded_text(TOLERANCE, 1)}")
    return abs(total - 1)


def _rounding_note(misses: Sequence[Fraction]) -> tuple[str, ...]:
    if not misses:
        return ()
    rows = "1 table row" if len(misses) == 1 else f"{len(misses)} table rows"
    largest = rounded_text(max(misses), 2, "up")
    each = "it" if len(misses) == 1 else "each"
    return (f"{rows} missed 1 by up to {largest}; {each} was divided by its sum.",)


def _shown(label: Label) -> str:
    return quoted(f"({', '.join(label)})", 100)
