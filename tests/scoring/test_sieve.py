from fractions import Fraction

import pytest
from flint import fmpz
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import score
from exact.data.counts import Counts
from exact.measures import BDEU, BDJ, BDS, BIC, FNML, K2
from exact.oracle import scoring
from exact.scoring.sieve import sieved_scores

MEASURES = [K2, BDJ, BDS, BDEU, BDEU.using(alpha=Fraction(35, 6)), BDEU.using(alpha=1000)]
CELLS = st.lists(st.tuples(*[st.integers(0, 150)] * 3).filter(any), min_size=1, max_size=4)


@settings(max_examples=60)
@given(st.sampled_from(MEASURES), CELLS, st.sampled_from([4, 9, 3**9]))
def test_the_sieve_gives_the_score_over_primes(measure, cells, q):
    counts = Counts(tuple(cells), 2, q)
    (sieved,) = sieved_scores(measure, [counts])
    assert sieved.fraction() == counts.score(measure).fraction()
    assert all(fmpz(base).is_prime() for base in sieved.powers)


@pytest.mark.parametrize("measure", [BIC, FNML, BDEU.using(alpha="1e-20")], ids=str)
def test_other_scores_are_left_alone(measure):
    assert sieved_scores(measure, [Counts(((3, 4),), 0, 1)]) is None


def test_a_sieved_comparison_is_written_like_any_other(monkeypatch):
    def compared():
        data = {"a": "xxyy", "b": "uvuv", "n": [300, 7, 41, 500]}
        edge, reverse, none = (
            score(data, "bdeu", dag=dag, weights="n") for dag in ("[a][b|a]", "[b][a|b]", "[a][b]")
        )
        return repr((edge.log, edge.compare(none).difference, edge.compare(reverse).verdict))

    plain = compared()
    monkeypatch.setattr(scoring, "_ROWS_TO_SIEVE", 1)
    assert compared() == plain
