"""What `learn` returns."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from exact.graphs import Cpdag, Dag, cpdag
from exact.measures import Measure
from exact.oracle.scores import Comparison, Score
from exact.results import Method, Result, only, weakest
from exact.rules.moves import Move
from exact.values import Enclosure, Value


class EdgeWorth(NamedTuple):
    """An edge of a DAG, and the score lost by deleting it. All of its class direct it so if
    it is `directed`. For a product, `worth` is a difference of logarithms.
    """

    parent: str
    child: str
    directed: bool
    worth: Value | float


@dataclass(frozen=True)
class Standing:
    """How a given graph stands against the DAG that was found.

    `structure` is its DAG, or the best of those that it stands for, and `score` is that DAG's.
    It is `optimal` or not, or None if a climb cannot tell. `gap` is how far it falls short, and
    `verdict` says whether it is better, worse or tied. The best single `move`, if any improves
    it, has this `gain`. `shd` is the distance between the two CPDAGs.
    """

    structure: Dag
    score: Score = field(repr=False)
    optimal: bool | None
    verdict: Literal["better", "worse", "tied"]
    gap: Value | float
    move: Move | None
    gain: Value | float | None
    shd: int

    @property
    def local_optimum(self) -> bool:
        """Whether no single move improves it."""
        return self.move is None


@dataclass(frozen=True)
class Learned:
    """What one search found by one measure. The fields are as in `learn`."""

    score: Score
    proved: bool
    dags: int | None
    classes: int | None
    structures: tuple[Dag, ...]
    edges: tuple[EdgeWorth, ...]
    against: Standing | None

    @property
    def measure(self) -> Measure:
        return self.score.measure

    @property
    def alpha(self) -> Fraction | None:
        return self.measure.alpha if "alpha" in self.measure.options else None

    @property
    def value(self) -> Value | Enclosure:
        return self.score.value

    @property
    def log(self) -> Value | float | None:
        return self.score.log

    @property
    def method(self) -> Method:
        return self.score.method

    @property
    def dag(self) -> Dag:
        """The first of the `structures`."""
        return self.structures[0]

    @property
    def cpdag(self) -> Cpdag:
        return cpdag(self.dag)


@dataclass(frozen=True, repr=False)
class Learning(Result):
    """One of `rows` for each measure and alpha, but for those left `unfinished` by the budget.

    With one row, it answers for that row. `limits` are the search's constraints, in words.
    """

    rows: tuple[Learned, ...]
    search: str
    limits: tuple[str, ...]
    unfinished: tuple[Measure, ...]
    cautions: tuple[str, ...]

    @property
    def method(self) -> Method:
        return Method.UNFINISHED if self.unfinished else weakest(row.method for row in self.rows)

    @property
    def value(self) -> Value | Enclosure:
        return only(self.rows).value

    @property
    def log(self) -> Value | float | None:
        return only(self.rows).log

    @property
    def score(self) -> Score:
        return only(self.rows).score

    @property
    def proved(self) -> bool:
        return only(self.rows).proved

    @property
    def dags(self) -> int | None:
        return only(self.rows).dags

    @property
    def classes(self) -> int | None:
        return only(self.rows).classes

    @property
    def structures(self) -> tuple[Dag, ...]:
        return only(self.rows).structures

    @property
    def dag(self) -> Dag:
        return only(self.rows).dag

    @property
    def cpdag(self) -> Cpdag:
        return only(self.rows).cpdag

    @property
    def edges(self) -> tuple[EdgeWorth, ...]:
        return only(self.rows).edges

    @property
    def against(self) -> Standing | None:
        return only(self.rows).against


def lead(comparison: Comparison) -> Value | float:
    """By how much the first score is the better one. It is negative if it is worse."""
    difference = comparison.difference
    if difference is None:
        return Fraction(0)
    return difference if comparison.first.better == "higher" else -difference
