"""The checks beyond local scores, and the names by which a program offers them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from exact.errors import InputError, argument, quoted
from exact.networks.fitting import ESTIMATORS
from exact.oracle.adapters.serve import function_name
from exact.oracle.cases import SCORES

GROUPS = {
    "graphs": ("cpdag", "equivalent", "distance", "d-separated"),
    "search": ("best", "tree", "climb"),
    "networks": ("query", "fit", "sample", "sample-given"),
}
NAMES = tuple(name for names in GROUPS.values() for name in names)
_SCORED = {"best": SCORES, "climb": SCORES, "fit": ESTIMATORS}
_METHOD = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")


class Offer(NamedTuple):
    """The check `name`, by a `score` or an estimator if it takes one, and by a `method` if any.

    >>> Offer.of("climb/bic/tabu")
    Offer(name='climb', score='bic', method='tabu')
    """

    name: str
    score: str | None = None
    method: str | None = None

    @staticmethod
    def of(text: object) -> "Offer":
        name, *parts = str(text).strip().lower().split("/")
        if name not in NAMES:
            raise InputError(f"unknown check {quoted(text)}; choose from {', '.join(NAMES)}")
        score = parts.pop(0) if name in _SCORED and parts else None
        if name in _SCORED and score not in _SCORED[name]:
            choices = ", ".join(_SCORED[name])
            raise InputError(f"write {quoted(text)} as {name}/NAME, with one of {choices}")
        if len(parts) > 1 or not all(map(_METHOD.fullmatch, parts)):
            raise InputError(f"in {quoted(text)}, a method is one word of letters, digits and -")
        return Offer(name, score, parts[0] if parts else None)

    @property
    def what(self) -> str:
        return next(group for group, names in GROUPS.items() if self.name in names)

    @property
    def function(self) -> str:
        """The name of the adapter's function."""
        return function_name(self.name)

    def __str__(self) -> str:
        return "/".join(filter(None, self))


def listed_words(given: str | Iterable[str]) -> list[str]:
    """The distinct words of a list, or of a text with commas."""
    words = given.split(",") if isinstance(given, str) else given
    return list(dict.fromkeys(str(word).strip().lower() for word in words))


def chosen_offers(what: Sequence[str], offers: Sequence[Offer]) -> list[Offer]:
    """Those that `what` names: a group, `all`, a check, or the start of a check's full name."""
    chosen: set[Offer] = set()
    for word in what or [""]:
        if word not in ("all", "scores", *GROUPS) and word.split("/")[0] not in NAMES:
            choices = f"scores, {', '.join(GROUPS)}, all, or a check such as cpdag"
            raise InputError(f"{argument('what')} takes {choices}, not {quoted(word)}")
        found = {o for o in offers if word in ("all", o.what) or f"{o}/".startswith(f"{word}/")}
        if not found and word not in ("all", "scores", *GROUPS):
            offered = ", ".join(map(str, offers)) or "scores alone"
            raise InputError(f"no check {quoted(word)} is offered; the program has {offered}")
        chosen |= found
    return [offer for offer in offers if offer in chosen]
