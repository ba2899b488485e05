"""One question to a program. Variables count from 0, and are called A, B, C in words."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any, Self, TypeVar

from exact.oracle.checking.conventions import Difference
from exact.oracle.checking.offers import Offer
from exact.oracle.checking.tasks.requirements import Complaint, Requirement

Item = TypeVar("Item")


@dataclass(frozen=True)
class Task(ABC):
    """A case of the check `offer`. A `convention` of None stands for our own."""

    offer: Offer

    @abstractmethod
    def arguments(self) -> dict[str, Any]:
        """The request's own fields, in the order in which an adapter's function takes them."""

    @abstractmethod
    def requirement(self, answer: Any, convention: Difference | None) -> Requirement:
        """What a right answer meets. If no one condition says it all, one that `answer` fails."""

    @abstractmethod
    def smaller(self) -> Iterator[Self]:
        """Cases that are one step simpler."""

    @property
    @abstractmethod
    def size(self) -> tuple[int, ...]:
        """The order in which one case is smaller than another."""

    @property
    def conventions(self) -> Sequence[Difference]:
        """The other legitimate ways to answer."""
        return ()

    def complaint(self, answer: Any, convention: Difference | None = None) -> Complaint | None:
        """What is wrong with `answer`, if anything is."""
        return self.requirement(answer, convention).complaint(answer)

    def request(self) -> dict[str, Any]:
        return {"check": self.offer.name, "method": self.offer.method, **self.arguments()}


def interleaved(*lists: Iterable[Item]) -> list[Item]:
    """One from each in turn, so that a first part of the result has some of every kind."""
    return [item for item in chain(*zip_longest(*lists)) if item is not None]
