"""Chances at large N, between bounds that are proved, rounding included."""
