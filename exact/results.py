"""What all results share: they say how they were obtained, and show themselves as a table."""

import importlib
from enum import StrEnum
from typing import Any

_PREVIEW_ROWS = 40


class Method(StrEnum):
    """How a number was obtained. A member equals its text."""

    EXACT = "exact"
    SYMBOLIC = "symbolic"
    CERTIFIED = "certified"
    CERTIFIED_ENCLOSURE = "certified enclosure"
    SAMPLED = "sampled"
    NUMERICAL = "numerical"
    SAMPLED_NUMERICAL = "sampled, numerical"

    def __repr__(self) -> str:
        return repr(self.value)


class Result:
    """Shows its table at the prompt and in Jupyter. Dataclasses need repr=False."""

    def report(self, *arguments: Any) -> Any:
        # Found at run time, so that no mathematics depends on how it is shown.
        return importlib.import_module("exact.reports").report(self, *arguments)

    def __repr__(self) -> str:
        return str(self.report().text(most=_PREVIEW_ROWS))

    def _repr_html_(self) -> str:
        return str(self.report().html())
