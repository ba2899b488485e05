"""Bounds on sums of cell scores, from their characteristic functions: docs/method.md."""
