"""Sampling the experiments that the engine enumerates, and judging anyone's sampled estimates.

The sampler shares the measures' definitions with the engine and nothing else, so each checks the
other. Validation and planning take their exact values from the engine.
"""

from typing import TYPE_CHECKING, Any

from exact.lazy import exported

if TYPE_CHECKING:
    from exact.sampling.contests import sample_selection
    from exact.sampling.planning import plan
    from exact.sampling.samples import sample, sample_comparison
    from exact.sampling.single_values import (
        validate_probability,
        validate_ratio,
        validate_selection,
    )
    from exact.sampling.validation import assert_consistent, validate

# Each name is imported on first use, so that sampling never loads the engine.
_HOMES = {
    "assert_consistent": "validation",
    "plan": "planning",
    "sample": "samples",
    "sample_comparison": "samples",
    "sample_selection": "contests",
    "validate": "validation",
    "validate_probability": "single_values",
    "validate_ratio": "single_values",
    "validate_selection": "single_values",
}

__all__ = [
    "assert_consistent",
    "plan",
    "sample",
    "sample_comparison",
    "sample_selection",
    "validate",
    "validate_probability",
    "validate_ratio",
    "validate_selection",
]


def __getattr__(name: str) -> Any:
    return exported(__name__, _HOMES, name)


def __dir__() -> list[str]:
    return list(__all__)
