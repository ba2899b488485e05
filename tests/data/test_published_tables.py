"""Other people's files, with scores that other programs gave. They lie beside the checkout."""

import pytest

from exact import score
from exact.errors import InputError

COLLEGE = "[sex][ses][pe|sex:ses][iq|ses:pe][cp|ses:iq:pe]"
TITANIC = "[Sex][Pclass][Survived|Sex:Pclass]"
CREDIT = {"child": "A16", "parents": ["A4"], "drop_incomplete": True}
CZECH = {"child": "mental", "parents": ["phys", "smoke"]}


@pytest.mark.parametrize(
    ("file", "measure", "options", "expected"),
    [
        ("tetrad-credit-approval.txt", "bic", CREDIT, -465.528801),
        ("tetrad-college-plans.discrete.txt", "bdeu", {"dag": COLLEGE, "alpha": 5}, -45652.726872),
        (
            "netica-abc.cas",
            "k2",
            {"child": "C", "parents": "A", "drop_incomplete": True},
            -1.791759,
        ),
        (
            "gobnilp-asia_10000.dat",
            "bdeu",
            {"child": "One", "parents": ["Two", "Three"]},
            -6227.61576,
        ),
        ("benchpress-czech_autoworkers.csv", "bdeu", CZECH, -924.690842),
        ("pgmpy-titanic_train.csv", "k2", {"dag": TITANIC}, -1891.063067),
        ("gametes-20-loci.tsv", "er", {"child": "class", "parents": ["P1", "P2"]}, 331),
    ],
)
def test_scores(shared, file, measure, options, expected):
    found = score(shared / "data" / "files" / f"{file}.gz", measure, **options)
    assert float(found.value if found.log is None else found.log) == pytest.approx(
        expected, abs=1e-6
    )


@pytest.mark.parametrize(
    ("file", "child", "words"),
    [
        ("benchpress-sachs-continuous.csv.gz", "Akt", "continuous"),
        ("benchpress-adjmat-learning.test.csv.gz", "A", "adjacency matrix"),
        ("bnlearn-asia.rda", "T", "write.csv"),
        ("agrum-asia.uai.gz", "BAYES", "not a table"),
    ],
)
def test_refusals(shared, file, child, words):
    with pytest.raises(InputError, match=words):
        score(shared / "data" / "files" / file, "bic", child=child)
