"""Holds another implementation against the exact answers."""
