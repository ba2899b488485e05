"""The cases of the test vectors, and why each exists. Their answers are always computed.

Users name cases in their lists of expected failures, so a name never changes its meaning.
"""

from dataclasses import dataclass

from exact.oracle.cases import Case

FLAGS = {
    "ordinary": "The child has parents, and every cell and every class occurs.",
    "no-parents": "The child has no parents, which often takes a separate code path.",
    "unseen-cell": "A configuration of the parents has no rows.",
    "unseen-class": "A declared state of the child has no rows.",
    "many-classes": "The child has more than two states.",
    "tied-vote": "Holding out a row leaves its cell with tied counts.",
    "large-counts": "Factorials of the counts overflow a double.",
    "tiny-prior": "The BDeu prior count of a cell is below 1/100.",
}


@dataclass(frozen=True)
class TableEntry:
    name: str
    case: Case
    flags: tuple[str, ...]
    why: str


def _table(name: str, sizes: str, rows: str, parents: str, flags: str, why: str) -> TableEntry:
    """Each row is a word of one digit a column, and `01*3` stands for three such rows."""

    def digits(word: str) -> tuple[int, ...]:
        return tuple(map(int, word))

    runs = (word.partition("*") for word in rows.split())
    listed = tuple(digits(row) for row, _, times in runs for _ in range(int(times or 1)))
    return TableEntry(name, Case(digits(sizes), listed, digits(parents)), tuple(flags.split()), why)


# fmt: off
TABLES = (
    _table("dense", "22", "00*4 01 10 11*3", "0", "ordinary",
           "A baseline with no special feature: a failure here is a convention or a gross fault."),
    _table("dense-three-classes", "23", "00*4 01 02 10 11*3 12*5", "0", "ordinary many-classes",
           "With two classes ln Γ(r) is 0 and r − 1 is 1, which hides errors in both."),
    _table("root", "22", "00*3 11", "", "no-parents",
           "The class counts alone decide the score; the other column must be ignored."),
    _table("root-unseen-class", "23", "00", "",
           "no-parents unseen-class many-classes tied-vote",
           "One row among three classes has probability 1/3 under every symmetric prior."),
    _table("one-row", "22", "00", "0", "unseen-cell unseen-class tied-vote",
           "The smallest table: a lone row has probability 1/2, and ln N is 0."),
    _table("unseen-class", "23", "00*3 01 10 11*3", "0", "unseen-class many-classes",
           "A count table built from the rows alone loses the third class."),
    _table("unseen-cell", "32", "00*3 01 10 11*3", "0", "unseen-cell",
           "An empty cell adds nothing to the fit, but counts in q and not in q′."),
    _table("unseen-cell-three-classes", "333", "000 111 222", "01",
           "unseen-cell many-classes tied-vote",
           "Every state occurs, yet six cells are empty: a constant for each cell must cancel."),
    _table("second-parent-only", "232", "000*3 011 110*3 121*3 101", "1", "ordinary",
           "The parent is not the first column, and has more states than the one left out."),
    _table("tied-vote-first", "22", "00*2 01", "0", "tied-vote unseen-cell",
           "Two of three leave-one-out votes are ties, and the majority is the first class."),
    _table("tied-vote-last", "22", "01*2 00", "0", "tied-vote unseen-cell",
           "The same table with the classes renamed, which must not change any score."),
    _table("three-way-tie", "23", "00*2 01 02 10*3", "0", "ordinary tied-vote many-classes",
           "A vote tied three ways costs 2/3 of a row."),
    _table("copied-parent-one", "222", "000*3 001 111*2", "0", "ordinary",
           "The second column copies the first; compare with copied-parent-both."),
    _table("copied-parent-both", "222", "000*3 001 111*2", "01", "unseen-cell",
           "The copy adds nothing, so ll, K2, BDJ, BDs and fNML tie with copied-parent-one."),
    _table("large-counts", "22", "00*400 01*150 10*50 11*600", "0", "ordinary large-counts",
           "Γ(n) overflows past n = 171, and lookup tables and asymptotic formulas take over."),
    _table("wide", "33333332", "00000000 00000001 01201201*2 22222220", "0123456",
           "unseen-cell tiny-prior tied-vote",
           "Three of 2,187 cells are occupied, so the prior count is far from any round number."),
)
# fmt: on


@dataclass(frozen=True)
class JointEntry:
    """`truth` and `rival` list θ for each cell, as on the command line."""

    name: str
    measure: str
    n: int
    truth: str
    rival: str
    why: str


_ONE, _TWO = "4/5,1/5", "4/5,1/5,1/5,4/5"

# fmt: off
JOINTS = (
    JointEntry("one-row", "er", 1, _ONE, _ONE, "One row is always fitted: a single outcome."),
    JointEntry("same-size", "er", 4, _ONE, _ONE,
               "The two scores depend on each other through the number of class-1 rows."),
    JointEntry("larger-rival", "er", 4, _ONE, _TWO, "The rival's extra cells let it overfit."),
    JointEntry("no-parents", "er", 4, "7/10,", _ONE, "The truth has one cell and unequal classes."),
    JointEntry("certain-cell", "er", 4, "1,1/3", _ONE, "A θ of 1 makes some patterns impossible."),
    JointEntry("tied-votes", "xer", 4, _ONE, _TWO, "Tied votes give scores that end in a half."),
    JointEntry("own-theta", "likelihood", 3, "9/10,1/5", "2/3,1/4",
               "Each model is scored with its own θ, not with fitted frequencies."),
    JointEntry("zero-level", "bd0", 3, _ONE, _TWO, "Every mixed pattern has the one score 0."),
    JointEntry("unequal-priors", "bdeu", 3, _ONE, _TWO, "The prior count differs by model."),
    JointEntry("merged-levels", "k2", 4, _ONE, _TWO, "Different patterns have equal products."),
    JointEntry("irrational", "bic", 3, _ONE, _TWO, "Levels are logarithms that merge exactly."),
)
# fmt: on
