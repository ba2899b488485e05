"""Questions about networks: a query, a fitted table, and the law of drawn rows."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from operator import itemgetter
from typing import Any, Self, TypeAlias

import numpy as np

from exact.networks.fitting import prior_count
from exact.networks.network import Network
from exact.oracle.cases import Case, size
from exact.oracle.checking import tables
from exact.oracle.checking.conventions import Difference
from exact.oracle.checking.offers import Offer
from exact.oracle.checking.shrinking import smaller_cases
from exact.oracle.checking.tasks.graphs import dags_on
from exact.oracle.checking.tasks.requirements import (
    LETTERS,
    Chances,
    Complaint,
    Requirement,
    Share,
    malformed,
)
from exact.oracle.checking.tasks.small_networks import (
    label_data,
    network_data,
    network_size,
    network_words,
    random_network,
    simpler_networks,
    without_variable,
)
from exact.oracle.checking.tasks.task import Task, interleaved
from exact.sampling.validation.rows import judge_rows

# Variables, each with the label of its state.
Evidence: TypeAlias = tuple[tuple[int, str], ...]

DRAWN_ROWS = 2000
_FALSE_ALARM = Fraction(1, 10**9)
_LARGER_NETWORKS = 30
_QUERIES_PER_NETWORK = 3
_LEAST_EVIDENCE = Fraction(1, 8)  # A sampler that rejects rows would be slow on rarer states.
_MOST_ENTRIES = 600
_ALPHAS = (Fraction(1), Fraction(10), Fraction(5, 2))
_UNIFORM = Difference("empty cell", "parents' states without rows give the child equal chances")
_UNDEFINED = Difference("empty cell", "parents' states without rows give undefined chances")


@dataclass(frozen=True)
class _NetworkTask(Task):
    network: Network
    given: Evidence

    @property
    def size(self) -> tuple[int, ...]:
        return *network_size(self.network), len(self.given)

    def smaller(self) -> Iterator[Self]:
        return (task for task in self._candidates() if task._is_valid())

    def _candidates(self) -> Iterator[Self]:
        variables = len(self.network.variables)
        for dropped in range(variables if variables > 1 else 0):
            yield from self._without(dropped)
        for left_out in self.given:
            yield replace(self, given=tuple(each for each in self.given if each != left_out))
        for network in simpler_networks(self.network):
            yield replace(self, network=network)

    def _without(self, dropped: int) -> Iterator[Self]:
        given = tuple((at - (at > dropped), state) for at, state in self.given if at != dropped)
        yield replace(self, network=without_variable(self.network, dropped), given=given)

    def _is_valid(self) -> bool:
        has_states = all(state in self.network.variables[at].states for at, state in self.given)
        return has_states and self._chance_of_given() > 0

    def _chance_of_given(self) -> Fraction:
        return self.network.probability(self._named_given()) or Fraction(0)

    def _named_given(self) -> dict[str, str]:
        return {LETTERS[at]: state for at, state in self.given}

    def _given_data(self) -> list[list[int | str]]:
        return [[at, label_data(state)] for at, state in self.given]

    def _words(self, what: str) -> str:
        given = ", ".join(map(" = ".join, self._named_given().items()))
        return f"{what}{f' given {given}' if given else ''}, in {network_words(self.network)}"


@dataclass(frozen=True)
class QueryTask(_NetworkTask):
    variable: int

    def arguments(self) -> dict[str, Any]:
        network = network_data(self.network)
        return {"network": network, "variable": self.variable, "given": self._given_data()}

    def requirement(self, answer: Any, convention: Difference | None) -> Requirement:
        return Chances(
            list(self.network.query(LETTERS[self.variable], self._named_given()).values())
        )

    def _without(self, dropped: int) -> Iterator[Self]:
        for task in super()._without(dropped) if dropped != self.variable else ():
            yield replace(task, variable=self.variable - (self.variable > dropped))

    def __str__(self) -> str:
        return self._words(f"the law of {LETTERS[self.variable]}")


@dataclass(frozen=True)
class SampleTask(_NetworkTask):
    """Only variables without parents are given, so fixing them and conditioning on them agree."""

    seed: int

    def arguments(self) -> dict[str, Any]:
        fields = {"network": network_data(self.network), "n": DRAWN_ROWS, "seed": self.seed}
        return fields | {"given": self._given_data()} if self.given else fields

    def complaint(self, answer: Any, convention: Difference | None = None) -> Complaint | None:
        codes = self._codes(answer)
        if codes is None:
            return malformed(answer, f"list of {DRAWN_ROWS:,} rows of the network's states")
        broken = self._broken(answer, codes)
        return broken.complaint(answer) if broken else None

    def requirement(self, answer: Any, convention: Difference | None) -> Requirement:
        codes = self._codes(answer)
        if codes is not None and (broken := self._broken(answer, codes)):
            return broken
        # Without rows to go by, the script asks only that one share is about right.
        names = self.network.structure.names
        name = max(names, key=lambda each: each not in self._named_given())
        state, chance = max(
            self.network.query(name, self._named_given()).items(), key=itemgetter(1)
        )
        return Share(LETTERS.index(name), state, {}, chance, 3 * math.sqrt(DRAWN_ROWS))

    def _broken(self, answer: Any, codes: Any) -> Share | None:
        for at, state in self.given:
            if (fixed := Share(at, state, {}, Fraction(1), 0)).complaint(answer):
                return fixed
        times = np.ones(DRAWN_ROWS, np.int64)
        found = judge_rows(self.network, codes, times, _FALSE_ALARM, dict(self.given)).findings
        if not found:
            return None
        family, state, given, rows, observed, chance, _ = found[0]
        # The error is over six standard errors, so a mended sampler stays within most of it.
        leeway = 0.75 * float(abs(observed - rows * chance)) if 0 < chance < 1 else 0
        states = {LETTERS.index(name): label for name, label in given.items()}
        return Share(LETTERS.index(family.child), state, states, chance, leeway)

    def _codes(self, answer: Any) -> Any:
        """codes[variable, row], or None if `answer` is not so many rows of states."""
        places = [{s: at for at, s in enumerate(each.states)} for each in self.network.variables]
        try:
            rows = [[own[str(s)] for own, s in zip(places, row, strict=True)] for row in answer]
        except (KeyError, TypeError, ValueError):
            return None
        return np.array(rows, np.int64).T if len(rows) == DRAWN_ROWS else None

    def _is_valid(self) -> bool:
        is_same_check = bool(self.given) == (self.offer.name == "sample-given")
        return is_same_check and super()._is_valid() and self._chance_of_given() >= _LEAST_EVIDENCE

    def __str__(self) -> str:
        return self._words(f"{DRAWN_ROWS:,} rows")


@dataclass(frozen=True)
class FitTask(Task):
    """The table of the last column of `case`, given its parents."""

    case: Case
    alpha: Fraction | None

    @property
    def conventions(self) -> Sequence[Difference]:
        return (_UNIFORM, _UNDEFINED) if self.offer.score == "ml" else ()

    def arguments(self) -> dict[str, Any]:
        case, alpha = self.case, self.alpha and float(self.alpha)
        table = {"cardinalities": case.cardinalities, "rows": case.rows, "parents": case.parents}
        return {"estimator": self.offer.score, **table, "alpha": alpha}

    def requirement(self, answer: Any, convention: Difference | None) -> Requirement:
        case, states = self.case, range(self.case.cardinalities[-1])
        cells = list(product(*(range(case.cardinalities[at]) for at in case.parents)))
        counts = Counter((tuple(row[at] for at in case.parents), row[-1]) for row in case.rows)
        estimator, entries = str(self.offer.score), len(cells) * len(states)
        added = prior_count(estimator, self.alpha or Fraction(1), entries)
        overall = Counter(row[-1] for row in case.rows)
        chances: list[Fraction | None] = []
        for cell in cells:
            weights = [counts[cell, state] + added for state in states]
            if not any(weights) and convention != _UNDEFINED:
                weights = [Fraction(1 if convention else overall[state]) for state in states]
            chances += [weight / sum(weights) if any(weights) else None for weight in weights]
        return Chances(chances)

    def smaller(self) -> Iterator[Self]:
        return (replace(self, case=case) for case in smaller_cases(self.case))

    @property
    def size(self) -> tuple[int, ...]:
        return size(self.case)

    def __str__(self) -> str:
        return f"{self.case}; alpha {self.alpha}" if self.alpha else str(self.case)


def query_tasks(offer: Offer, seed: int) -> Iterator[Task]:
    lots = random.Random(seed)
    for network in _networks(lots):
        for _ in range(_QUERIES_PER_NETWORK):
            (row,) = network.draw(1, lots).rows
            variable, *others = lots.sample(range(len(row)), lots.randint(1, len(row)))
            given = tuple((at, network.variables[at].states[row[at]]) for at in others)
            yield QueryTask(offer, network, given, variable)


def sample_tasks(offer: Offer, seed: int) -> Iterator[Task]:
    lots = random.Random(seed)
    for network in _networks(lots):
        given: Evidence = ()
        if offer.name == "sample-given":
            root = lots.choice([at for at, own in enumerate(network.structure.parents) if not own])
            law = network.query(LETTERS[root])
            given = ((root, lots.choice([s for s in law if law[s] >= _LEAST_EVIDENCE])),)
        yield SampleTask(offer, network, given, lots.randrange(1, 1 << 30))


def fit_tasks(offer: Offer, seed: int) -> Iterator[Task]:
    """The tables of the scores. Their parents come in any order, which the answer must keep."""
    lots = random.Random(seed)
    cases = [c for c in tables.cases(seed) if c.counts.q * c.cardinalities[-1] <= _MOST_ENTRIES]
    for case in lots.sample(cases, len(cases)):
        shuffled = replace(case, parents=tuple(lots.sample(case.parents, len(case.parents))))
        yield FitTask(offer, shuffled, lots.choice(_ALPHAS) if offer.score == "bdeu" else None)


def _networks(lots: random.Random) -> list[Network]:
    """One for each DAG of up to three nodes, and some of four and of five."""
    small = [dag for nodes in (1, 2, 3) for dag in dags_on(nodes)]
    larger = (lots.sample(dags_on(nodes), _LARGER_NETWORKS) for nodes in (4, 5))
    return [random_network(dag, lots) for dag in interleaved(small, *larger)]
