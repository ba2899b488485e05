"""Whether the rows of a table could have been drawn from a network.

Given the variables before it, each row's state of a variable is an independent draw from its own
table. So a count among any rows that the earlier variables pick out is binomial, at every N.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar, NamedTuple, Unpack

import numpy as np

from exact.data.columns import Reading
from exact.data.datasets import columns_of
from exact.errors import InputError
from exact.graphs.dag import Family
from exact.networks.network import Network
from exact.networks.reading import read_network
from exact.networks.tables import row_index
from exact.runtime import budget, rates
from exact.runtime.arrays import Integers
from exact.runtime.progress import track
from exact.sampling.intervals import as_rate
from exact.sampling.validation.tails import (
    certified_p_value,
    mean_tail,
    outer_tail,
    rough_at_least,
)
from exact.sampling.validation.verdicts import (
    DEFAULT_FALSE_ALARM,
    PValue,
    SimulationVerdict,
    rejects,
)
from exact.values import Number

_KINDS_OF_TEST = 3
_METHOD = "exact binomial tails and Hoeffding's bound, with Bonferroni's correction; certified"


class Misfit(NamedTuple):
    """Of the `rows` that have the `given` states, `observed` have the family's child in `state`.

    The network gives that the chance `probability`. `given` holds the parents' states, and perhaps
    one more that should make no difference. If it is empty, all rows count.
    """

    family: Family
    state: str
    given: Mapping[str, str]
    rows: int
    observed: int
    probability: Fraction
    p_value: PValue

    @property
    def event(self) -> str:
        given = ", ".join(f"{name} = {state}" for name, state in self.given.items())
        return f"{self.family.child} = {self.state}" + (f" given {given}" if given else "")


@dataclass(frozen=True, repr=False)
class RowsVerdict(SimulationVerdict):
    """The verdict on a table. `findings` has the worst count of each family that is rejected."""

    findings: tuple[Misfit, ...]
    cautions: tuple[str, ...] = ()

    counted: ClassVar[str] = "rows"


@budget.job()
def validate(
    data: object,
    network: object,
    *,
    false_alarm: Number = DEFAULT_FALSE_ALARM,
    **reading: Unpack[Reading],
) -> RowsVerdict:
    """Test whether the rows of a table could be independent draws from a network.

    Args:
        data: A table with a column for each variable, in any form that `score` takes.
        network: Anything that `read_network` takes.
        false_alarm: The most chance that rows which do come from the network are rejected.
        reading: As in `score`.

    Returns:
        A verdict that is `consistent` unless a family is rejected. Its `findings` name each such
        `family`, with the `event` whose count is furthest off.

    Raises:
        InputError: The table lacks a variable, or has a label that is not one of its states.

    >>> from exact import sample
    >>> validate(sample("example", 500), "example").consistent
    True
    """
    truth, rate = read_network(network), as_rate(false_alarm, "the false-alarm rate")
    columns = columns_of(data, truth.variables, **reading)
    if not columns.table.size:
        raise InputError(f"{columns.table.name} has no rows")
    codes = [column.codes.astype(np.int64) for column in columns.read(truth.structure.names)]
    times = np.ones(columns.table.size, np.int64) if columns.times is None else columns.times
    verdict = judge_rows(truth, codes, times.astype(np.int64), rate)
    title = f"{columns.table.name} against a network of {len(codes):,} variables"
    return replace(verdict, title=title, cautions=columns.notes)


def judge_rows(
    network: Network,
    codes: Sequence[Integers],
    times: Integers,
    rate: Fraction,
    fixed: Collection[int] = (),
) -> RowsVerdict:
    """Row i has the states `codes[variable][i]`, so many `times`. `fixed` roots were not drawn."""
    codes, times = [column[times > 0] for column in codes], times[times > 0]
    drawn = [child for child in network.structure.order if child not in fixed]
    pairs = len(codes) * (len(codes) + 1) / 2
    cost = rates.work(16.0 * len(codes) * len(times), table_entry=pairs * (len(times) / 4 + 2000))
    budget.require(cost, "testing every family")
    tests = [_FamilyTest(network, child, codes, times, len(drawn)) for child in drawn]
    found = [misfit for test in tests if (misfit := test.impossible())]
    method, notes = "exact, since a row has probability 0", []
    if not found:
        method = _METHOD
        found = [test.worst(drawn[:at]) for at, test in enumerate(track(tests, "families"))]
    p_value = min((misfit.p_value for misfit in found), key=float, default=Fraction(1))
    findings = sorted(
        (m for m in found if rejects(m.p_value, rate)), key=lambda m: float(m.p_value)
    )
    if not findings:
        notes = ["No family is rejected. A small error, or one in a rare cell, may need more rows."]
    return RowsVerdict(
        title="Rows against a network",
        conclusive=True,
        p_value=p_value,
        false_alarm=rate,
        runs=int(times.sum()),
        notes=(*notes, f"Method: {method}."),
        method=method,
        findings=tuple(findings),
    )


class _Counts(NamedTuple):
    """hits[i, state] for the rows with the table's row `cells[i]`, and `other` in `states[i]`."""

    cells: Integers
    hits: Integers
    other: int | None
    states: Integers


class _FamilyTest:
    """One of so many `families`, which share the false-alarm rate evenly.

    So do a family's three kinds of test: its cells, its cells split by one earlier variable, and
    each state over all rows. Floats only pick the count to certify. A wrong pick could raise the
    p-value, never lower it.
    """

    def __init__(
        self,
        network: Network,
        child: int,
        codes: Sequence[Integers],
        times: Integers,
        families: int,
    ) -> None:
        self._structure = network.structure
        self._child = child
        self._codes = codes
        self._times = times
        self._tails = 2 * _KINDS_OF_TEST * families
        rows = row_index(network.structure, child, codes) + np.zeros(len(times), np.int64)
        self._occupied, self._cells = np.unique(rows, return_inverse=True)
        table = (network.tables[child][row] for row in self._occupied.tolist())
        self._chances = np.array([[Fraction(w, sum(row)) for w in row] for row in table], object)
        self._yes, self._no = self._chances.astype(float), (1 - self._chances).astype(float)
        self._own = self._count(None)

    def impossible(self) -> Misfit | None:
        """The commonest count that has no chance, if there is one."""
        hits = self._own.hits * (self._chances == 0)
        return self._misfit(self._own, int(hits.argmax()), None) if hits.any() else None

    def worst(self, earlier: Sequence[int]) -> Misfit:
        others = [at for at in earlier if at not in self._structure.parents[self._child]]
        kinds: list[Iterable[_Counts]] = [[self._own]]
        if others:
            kinds.append(map(self._count, others))
        # An earlier kind is the plainer explanation, so it wins a tie.
        return min(
            [*map(self._least_likely, kinds), self._pooled()], key=lambda m: float(m.p_value)
        )

    def _count(self, other: int | None) -> _Counts:
        budget.checkpoint()
        sizes, width = self._structure.sizes, 1 if other is None else self._structure.sizes[other]
        groups = self._cells if other is None else self._cells * width + self._codes[other]
        listed = np.arange(len(self._occupied) * width)
        if len(listed) > len(groups):
            listed, groups = np.unique(groups, return_inverse=True)
        hits = np.zeros((len(listed), sizes[self._child]), np.int64)
        np.add.at(hits.ravel(), groups * sizes[self._child] + self._codes[self._child], self._times)
        kept = hits.any(axis=1)
        return _Counts(listed[kept] // width, hits[kept], other, listed[kept] % width)

    def _least_likely(self, tables: Iterable[_Counts]) -> Misfit:
        events, least = 0, (np.inf, self._own, 0)
        for counts in tables:
            rows = counts.hits.sum(axis=1, keepdims=True)
            above = rough_at_least(counts.hits, rows, self._yes[counts.cells])
            below = rough_at_least(rows - counts.hits, rows, self._no[counts.cells])
            tails = np.minimum(above, below)
            events += tails.size
            if tails.min() < least[0]:
                least = tails.min(), counts, int(tails.argmin())
        return self._misfit(*least[1:], self._tails * events)

    def _misfit(self, counts: _Counts, event: int, correction: int | None) -> Misfit:
        structure, child = self._structure, self._child
        at, state = divmod(event, structure.sizes[child])
        parents = structure.parents[child]
        shape = [structure.sizes[parent] for parent in parents]
        given = dict(
            zip(parents, np.unravel_index(self._occupied[counts.cells[at]], shape), strict=True)
        )
        if counts.other is not None:
            given[counts.other] = counts.states[at]
        rows, observed = int(counts.hits[at].sum()), int(counts.hits[at, state])
        chance = self._chances[counts.cells[at], state]
        p_value: PValue = Fraction(0)
        if correction:
            p_value = certified_p_value(lambda: correction * outer_tail(observed, rows, chance))
        labels = {structure.names[v]: structure.variables[v].states[s] for v, s in given.items()}
        return self._named(state, labels, rows, observed, chance, p_value)

    def _pooled(self) -> Misfit:
        """Finds an error that is spread thin over the cells."""
        rows, totals = int(self._times.sum()), self._own.hits.sum(axis=0).tolist()
        means = (self._own.hits.sum(axis=1).astype(object) @ self._chances / rows).tolist()

        def misfit(state: int) -> Misfit:
            share, mean, correction = (
                Fraction(totals[state], rows),
                means[state],
                self._tails * len(means),
            )
            p_value = certified_p_value(lambda: correction * mean_tail(share, rows, mean))
            return self._named(state, {}, rows, totals[state], mean, p_value)

        return min(map(misfit, range(len(means))), key=lambda each: float(each.p_value))

    def _named(
        self,
        state: int,
        given: Mapping[str, str],
        rows: int,
        observed: int,
        chance: Fraction,
        p_value: PValue,
    ) -> Misfit:
        family = self._structure.dag.families[self._child]
        label = self._structure.variables[self._child].states[state]
        return Misfit(family, label, given, rows, observed, chance, p_value)
