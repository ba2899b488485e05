"""The single change to a given DAG that improves its score most."""

from collections.abc import Iterator
from itertools import permutations
from typing import Literal, NamedTuple

from exact.graphs.dag import Dag
from exact.rules.constraints import Constraints
from exact.rules.scorer import BitFamily, Scorer
from exact.runtime.budget import checkpoint


class Move(NamedTuple):
    """Add, delete or reverse the edge from `parent` to `child`."""

    kind: Literal["add", "delete", "reverse"]
    parent: str
    child: str

    @property
    def toggled(self) -> list[tuple[str, str]]:
        """The edges that come or go."""
        edge = self.parent, self.child
        return [edge, (self.child, self.parent)] if self.kind == "reverse" else [edge]

    def made_on(self, dag: Dag) -> Dag:
        return Dag.of_edges(list(dag), set(dag.edges).symmetric_difference(self.toggled))


def best_move(scorer: Scorer, dag: Dag, constraints: Constraints) -> Move | None:
    """None at a local optimum. Of tied moves it is the first, in the order of the climb."""
    present = scorer.scoring.families(dag)
    place = {name: at for at, name in enumerate(constraints.names)}

    def changed(move: Move) -> list[BitFamily]:
        return [(place[c], present[place[c]][1] ^ 1 << place[p]) for p, c in move.toggled]

    moves = {move: changed(move) for move in _moves(dag, constraints)}
    scorer.merits([family for families in moves.values() for family in families])
    best, to_beat = None, present
    for move, families in moves.items():
        checkpoint()
        if scorer.compare(families, [present[child] for child, _ in families]) > 0:
            # Whole DAGs are compared too, since a factor of 0 elsewhere cancels any gain.
            after = list((dict(present) | dict(families)).items())
            if scorer.compare(after, to_beat) > 0:
                best, to_beat = move, after
    return best


def _moves(dag: Dag, constraints: Constraints) -> Iterator[Move]:
    below = {name: dag.descendants(name) for name in dag}

    def may_join(parent: str, child: str) -> bool:
        has_room = len(dag[child]) < constraints.most_parents
        return has_room and (parent, child) not in constraints.forbidden

    free = []
    for parent, child in permutations(constraints.names, 2):
        if parent not in dag[child]:
            if may_join(parent, child) and parent not in below[child]:
                yield Move("add", parent, child)
        elif (parent, child) not in constraints.required:
            free.append((parent, child))
    for parent, child in free:
        yield Move("delete", parent, child)
    for parent, child in free:
        paths = sum(child in below[other] for other in dag.children[parent])
        if paths == 1 and may_join(child, parent):
            yield Move("reverse", parent, child)
