"""A score of a structure on a table, and the exact order of two such scores."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from exact.data.observations import Observations
from exact.errors import InputError
from exact.graphs.dag import Dag
from exact.measures import BD0, BDEU, BDJ, BDS, HIGHER, K2, XER, Measure, named
from exact.measures.families import for_variables
from exact.results import Method, Result
from exact.runtime.budget import job
from exact.runtime.caching import cached_property
from exact.values import Enclosure, Factored, LogSum, Value, exact_text
from exact.values.products import product_of_log


@dataclass(frozen=True, repr=False, eq=False)
class Score(Result):
    """The score of a family or a DAG by `measure`. `score` makes one.

    `cautions` say what was done to read the data, such as dropping a row. `left_out` names the
    table's variables that a DAG does not have.

    >>> from exact import score
    >>> found = score({"C": ["a", "a", "b"]}, "k2", child="C")
    >>> found.value, found.log, found.method
    (Fraction(1, 12), -2*ln(2) - 1*ln(3), 'exact')
    """

    measure: Measure
    cautions: tuple[str, ...]
    left_out: tuple[str, ...]
    _structure: Dag
    _sample: Observations
    _parts: tuple[Value | Factored, ...]
    _digits: int
    _over_primes: bool = False

    @property
    def structure(self) -> Dag:
        """Each scored child with its parents."""
        return Dag(self._structure)

    @property
    def states(self) -> dict[str, tuple[str, ...]]:
        """The states of each variable used, declared or seen."""
        columns = self._sample.columns
        return {name: columns[name].variable.states for name in self._structure.names}

    @property
    def rows(self) -> int:
        """N, the number of rows scored."""
        return self._sample.size

    @property
    def method(self) -> Method:
        """How `value` was obtained: exactly, or as a certified enclosure."""
        return Method.CERTIFIED if isinstance(self.value, Enclosure) else Method.EXACT

    @property
    def unit(self) -> str:
        """What the score counts: nats, bits, rows, a probability or a ratio."""
        return self.measure.unit or "unnamed"

    @property
    def prior(self) -> str:
        """The prior over parameters and graphs that the score assumes, in words."""
        return _prior_words(self.measure)

    @property
    def better(self) -> str:
        """Which direction is the good one: `higher` or `lower`."""
        return self.measure.better.value

    @cached_property
    def value(self) -> Value | Enclosure:
        """The score. A product of more than 10,000 digits is enclosed; its `log` stays exact."""
        total, log = self._total, self.log
        if not isinstance(total, Factored):
            return total
        if log is None or isinstance(log, float):
            return Fraction(0)
        return product_of_log(log, self._digits)

    @cached_property
    def log(self) -> Value | float | None:
        """A product score's natural logarithm (−inf for 0), and None for other scores."""
        if not isinstance(self._total, Factored):
            return None
        return -math.inf if self._total.is_zero else _logarithm(self._total, self._over_primes)

    @cached_property
    def families(self) -> tuple["Score", ...]:
        """The score of each child with its parents."""
        if len(self._parts) == 1:
            return (self,)
        return tuple(
            replace(self, _structure=Dag({child: parents}), _parts=(part,))
            for (child, parents), part in zip(self._structure.items(), self._parts, strict=True)
        )

    @job()
    def compare(self, other: "Score") -> "Comparison":
        """Whether this structure is better than `other`, worse or exactly tied.

        Both must score the same nodes on the same data by the same measure, or it is an InputError.
        """
        self._require_comparable(other)
        zero, other_zero = (isinstance(each.log, float) for each in (self, other))
        difference: Value | float | None
        if zero or other_zero:
            difference = None if zero and other_zero else math.inf * (other_zero - zero)
        else:
            lead = self.measure.combine([(self._total, 1), (other._total, -1)])
            primes = self._over_primes and other._over_primes
            difference = _logarithm(lead, primes) if isinstance(lead, Factored) else lead
        if difference is None or difference == 0:
            return Comparison(self, other, "tied", difference)
        better = (difference > 0) == (self.measure.better is HIGHER)
        return Comparison(self, other, "better" if better else "worse", difference)

    @cached_property
    def _total(self) -> Value | Factored:
        return self.measure.combine((part, 1) for part in self._parts)

    def _require_comparable(self, other: "Score") -> None:
        if not isinstance(other, Score) or self.measure != other.measure:
            raise InputError("only two scores by the same measure and options can be compared")
        if self._structure.keys() != other._structure.keys():
            raise InputError("two structures can be compared only if they score the same nodes")
        if not self._sample.agrees_with(other._sample, self.states.keys() & other.states.keys()):
            raise InputError("two structures can be compared only on the same data and states")


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """How `first` stands against `second`.

    `verdict` is on the first. `difference` is first minus second, between the logarithms for a
    product score. It is None where both products are 0.

    >>> from exact import score
    >>> edge, none = (score({"A": "xy", "C": "ab"}, "er", child="C", parents=p) for p in ("A", ()))
    >>> edge.compare(none).verdict, edge.compare(none).difference
    ('better', Fraction(-1, 1))
    """

    first: Score
    second: Score
    verdict: Literal["better", "worse", "tied"]
    difference: Value | float | None

    @property
    def method(self) -> Method:
        """The verdict and the difference are exact, even where a score is only enclosed."""
        return Method.EXACT


@dataclass(frozen=True, repr=False)
class ScoresByAlpha(Result):
    """One score, or one comparison, for each of several values of α."""

    by_alpha: tuple[Score | Comparison, ...]


def nodes(dag: Dag) -> list[str]:
    """The children in `dag` and their parents, each once."""
    return list(dict.fromkeys(name for child, given in dag.items() for name in (*given, child)))


def table_measure(measure: str | Measure, columns: int) -> Measure:
    """`measure` for a table of so many `columns`. With one, MDL's F has no default."""
    measure = named(measure)
    return for_variables(measure, columns) if columns > 1 or measure.uses_theta else measure


def on_log_scale(score: Value | Factored) -> Value:
    """A product's natural logarithm, and any other score as it is."""
    return score.log() if isinstance(score, Factored) else score


def _logarithm(product: Factored, over_primes: bool) -> Value:
    if over_primes and product.powers:
        return LogSum(Fraction(0), tuple(sorted(product.powers.items())), "ln")
    return product.log()


def _prior_words(measure: Measure) -> str:
    alpha = exact_text(measure.alpha)
    count = {
        K2.name: "1",
        BDJ.name: "1/2",
        BDEU.name: f"α/(q·r) with α = {alpha}",
        BDS.name: f"α/(q′·r) with α = {alpha}, for q′ occupied cells",
        BD0.name: "tending to 0",
    }.get(measure.name)
    if count:
        return f"Dirichlet, each count {count}; no graph prior"
    if measure.features is not None:
        features = exact_text(measure.features)
        return f"none on parameters; the parents are coded among {features} features"
    if measure.name == XER.name:
        return "none; a tied vote goes to a fair draw"
    return (
        "none" if measure.cell_score.__module__.startswith("exact.") else "as the measure defines"
    )
