"""Truths: whatever generates rows, seen as the joint law of any of its variables."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from exact.networks.elimination import marginal
from exact.networks.factors import Array
from exact.networks.families import Family
from exact.networks.formats.bif import example_network, read_bif
from exact.networks.network import Network
from exact.networks.structure import Variable


@dataclass(frozen=True)
class Truth:
    """A network, or a table's own frequencies."""

    source: Network

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.source.structure.variables)

    @property
    def families(self) -> tuple[Family, ...] | None:
        """The true DAG, in the order of `names`. A table has none."""
        names, parents = self.names, self.source.structure.parents
        return tuple(
            Family(name, tuple(names[at] for at in given))
            for name, given in zip(names, parents, strict=True)
        )

    @property
    def notes(self) -> tuple[str, ...]:
        """Doubts about the file, and what was done to read it."""
        return self.source.notes

    def variable(self, name: str) -> Variable:
        """The variable with all its declared states. An unknown name is refused."""
        return self.source.structure.variables[self.source.structure.index(name)]

    def weights(self, names: Sequence[str]) -> Array:
        """Python integers in proportion to the joint probabilities, with an axis for each name."""
        structure = self.source.structure
        kept = [structure.index(name) for name in names]
        factor, _ = marginal(structure, self.source.tables, kept)
        ascending = sorted(kept)
        values = factor.over(ascending).transpose([ascending.index(at) for at in kept])
        return np.asarray(values // math.gcd(*values.flat), object)


def as_truth(truth: object) -> Truth:
    """A network, a table, the path of either, or the word `example`."""
    if isinstance(truth, Truth):
        return truth
    if isinstance(truth, Network):
        return Truth(truth)
    if truth == "example" and not Path("example").is_file():
        return Truth(example_network())
    assert isinstance(truth, str | os.PathLike)
    return Truth(read_bif(truth))
