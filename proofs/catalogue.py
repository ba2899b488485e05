"""Every claim: those of the paper in its order, then those of the other modules in `proofs`."""

import difflib
import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache
from types import ModuleType

import proofs
from exact.errors import InputError, quoted
from proofs import helman
from proofs.checking.checker import check
from proofs.checking.claims import Claim
from proofs.checking.results import Result


@cache
def parts() -> Mapping[str, tuple[Claim, ...]]:
    """The claims of each module that has any, under the first line of its docstring."""
    found: dict[str, tuple[Claim, ...]] = {}
    seen: set[Claim] = set()  # A module may import a claim of an earlier one.
    for module in [*_modules_of(helman), *_modules_of(proofs)]:
        declared = dict.fromkeys(each for each in vars(module).values() if isinstance(each, Claim))
        if own := tuple(each for each in declared if each not in seen):
            title = (module.__doc__ or module.__name__).splitlines()[0].removesuffix(".")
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


def claim_named(id: str) -> Claim:
    if id not in claims():
        similar = [each for each in claims() if id and each.startswith(id)][:3]
        similar = similar or difflib.get_close_matches(id.lower(), claims())
        hint = f"did you mean {' or '.join(similar)}? " if similar else ""
        raise InputError(
            f"no claim has the id {quoted(id)}; {hint}exact verify --list names them all"
        )
    return claims()[id]


@cache
def verify(id: str) -> Result:
    """Decide the claim with this id, and its correction if it has one."""
    chosen = claim_named(id)
    return check(chosen, verify(chosen.correction) if chosen.correction else None)


def _modules_of(package: ModuleType) -> list[ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    return [importlib.import_module(f"{package.__name__}.{name}") for name in names]
