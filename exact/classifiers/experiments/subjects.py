"""What an experiment's training sets are drawn from."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from exact.classifiers.experiments import synthetic
from exact.classifiers.truth import class_position
from exact.errors import InputError
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.runtime.caching import cached_property
from exact.values import Number, as_integer, exact_text

# The paper does not name its class in the Dog-Problem.
PAPER_CLASSES = {"alarm": ("HREKG", "DISCONNECT", "VENTLUNG"), "dog-problem": ("family_out",)}


class Subject(Protocol):
    """One class of a given network, or one complexity group of synthetic networks."""

    @property
    def class_name(self) -> str: ...

    @property
    def label(self) -> str: ...

    @property
    def key(self) -> str:
        """Everything about the subject that a result depends on."""

    def structure(self, generator: random.Random) -> Structure:
        """The true structure of one sequence of candidates."""

    def truth(self, structure: Structure, generator: random.Random) -> Network:
        """The true network of one run."""


@dataclass(frozen=True)
class GivenNetwork:
    network: Network
    class_name: str

    def __post_init__(self) -> None:
        class_position(
            self.network, self.class_name
        )  # Refuses a bad class before any worker starts.

    @property
    def label(self) -> str:
        return self.class_name

    @cached_property
    def key(self) -> str:
        structure = self.network.structure
        weights = [[list(map(exact_text, row)) for row in table] for table in self.network.tables]
        content = repr((structure.parents, weights, structure.index(self.class_name)))
        return f"network {hashlib.sha256(content.encode()).hexdigest()}"

    def structure(self, generator: random.Random) -> Structure:
        return self.network.structure

    def truth(self, structure: Structure, generator: random.Random) -> Network:
        return self.network


@dataclass(frozen=True)
class SyntheticGroup:
    variables: int
    size: int
    unit: str = "edges"
    class_name: str = synthetic.CLASS_NAME

    @property
    def label(self) -> str:
        return f"{self.size} {self.unit}"

    @property
    def key(self) -> str:
        return f"synthetic {self.variables} {self.size if self.unit == 'edges' else self.label}"

    def structure(self, generator: random.Random) -> Structure:
        return synthetic.random_structure(self.variables, self.size, generator, self.unit)

    def truth(self, structure: Structure, generator: random.Random) -> Network:
        return synthetic.random_parameters(structure, generator)


def synthetic_groups(variables: Number, unit: str = "edges") -> Sequence[SyntheticGroup]:
    count = as_integer(variables, "variables")
    if count not in synthetic.GROUP_EDGES:
        raise InputError("the synthetic groups have 7 or 15 variables")
    sizes = synthetic.GROUP_EDGES if unit == "edges" else synthetic.GROUP_PARAMETERS
    return [SyntheticGroup(count, size, unit) for size in sizes[count]]
