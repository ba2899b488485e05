"""A cached property that takes no lock."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    cached_property = functools.cached_property  # noqa: TID251
else:

    class cached_property(functools.cached_property):  # noqa: TID251
        """Python 3.11 holds one lock for all instances while it computes such a property.

        A thread that holds Arb's precision may want that lock while its holder wants the precision.
        Without it, two threads at worst compute the same value, as in later Pythons.
        """

        def __init__(self, function: Callable[[Any], Any]) -> None:
            super().__init__(function)
            self.lock = nullcontext()
