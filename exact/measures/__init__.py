"""The scores. Enumeration, sampling and the oracle all use these definitions.

>>> @additive("mixed", better=LOWER)
... def mixed_cells(cell):
...     return int(max(cell.counts) < cell.total)
>>> mixed_cells, named("bdeu").using(alpha=10)
(<measure mixed, lower is better>, <measure bdeu (alpha = 10), higher is better>)
"""

from exact.errors import InputError, quoted
from exact.measures import dirichlet, error_rates, likelihoods, nml
from exact.measures.definition import HIGHER, LOWER, Cell, Context, Measure, additive, product
from exact.values import Number, ln, log2

LIKELIHOOD = likelihoods.likelihood
ER = error_rates.apparent_error
XER = error_rates.leave_one_out_error
BD0 = dirichlet.vanishing_prior
BDEU = dirichlet.bdeu
BDS = dirichlet.bds
K2 = dirichlet.k2
BDJ = dirichlet.jeffreys
ML = likelihoods.maximum_likelihood
LL = likelihoods.log_likelihood
MDL = likelihoods.mdl
MDL_LB = likelihoods.mdl_lam_bacchus
AIC = likelihoods.aic
BIC = likelihoods.bic
FNML = nml.factorized
QNML = nml.quotient

ALL = (LIKELIHOOD, ER, XER, BD0, BDEU, K2, BDJ, ML, LL, MDL, MDL_LB, AIC, BIC, BDS, FNML, QNML)

# What bnlearn, pgmpy, pyAgrum, Weka and the papers call them, without case or punctuation.
_OTHER_NAMES = {
    BDEU: ("bde", "bdeuscore"),
    BDS: ("bdsscore", "bdsparse"),
    K2: ("k2score", "bayes", "ch"),
    BDJ: ("jeffreys",),
    LL: ("loglik", "loglikelihood", "log2likelihood", "lld", "entropy"),
    AIC: ("aicd", "aicscore"),
    BIC: ("bicd", "bicscore", "schwarz"),
    FNML: ("nml",),
    ER: ("error",),
    XER: ("loo", "loocv", "cv"),
}


def named(name: str | Measure, alpha: Number | None = None) -> Measure:
    """The built-in measure called `name`, in any case. A Measure is returned as it is.

    `alpha` sets its prior's equivalent sample size. Raises InputError for an unknown name, and
    suggests ours for another library's.

    >>> named("BIC")
    <measure bic, higher is better>
    """
    if alpha is not None:
        return named(name).using(alpha=alpha)
    if isinstance(name, Measure):
        return name
    text = str(name).strip().lower()
    for measure in ALL:
        if measure.name == text:
            return measure
    letters = "".join(filter(str.isalnum, text))
    for measure in ALL:
        if letters in (measure.name.replace("-", ""), *_OTHER_NAMES.get(measure, ())):
            raise InputError(f"unknown measure {quoted(name)}; did you mean {measure.name}?")
    raise InputError(
        f"unknown measure {quoted(name)}; choose from {', '.join(m.name for m in ALL)}"
    )


__all__ = [
    "AIC",
    "ALL",
    "BD0",
    "BDEU",
    "BDJ",
    "BDS",
    "BIC",
    "ER",
    "FNML",
    "HIGHER",
    "K2",
    "LIKELIHOOD",
    "LL",
    "LOWER",
    "MDL",
    "MDL_LB",
    "ML",
    "QNML",
    "XER",
    "Cell",
    "Context",
    "Measure",
    "additive",
    "ln",
    "log2",
    "named",
    "product",
]
