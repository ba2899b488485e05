"""The laws of some searches' mistakes at one N."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

from exact.analysis.recovery.mistakes import Marking, Mistakes
from exact.data.variables import Variable
from exact.engine.law import Law
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall
from exact.engine.question import Question
from exact.engine.routes import law_of
from exact.graphs.dag import Dag
from exact.measures import Measure
from exact.networks.joints import JointStates
from exact.networks.truths import Truth
from exact.results import Method
from exact.rules.climb import Climb
from exact.rules.combined import Together
from exact.rules.learner import Learn, Learner
from exact.rules.optimum import Optimum
from exact.rules.rule import Rule

# The joint law of some searches' mistakes. Only sampled searches share one.
Joint: TypeAlias = Law[tuple[Mistakes, ...]]


@dataclass(frozen=True)
class Search:
    """A `kind` of search by a `measure`, or a user's function `learn`. `name` is that of either."""

    name: str
    kind: str
    measure: Measure | None = None
    ties: str = "lot"
    max_parents: int | None = None
    learn: Learn | None = None

    @property
    def alpha(self) -> Fraction | None:
        return self.measure.alpha if self.measure and "alpha" in self.measure.options else None

    def rule(self, variables: Sequence[Variable], is_listed: bool = False) -> Rule[Any]:
        """`is_listed` says that the rule will follow every tie, which its forecast must count."""
        if self.learn:
            return Learner(self.learn, self.name, variables)
        assert self.measure
        if self.kind == "best":
            return Optimum(self.measure, variables, self.max_parents)
        is_first = self.ties == "first"
        return Climb(self.measure, variables, self.max_parents, is_first, is_listed=is_listed)


class Recovering:
    """Some `searches` on rows from a `truth`, which is a network."""

    def __init__(self, truth: Truth, searches: Sequence[Search]) -> None:
        assert truth.dag is not None
        self.dag: Dag = truth.dag
        self.variables = [truth.variable(name) for name in truth.names]
        self.marking = Marking(truth.names, self.dag)
        self._joint = JointStates(truth, truth.names)
        self._searches = searches

    def laws(
        self, n: int, accuracy: Accuracy, allowance: Allowance, patience: Patience
    ) -> list[Joint] | Shortfall:
        """Exact laws if they are all quick, or asked for. Otherwise all are sampled together."""
        if accuracy.method is not Method.SAMPLED:
            part = allowance if accuracy.method else allowance.part(patience.exact)
            listing = replace(accuracy, method=accuracy.method or Method.EXACT)
            found = self._listed(n, listing, part)
            if accuracy.method or not isinstance(found, Shortfall):
                return found
        rules = [search.rule(self.variables) for search in self._searches]
        law = self.sampled(Together(rules, self.marking.mistakes), n, accuracy, allowance)
        return law if isinstance(law, Shortfall) else [law]

    def sampled(
        self, rule: Rule[Hashable], n: int, accuracy: Accuracy, allowance: Allowance
    ) -> Law[Any] | Shortfall:
        question = Question(self._joint, rule, n)
        return law_of(question, replace(accuracy, method=Method.SAMPLED), allowance)

    def _listed(self, n: int, accuracy: Accuracy, allowance: Allowance) -> list[Joint] | Shortfall:
        laws = []
        for search in self._searches:
            rule = Together([search.rule(self.variables, is_listed=True)], self.marking.mistakes)
            law = law_of(Question(self._joint, rule, n), accuracy, allowance)
            if isinstance(law, Shortfall):
                return law
            laws.append(law)
        return laws
