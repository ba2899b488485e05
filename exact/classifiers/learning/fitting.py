"""A structure's parameters from a sample: OFE counts, and ELR optimizes."""

from collections.abc import Sequence
from fractions import Fraction

from exact.classifiers.learning.elr import elr_tables
from exact.data.datasets import Sample, Tally
from exact.errors import InputError, quoted
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.networks.tables import Table
from exact.runtime.budget import job
from exact.values import Number, as_fraction, exact_text

FITS = ("ofe", "elr")


class Training:
    """Rows to fit on. Structures that share a family share its OFE table."""

    def __init__(self, tally: Tally, smoothing: Fraction) -> None:
        self.tally, self.smoothing = tally, smoothing
        self._ofe: dict[tuple[int, tuple[int, ...]], Table] = {}
        self._elr: dict[tuple[Structure, int], list[Table]] = {}

    def ofe(self, structure: Structure, child: int) -> Table:
        """Weights in proportion to count + smoothing. A row with neither is uniform."""
        family = child, structure.parents[child]
        if family not in self._ofe:
            added, scale = self.smoothing.as_integer_ratio()
            self._ofe[family] = tuple(
                tuple([count * scale + added for count in row])
                if added or any(row)
                else (1,) * len(row)
                for row in self.tally.counts(structure, child)
            )
        return self._ofe[family]

    def tables(self, structure: Structure, elr_class: int | None = None) -> list[Table]:
        """OFE's tables, or with `elr_class` ELR's for predicting that variable."""
        tables = [self.ofe(structure, child) for child in range(len(structure.variables))]
        if elr_class is None:
            return tables
        if (structure, elr_class) not in self._elr:
            self._elr[structure, elr_class] = elr_tables(structure, tables, elr_class, self.tally)
        return self._elr[structure, elr_class]


@job()
def fit(
    structure: Structure,
    sample: Sample,
    method: str = "ofe",
    *,
    class_name: str | None = None,
    smoothing: Number = 1,
) -> Network:
    """The structure with parameters fitted to the sample.

    OFE adds `smoothing` to every count, and is exact. ELR starts there and maximizes the
    conditional likelihood of `class_name` numerically.
    """
    method = one_of(method, FITS, "fit")
    added = as_smoothing(smoothing, allow_zero=method == "ofe")
    sample.require_variables(structure.variables)
    how = f"Fitted to {len(sample):,} rows by {method.upper()}, with smoothing {exact_text(added)}."
    if method == "elr" and class_name is None:
        raise InputError("ELR needs the class_name whose conditional likelihood it maximizes")
    elr_class = structure.index(class_name) if method == "elr" and class_name is not None else None
    tables = Training(Tally(sample.rows), added).tables(structure, elr_class)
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
