"""A score of a structure on a table, and the exact order of two such scores."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from exact.data.sources import Variable
from exact.errors import InputError
from exact.measures import HIGHER, Measure
from exact.networks.families import Structure, model_string
from exact.oracle.families import on_log_scale, prior_words
from exact.reports.table import Report, Reportable
from exact.runtime.budget import job
from exact.values import (
    Enclosure,
    Factored,
    Value,
    ball,
    certify,
)

MAX_EXACT_DIGITS = 10_000
# Large factors may still cancel, so a product somewhat past the limit is multiplied out to see.
_MAX_TRIED_DIGITS = 20 * MAX_EXACT_DIGITS


@dataclass(frozen=True, repr=False, eq=False)
class Score(Reportable):
    """The score of `structure`, which maps each child to its parents. `score` makes one."""

    measure: Measure
    _structure: Structure
    _variables: Mapping[str, Variable]
    _parts: tuple[Value | Factored, ...]
    _digits: int
    _reading_notes: tuple[str, ...]

    @property
    def structure(self) -> Structure:
        return dict(self._structure)

    @property
    def states(self) -> dict[str, tuple[str, ...]]:
        """The states of each variable used, declared or seen."""
        return {name: variable.states for name, variable in self._variables.items()}

    @property
    def rows(self) -> int:
        return len(next(iter(self._variables.values())).codes)

    @property
    def unit(self) -> str:
        return self.measure.unit or "unnamed"

    @property
    def prior(self) -> str:
        return prior_words(self.measure)

    @property
    def better(self) -> str:
        return self.measure.better.value

    @property
    def cautions(self) -> tuple[str, ...]:
        """What was left out of the file, and labels that may not be meant as states."""
        on_labels = (note for variable in self._variables.values() for note in variable.cautions)
        return (*self._reading_notes, *on_labels)

    @cached_property
    def value(self) -> Value | Enclosure:
        """The score. A product of more than 10,000 digits is enclosed; its `log` stays exact."""
        total, log = self._total, self.log
        if not isinstance(total, Factored):
            return total
        if log is None or isinstance(log, float):
            return Fraction(0)
        # The logarithm's terms are the product's factors after cancelling.
        powers = {} if isinstance(log, Fraction) else {base: int(n) for base, n in log.terms}
        if sum(abs(n) * math.log10(base) for base, n in powers.items()) <= _MAX_TRIED_DIGITS:
            exact = Factored(powers).fraction()
            if max(exact.numerator, exact.denominator) < 10**MAX_EXACT_DIGITS:
                return exact
        return certify(lambda: ball(log).exp(), self._digits)

    @cached_property
    def log(self) -> Value | float | None:
        """A product score's natural logarithm (−inf for 0), and None for other scores."""
        if not isinstance(self._total, Factored):
            return None
        return -math.inf if self._total.is_zero else self._total.log()

    @cached_property
    def families(self) -> tuple["Score", ...]:
        """The score of each child with its parents."""
        if len(self._parts) == 1:
            return (self,)
        return tuple(
            replace(
                self,
                _structure={child: parents},
                _variables={name: self._variables[name] for name in (child, *parents)},
                _parts=(part,),
            )
            for (child, parents), part in zip(self._structure.items(), self._parts, strict=True)
        )

    @job()
    def compare(self, other: "Score") -> "Comparison":
        """Whether this structure is better than `other`, worse or exactly tied."""
        self._require_comparable(other)
        zero, other_zero = (isinstance(each.log, float) for each in (self, other))
        difference: Value | float | None
        if zero or other_zero:
            difference = None if zero and other_zero else math.inf * (other_zero - zero)
        else:
            difference = on_log_scale(self.measure.combine([(self._total, 1), (other._total, -1)]))
        if difference is None or difference == 0:
            return Comparison(self, other, "tied", difference)
        better = (difference > 0) == (self.measure.better is HIGHER)
        return Comparison(self, other, "better" if better else "worse", difference)

    def report(self) -> Report:
        scores = [*self.families, self] if len(self._parts) > 1 else [self]
        rows = [each._row() for each in scores]
        if len(scores) > 1:
            rows[-1][0] = "whole DAG"
        return self._report(rows, [])

    def document(self) -> dict[str, Any]:
        """The fields of `exact score --json`."""
        return {
            "value": self.value,
            "log": self.log,
            "measure": self.measure.name,
            "structure": model_string(self._structure),
            "unit": self.unit,
            "prior": self.prior,
            "better": self.better,
            "method": "certified enclosure" if isinstance(self.value, Enclosure) else "exact",
            "families": [
                {"child": child, "parents": parents, "value": each.value, "log": each.log}
                for each in self.families
                for child, parents in each.structure.items()
            ],
            "rows": self.rows,
            "states": self.states,
            "cautions": self.cautions,
        }

    @cached_property
    def _total(self) -> Value | Factored:
        return self.measure.combine((part, 1) for part in self._parts)

    def _row(self) -> list[object]:
        logs = [self.log] if self.measure.is_product else []
        return [model_string(self._structure), self.value, *logs]

    def _report(self, rows: list[list[object]], findings: list[str]) -> Report:
        sizes = ", ".join(f"{name} {len(states):,}" for name, states in self.states.items())
        enclosed = any(isinstance(row[1], Enclosure) for row in rows)
        method = "exact logarithm, certified enclosure of the score" if enclosed else "exact"
        return Report(
            f"{self.measure} on {self.rows:,} row{'s' * (self.rows != 1)}",
            ["structure", "score", *["ln score"] * self.measure.is_product],
            rows,
            [
                *findings,
                f"Unit: {self.unit}; {self.better} is better. Prior: {self.prior}.",
                f"States: {sizes}.",
                *self.cautions,
                f"Method: {method}.",
            ],
        )

    def _require_comparable(self, other: "Score") -> None:
        if not isinstance(other, Score) or self.measure != other.measure:
            raise InputError("only two scores by the same measure and options can be compared")
        if self._structure.keys() != other._structure.keys():
            raise InputError("two structures can be compared only if they score the same nodes")
        for name in self._variables.keys() & other._variables.keys():
            mine, theirs = self._variables[name], other._variables[name]
            if (mine.states, mine.codes) != (theirs.states, theirs.codes):
                raise InputError("two structures can be compared only on the same data and states")


@dataclass(frozen=True, repr=False)
class Comparison(Reportable):
    """How `first` stands against `second`.

    `difference` is first minus second, between the logarithms for a product score. It is None
    where both products are 0.
    """

    first: Score
    second: Score
    verdict: Literal["better", "worse", "tied"]
    difference: Value | float | None

    def report(self) -> Report:
        words = "exactly tied with" if self.verdict == "tied" else f"{self.verdict} than"
        first, second = self.first._row(), self.second._row()
        variables = {**self.first._variables, **self.second._variables}
        both = replace(self.first, _variables=variables)
        return both._report([first, second], [f"{first[0]} is {words} {second[0]}."])

    def document(self) -> dict[str, Any]:
        """The fields of `exact score --against --json`."""
        outcome = {"verdict": self.verdict, "difference": self.difference}
        return {**self.first.document(), "against": self.second.document(), **outcome}
