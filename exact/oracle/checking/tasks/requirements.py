"""Conditions on an answer. Each can also be written in Python and in R, for a script."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from exact.errors import quoted

Edges: TypeAlias = tuple[tuple[int, int], ...]

LETTERS = "ABCDEFGHI"
PROBABILITY_TOLERANCE = Fraction(1, 10**6)
_MOST_SHOWN = 3


class Complaint(NamedTuple):
    """A `verdict` on one answer, and `words` for what was returned."""

    verdict: Literal["wrong", "non-finite"]
    words: str


class Requirement(ABC):
    """`str` says what should be returned. In a script, the answer is called `answer`."""

    @abstractmethod
    def complaint(self, answer: Any) -> Complaint | None: ...

    @abstractmethod
    def data(self) -> Any:
        """The right answer, as JSON."""

    @abstractmethod
    def python(self) -> str: ...

    @abstractmethod
    def r(self) -> str: ...


def malformed(answer: Any, what: str) -> Complaint:
    return Complaint("wrong", f"{quoted(answer, 80)}, which is no {what}")


@dataclass(frozen=True)
class Equal(Requirement):
    """A truth value or a whole number."""

    value: bool | int

    def complaint(self, answer: Any) -> Complaint | None:
        if not isinstance(answer, int | float):
            return malformed(answer, "truth value" if isinstance(self.value, bool) else "number")
        return None if answer == self.value else Complaint("wrong", str(answer).lower())

    def data(self) -> Any:
        return self.value

    def python(self) -> str:
        return (
            f"bool(answer) is {self.value}" if isinstance(self.value, bool) else f"answer == {self}"
        )

    def r(self) -> str:
        return f"answer == {str(self).upper()}"

    def __str__(self) -> str:
        return str(self.value).lower()


@dataclass(frozen=True)
class OneOf(Requirement):
    """One of some `graphs` on so many `nodes`. A pair in both directions is an undirected edge."""

    graphs: Sequence[Edges]
    nodes: int

    def complaint(self, answer: Any) -> Complaint | None:
        edges = as_edges(answer, self.nodes)
        if edges is None:
            return malformed(answer, "list of edges")
        return None if edges in self.graphs else Complaint("wrong", edge_words(edges))

    def data(self) -> Any:
        return {"one_of": [list(map(list, edges)) for edges in self.graphs]}

    def python(self) -> str:
        return f"sorted(set(map(tuple, answer))) in {[list(edges) for edges in self.graphs]}"

    def r(self) -> str:
        texts = ('"' + " ".join(f"{a}>{b}" for a, b in edges) + '"' for edges in self.graphs)
        edges = 'vapply(answer, paste, "", collapse = ">")'
        return f'paste(sort(unique({edges})), collapse = " ") %in% c({", ".join(texts)})'

    def __str__(self) -> str:
        more = len(self.graphs) - _MOST_SHOWN
        shown = "; or ".join(map(edge_words, self.graphs[:_MOST_SHOWN]))
        return shown + (f"; or one of {more:,} more" if more > 0 else "")


@dataclass(frozen=True)
class Chances(Requirement):
    """Probabilities, nested or not, each to within a millionth. None stands for one undefined."""

    values: Sequence[Fraction | None]

    def complaint(self, answer: Any) -> Complaint | None:
        found = _flattened(answer)
        if found is None or len(found) != len(self.values):
            return malformed(answer, f"list of {len(self.values)} probabilities")
        words = _number_words(found)
        for number, value in zip(found, self.values, strict=True):
            if value is None:
                if not math.isnan(number):
                    return Complaint("wrong", words)
            elif not math.isfinite(number):
                return Complaint("non-finite", words)
            elif abs(Fraction(number) - value) > PROBABILITY_TOLERANCE:
                return Complaint("wrong", words)
        return None

    def data(self) -> Any:
        return list(self.values)

    def python(self) -> str:
        exact = [None if value is None else float(value) for value in self.values]
        found = "[x for row in answer for x in (row if hasattr(row, '__len__') else [row])]"
        return (
            f"all(p is None or abs(x - p) <= 1e-6 for x, p in zip({found}, {exact}, strict=True))"
        )

    def r(self) -> str:
        exact = ", ".join("NA" if value is None else repr(float(value)) for value in self.values)
        return f"isTRUE(all(is.na(c({exact})) | abs(unlist(answer) - c({exact})) <= 1e-6))"

    def __str__(self) -> str:
        return _number_words(math.nan if value is None else value for value in self.values)


@dataclass(frozen=True)
class Share(Requirement):
    """Of the rows with the `given` states, about the share `chance` have `column` in `state`.

    The count may be off by `leeway` rows.
    """

    column: int
    state: str
    given: Mapping[int, str]
    chance: Fraction
    leeway: float

    def complaint(self, answer: Any) -> Complaint | None:
        rows = [row for row in answer if all(str(row[at]) == s for at, s in self.given.items())]
        hits = sum(str(row[self.column]) == self.state for row in rows)
        if abs(hits - self.chance * len(rows)) <= self.leeway:
            return None
        return Complaint("wrong", f"rows with {self._event} in {hits:,} of {len(rows):,}")

    def data(self) -> Any:
        given = [list(pair) for pair in self.given.items()]
        return {"variable": self.column, "state": self.state, "given": given, "share": self.chance}

    def python(self) -> str:
        chosen = " and ".join(f"str(row[{at}]) == {s!r}" for at, s in self.given.items())
        excess = f"(str(row[{self.column}]) == {self.state!r}) - {float(self.chance)}"
        rows = "for row in answer" + (f" if {chosen}" if chosen else "")
        return f"abs(sum({excess} {rows})) <= {self.leeway:.4g}"

    def r(self) -> str:
        chosen = "".join(f' * (row[[{at + 1}]] == "{s}")' for at, s in self.given.items())
        excess = f'((row[[{self.column + 1}]] == "{self.state}") - {float(self.chance)}){chosen}'
        return f"abs(sum(vapply(answer, function(row) {excess}, 0))) <= {self.leeway:.4g}"

    @property
    def _event(self) -> str:
        given = ", ".join(f"{LETTERS[at]} = {state}" for at, state in self.given.items())
        return f"{LETTERS[self.column]} = {self.state}" + (f" given {given}" if given else "")

    def __str__(self) -> str:
        return f"rows in which {self._event} has the probability {self.chance}"


def as_edges(answer: Any, nodes: int) -> Edges | None:
    """The distinct (parent, child) pairs in order, or None if `answer` is no list of them."""
    if not isinstance(answer, list):
        return None
    for pair in answer:
        is_pair = isinstance(pair, list) and len(pair) == 2 and pair[0] != pair[1]
        if not is_pair or not all(end in range(nodes) for end in pair):
            return None
    return tuple(sorted({(int(parent), int(child)) for parent, child in answer}))


def edge_words(edges: Edges) -> str:
    """The edges by their nodes' letters.

    >>> edge_words(((0, 1), (1, 0), (1, 2)))
    'A–B, B→C'
    """
    marks = {(a, b): "–" if (b, a) in edges else "→" for a, b in edges}
    words = (f"{LETTERS[a]}{m}{LETTERS[b]}" for (a, b), m in marks.items() if m == "→" or a < b)
    return ", ".join(words) or "no edge"


def _flattened(answer: Any) -> list[float] | None:
    if not isinstance(answer, list):
        return None
    entries = [each for row in answer for each in (row if isinstance(row, list) else [row])]
    try:
        return [math.nan if each is None else float(each) for each in entries]
    except (TypeError, ValueError, OverflowError):
        return None


def _number_words(numbers: Iterable[Fraction | float]) -> str:
    words = [f"{float(number):.7g}" for number in numbers]
    return ", ".join(words[:12]) + (", ..." if len(words) > 12 else "")
