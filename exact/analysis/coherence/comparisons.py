"""Two models, either of which may be true: evaluation ratios, odds and coherence."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from exact.analysis.coherence.score_pairs import ScorePairs
from exact.analysis.coherence.violations import find_violations, scanning_cost
from exact.analysis.distributions.marginals import listing_cost
from exact.analysis.lookups import Laws
from exact.analysis.wording import footnote, method_of
from exact.engine.exact.weighing import Probability
from exact.engine.planner import Afterwards, Experiment
from exact.errors import InputError, quoted
from exact.measures import LOWER, Measure
from exact.models import Model
from exact.reports.table import Report, Reportable, readable, row_repr
from exact.runtime.budget import job
from exact.values import LogSum, Number, Value, as_probability, find_level

# A Fraction or a sympy expression; math.inf for x/0, and None where undefined.
Ratio: TypeAlias = Any
EQUAL_PRIOR = Fraction(1, 2)


@dataclass(frozen=True)
class RatioRow:
    """One score pair. `probabilities` are its chances with the first and the second model true.

    `posterior` is the first model's. `coherent` is None for symbolic models.
    """

    scores: tuple[Value, Value]
    ratios: tuple[Ratio, Ratio]
    odds: Ratio
    probabilities: tuple[Probability, Probability]
    posterior: Probability
    coherent: bool | None

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class Coherence(Reportable):
    """Whether the scores order the two models as their posteriors do, at every score pair.

    `witness` is the first pair at which they do not. `regret` is the chance of picking the true
    model with the best rule on the two scores, minus that chance when the better score is picked.
    """

    comparison: "Comparison"
    coherent: bool
    witness: RatioRow | None
    regret: Fraction

    def __bool__(self) -> bool:
        return self.coherent

    def report(self) -> Report:
        table = self.comparison.report([self.witness] if self.witness else [])
        witness = ["The row is the first at which scores and posterior disagree."] * (not self)
        notes = [*witness, f"Regret: {readable(self.regret)}", *table.notes]
        verdict = "Coherent" if self.coherent else "Not coherent"
        return Report(f"{verdict}: {self.comparison.title}", table.columns, table.rows, notes)


@dataclass(frozen=True, repr=False)
class Comparison(Reportable):
    """Made by `compare`. Work is done when first needed, and only as far as a question needs."""

    _experiment: Experiment
    prior: Fraction

    @property
    def method(self) -> str:
        return method_of(self._experiment.truth, self._experiment.rival)

    @property
    def measure(self) -> Measure:
        return self._experiment.measure

    @property
    def title(self) -> str:
        prior = "" if self.prior == EQUAL_PRIOR else f"; first's prior {readable(self.prior)}"
        return self._experiment.title("first", "second") + prior

    @job()
    def row(self, first: Number | LogSum, second: Number | LogSum) -> RatioRow:
        """All about one score pair. A score may be text, or a decimal that rounds to one level."""
        pairs = ScorePairs(*self._laws.reaching(first, second))
        found = find_level(pairs.first.scores, first), find_level(pairs.second.scores, second)
        if found[0] is None or found[1] is None:
            model, score = ("first", first) if found[0] is None else ("second", second)
            raise InputError(f"the {model} model cannot score {_typed(score)} in this experiment")
        row = self._row_at(pairs, found[0], found[1])
        if row.odds is None:
            raise InputError(
                f"the scores {_typed(first)} and {_typed(second)} cannot occur together"
            )
        return row

    def ratios(self, first: Number | LogSum, second: Number | LogSum) -> tuple[Ratio, Ratio]:
        """Both evaluation ratios: P(v | M true)/P(v | M′ true, v′), and its mirror."""
        return self.row(first, second).ratios

    def odds(self, first: Number | LogSum, second: Number | LogSum) -> Ratio:
        """P(both scores | first model true)/P(both scores | second model true)."""
        return self.row(first, second).odds

    @job()
    def rows(self) -> tuple[RatioRow, ...]:
        """Every score pair that is possible under either truth, ascending."""
        pairs = self._pairs(lambda rows, columns, bits: listing_cost(3 * rows * columns, bits))
        return tuple(self._all_rows(pairs))

    @job()
    def coherence(self) -> Coherence:
        """The verdict, with a witness and the regret."""
        if self.method == "symbolic":
            raise InputError("coherence needs numbers for θ; thresholds() answers for every pr")
        pairs = self._pairs(scanning_cost)
        found = find_violations(pairs, self.measure.better, self.prior)
        witness = None if found.first is None else self._row_at(pairs, *found.first)
        return Coherence(self, witness is None, witness, found.regret)

    def report(self, rows: list[RatioRow] | None = None) -> Report:
        """The table of `rows`, or of all rows."""
        columns = ["first score", "second score", "first ratio", "second ratio", "odds"]
        with_prior = self.prior != EQUAL_PRIOR
        table = [
            (*row.scores, *row.ratios, row.odds, *[row.posterior] * with_prior, row.coherent)
            for row in (self.rows() if rows is None else rows)
        ]
        note = footnote(self.measure, self._experiment.truth, self._experiment.rival)
        return Report(
            f"Evaluation ratios of {self.title}",
            [*columns, *["posterior"] * with_prior, "coherent"],
            table,
            [f"Odds above 1 favour the first model. {note}"],
        )

    @cached_property
    def _laws(self) -> Laws:
        return Laws(self._experiment, self._experiment.swapped())

    def _pairs(self, afterwards: Afterwards) -> ScorePairs:
        return ScorePairs(*self._laws.whole(afterwards))

    def _all_rows(self, pairs: ScorePairs) -> Iterator[RatioRow]:
        seconds = [pairs.chance_when_true(1, column) for column in range(len(pairs.second.scores))]
        for row, forward, backward in pairs.lines():
            first, tie = pairs.chance_when_true(0, row), pairs.ties[row]
            for column, (own, other) in enumerate(zip(forward, backward, strict=True)):
                if own or other:
                    yield self._ratio_row(
                        (pairs.first.scores[row], pairs.second.scores[column]),
                        (first, seconds[column]),
                        (pairs.forward.probability(own), pairs.backward.probability(other)),
                        (column < tie.start) - (column >= tie.stop),
                    )

    def _row_at(self, pairs: ScorePairs, row: int, column: int) -> RatioRow:
        own, other = (block[0, 0] for block in pairs.block([row], [column]))
        scores = pairs.first.scores[row], pairs.second.scores[column]
        return self._ratio_row(
            scores,
            (pairs.chance_when_true(0, row), pairs.chance_when_true(1, column)),
            (pairs.forward.probability(own), pairs.backward.probability(other)),
            _order(*scores),
        )

    def _ratio_row(
        self,
        scores: tuple[Value, Value],
        when_true: tuple[Probability, Probability],
        together: tuple[Probability, Probability],
        score_order: int,
    ) -> RatioRow:
        # R = P(v | M)/(J′/P(v′ | M′)). If v′ is impossible under M′ this is 0/0, so undefined.
        both = when_true[0] * when_true[1]
        ratios = _divided(both, together[1]), _divided(both, together[0])
        ours, theirs = self.prior * together[0], (1 - self.prior) * together[1]
        preference = -score_order if self.measure.better is LOWER else score_order
        numeric = isinstance(ours, Fraction) and isinstance(theirs, Fraction)
        coherent = _order(ours, theirs) == preference if numeric else None
        posterior = _divided(ours, ours + theirs)
        return RatioRow(scores, ratios, _divided(*together), together, posterior, coherent)


def compare(
    measure: Measure | str,
    first: Model,
    second: Model,
    n: Number,
    *,
    shared: Number = 0,
    prior: Number = EQUAL_PRIOR,
) -> Comparison:
    """Compare two models on n rows. `prior` is the chance that the first is the true one.

    >>> pair = compare("k2", Model.symmetric(1, 0.8), Model.symmetric(2, 0.8), n=3)
    >>> pair.odds("1/6", "1/6"), pair.coherence().coherent
    (Fraction(25, 31), False)
    """
    chance = as_probability(prior, "the prior")
    if chance in (0, 1):
        raise InputError("the prior must be strictly between 0 and 1")
    return Comparison(Experiment.of(measure, first, second, n, shared), chance)


def _divided(top: Probability, bottom: Probability) -> Ratio:
    if bottom == 0:
        return None if top == 0 else math.inf
    ratio = top / bottom
    return ratio if isinstance(ratio, Fraction) else ratio.cancel()


def _order(left: Value, right: Value) -> int:
    return 0 if left == right else -1 if left < right else 1


def _typed(score: Number | LogSum) -> str:
    return quoted(readable(score) if isinstance(score, int | Fraction | LogSum) else score)
