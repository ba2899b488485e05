"""Proved bounds on the chance that a family scores better with more parents than without.

docs/bounds.md has the method and its error bound. `chance.Nested` is the way in.
"""
