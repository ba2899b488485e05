"""ELR: softmax rows that maximize the conditional likelihood. Numerical, in floating point."""

from exact.classifiers.learning.elr.tables import WEIGHT_BITS, elr_tables

__all__ = ["WEIGHT_BITS", "elr_tables"]
