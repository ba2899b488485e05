from .simulation.samples import sample, sample_comparison, sample_selection
from .validation.counts import assert_consistent, validate
from .validation.planning import plan
from .validation.single_values import (
    validate_probability,
    validate_ratio,
    validate_selection,
)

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
