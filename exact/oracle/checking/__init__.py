"""Holds another implementation of the scores against the exact values."""
