"""Bounds on sums of cell scores, from their characteristic functions: docs/bounds.md."""
