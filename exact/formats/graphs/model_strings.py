"""A DAG written as bnlearn writes it, such as [A][B][C|A:B]."""

import re

from exact.errors import InputError, quoted

_NAME = r"\s*[^][|:\s][^][|:]*"
_FAMILY = re.compile(rf"\[({_NAME})(?:\|({_NAME}(?::{_NAME})*))?\]\s*")


def parse_model_string(text: str) -> list[tuple[str, list[str]]]:
    """Each node in `text` with its parents."""
    families: list[tuple[str, list[str]]] = []
    text, position = text.strip(), 0
    while position < len(text) or not families:
        match = _FAMILY.match(text, position)
        if match is None:
            raise InputError(
                f"a DAG is written like [A][B][C|A:B]; cannot read {quoted(text[position:])}"
            )
        parents = match[2].split(":") if match[2] else []
        families.append((match[1].strip(), [parent.strip() for parent in parents]))
        position = match.end()
    return families
