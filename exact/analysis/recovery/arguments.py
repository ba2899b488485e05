"""The searches that the arguments of `recover` ask for."""

from collections.abc import Iterable

from exact.analysis.recovery.laws import Search
from exact.errors import InputError, argument, quoted
from exact.measures import Measure
from exact.measures.families import for_variables
from exact.measures.loading import load_measure
from exact.rules.learner import Learn, load_learner
from exact.values import Number, as_integer
from exact.values.axes import Axis, axis_values

_SEARCHES = ("climb", "best")
_TIES = ("lot", "first")


def as_searches(
    measure: Measure | str | Iterable[Measure | str] | None,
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
    most = None if max_parents is None else as_integer(max_parents, argument("max_parents"), 0)
    measures = (for_variables(each, variables) for each in _measures(measure, alpha, features))
    return [Search(each.name, kind, each, rule, most) for each in dict.fromkeys(measures)]


def _one_of(word: str | None, choices: tuple[str, ...], name: str) -> str:
    if word not in (None, *choices):
        raise InputError(f"{argument(name)} is {' or '.join(choices)}, not {quoted(word)}")
    return word or choices[0]


def _measures(
    given: Measure | str | Iterable[Measure | str], alpha: Axis | None, features: Number | None
) -> list[Measure]:
    """An option goes to the measures that take it. It is an error only if none does."""
    listed = given.split(",") if isinstance(given, str) else given
    named = [
        each if isinstance(each, Measure) else load_measure(str(each).strip())
        for each in (listed if isinstance(listed, Iterable) else [listed])
    ]
    if not named:
        raise InputError("give at least one measure")
    alphas = [None] if alpha is None else axis_values(alpha, "alpha")

    def takes(measure: Measure, option: str) -> bool:
        return option in measure.options or all(option not in each.options for each in named)

    return [
        each.using(alpha=size, features=features if takes(each, "features") else None)
        for each in named
        for size in (alphas if takes(each, "alpha") else [None])
    ]
