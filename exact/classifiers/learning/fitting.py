"""A structure's parameters from a sample: OFE counts, and ELR optimizes."""

from collections.abc import Sequence
from fractions import Fraction

from exact.classifiers.learning.elr import elr_tables
from exact.classifiers.learning.prediction import EXACT_IN_FLOATS, FittedTable
from exact.classifiers.learning.tallies import Tallies
from exact.data.datasets import read_sample
from exact.errors import InputError, quoted
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.runtime.arrays import Array
from exact.runtime.budget import job
from exact.values import Number, as_fraction, exact_text

FITS = ("ofe", "elr")
FITTED = "Fitted to"
"""The start of the note that says how a classifier was fitted."""


class Training:
    """Sets of rows to fit on, for predicting `target`. Structures share their OFE tables."""

    def __init__(self, tallies: Tallies, smoothing: Fraction, target: int) -> None:
        self.tallies, self.smoothing, self.target = tallies, smoothing, target
        self._ofe: dict[tuple[int, tuple[int, ...]], FittedTable] = {}
        self._touching: dict[tuple[object, bool], tuple[FittedTable, ...]] = {}

    def take(self, sets: Array) -> "Training":
        return Training(self.tallies.take(sets), self.smoothing, self.target)

    def tables(self, structure: Structure, by_elr: bool = False) -> list[FittedTable]:
        """Every variable's table. ELR changes only those that touch the class."""
        tables = [self._counted(structure, child) for child in range(len(structure.variables))]
        for table in self.touching(structure, by_elr) if by_elr else ():
            tables[table.child] = table
        return tables

    def touching(self, structure: Structure, by_elr: bool = False) -> tuple[FittedTable, ...]:
        """The tables of the class and of its children."""
        key = structure.parents, by_elr
        if key not in self._touching:
            children = structure.tables_touching(self.target)
            tables = tuple(self._counted(structure, child) for child in children)
            self._touching[key] = elr_tables(structure, tables, self.tallies) if by_elr else tables
        return self._touching[key]

    def largest_total(self, states: int) -> int:
        """A bound on the weight of a row of an OFE table, with one more observation in it."""
        added, scale = self.smoothing.as_integer_ratio()
        return (self.tallies.rows + 1) * scale + states * max(added, 1)

    def _counted(self, structure: Structure, child: int) -> FittedTable:
        """Weights in proportion to count + smoothing. A row with neither is uniform."""
        family = child, structure.parents[child]
        if family not in self._ofe:
            counts = self.tallies.counts(structure, child)
            if self.largest_total(structure.sizes[child]) >= EXACT_IN_FLOATS:
                counts = counts.astype(object)
            added, scale = self.smoothing.as_integer_ratio()
            weights = counts * scale + (added or counts.sum(axis=1, keepdims=True) == 0)
            self._ofe[family] = FittedTable(structure, child, weights, self.target)
        return self._ofe[family]


@job()
def fit(
    structure: Structure,
    sample: object,
    method: str = "ofe",
    *,
    class_name: str | None = None,
    smoothing: Number = 1,
) -> Network:
    """A classifier: the structure with parameters fitted to some rows.

    Args:
        structure: the graph, with its variables' states.
        sample: the rows, as a Sample or anything that `read_sample` takes.
        method: `ofe` counts, exactly. `elr` starts there and maximizes the conditional
            likelihood numerically, by L-BFGS.
        class_name: the variable to predict, which only ELR needs.
        smoothing: what OFE adds to every count. With 0, a table row without data is uniform.

    Returns:
        A Network, whose notes say how it was fitted.

    Raises:
        InputError: for an unknown method, rows that do not suit the structure, or ELR without a
            class or without smoothing.

    >>> from exact.classifiers import example_network
    >>> network = example_network()
    >>> sorted(fit(network.structure.with_parents({}), network.sample(1)).table("blight")[()])
    [Fraction(1, 3), Fraction(2, 3)]
    """
    method = one_of(method, FITS, "fit")
    added = as_smoothing(smoothing, allow_zero=method == "ofe")
    sample = read_sample(sample, structure)
    how = f"{FITTED} {len(sample):,} rows by {method.upper()}, with smoothing {exact_text(added)}."
    if method == "elr" and class_name is None:
        raise InputError("ELR needs the class_name whose conditional likelihood it maximizes")
    target = structure.index(class_name) if method == "elr" and class_name is not None else 0
    fitted = Training(Tallies.of([sample.rows]), added, target).tables(structure, method == "elr")
    tables = [tuple(map(tuple, table.weights[:, :, 0].tolist())) for table in fitted]
    return Network(structure, tuple(tables), (how, *sample.notes), numerical=method == "elr")


def as_smoothing(number: Number, *, allow_zero: bool = False) -> Fraction:
    smoothing = as_fraction(number, "smoothing")
    if smoothing < 0:
        raise InputError("smoothing cannot be negative")
    if smoothing == 0 and not allow_zero:
        raise InputError("smoothing must be above 0 for ELR and for the criteria")
    return smoothing


def one_of(word: str, choices: Sequence[str], what: str) -> str:
    """The choice that `word` names, in any letter case."""
    for choice in choices:
        if choice.lower() == str(word).strip().lower():
            return choice
    raise InputError(f"unknown {what} {quoted(word)}; choose from {', '.join(choices)}")
