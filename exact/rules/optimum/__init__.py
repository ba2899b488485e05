"""The optimum over all DAGs, with its ties. docs/method-tables.md gives the method."""

from exact.rules.optimum.rule import Optimum

__all__ = ["Optimum"]
