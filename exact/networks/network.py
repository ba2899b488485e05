"""A Bayesian network with rational parameters."""

import base64
import random
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.data.datasets import Sample
from exact.errors import InputError
from exact.networks.elimination import Eliminator
from exact.networks.structure import Structure, Variable
from exact.networks.tables import Table, row_index
from exact.results import Result
from exact.runtime.budget import checkpoint, job, require
from exact.runtime.caching import cached_property
from exact.runtime.rates import work
from exact.values import Number, as_integer

_BYTES_PER_DRAW = 24


@dataclass(frozen=True, repr=False)
class Network(Result):
    """A Bayesian network: a `structure`, and one of `tables` for each variable.

    A table has a row of integer weights for each combination of the parents' states. `notes` say
    how the tables came about, and `numerical` that floating-point optimization made them.
    `read_network` and `fit` make one.

    >>> from exact import read_network
    >>> list(read_network("example").table("spots"))
    [('yes',), ('no',)]
    """

    structure: Structure
    tables: tuple[Table, ...]
    notes: tuple[str, ...] = ()
    numerical: bool = False

    @property
    def variables(self) -> tuple[Variable, ...]:
        """Each variable's name and states."""
        return self.structure.variables

    def table(self, name: str) -> dict[tuple[str, ...], tuple[Fraction, ...]]:
        """The distribution of the variable `name`, for each combination of its parents' states.

        An unknown name is an InputError.
        """
        child = self.structure.index(name)
        rows = (tuple(Fraction(weight, sum(row)) for weight in row) for row in self.tables[child])
        return dict(zip(self.structure.row_labels(child), rows, strict=True))

    @job()
    def probability(
        self, event: Mapping[str, str], given: Mapping[str, str] | None = None
    ) -> Fraction | None:
        """P(`event` | `given`), by variable elimination, or None if `given` is impossible.

        Each maps variables to their states. An unknown variable or state is an InputError, and a
        network too entangled for the budget is a BudgetError.

        >>> from exact import read_network
        >>> read_network("example").probability({"blight": "yes"}, given={"blight": "no"})
        Fraction(0, 1)
        """
        wanted, evidence = self._positions(event), self._positions(given or {})
        chance_of_evidence = self._chance(evidence)
        if chance_of_evidence == 0:
            return None
        if any(evidence.get(variable, state) != state for variable, state in wanted.items()):
            return Fraction(0)
        return self._chance(wanted | evidence) / chance_of_evidence

    @job()
    def query(
        self, variables: str | Sequence[str], given: Mapping[str, str] | None = None
    ) -> dict[Any, Fraction]:
        """The law of one of the `variables` or of several, once the `given` states are known.

        One name gives the chance of each state, and a list of names that of each tuple of states.
        An unknown name or state is an InputError, and so is evidence that cannot occur.

        >>> from exact import read_network
        >>> read_network("example").query("blight", given={"blight": "no"})
        {'yes': Fraction(0, 1), 'no': Fraction(1, 1)}
        """
        names = [variables] if isinstance(variables, str) else list(variables)
        asked, evidence = list(map(self.structure.index, names)), self._positions(given or {})
        if len(set(asked)) < len(asked):
            raise InputError("a variable is named twice")
        factor, _ = self.eliminator.marginal(set(asked) - set(evidence), evidence)
        if not (whole := factor.total()):
            raise InputError("the given states have probability 0, so nothing follows from them")
        law = {}
        for states in product(*(range(self.structure.sizes[at]) for at in asked)):
            checkpoint()
            chosen = dict(zip(asked, states, strict=True))
            is_possible = all(evidence.get(at, state) == state for at, state in chosen.items())
            labels = tuple(self.variables[at].states[state] for at, state in chosen.items())
            weight = factor.given(chosen).total() if is_possible else 0
            law[labels[0] if isinstance(variables, str) else labels] = Fraction(weight, whole)
        return law

    @job()
    def sample(self, rows: Number, seed: Number = 0) -> Sample:
        """A `Sample` of so many independent `rows`. The same `seed` gives the same rows.

        Fewer than one row is an InputError, and too many for the budget a BudgetError.

        >>> from exact import read_network
        >>> len(read_network("example").sample(20, seed=1))
        20
        """
        return self.draw(as_integer(rows, "rows", 1), seeded(seed, "sample"))

    def draw(self, count: int, generator: random.Random) -> Sample:
        """`count` rows from a running `generator`. Draws are integers, so nothing is rounded."""
        structure = self.structure
        draws = min(count * len(structure.variables), 10**100)
        require(work(draws * _BYTES_PER_DRAW, python_draw=draws), "drawing the sample")
        rows = [[0] * len(structure.variables) for _ in range(count)]
        for child in structure.order:
            checkpoint()
            cumulative = [list(accumulate(weights)) for weights in self.tables[child]]
            for row in rows:
                ends = cumulative[row_index(structure, child, row)]
                row[child] = bisect_right(ends, generator.randrange(ends[-1]))
        return Sample(structure.variables, tuple(map(tuple, rows)))

    @cached_property
    def eliminator(self) -> Eliminator:
        """What answers exact queries."""
        return Eliminator(self.structure, self.tables)

    def thresholds(self, child: int) -> NDArray[np.uint64]:
        """The cumulative chances along each row of a variable's table, in units of 2^−53."""
        if child not in self._thresholds:
            rows = ((row, sum(row)) for row in self.tables[child])
            ends = [(end << 53) // whole for row, whole in rows for end in accumulate(row)]
            self._thresholds[child] = np.array(ends, np.uint64)
        return self._thresholds[child]

    def _repr_html_(self) -> str:
        """The graph's picture, above the table."""
        picture = self.structure._repr_png_()
        if picture is None:
            return super()._repr_html_()
        source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
        return f'<img src="{source}" alt="The graph of the network">{super()._repr_html_()}'

    @cached_property
    def _thresholds(self) -> dict[int, NDArray[np.uint64]]:
        return {}

    def _positions(self, states: Mapping[str, str]) -> dict[int, int]:
        found = {self.structure.index(name): state for name, state in states.items()}
        return {at: self.structure.variables[at].index(str(state)) for at, state in found.items()}

    def _chance(self, evidence: Mapping[int, int]) -> Fraction:
        factor, denominator = self.eliminator.marginal((), evidence)
        return Fraction(factor.total(), denominator)


def seeded(seed: Number, purpose: str) -> random.Random:
    """A generator for one purpose, so that changing one random choice leaves the others alone."""
    return random.Random(f"{purpose} {as_integer(seed, 'the seed'):x}")
