"""Sampled estimates, and verdicts on them."""
