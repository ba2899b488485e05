"""The seven criteria of Guo and Greiner (2005), and CLL. Lower is better."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from exact.classifiers.criteria.folds import Fold
from exact.classifiers.criteria.scores import LazyScore, known, negative_log, total
from exact.data.datasets import Tally
from exact.measures import Cell, Measure
from exact.networks.structure import Structure
from exact.networks.tables import Table
from exact.values import Factored, ln

CRITERIA = ("AIC", "MDL", "BDe", "CAIC", "CMDL", "CE", "BV", "CLL")
LOG_LIKELIHOOD_CRITERIA = ("AIC", "MDL", "CAIC", "CMDL", "CLL")


def fold_scores(fold: Fold, structure: Structure, by_elr: bool) -> dict[str, LazyScore]:
    """One fold's part of every criterion but BDe."""
    ofe = fold.training.tables(structure)
    fitted = fold.training.tables(structure, fold.target) if by_elr else ofe
    posterior_mean = fold.posterior(structure, ofe)
    posterior = fold.posterior(structure, fitted) if by_elr else posterior_mean
    loss, conditional_loss = fold.joint_loss(structure, fitted), fold.conditional_loss(posterior)
    parameters = structure.parameters
    class_parameters = structure.parameters_of(structure.tables_touching(fold.target))
    return {
        "AIC": total([loss, known(parameters)]),
        "MDL": total([loss, _description_length(parameters, fold.size)]),
        "CAIC": total([conditional_loss, known(class_parameters)]),
        "CMDL": total([conditional_loss, _description_length(class_parameters, fold.size)]),
        "CE": fold.misclassified(posterior),
        "BV": fold.bias_and_variance(structure, posterior_mean),
        "CLL": conditional_loss,
    }


class MarginalLikelihood:
    """BDe under one prior. Table rows with the same counts recur, so they are remembered."""

    def __init__(self, prior: Measure) -> None:
        self._prior = prior
        self._of_table = lru_cache(maxsize=1 << 12)(self._table_score)
        self._of_row = lru_cache(maxsize=1 << 16)(self._row_score)

    def score(self, structure: Structure, whole: Tally, given: Sequence[Tally] = ()) -> LazyScore:
        """−ln P(whole), or with `given` the sum of −ln P(whole | part) over those parts of it."""
        everything = self._of_sample(structure, whole)
        if not given:
            return everything
        parts = total(self._of_sample(structure, part) for part in given)
        return LazyScore(
            everything.enclosure * len(given) - parts.enclosure,
            lambda: everything.exact() * len(given) - parts.exact(),
        )

    def _of_sample(self, structure: Structure, tally: Tally) -> LazyScore:
        children = range(len(structure.variables))
        return total(self._of_table(tally.counts(structure, child)) for child in children)

    def _table_score(self, counts: Table) -> LazyScore:
        return total(self._of_row(row, len(counts)) for row in counts if any(row))

    def _row_score(self, counts: tuple[int, ...], rows: int) -> LazyScore:
        # The Dirichlet measures see only the table's shape, not its parents or the sample's size.
        context = self._prior.context(k=0, q=rows, r=len(counts), n=sum(counts))
        chance = self._prior.of_cell(Cell(counts, context))
        assert isinstance(chance, Factored)
        return negative_log(chance)


@lru_cache(maxsize=1 << 12)
def _description_length(parameters: int, rows: int) -> LazyScore:
    return known(ln(rows) * Fraction(parameters, 2))
