"""Whether a long-lived process may hold other code than its files now show."""

import time
from pathlib import Path

import psutil

# A process's start is known only to about a second.
_SECONDS_OF_DOUBT = 2


def is_stale() -> bool:
    """Whether a module of the package was written after this process started."""
    started, now = psutil.Process().create_time() + _SECONDS_OF_DOUBT, time.time()
    modules = Path(__file__).parents[1].rglob("*.py")
    return any(started < module.stat().st_mtime <= now for module in modules)
