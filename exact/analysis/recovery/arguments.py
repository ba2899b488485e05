"""The searches that the arguments of `recover` ask for."""

from exact.analysis.recovery.laws import Search
from exact.errors import InputError, argument, quoted
from exact.measures.families import for_variables
from exact.measures.lists import Measures, measure_list
from exact.measures.loading import load_measure
from exact.rules.learner import Learn, load_learner
from exact.rules.optimum.rule import MOST_VARIABLES
from exact.values import Number, as_integer
from exact.values.axes import Axis

_SEARCHES = ("climb", "best")
_TIES = ("lot", "first")


def as_searches(
    measure: Measures | None,
    learner: Learn | str | None,
    search: str | None,
    ties: str | None,
    max_parents: Number | None,
    alpha: Axis | None,
    features: Number | None,
    variables: int,
) -> list[Search]:
    """One search for each measure and alpha, or the user's own."""
    if (measure is None) == (learner is None):
        raise InputError(f"give either {argument('measure')} or {argument('learner')}")
    if measure is None:
        options = {"search": search, "ties": ties, "max_parents": max_parents}
        for name, value in (options | {"alpha": alpha, "features": features}).items():
            if value is not None:
                raise InputError(f"{argument(name)} does not apply to a {argument('learner')}")
        learn, name = load_learner(learner)
        return [Search(name, "learner", learn=learn)]
    kind, rule = _one_of(search, _SEARCHES, "search"), _one_of(ties, _TIES, "ties")
    if rule != "lot" and kind != "climb":
        raise InputError(f"{argument('ties')} applies to the climb; the best DAGs share the win")
    if kind == "best" and variables > MOST_VARIABLES:
        raise InputError(
            f"a search of all DAGs takes at most {MOST_VARIABLES} variables, not {variables:,}; "
            f"leave out {argument('search')} to climb"
        )
    most = None if max_parents is None else as_integer(max_parents, argument("max_parents"), 0)
    listed = measure_list(_loaded(measure), alpha, features)
    measures = (for_variables(each, variables) for each in listed)
    return [Search(each.name, kind, each, rule, most) for each in dict.fromkeys(measures)]


def _one_of(word: str | None, choices: tuple[str, ...], name: str) -> str:
    if word not in (None, *choices):
        raise InputError(f"{argument(name)} is {' or '.join(choices)}, not {quoted(word)}")
    return word or choices[0]


def _loaded(measures: Measures) -> Measures:
    """Text may also name a user's own measure, as FILE.py:NAME."""
    if isinstance(measures, str):
        return [load_measure(name.strip()) for name in measures.split(",")]
    return measures
