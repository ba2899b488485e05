"""Candidate structures on one sample: what each criterion picks, and what that truly costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exact.classifiers.criteria.definitions import (
    CRITERIA,
    LOG_LIKELIHOOD_CRITERIA,
    MarginalLikelihood,
    fold_scores,
)
from exact.classifiers.criteria.folds import Fold
from exact.classifiers.criteria.scores import LazyScore, least, total
from exact.classifiers.learning.fitting import Training
from exact.classifiers.learning.procedure import FOLDS, Procedure
from exact.classifiers.selection.sequences import structure_sequence
from exact.classifiers.truth import ClassJoint
from exact.data.datasets import Row, Tally
from exact.errors import InputError
from exact.networks.families import Dag, as_dag
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.runtime.budget import checkpoint

Candidates: TypeAlias = Sequence[Structure | Dag] | None

# Under ELR, log-likelihoods this close differ only by where the optimizer stopped.
_NUMERICAL_TIE = 1e-3


@dataclass(frozen=True)
class Evaluation:
    """The candidates' true errors, and each criterion's picks in the order of CRITERIA."""

    errors: tuple[Fraction, ...]
    picks: tuple[tuple[int, ...], ...]

    def picked_errors(self) -> list[Fraction]:
        """Each criterion's true error. Tied candidates share the pick evenly."""
        means = {
            picked: sum((self.errors[at] for at in picked), Fraction(0)) / len(picked)
            for picked in set(self.picks)
        }
        return [means[picked] for picked in self.picks]


@dataclass(frozen=True)
class ClassifierProblem:
    """A true network, its class, the candidate structures and how they are scored."""

    network: Network
    class_name: str
    structures: tuple[Structure, ...]
    procedure: Procedure

    @staticmethod
    def of(
        network: Network,
        class_name: str,
        structures: Candidates = None,
        procedure: Procedure | None = None,
    ) -> "ClassifierProblem":
        if structures is None:
            structures = structure_sequence(network.structure, class_name)
        if isinstance(structures, str | Mapping | Structure):
            structures = [structures]
        structures = [as_candidate(network, each) for each in structures]
        if not structures:
            raise InputError("there is no candidate structure")
        return ClassifierProblem(network, class_name, tuple(structures), procedure or Procedure())

    def is_true(self, structure: Structure) -> bool:
        return list(map(set, structure.parents)) == list(map(set, self.network.structure.parents))


def as_candidate(network: Network, dag: Structure | Dag) -> Structure:
    """A graph over the network's variables. Those that a DAG leaves out stand alone."""
    if not isinstance(dag, Structure):
        return network.structure.with_parents(as_dag(dag))
    if dag.variables != network.structure.variables:
        raise InputError("a candidate structure's variables are not those of the network")
    return dag


class Evaluator:
    """Evaluates the candidates on sample after sample, keeping what they have in common."""

    def __init__(self, problem: ClassifierProblem) -> None:
        self._structures, self._procedure = problem.structures, problem.procedure
        self._marginal_likelihood = MarginalLikelihood(problem.procedure.prior)
        self.truth = ClassJoint(problem.network, problem.class_name)
        blankets = [structure.blanket_of(self.truth.target) for structure in self._structures]
        for blanket in sorted(blankets, key=len, reverse=True):
            self.truth.joint(blanket)

    def evaluate(self, rows: Sequence[Row]) -> tuple[dict[str, list[LazyScore]], Evaluation]:
        """Each criterion's score for each candidate, and the evaluation."""
        by_elr = self._procedure.numerical
        whole = Training(Tally(rows), self._procedure.smoothing)
        folds = self._folds(rows, whole)
        given = [fold.training.tally for fold in folds if fold.training is not whole]
        scores: dict[str, list[LazyScore]] = {name: [] for name in CRITERIA}
        errors = []
        for structure in self._structures:
            checkpoint()
            parts = [fold_scores(fold, structure, by_elr) for fold in folds]
            for name in parts[0]:
                scores[name].append(total(part[name] for part in parts))
            scores["BDe"].append(self._marginal_likelihood.score(structure, whole.tally, given))
            classifier = whole.tables(structure, self.truth.target if by_elr else None)
            errors.append(self.truth.error(structure, classifier))
        picks = (
            least(scores[name], _NUMERICAL_TIE if by_elr and name in LOG_LIKELIHOOD_CRITERIA else 0)
            for name in CRITERIA
        )
        return scores, Evaluation(tuple(errors), tuple(picks))

    def _folds(self, rows: Sequence[Row], whole: Training) -> list[Fold]:
        target = self.truth.target
        classes = self.truth.network.structure.sizes[target]
        if self._procedure.split == "1s":
            return [Fold(whole, whole.tally, target, classes)]
        self._procedure.require_rows(len(rows))
        folds = []
        for fold in range(FOLDS):
            rest = Tally(row for at, row in enumerate(rows) if at % FOLDS != fold)
            training = Training(rest, whole.smoothing)
            folds.append(Fold(training, Tally(rows[fold::FOLDS]), target, classes))
        return folds
