"""The chance that the truth is the best of all subsets of some features, which overlap."""

from collections.abc import Sequence
from fractions import Fraction

from exact.data.variables import Variable
from exact.engine.law import SampledLaw
from exact.engine.models import Selected
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall
from exact.engine.question import Question
from exact.engine.routes import law_of
from exact.errors import InputError, argument
from exact.measures import Measure
from exact.measures.families import for_variables
from exact.models import Model
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.networks.truths import Truth
from exact.rules.subsets.defence import AmongSubsets
from exact.values import Number, as_integer
from exact.values.symbolic import numeric

_MOST_FEATURES = 10_000
_MOST_PARENTS = 16


class Subsets:
    """The truth's parents are the first of so many fair `features`. No tie depends on that."""

    def __init__(
        self, measure: Measure, truth: Model, rivals: Sequence[Model], features: Number | None
    ) -> None:
        if features is None:
            raise InputError(f"{argument('subsets')} needs {argument('features')}")
        if not rivals or not all(isinstance(model, Model) for model in (truth, *rivals)):
            raise InputError("the truth and at least one rival must each be a Model")
        if truth.is_symbolic:
            raise InputError("selection needs numbers for θ, not a symbol")
        sizes = sorted({rival.k for rival in rivals})
        largest = max(truth.k, *sizes)
        if largest > _MOST_PARENTS:
            raise InputError(f"{argument('subsets')} takes sets of up to {_MOST_PARENTS} parents")
        count = as_integer(features, "the number of features", max(largest, 1), _MOST_FEATURES)
        self.measure = for_variables(measure, count + 1)
        listed = " or ".join(map(str, sizes))
        self.roles = f"truth: {truth}; rivals: all sets of {listed} among {count:,} features"
        network = _network(truth, count)
        self._truth = Truth(network)
        self._rule = AmongSubsets(self.measure, network.variables, range(truth.k), sizes)
        self.w = self._rule.candidates

    def selected(
        self, n: int, accuracy: Accuracy, allowance: Allowance, patience: Patience
    ) -> Selected | Shortfall:
        law = law_of(Question.of(self._truth, self._rule, n), accuracy, allowance, patience)
        if isinstance(law, Shortfall):
            return law
        wins = law.by_lot(lambda tied: {True: 1, False: tied - 1} if tied else {False: 1})
        runs = law.runs if isinstance(law, SampledLaw) else None
        return Selected(wins.chance(True), None, None, law.method, runs)


def _network(truth: Model, features: int) -> Network:
    def weights(theta: Fraction) -> tuple[int, int]:
        return theta.denominator - theta.numerator, theta.numerator

    variables = tuple(Variable(str(at), ("0", "1")) for at in range(features + 1))
    structure = Structure(variables, (*[()] * features, tuple(range(truth.k))))
    child = tuple(weights(numeric(truth.theta(cell))) for cell in range(truth.cells))
    return Network(structure, (*[((1, 1),)] * features, child))
