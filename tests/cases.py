"""Small experiments for property tests, and the bridge from the brute force's values to ours."""

import re
from fractions import Fraction
from pathlib import Path

from hypothesis import strategies as st

from exact import Model, measures
from exact.measures.loading import load_measure
from tests import brute_force
from tests.profiles import size

NAMES = [measure.name for measure in measures.ALL if not measure.tables_only]
DATASETS = size(5000, 70_000)

chances = st.sampled_from([Fraction(p) for p in ("4/5", "1", "1/2", "0", "1/3", "2/3", "9/10")])


def models(most_parents=2):
    listed = st.integers(0, most_parents).flatmap(
        lambda k: st.lists(chances, min_size=2**k, max_size=2**k)
    )
    symmetric = st.builds(Model.symmetric, st.integers(1, most_parents), chances)
    return symmetric | listed.map(Model.of)


def measure(name):
    found = measures.named(name)
    settings = {"alpha": brute_force.ALPHA, "features": brute_force.FEATURES}
    return found.using(**{option: settings[option] for option in found.options})


def thetas(model):
    if model.pr is not None:
        return brute_force.symmetric(model.k, model.pr)
    return [model.theta(cell) for cell in range(model.cells)]


def slow_joint(name, truth, rival, n, shared=0):
    def scorer(rows, listed):
        value = brute_force.score(name, rows, listed)
        if not isinstance(value, tuple):
            return value
        logarithm = measures.log2 if name.startswith("mdl") else measures.ln
        return value[0] + logarithm(value[1]) / 2

    return brute_force.joint(scorer, thetas(truth), thetas(rival), n, shared)


def rows_within_reach(truth, rival, shared=0, datasets=DATASETS):
    """The largest N that the brute force does quickly."""
    outcomes = 2 * truth.cells * rival.cells >> shared
    return max(n for n in range(1, size(6, 9)) if n == 1 or outcomes**n <= datasets)


def as_dict(joint):
    return {(row.truth, row.rival): row.probability for row in joint}


def overriding(words, change):
    """The command `words` with the flags in `change`, which replace any of the same name."""
    before_flag = r" (?=--?[a-z])"
    changed = {part.split()[0] for part in re.split(before_flag, change) if part}
    kept = [part for part in re.split(before_flag, words) if part.split()[0] not in changed]
    return " ".join([*kept, change])


EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"


@measures.additive("first-class", better=measures.HIGHER)
def first_class(cell):
    """It tells the classes apart, and its ties are no sums of whole numbers."""
    return Fraction(cell.counts[0] > 0, 19)


TABLE_MEASURES = [measure(each.name) for each in measures.ALL if not each.uses_theta]
TABLE_MEASURES += [
    load_measure(f"{EXAMPLES}/association.py:{n}") for n in ("chi-square", "gain-ratio")
]
TABLE_MEASURES.append(first_class)
