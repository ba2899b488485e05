"""How a family's parents divide the rows into cells: all that the bounds need to know of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exact.errors import InputError
from exact.models import Model, shared_states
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
    kinds = shared_states(models, shared)
    state_size = Fraction(truth.cells >> shared)

    def partition(index: int) -> Partition:
        states, chance = [], Fraction(1, models[index].cells)
        for kind in kinds:
            mean = sum(numeric(theta) * count for theta, count in kind[0]) / state_size
            groups = ((numeric(theta), count) for theta, count in kind[index])
            states.append(tuple(Cells(chance, mean if index else own, q, own) for own, q in groups))
        return Partition(models[index].k, tuple(states), tuple(kinds.values()))

    return partition(0), [partition(index) for index in range(1, len(models))]


def distinct_cells(groups: Iterable[Cells], uses_theta: bool) -> list[Cells]:
    """The groups, with those joined that a measure cannot tell apart."""
    counts: Counter[Cells] = Counter()
    for group in groups:
        believed = group.theta if group.believed is None else group.believed
        counts[group._replace(count=1, believed=believed if uses_theta else None)] += group.count
    return [group._replace(count=count) for group, count in counts.items()]
