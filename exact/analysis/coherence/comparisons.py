"""Two models, either of which may be true: evaluation ratios, odds and coherence."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from exact.analysis.lookups import LazyLaw
from exact.analysis.strengths.interpolation import require_fixed_order, symbol_of
from exact.engine.helman import (
    Odds,
    Place,
    Ranks,
    ScorePairs,
    Scores,
    find_violations,
    joint_law,
    ranks_of,
)
from exact.errors import InputError, argument, quoted
from exact.graphs.dag import Dag
from exact.measures import Measure, named
from exact.measures.families import for_variables
from exact.problems import MAX_ROWS, ModelProblem, NetworkProblem
from exact.results import Method, Result, readable, row_repr
from exact.runtime.budget import job
from exact.runtime.caching import cached_property
from exact.values import LogSum, Number, Value, as_integer, as_probability, find_level
from exact.values.algebra.piecewise import Piecewise, sum_of_sizes
from exact.values.algebra.polynomial_signs import OPEN_STRENGTHS, signs_on
from exact.values.algebra.polynomials import constant
from exact.values.symbolic import Probability, Ratio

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
    posterior: Ratio
    coherent: bool | None

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class Coherence(Result):
    """Whether the scores order the two models as their posteriors do, at every score pair.

    `witness` is the first pair at which they do not. `regret` is the chance of picking the true
    model with the best rule on the two scores, minus that chance when the better score is picked.
    With a symbolic strength it is piecewise, and `coherent` speaks for all strengths at once.
    """

    comparison: "ModelComparison"
    coherent: bool
    witness: RatioRow | None
    regret: Fraction | Piecewise

    def __bool__(self) -> bool:
        return self.coherent

    @property
    def method(self) -> Method:
        return self.comparison.method


@dataclass(frozen=True, repr=False)
class ModelComparison(Result):
    """Made by `compare`. Work is done when first needed, and only as far as a question needs."""

    _problem: ModelProblem | NetworkProblem
    prior: Fraction

    @property
    def method(self) -> Method:
        return self._problem.method

    @property
    def measure(self) -> Measure:
        return self._problem.measure

    @property
    def title(self) -> str:
        prior = "" if self.prior == EQUAL_PRIOR else f"; first's prior {readable(self.prior)}"
        return self._problem.title("first", "second") + prior

    @job()
    def row(self, first: Number | LogSum, second: Number | LogSum) -> RatioRow:
        """All about one score pair. A score may be text, or a decimal that rounds to one level."""
        pairs = self._pairs.reaching(first, second)
        found = find_level(pairs.first.scores, first), find_level(pairs.second.scores, second)
        if found[0] is None or found[1] is None:
            model, score = ("first", first) if found[0] is None else ("second", second)
            raise InputError(f"the {model} model cannot score {_typed(score)} in this experiment")
        row = next(self._rows(pairs, (found[0], found[1])), None)
        if row is None:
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
        return tuple(self._rows(self._pairs.whole(Odds.ALL)))

    @job()
    def coherence(self) -> Coherence:
        """The verdict, with a witness and the regret."""
        if self.method is Method.SYMBOLIC:
            return self._coherence_at_every_strength()
        pairs = self._pairs.whole(Odds.VIOLATIONS)
        found = find_violations(pairs, self.measure.better, self.prior)
        witness = None if found.first is None else next(self._rows(pairs, found.first))
        return Coherence(self, witness is None, witness, found.regret)

    def _coherence_at_every_strength(self) -> Coherence:
        assert isinstance(self._problem, ModelProblem)
        models = self._problem.truth, self._problem.rival
        symbol = symbol_of(models)
        require_fixed_order(self.measure, models)
        pairs = self._pairs.whole(Odds.ROOTS)
        halves, won, witness = [], constant(0), None
        for place, ours, theirs in pairs.polynomials(self.prior):
            preference, half = pairs.preference(place, self.measure.better), (ours - theirs) / 2
            halves.append(half)
            won += preference * half
            if not witness and signs_on(half, OPEN_STRENGTHS) != {preference}:
                witness = next(self._rows(pairs, place))
        # The best rule gains half the size of every lead over a coin.
        return Coherence(self, witness is None, witness, sum_of_sizes(symbol, -won, halves))

    @cached_property
    def _pairs(self) -> LazyLaw[ScorePairs]:
        return LazyLaw(self._problem, Odds.FEW)

    def _rows(self, pairs: ScorePairs, only: Place | None = None) -> Iterator[RatioRow]:
        when_true = cache(pairs.chance_when_true)
        for place, own, other in pairs.chances(only):
            # R = P(v | M)/(J′/P(v′ | M′)). If v′ is impossible under M′ this is 0/0, so undefined.
            both = when_true(0, place[0]) * when_true(1, place[1])
            ours, theirs = self.prior * own, (1 - self.prior) * other
            coherent = None
            if isinstance(ours, Fraction) and isinstance(theirs, Fraction):
                coherent = _order(ours, theirs) == pairs.preference(place, self.measure.better)
            yield RatioRow(
                pairs.scores(place),
                (_divided(both, other), _divided(both, own)),
                _divided(own, other),
                (own, other),
                _divided(ours, ours + theirs),
                coherent,
            )


def compare(
    measure: Measure | str,
    first: object,
    second: object,
    n: Number,
    *,
    alpha: Number | None = None,
    shared: Number = 0,
    prior: Number = EQUAL_PRIOR,
    child: str | None = None,
) -> ModelComparison:
    """Whether the scores of two models by `measure`, on `n` rows, tell which one is true.

    `first` and `second` are Models, whose first `shared` parents are the same features. With
    `child` they are two networks over the same variables, or their files, and that variable is
    scored with its parents in each. `prior` is the chance that the first is the true one.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    The result gives the `odds` and the evaluation `ratios` at any pair of scores, all `rows`, and
    the verdict on `coherence`. Raises InputError for a bad argument. A question past the budget
    raises BudgetError when it is asked.

    >>> from exact import Model
    >>> pair = compare("k2", Model.symmetric(1, 0.8), Model.symmetric(2, 0.8), n=3)
    >>> pair.odds("1/6", "1/6"), pair.coherence().coherent
    (Fraction(25, 31), False)
    """
    measure = named(measure, alpha)
    chance = as_probability(prior, "the prior")
    if chance in (0, 1):
        raise InputError("the prior must be strictly between 0 and 1")
    if child is None:
        return ModelComparison(ModelProblem.of(measure, first, second, n, shared), chance)  # type: ignore[arg-type]
    if as_integer(shared, "the number of shared parents"):
        raise InputError(f"networks name their own parents; leave out {argument('shared')}")
    return ModelComparison(_network_problem(measure, (first, second), str(child), n), chance)


def _network_problem(
    measure: Measure | str, sources: tuple[object, object], child: str, n: Number
) -> NetworkProblem:
    from exact.networks.reading import read_network  # Loads NumPy.
    from exact.networks.truths import Truth

    networks = [read_network(source) for source in sources]
    first, second = ({v.name: set(v.states) for v in each.variables} for each in networks)
    if odd := sorted(name for name in first | second if first.get(name) != second.get(name)):
        raise InputError(
            f"the networks must have the same variables and states, unlike {quoted(odd[0])}"
        )
    truth, chosen = Truth(networks[0]), named(measure)
    name = truth.variable(child).name
    candidates = tuple(Dag({name: each.structure.dag[name]}) for each in networks)
    scored = chosen if chosen.uses_theta else for_variables(chosen, len(first))
    rows = as_integer(n, "N", 1, MAX_ROWS)
    return NetworkProblem(truth, candidates, scored, rows, tuple(networks))


def raw_chance(problem: ModelProblem, prior: Fraction) -> Fraction:
    """The chance of picking the true model by the better score, ties going to a coin."""
    return prior * _truth_wins(problem) + (1 - prior) * _truth_wins(problem.swapped())


def _truth_wins(problem: ModelProblem) -> Fraction:
    """S(2). With shared parents the joint law is the quicker way to it."""
    if problem.shared:
        return joint_law(problem, Scores.WINNER).truth_wins(problem.measure.better)
    return ranks_of(problem, Ranks([2])).exact(2)


def _divided(top: Probability, bottom: Probability) -> Ratio:
    if bottom == 0:
        return None if top == 0 else math.inf
    ratio = top / bottom
    return ratio if isinstance(ratio, Fraction) else ratio.cancel()


def _order(left: Value, right: Value) -> int:
    return 0 if left == right else -1 if left < right else 1


def _typed(score: Number | LogSum) -> str:
    return quoted(readable(score) if isinstance(score, int | Fraction | LogSum) else score)
