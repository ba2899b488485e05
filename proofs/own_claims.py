"""A user's own claims, from a Python file."""

import shlex
from dataclasses import replace

from exact.errors import InputError, quoted
from exact.measures.loading import definitions_in
from proofs.checking.claims import Claim


def claims_in(path: str) -> list[Claim]:
    """The claims that the file defines, in its order. Loading it runs it."""
    defined = definitions_in(path)
    found = list(dict.fromkeys(each for each in defined.values() if isinstance(each, Claim)))
    if not found:
        raise InputError(f"{quoted(path, 200)} defines no claim; decorate a function with claim")
    ids = [each.id for each in found]
    if repeated := [id for id in ids if ids.count(id) > 1]:
        raise InputError(f"{quoted(path, 200)} has two claims with the id {quoted(repeated[0])}")
    command = f"exact verify {shlex.quote(path)}".replace("{", "{{").replace("}", "}}")
    return [
        replace(
            each,
            ours=True,
            is_users=True,
            checks=[replace(one, reproduce=one.reproduce or command) for one in each.checks],
        )
        for each in found
    ]
