"""Sampling the experiments that the engine enumerates, and judging anyone's sampled estimates.

The sampler shares the measures' definitions with the engine and nothing else, so each checks the
other. Validation and planning take their exact values from the engine.
"""

from typing import TYPE_CHECKING, Any

from exact.lazy import exported

if TYPE_CHECKING:
    from exact.sampling.simulation.samples import sample, sample_comparison, sample_selection
    from exact.sampling.validation.counts import assert_consistent, validate
    from exact.sampling.validation.planning import plan
    from exact.sampling.validation.single_values import (
        validate_probability,
        validate_ratio,
        validate_selection,
    )

# Each name is imported on first use, so that sampling never loads the engine.
_HOMES = {
    "assert_consistent": "validation.counts",
    "plan": "validation.planning",
    "sample": "simulation.samples",
    "sample_comparison": "simulation.samples",
    "sample_selection": "simulation.samples",
    "validate": "validation.counts",
    "validate_probability": "validation.single_values",
    "validate_ratio": "validation.single_values",
    "validate_selection": "validation.single_values",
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
