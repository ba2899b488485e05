"""A question: the law of what a rule decides on n rows from a truth."""

from dataclasses import dataclass
from typing import Generic

from exact.networks.joints import JointStates
from exact.networks.truths import Truth
from exact.problems import Problem
from exact.rules.best import BestOf, Winners
from exact.rules.rule import Outcome, Rule


@dataclass(frozen=True)
class Question(Generic[Outcome]):
    """`joint` is the truth's law of the rule's variables. Questions that differ in n share it."""

    joint: JointStates
    rule: Rule[Outcome]
    n: int

    @staticmethod
    def of(truth: Truth, rule: Rule[Outcome], n: int) -> "Question[Outcome]":
        return Question(JointStates(truth, tuple(each.name for each in rule.variables)), rule, n)

    @staticmethod
    def of_winners(problem: Problem) -> "Question[Winners]":
        """Which of the problem's candidates share the best score."""
        truth, named = problem.truth, {name for dag in problem.candidates for name in dag.names}
        variables = [truth.variable(name) for name in truth.names if name in named]
        return Question.of(truth, BestOf(problem.measure, variables, problem.candidates), problem.n)
