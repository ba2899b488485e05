"""Our answers on correlated features."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from exact import compare
from exact.analysis.coherence.comparisons import Coherence
from exact.classifiers import Network, parse_bif
from proofs.checking.claims import claim
from proofs.checking.obligations import Equal, Less, Obligation

AGREEMENTS = tuple(map(Fraction, ("1/2", "7/10", "9/10", "99/100")))


def _network(agreement: Fraction, parent: str) -> Network:
    """A is fair, B equals A with chance `agreement`, and C equals `parent` with chance 4/5."""
    same, other = float(agreement), float(1 - agreement)  # Short decimals, which BIF reads exactly.
    variables = "".join(f"variable {name} {{ type discrete [2] {{ 0, 1 }}; }}" for name in "ABC")
    return parse_bif(
        f"{variables} probability (A) {{ table 0.5, 0.5; }}"
        f"probability (B | A) {{ (0) {same}, {other}; (1) {other}, {same}; }}"
        f"probability (C | {parent}) {{ (0) 0.8, 0.2; (1) 0.2, 0.8; }}"
    )


def _coherence(name: str, n: int, agreement: Fraction) -> Coherence:
    networks = _network(agreement, "A"), _network(agreement, "B")
    return compare(name, *networks, n, child="C").coherence()


@claim(
    "finding-correlation",
    "Let two features agree with chance 0.5, 0.7, 0.9 or 0.99, and the class follow one of them "
    "with pr = 0.8. Likelihood and ER are coherent at each, K2 and BIC at none, and BIC's regret "
    "falls as the features agree more.",
    over={"n": (4, 5, 6)},
    reproduce="exact coherence docs/examples/first.bif docs/examples/second.bif --child C "
    "-m bic -n {n}",
    ours=True,
)
def correlation_changes_no_verdict(n: int) -> Iterator[Obligation]:
    for name, expected in (("likelihood", True), ("er", True), ("k2", False), ("bic", False)):
        verdicts = [_coherence(name, n, agreement) for agreement in AGREEMENTS]
        yield Equal(f"whether {name} is coherent", {v.coherent for v in verdicts}, {expected})
    for less, more in pairwise(verdicts):
        yield Less("more agreement, less regret for BIC", more.regret, less.regret)
