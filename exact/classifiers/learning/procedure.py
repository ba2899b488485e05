"""How candidates are fitted and scored."""

from dataclasses import dataclass
from fractions import Fraction

from exact import measures
from exact.classifiers.learning.fitting import FITS, as_smoothing, one_of
from exact.errors import InputError
from exact.results import Method
from exact.values import Number, exact_text

SPLITS = ("1s", "5cv")
PRIORS = ("bdeu", "k2", "bdj")
FOLDS = 5


@dataclass(frozen=True, init=False)
class Procedure:
    """`fit` is ofe or elr, and `split` is 1s or 5cv. `prior` and `alpha` belong to BDe.

    >>> print(Procedure(split="5CV", smoothing=0.5))
    5CV, OFE
    """

    fit: str
    split: str
    smoothing: Fraction
    prior: measures.Measure

    def __init__(
        self,
        fit: str = "ofe",
        split: str = "1s",
        *,
        smoothing: Number = 1,
        prior: str = "bdeu",
        alpha: Number | None = None,
    ) -> None:
        vars(self).update(
            fit=one_of(fit, FITS, "fit"),
            split=one_of(split, SPLITS, "split"),
            smoothing=as_smoothing(smoothing),
            prior=measures.named(one_of(prior, PRIORS, "prior")).using(alpha=alpha),
        )

    @property
    def numerical(self) -> bool:
        return self.fit == "elr"

    @property
    def sampled_method(self) -> Method:
        return Method.SAMPLED_NUMERICAL if self.numerical else Method.SAMPLED

    def require_rows(self, rows: int) -> None:
        if self.split == "5cv" and rows < FOLDS:
            raise InputError(f"5CV needs at least {FOLDS} rows, not {rows}")

    def settings(self) -> dict[str, str | None]:
        """The arguments that make this procedure, as text."""
        return {
            "fit": self.fit,
            "split": self.split,
            "smoothing": exact_text(self.smoothing),
            "prior": self.prior.name,
            "alpha": exact_text(self.prior.alpha) if self.prior.options else None,
        }

    def __str__(self) -> str:
        return f"{self.split}, {self.fit}".upper()
