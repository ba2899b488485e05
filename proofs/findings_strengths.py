"""Our answers on which measure is best, at every strength at once."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import sympy

from exact import Model, select
from exact.values.algebra.piecewise import upper_envelope
from exact.values.algebra.polynomial_signs import OPEN_STRENGTHS, signs_on
from exact.values.algebra.polynomials import Polynomial, to_polynomial
from proofs.checking.claims import claim
from proofs.checking.obligations import Equal, Obligation

# These are all the built-in measures that need no θ and that Helman's models can take.
MEASURES = "er xer bd0 bdeu k2 bdj ml ll mdl mdl-lb aic bic fnml qnml"
NAMES = MEASURES.split()
_SETTING = (
    "Let one of two symmetric models, of one parent and of two, be true with equal chance, and let "
    "MDL's F be 10. "
)
_REPRODUCE = (
    f"exact select -m {','.join(NAMES)} -n {{n}} --truth 1 --rival 2 --pr p -w 2 --features 10"
)
# Each measure, with those that it never beats.
NEVER_BEATS = {
    "k2": "",
    "bdeu": "",
    "fnml": "",
    "bdj": "k2",
    "qnml": "k2 fnml bdj",
    "xer": "k2 fnml bdj",
    "bd0": "k2 bdeu fnml bdj",
    "er": "k2 fnml bdj qnml",
    "bic": "k2 bdeu fnml bdj qnml xer",
    "ml": "k2 bdeu fnml bdj qnml xer ll",
    "ll": "k2 bdeu fnml bdj qnml xer ml",
    "aic": "k2 bdeu fnml bdj qnml xer er ml ll",
    "mdl": "k2 bdeu fnml bdj qnml xer er bic ml ll aic",
    "mdl-lb": "k2 bdeu fnml bdj qnml xer bd0 er bic ml ll aic mdl",
}


@cache
def chances(n: int) -> dict[str, Polynomial]:
    """Each measure's chance of picking the true model."""
    one, two = (Model.symmetric(k, sympy.Symbol("p")) for k in (1, 2))
    found: Any = [select(NAMES, *pair, n, 2, features=10).rows for pair in ((one, two), (two, one))]
    return {a.measure: to_polynomial(a.s + b.s) / 2 for a, b in zip(*found, strict=True)}


@claim(
    "finding-leaders",
    _SETTING
    + "Among 14 measures, BDeu alone picks the truth most often at the greatest strengths. "
    "At all lesser strengths it is again BDeu for N = 3, fNML for N = 4, and K2 for N from 5 to 8. "
    "So the other eleven are never the best.",
    over={"n": range(3, 9)},
    reproduce=_REPRODUCE,
    ours=True,
)
def leaders(n: int) -> Obligation:
    found = [[NAMES[at] for at in best] for _, best in upper_envelope(list(chances(n).values()))]
    weaker = [] if n == 3 else [["fnml" if n == 4 else "k2"]]
    return Equal("the leaders, by rising strength", found, [*weaker, ["bdeu"]])


@claim(
    "finding-never-beats",
    _SETTING + "Say that one measure beats another if it picks the truth more often at some "
    "strength, for some N from 2 to 8. Then K2, BDeu and fNML each beat all the others, and the "
    "rest fail to beat just those in the table of the page on conjectures.",
    over={"measure": NAMES},
    ours=True,
)
def never_beats(measure: str) -> Iterator[Obligation]:
    def beats(other: str) -> bool:
        leads = (chances(n)[measure] - chances(n)[other] for n in range(2, 9))
        return any(1 in signs_on(lead, OPEN_STRENGTHS) for lead in leads)

    unbeaten = {other for other in NAMES if other != measure and not beats(other)}
    yield Equal("the measures that it never beats", unbeaten, set(NEVER_BEATS[measure].split()))
