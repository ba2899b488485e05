"""How hard the property tests search.

By default they are seeded and quick. With EXACT_TESTS=thorough they take fresh seeds, and draw
more and larger cases. A failure then prints how to reproduce it.
"""

import os

from hypothesis import HealthCheck, settings

_EXAMPLES = {"seeded": 50, "thorough": 500}
PROFILE = os.environ.get("EXACT_TESTS") or "seeded"
if PROFILE not in _EXAMPLES:
    raise ValueError(f"EXACT_TESTS must be one of {', '.join(_EXAMPLES)}, not {PROFILE!r}")
THOROUGH = PROFILE == "thorough"


def size(usual, larger):
    """A bound on the cases that a test draws, or on their number."""
    return larger if THOROUGH else usual


def load():
    settings.register_profile(
        PROFILE,
        derandomize=not THOROUGH,
        print_blob=THOROUGH,
        database=None,
        deadline=None,
        max_examples=_EXAMPLES[PROFILE],
        suppress_health_check=[HealthCheck.too_slow],
    )
    settings.load_profile(PROFILE)
