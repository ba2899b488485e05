"""How a family's parents divide the rows into cells: all that the bounds need to know of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exact.errors import InputError
from exact.models import Model
from exact.values.symbolic import numeric


class Cells(NamedTuple):
    """`count` cells. A row falls in each with `probability`, and is then of class 1 with `theta`.

    `believed` is the model's own θ there, if that differs. Only the likelihood reads it.
    """

    probability: Fraction
    theta: Fraction
    count: int = 1  # type: ignore[assignment]
    believed: Fraction | None = None


@dataclass(frozen=True)
class Partition:
    """The cells of a family with so many `parents`, by the state of any parents that it shares.

    `repeats[i]` states of the shared parents each hold the cells `states[i]`.
    """

    parents: int
    states: tuple[tuple[Cells, ...], ...]
    repeats: tuple[int, ...] = (1,)

    @staticmethod
    def of(cells: Iterable[Cells], parents: int) -> "Partition":
        """A family of so many `parents` that shares none. List `cells` of probability 0 too.

        Raises InputError unless the probabilities sum to 1.

        >>> Partition.of([Cells(Fraction(1, 2), Fraction(1, 3))] * 2, parents=1).cells
        2
        """
        counts: Counter[Cells] = Counter()
        for group in cells:
            counts[group._replace(count=1)] += group.count
        partition = Partition(parents, (tuple(g._replace(count=c) for g, c in counts.items()),))
        if sum(partition.class_chances[0]) != 1:
            raise InputError("the probabilities of a family's cells must sum to 1")
        return partition

    @property
    def cells(self) -> int:
        states = zip(self.repeats, self.states, strict=True)
        return sum(repeats * group.count for repeats, state in states for group in state)

    @property
    def class_chances(self) -> tuple[tuple[Fraction, Fraction], ...]:
        """For each kind of state, a row's chances to fall in one such with class 0, and with 1."""
        return tuple(
            (
                sum((g.count * g.probability * (1 - g.theta) for g in state), Fraction(0)),
                sum((g.count * g.probability * g.theta for g in state), Fraction(0)),
            )
            for state in self.states
        )


def partitions(
    truth: Model, rivals: Sequence[Model], shared: int = 0
) -> tuple[Partition, list[Partition]]:
    """The partitions of `truth` and of `rivals` whose first `shared` parents are the truth's.

    Raises InputError if a θ is a symbol.

    >>> _, (rival,) = partitions(Model.of(["1/2", "1/4"]), [Model.symmetric(2, "0.9")])
    >>> [(str(group.theta), str(group.believed), group.count) for group in rival.states[0]]
    [('3/8', '9/10', 2), ('3/8', '1/10', 2)]
    """
    models = (truth, *rivals)
    if any(model.is_symbolic for model in models):
        raise InputError("certified bounds need numbers for θ, not a symbol")
    # In a symmetric model only a state's parity matters, so states 0 and 1 stand for all.
    listed = 2 if shared and all(model.pr is not None for model in models) else 1 << shared
    kinds = Counter(
        tuple(m.groups_within(shared, state) for m in models) for state in range(listed)
    )
    repeats = tuple(count * (1 << shared) // listed for count in kinds.values())
    state_size = Fraction(truth.cells >> shared)

    def partition(index: int) -> Partition:
        states, chance = [], Fraction(1, models[index].cells)
        for kind in kinds:
            mean = sum(numeric(theta) * count for theta, count in kind[0]) / state_size
            groups = ((numeric(theta), count) for theta, count in kind[index])
            states.append(tuple(Cells(chance, mean if index else own, q, own) for own, q in groups))
        return Partition(models[index].k, tuple(states), repeats)

    return partition(0), [partition(index) for index in range(1, len(models))]
