"""Every claim: those of the paper in its order, then those of the other modules in `proofs`."""

import difflib
import importlib
import pkgutil
import re
from collections.abc import Iterable, Mapping
from functools import cache
from types import ModuleType
from typing import NoReturn

import proofs
from exact.errors import BudgetError, InputError, quoted
from proofs import helman
from proofs.checking.checker import check
from proofs.checking.claims import Claim, claim
from proofs.checking.results import Result

# What the paper numbers, and how the ids of its claims begin.
_KINDS = {
    "corollary": "cor",
    "definition": "def",
    "example": "ex",
    "fact": "fact",
    "figure": "fig",
    "lemma": "lem",
    "section": "sec",
    "theorem": "thm",
}
# The paper has two Examples 4.3, which a suffix tells apart.
_NUMBERED = re.compile(r"([a-z]+)[\s.-]*(\d+(?:\.\d+)*(?:-bd|-mdl)?)")


@cache
def parts() -> Mapping[str, tuple[Claim, ...]]:
    """The claims of each module that has any, under the first line of its docstring."""
    found: dict[str, tuple[Claim, ...]] = {}
    seen: set[Claim] = set()  # A module may import a claim of an earlier one.
    for title, declared in map(_contents, [*_modules_of(helman), *_modules_of(proofs)]):
        if own := tuple(each for each in declared if each not in seen):
            found[title] = found.get(title, ()) + own
            seen.update(own)
    return found


@cache
def claims() -> Mapping[str, Claim]:
    by_id: dict[str, Claim] = {}
    for part in parts().values():
        for each in part:
            if by_id.setdefault(each.id, each) is not each:
                raise ValueError(f"two claims have the id {each.id}")
    return by_id


def claims_named(names: Iterable[str]) -> list[Claim]:
    """The claims that `names` ask for, each once. A name is an id, or a number of the paper.

    A number gathers all its claims, so that none of its errors is left out.

    >>> [each.id for each in claims_named(["Lemma 4.2", "ex-4.2-odds"])]
    ['lem-4.2', 'lem-4.2-monotone', 'ex-4.2-odds']
    """
    gathered = (each for name in names for each in _under_number(name) or [claim_named(name)])
    return list(dict.fromkeys(gathered))


def _under_number(name: str) -> list[Claim]:
    """The claims of a number such as `ex-4.2` or `Example 4.2`; none for any other `name`."""
    numbered = _NUMBERED.fullmatch(name.strip().lower())
    if not numbered:
        return []
    kind = _KINDS.get(numbered[1], numbered[1])
    number = numbered[2]
    id = f"{kind}-{number}"
    headings = (f"Section {number}:", f"Section {number}.") if kind == "sec" else ()
    return [
        each
        for title, part in parts().items()
        for each in part
        if title.startswith(headings) or each.id == id or each.id.startswith(f"{id}-")
    ]


def claim_named(id: str) -> Claim:
    if id not in claims():
        similar = [each for each in claims() if id and each.startswith(id)][:3]
        similar = similar or difflib.get_close_matches(id.lower(), claims())
        hint = f"did you mean {' or '.join(similar)}? " if similar else ""
        if unloaded := [each for each in claims() if each.startswith(f"{proofs.__name__}.")]:
            hint = f"it may be in a module that cannot be loaded (exact verify {unloaded[0]}); "
        raise InputError(
            f"no claim has the id {quoted(id)}; {hint}exact verify --list names them all"
        )
    return claims()[id]


@cache
def verify(id: str) -> Result:
    """Decide the claim with this id, and its correction if it has one."""
    chosen = claim_named(id)
    return check(chosen, verify(chosen.correction) if chosen.correction else None)


def _modules_of(package: ModuleType) -> list[str]:
    found = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    return sorted(module.name for module in found)


def _contents(name: str) -> tuple[str, list[Claim]]:
    """A module's title and claims. One that cannot be loaded has one claim, which is undecided."""
    try:
        module = importlib.import_module(name)
    except BudgetError:
        raise
    except Exception as error:
        return name, [_unloaded(name, error)]
    declared = dict.fromkeys(each for each in vars(module).values() if isinstance(each, Claim))
    return (module.__doc__ or name).splitlines()[0].removesuffix("."), list(declared)


def _unloaded(name: str, error: Exception) -> Claim:
    def fail() -> NoReturn:
        raise error

    return claim(name, "The claims of this module can be loaded.", ours=True)(fail)
