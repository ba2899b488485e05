"""Our answers to the paper's open questions."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any

from exact import (
    Model,
    compare,
    counterexample,
    measures,
    oversearch,
    penalties,
    select,
    thresholds,
)
from exact.analysis.coherence.penalties import Penalties
from exact.analysis.selection.oversearch import Oversearch
from exact.values import ln
from proofs.checking.claims import claim
from proofs.checking.obligations import Argued, AtMost, Equal, Less, Obligation
from proofs.setting import HALF, TENTHS, pair

PR = Fraction(4, 5)
NOISY_TENTHS = TENTHS[:-1]
UNLIKE = tuple(map(Model.parse, ("0.6,0.4", "0.9,0.1", "0.9,0.9,0.9,0.1", "0.3,0.5,0.8,1")))


def _penalties(*arguments: Any, **options: Any) -> Penalties:
    found = penalties(*arguments, **options)
    assert isinstance(found, Penalties)  # No strength here is a symbol.
    return found


def _model(k: int, pr: Fraction = PR) -> Model:
    return Model.symmetric(k, pr)


def _course(found: Oversearch) -> list[tuple[int, str]]:
    return [(stretch.start, stretch.trend) for stretch in found.stretches]


def _exact_chances(truth: Model, rivals: tuple[Model, ...], n: int, most: int) -> list[Fraction]:
    rows = select("likelihood", truth, rivals, n, range(1, most + 1)).rows
    return [row.s for row in rows if isinstance(row.s, Fraction)]


@claim(
    "finding-no-penalty",
    "No constant complexity penalty makes ER coherent for k = 1 against k′ = 2 or 3.",
    over={"n": range(2, 13), "k2": (2, 3), "pr": NOISY_TENTHS},
    reproduce="exact penalties -m er -n {n} --models 1 {k2} --pr {pr}",
    ours=True,
)
def no_penalty_is_coherent(n: int, k2: int, pr: Fraction) -> Iterator[Obligation]:
    for_first, for_second = _penalties("er", _model(1, pr), _model(k2, pr), n, beside=()).obstacle
    high, low = (pair("er", n, 1, k2, pr).odds(*scores) for scores in (for_first, for_second))
    gaps = [first - second for first, second in (for_first, for_second)]
    yield AtMost("the odds at one pair are at least 1", 1, high)
    yield AtMost("and at the other at most 1", low, 1)
    yield AtMost("yet the second model leads at least as far at the former", gaps[1], gaps[0])
    yield Equal("and they are not one tie", high == low and gaps[0] == gaps[1], False)


@claim(
    "finding-criteria-overshoot",
    "With N = 10, k = 1 and k′ = 3, every best penalty on the log-likelihood is under half of "
    "AIC's and of BIC's, and ER with its best penalty picks the truth more often than AIC, BIC "
    "and MDL.",
    over={"pr": TENTHS},
    reproduce="exact penalties -m ll -n 10 --models 1 3 --pr {pr}",
    ours=True,
)
def criteria_overshoot(pr: Fraction) -> Iterator[Obligation]:
    models, extra_cells = (_model(1, pr), _model(3, pr)), 2**3 - 2**1
    largest = _penalties("ll", *models, 10, beside=()).best[-1].upper
    yield Less("twice the best penalty < AIC's", 2 * largest, extra_cells)
    yield Less("and < BIC's", 2 * largest, ln(10) * extra_cells / 2)
    by_error = _penalties("er", *models, 10)
    for name, chance in by_error.criteria.items():
        yield Less(f"{name} picks the truth less often", chance, by_error.penalized)


@claim(
    "finding-threshold",
    "For k, k′ ≤ 3, ER first gives the strictly likelier model the strictly worse score at N = 6, "
    "with k = 1 and k′ = 3, and then exactly when pr is below an algebraic number near 0.671.",
    ours=True,
)
def first_reversal_of_error() -> Iterator[Obligation]:
    found = counterexample("er", "reversal", max_n=6).found
    yield Equal("the smallest (N, (k, k′)), over every pr", found and found[:2], (6, (1, 3)))
    (sound,) = thresholds("er", 1, 3, 6).unreversed
    inside = [Fraction(thousandths, 1000) in sound for thousandths in (671, 672, 1000)]
    yield Equal("whether 0.671, 0.672 and 1 are free of reversals", inside, [False, True, True])


@claim(
    "finding-other-priors",
    "Other Dirichlet priors do not restore coherence: K2 and BDeu with α = 1 both give the "
    "likelier model the worse score at N = 4, k = 1, k′ = 2 and pr = 3/4.",
    ours=True,
)
def other_priors_reverse() -> Iterator[Obligation]:
    for measure, first, second in (("k2", "1/8", "1/9"), ("bdeu", "5/336", "1/80")):
        row = pair(measure, 4, 1, 2, Fraction(3, 4)).row(first, second)
        yield Less(f"{measure} favours the first model", row.scores[1], row.scores[0])
        yield Less("and the odds the second", row.odds, 1)


@claim(
    "finding-oversearch",
    "Under ER with N = 10, pr = 0.8 and a true k = 1, PSelect falls only from W = 1 to 2 against "
    "rivals of k′ = 3, and at every W against rivals of k′ = 5.",
    ours=True,
)
def error_oversearches() -> Iterator[Obligation]:
    small, large = (_course(oversearch("er", _model(1), _model(k2), 10)) for k2 in (3, 5))
    yield Equal("the course of PSelect for k′ = 3", small, [(1, "falls"), (2, "rises")])
    yield Equal("and for k′ = 5", large, [(1, "falls")])


@claim(
    "finding-coherent-oversearch",
    "Coherence alone does not prevent oversearch for a given truth. With likelihood, N = 10, a "
    "truth of pr = 0.6 and rivals of pr = 0.9, PSelect peaks at W = 18 and then falls to 0.",
    ours=True,
)
def a_coherent_measure_oversearches() -> Iterator[Obligation]:
    weak, strong = UNLIKE[:2]
    yield Equal(
        "it is coherent", compare("likelihood", weak, strong, 10).coherence().coherent, True
    )
    found = oversearch("likelihood", weak, strong, 10)
    yield Equal("the course of PSelect", _course(found), [(1, "rises"), (18, "falls")])
    yield Equal("its limit", found.stretches[-1].gain, 0)


@claim(
    "finding-average-pselect",
    "If the truth is drawn from the same mixture of models as its rivals, PSelect never falls "
    "under likelihood, whatever their θ.",
    over={"n": range(1, 7), "kinds": tuple(combinations(range(len(UNLIKE)), 2))},
    ours=True,
)
def no_oversearch_on_average(n: int, kinds: tuple[int, int]) -> Iterator[Obligation]:
    yield Argued(
        "Q·PSelect(W) is the mean, over draws of W models, of the sum over datasets of the largest "
        "likelihood. One more model never lowers a maximum."
    )
    mixture = tuple(UNLIKE[kind] for kind in kinds)
    by_truth = zip(*(_exact_chances(truth, mixture, n, 20) for truth in mixture), strict=True)
    gains = [w * sum(chances) for w, chances in enumerate(by_truth, 1)]
    yield from (AtMost("up to W = 20", *step) for step in pairwise(gains))


@claim(
    "finding-more-rows",
    "More rows can lower S(W): under BIC with pr = 0.8, a true k = 1 beats one rival of k′ = 2 "
    "less often at N = 3 than at N = 2.",
    ours=True,
)
def more_rows_can_harm() -> Obligation:
    two, three = (select("bic", _model(1), _model(2), n, 2).rows[0].s for n in (2, 3))
    return Less("S(2) at N = 3 < S(2) at N = 2", three, two)


@claim(
    "finding-shared-likelihood",
    "Under likelihood, rivals that share parents with a symmetric truth leave S(W) as it was, if "
    "each has a parent of its own.",
    over={
        "n": range(1, 6),
        "k": (1, 2),
        "k2": (2, 3),
        "shared": lambda k, k2: range(1, min(k, k2 - 1) + 1),
        "pr": (PR, Fraction(1)),
    },
    reproduce="exact select -m likelihood -n {n} --truth {k} --rival {k2} --pr {pr} "
    "--shared {shared} -w 2,3,10",
    ours=True,
)
def sharing_leaves_likelihood(
    n: int, k: int, k2: int, shared: int, pr: Fraction
) -> Iterator[Obligation]:
    yield Argued(
        "A rival's own parent flips its hit in each row by a fair coin, whatever is shared."
    )
    together, apart = (
        select("likelihood", _model(k, pr), _model(k2, pr), n, (2, 3, 10), shared=count).rows
        for count in (shared, 0)
    )
    yield Equal("S(2), S(3) and S(10)", [row.s for row in together], [row.s for row in apart])


@claim(
    "finding-nested-oversearch",
    "Under ER, when every rival adds one parent to a true k = 1, PSelect falls at every W.",
    over={"n": range(2, 11), "pr": NOISY_TENTHS},
    reproduce="exact oversearch -m er -n {n} --truth 1 --rival 2 --pr {pr} --shared 1",
    ours=True,
)
def nested_rivals_oversearch(n: int, pr: Fraction) -> Obligation:
    found = oversearch("er", _model(1, pr), _model(2, pr), n, shared=1)
    return Equal("the course of PSelect", _course(found), [(1, "falls")])


@claim(
    "finding-prior-penalty",
    "With unequal priors, likelihood is coherent once the second model is penalized by the log of "
    "the prior odds, with or without shared parents.",
    over={"n": range(1, 7), "shared": (0, 1), "prior": (Fraction(1, 5), HALF, Fraction(9, 10))},
    ours=True,
)
def prior_odds_are_a_penalty(n: int, shared: int, prior: Fraction) -> Obligation:
    found = _penalties("likelihood", UNLIKE[1], UNLIKE[2], n, shared=shared, prior=prior, beside=())
    penalty, allowed = ln(prior / (1 - prior)), found.coherent
    return Equal("it is a coherent penalty", allowed and allowed.allows(penalty), True)


@claim(
    "finding-atlas",
    "With k = 1, k′ = 3, pr = 0.8 and N from 8 to 12, none of ER, XER, BD with vanishing α, BDeu "
    "(α = 1/10, 1, 10), K2, MDL, AIC and BIC is coherent, and K2 has the least regret.",
    over={"n": range(8, 13)},
    reproduce="exact sweep -m er,xer,bd0,bdeu,k2,mdl,aic,bic --alpha 1/10,1,10 --features 1000 "
    "-n {n} --models 1 3 --pr 4/5",
    ours=True,
)
def k2_loses_least(n: int) -> Iterator[Obligation]:
    priors = [measures.BDEU.using(alpha=alpha) for alpha in ("1/10", 1, 10)]
    errors = [measures.ER, measures.XER]
    criteria = [measures.MDL.using(features=1000), measures.AIC, measures.BIC]
    least = compare(measures.K2, _model(1), _model(3), n).coherence().regret
    yield Less("0 < K2's regret", 0, least)
    for measure in (*errors, measures.BD0, *priors, *criteria):
        regret = compare(measure, _model(1), _model(3), n).coherence().regret
        yield Less(f"K2's regret < that of {measure}", least, regret)
