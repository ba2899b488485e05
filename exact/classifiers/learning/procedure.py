"""How candidates are fitted and scored."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from exact.classifiers.learning.fitting import FITS, as_smoothing, one_of
from exact.errors import InputError, quoted
from exact.measures import Measure, named
from exact.results import Method
from exact.values import Number, exact_text

CRITERIA = ("AIC", "MDL", "BDe", "CAIC", "CMDL", "CE", "BV", "CLL")
SPLITS = ("1s", "5cv")
PRIORS = ("bdeu", "k2", "bdj")
PENALTIES = ("tables", "blanket")
FOLDS = 5


@dataclass(frozen=True, init=False)
class Procedure:
    """How candidate structures are fitted and scored. Words may be in any letter case.

    Args:
        fit: `ofe` counts the parameters, exactly. `elr` optimizes them, numerically.
        split: `1s` fits and scores the whole training set. `5cv` cross-validates on five folds.
        smoothing: what OFE adds to every count; above 0.
        prior: BDe's prior, which is `bdeu`, `k2` or `bdj`.
        alpha: the equivalent sample size of `bdeu`; 1 by default.
        penalty: the parameters that CAIC and CMDL pay for. `tables` counts those of the class and
            its children, and `blanket` is `Structure.blanket_size`.
        measures: measures, or the names of built-in ones, that compete after `CRITERIA` under
            their own names. Each scores every family of a structure on the whole training set.

    Raises:
        InputError: for an unknown word, a number out of range, a measure that needs the true
            parameters or is a ratio, or two criteria with one name.

    >>> print(Procedure(split="5CV", smoothing=0.5))
    5CV, OFE
    >>> Procedure(measures=["bic"]).criteria[-2:]
    ('CLL', 'bic')
    """

    fit: str
    split: str
    smoothing: Fraction
    prior: Measure
    penalty: str
    measures: tuple[Measure, ...]

    def __init__(
        self,
        fit: str = "ofe",
        split: str = "1s",
        *,
        smoothing: Number = 1,
        prior: str = "bdeu",
        alpha: Number | None = None,
        penalty: str = "tables",
        measures: str | Measure | Iterable[str | Measure] = (),
    ) -> None:
        listed = measures if isinstance(measures, Iterable) else [measures]
        vars(self).update(
            fit=one_of(fit, FITS, "fit"),
            split=one_of(split, SPLITS, "split"),
            smoothing=as_smoothing(smoothing),
            prior=named(one_of(prior, PRIORS, "prior")).using(alpha=alpha),
            penalty=one_of(penalty, PENALTIES, "penalty"),
            measures=tuple(map(named, [measures] if isinstance(measures, str) else listed)),
        )
        for measure in self.measures:
            measure.require_no_divisor()
            if measure.uses_theta:
                raise InputError(f"{quoted(measure.name)} needs the truth, so it is no criterion")
            if self.criteria.count(str(measure)) > 1:
                raise InputError(f"two criteria are called {quoted(measure)}")

    @property
    def criteria(self) -> tuple[str, ...]:
        """The names of all that compete."""
        return (*CRITERIA, *map(str, self.measures))

    @property
    def numerical(self) -> bool:
        """Whether the parameters come from an optimizer."""
        return self.fit == "elr"

    @property
    def sampled_method(self) -> Method:
        """The method of a result that samples training sets."""
        return Method.SAMPLED_NUMERICAL if self.numerical else Method.SAMPLED

    def require_rows(self, rows: int) -> None:
        """Raise an InputError if `rows` are too few for the split."""
        if self.split == "5cv" and rows < FOLDS:
            raise InputError(f"5CV needs at least {FOLDS} rows, not {rows}")

    def settings(self) -> dict[str, str | None]:
        """The arguments that make this procedure, as text, apart from its measures."""
        return {
            "fit": self.fit,
            "split": self.split,
            "smoothing": exact_text(self.smoothing),
            "prior": self.prior.name,
            "alpha": exact_text(self.prior.alpha) if self.prior.options else None,
            "penalty": self.penalty,
        }

    def __str__(self) -> str:
        return f"{self.split}, {self.fit}".upper()
