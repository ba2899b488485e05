"""The public Python names, and those that the API page shows."""

import importlib
import re
from functools import cache
from pathlib import Path

_PACKAGES = "graphs measures sampling oracle classifiers grids sweeps testing testing.strategies"
MODULES = ["exact", *(f"exact.{name}" for name in _PACKAGES.split())]


@cache
def documented():
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))


@cache
def exports():
    modules = map(importlib.import_module, MODULES)
    return {f"{m.__name__}.{name}": getattr(m, name) for m in modules for name in m.__all__}
