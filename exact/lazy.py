"""Public names that are imported on first use."""

import importlib
from collections.abc import Mapping
from typing import Any


def exported(package: str, homes: Mapping[str, str | None], name: str) -> Any:
    """`name` from its home module within `package`; a home of None means it is a module itself."""
    if name not in homes:
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    module = importlib.import_module(f"{package}.{homes[name] or name}")
    return getattr(module, name) if homes[name] else module
